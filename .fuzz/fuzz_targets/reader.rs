//! Feeds the reader that `FORMAT` names. `scripts/fuzz` runs it once for each.
#![no_main]

use std::sync::LazyLock;

static FORMAT: LazyLock<String> = LazyLock::new(|| std::env::var("FORMAT").expect("set FORMAT to a report format"));

libfuzzer_sys::fuzz_target!(|report: &[u8]| proofmark::fuzzing::read_and_score(&FORMAT, report));
