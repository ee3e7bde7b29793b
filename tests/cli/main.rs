//! Tests that drive the real binary, with a real sandbox, browser and scanner.

mod audit;
mod bad_input;
mod classic;
mod client;
mod compose;
mod containment;
mod decisions;
mod evidence;
mod export;
mod format_1;
mod live_recipes;
mod manual;
mod model_runs;
mod model_wire;
mod provider;
mod readers;
mod recipes;
mod run;
mod sarif;
mod score;
mod shipping;
mod site;
mod support;
mod truth;
mod up;
mod verify;
