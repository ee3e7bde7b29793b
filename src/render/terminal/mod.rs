//! A run as text: its scorecard, its estimate and its disputes.

mod capability;
mod case_rows;
mod disputes;
mod groups;
mod headline;
mod scorecard;
mod spending;

pub use disputes::disputes;
pub use scorecard::scorecard;
pub use spending::estimate;
