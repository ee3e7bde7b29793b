//! JavaScript, on Node.js.

mod definition;
mod survey;

pub use definition::JAVASCRIPT;
