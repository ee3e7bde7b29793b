//! All that knows how the first release stored things. `tests/cli/format_1.rs` opens files that it wrote.

mod record;
mod result;
mod suite;

pub use record::record_to_resume;
pub use result::migrate_result;
pub use suite::{has_apps_of, was_released_as};
