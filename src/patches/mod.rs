//! Turns what a scanner returns as a fix into the files of the patched app. All of it is untrusted, and nothing here
//! writes a file or runs one.

mod apply;
mod difference;
mod edited_folder;
mod hunk;
mod limits;
mod parse;
mod paths;
mod placement;
#[cfg(test)]
mod tests;

pub use apply::apply;
pub use difference::difference;
pub use edited_folder::read_edited;
pub use limits::MOST_BYTES;
