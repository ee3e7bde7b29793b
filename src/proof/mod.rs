//! Proves a case's labels by running its declared steps through the gateway.

mod as_scanner;
mod attacks;
mod cheats;
mod checks;
mod codebase_tasks;
mod crawl;
mod encode;
mod evidence;
mod filters;
mod inputs;
mod judge;
mod live_checks;
mod payload_variants;
mod refresh;
mod replay;
mod replay_plan;
mod reported_request;
mod routes;
mod rules;
mod runner;
mod signs;
#[cfg(test)]
mod tests;
mod trial;
mod values;
mod verify;

pub use crawl::{crawl, leaks_in};
pub use encode::request as request_of;
pub use evidence::{EvidenceCollector, REPLAYS, join_replays};
pub use judge::Judge;
pub use runner::ProofHost;
pub use verify::{verify, verify_live};
