//! Installs runtimes, and runs apps and the browser in sandboxes. It records what happens and judges nothing.

mod app;
mod browser;
mod bubblewrap;
mod build;
pub mod cache;
mod fingerprint;
mod folders;
mod guest;
pub mod handover;
mod host;
mod installation;
mod interpreter;
pub mod layout;
mod observations;
mod process;
mod python;
mod runtime;
mod socket_folder;

pub use app::{AppSpec, SandboxedApp};
pub use browser::{Browser, Cookie, Page, Visit, find_chromium};
pub use bubblewrap::{Bubblewrap, SYSTEM_PATH, Sandbox};
pub use folders::{private_folder, shared_folder};
pub use guest::guest_programs;
pub use host::{APP_RUNTIME, AppHost};
pub use installation::Installation;
pub use interpreter::describe_python;
pub use observations::Observations;
pub use process::{Process, redacted_tail, tail};
pub use python::Python;
pub use runtime::{CONDA_CREATE, RUNTIME_PREFIX, find_conda};
pub use socket_folder::SocketFolder;
