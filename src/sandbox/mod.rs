//! Installs runtimes, and runs apps and the browser in sandboxes. It records what happens and judges nothing.

mod app;
mod browser;
mod bubblewrap;
mod build;
mod fault;
mod guest;
pub mod handover;
mod host;
pub mod layout;
mod observations;
mod process;
mod python;
mod runtime;
mod seed;
mod socket_folder;

pub use app::{AppSpec, SandboxedApp};
pub use browser::{Browser, Cookie, Page, Visit, find_chromium};
pub use bubblewrap::{Bubblewrap, SYSTEM_PATH, Sandbox, give_to_sandbox};
pub use fault::Fault;
pub use guest::guest_programs;
pub use host::{APP_RUNTIME, AppHost};
pub use observations::Observations;
pub use process::{Process, redacted_tail, tail};
pub use python::Python;
pub use runtime::RUNTIME_PREFIX;
pub use socket_folder::SocketFolder;
