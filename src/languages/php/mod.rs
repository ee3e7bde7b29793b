//! PHP, on its built-in server.

mod definition;
mod survey;

pub use definition::PHP;
