//! Proves a case's labels by running its declared steps through the gateway.

mod checks;
mod crawl;
mod difference;
mod encode;
mod evidence;
mod filters;
mod refresh;
mod replay;
mod reported_request;
mod routes;
mod rules;
mod runner;
mod trial;
mod values;
mod verify;

pub use crawl::{Crawl, crawl};
pub use evidence::{EvidenceCollector, REPLAYS, join_replays};
pub use verify::verify;
