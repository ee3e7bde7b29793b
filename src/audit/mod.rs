//! Looks for what would let a scanner score without finding the vulnerability, and for defects in cases.

mod checks;
mod copies;
mod hints;
mod inspect;
mod measures;
mod problem;
mod side_leakage;
mod stems;

pub use checks::{Audit, audit};
#[cfg(test)]
pub use hints::Hints;
pub use problem::Problem;
