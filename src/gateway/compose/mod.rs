//! Serves tasks from containers, behind the same gateway.

mod export;
mod images;
mod service;
mod source;

pub use export::ComposeExport;
pub use service::serve_containers;
