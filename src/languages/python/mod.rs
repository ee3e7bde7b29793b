//! Python: Flask, and any WSGI or ASGI app.

mod definition;
mod names;

pub use definition::PYTHON;
