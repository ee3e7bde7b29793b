//! PHP, on its built-in server.

mod definition;
mod names;

pub use definition::PHP;
