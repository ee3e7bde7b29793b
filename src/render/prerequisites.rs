//! The checks of `doctor` as text.

use crate::runs::Prerequisite;

pub fn prerequisites(checks: &[Prerequisite]) -> String {
    let line = |check: &Prerequisite| match &check.next {
        Some(next) => format!(
            "missing  {:<9}{}\n         needed for: {}\n         next: {next}\n",
            check.name, check.detail, check.needed_for
        ),
        None => format!("{:<9}{:<9}{}\n", if check.ok { "ok" } else { "missing" }, check.name, check.detail),
    };
    checks.iter().map(line).collect()
}
