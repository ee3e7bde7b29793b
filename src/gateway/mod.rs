//! The one way to an app, for scanners, proofs and Compose: admits requests, applies the limits, and logs the traffic.

mod admission;
mod attribution;
mod brief;
mod client;
mod compose;
pub mod control;
mod cookies;
mod daemon;
mod http;
mod inbox;
mod lenient;
mod log_reader;
mod logins;
mod measure;
mod origins;
mod recorder;
mod response_analysis;
mod scan_record;
mod scans;
mod serve_request;
mod server;
mod session;
mod settings;
mod target_evidence;
mod task;
mod traffic;
mod triggers;
mod upstream;
mod visit;

pub use attribution::{LiveReport, attribute};
pub use brief::{BRIEF, BRIEF_VERSION};
pub use client::Request;
pub use compose::{ComposeExport, serve_containers};
pub use daemon::Daemon;
pub use inbox::{CALLBACKS_PATH, MAIL_PATH};
pub use log_reader::Logs;
pub use measure::{Measured, measure};
pub use origins::{
    address_elsewhere, is_apps, is_attackers, is_attackers_host, origin, outward_addresses, triggers_in, url_of,
};
pub use scan_record::{ScanEnd, ScoredReport};
pub use serve_request::ServeRequest;
pub use server::{Gateway, Listening};
pub use session::{Session, hidden_fields};
pub use settings::{GatewaySettings, TaskProfile, TrafficLimits};
pub use target_evidence::TargetEvidence;
pub use task::ServedTask;
pub use traffic::{AnsweredBy, LogEntry, LogHeader, User, folder_for, log_name};
pub use upstream::Exchange;
pub use visit::{BrowserSource, VISIT_PATH};
