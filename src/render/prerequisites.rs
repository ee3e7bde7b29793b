//! The checks of `doctor` as text.

use crate::runs::Prerequisite;

pub fn prerequisites(checks: &[Prerequisite]) -> String {
    let line = |check: &Prerequisite| {
        let state = match (check.ok, check.damaged) {
            (true, _) => "ok",
            (false, true) => "damaged",
            (false, false) => "missing",
        };
        let advice = |next| format!("         needed for: {}\n         next: {next}\n", check.needed_for);
        format!("{state:<9}{:<9}{}\n{}", check.name, check.detail, check.next.as_ref().map(advice).unwrap_or_default())
    };
    checks.iter().map(line).collect()
}
