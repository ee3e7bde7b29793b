//! JavaScript, on Node.js.

mod definition;
mod names;

pub use definition::JAVASCRIPT;
