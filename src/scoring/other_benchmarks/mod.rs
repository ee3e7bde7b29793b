//! Scores reports against other benchmarks' ground truth, each by that benchmark's own rule.

mod figures;
pub mod owasp;
pub mod realvuln;

pub use figures::{BenchmarkResult, Figures, ScannerFigures, Scored};
