//! Progress and warnings, all on standard error.

use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::sync::locked;
use crate::text::printable;

const LINE_INTERVAL: Duration = Duration::from_secs(15);

pub fn note(message: &str) {
    // A closed standard error is no reason to stop work.
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

pub fn warn(message: &str) {
    note(&format!("warning: {message}"));
}

/// Shows a bar on a terminal. A log gets a line now and then instead.
pub struct Bar {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

/// Announces a job of `steps` steps.
pub fn bar(message: &str, steps: usize) -> Bar {
    note(message);
    Bar { bar: ProgressBar::new(steps as u64), last_line: Mutex::new(Instant::now()) }
}

impl Bar {
    pub fn inc(&self, steps: u64) {
        self.bar.inc(steps);
        let mut last_line = locked(&self.last_line);
        if self.bar.is_hidden() && last_line.elapsed() >= LINE_INTERVAL {
            note(&format!("  {} of {} done", self.bar.position(), self.bar.length().unwrap_or_default()));
            *last_line = Instant::now();
        }
    }

    pub fn finish_and_clear(&self) {
        self.bar.finish_and_clear();
    }
}

/// Announces a job of unknown length.
pub fn spinner(message: &str) -> ProgressBar {
    note(message);
    let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
    let spinner = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}
