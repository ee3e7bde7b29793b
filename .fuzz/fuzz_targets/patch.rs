//! Feeds the reader of patches: `cargo fuzz run --fuzz-dir .fuzz --sanitizer none patch`.
#![no_main]

libfuzzer_sys::fuzz_target!(|patch: &str| proofmark::fuzzing::apply_patch(patch));
