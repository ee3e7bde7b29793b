//! The one way to an app, for scanners, proofs and Compose: admits requests, applies the limits, and logs the traffic.

mod admission;
mod brief;
mod client;
mod compose;
pub mod control;
mod cookies;
mod daemon;
mod http;
mod lenient;
mod measure;
mod origins;
mod response_analysis;
mod serve_request;
mod server;
mod session;
mod settings;
mod task;
mod traffic;
mod upstream;
mod visit;

pub use brief::{BRIEF, BRIEF_VERSION};
pub use client::Request;
pub use compose::{ComposeExport, serve_containers};
pub use daemon::Daemon;
pub use measure::measure;
pub use origins::{address_elsewhere, is_attackers, is_attackers_host, origin, outward_addresses, triggers_in, url_of};
pub use serve_request::ServeRequest;
pub use server::{Gateway, Listening};
pub use session::{Session, VICTIM, hidden_fields};
pub use settings::{GatewaySettings, TaskProfile, TrafficLimits};
pub use task::ServedTask;
pub use traffic::{AnsweredBy, Log, LogEntry, Logs, folder_for, log_name};
pub use upstream::Exchange;
pub use visit::BrowserSource;
