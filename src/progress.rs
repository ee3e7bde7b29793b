//! Progress and warnings, all on standard error.

use std::io::Write;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::text::printable;

pub fn note(message: &str) {
    // A closed standard error is no reason to stop work.
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

pub fn warn(message: &str) {
    note(&format!("warning: {message}"));
}

/// Announces a job of `steps` steps. The bar shows on a terminal only; the line also reaches logs.
pub fn bar(message: &str, steps: usize) -> ProgressBar {
    note(message);
    ProgressBar::new(steps as u64)
}

/// Announces a job of unknown length.
pub fn spinner(message: &str) -> ProgressBar {
    note(message);
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}
