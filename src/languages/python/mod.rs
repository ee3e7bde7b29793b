//! Python: Flask, and any WSGI or ASGI app.

mod definition;
mod survey;

pub use definition::{PYTHON, python_requirements};
