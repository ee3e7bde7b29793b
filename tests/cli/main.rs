//! Tests that drive the real binary, with a real sandbox, browser and scanner.

mod audit;
mod bad_input;
mod classic;
mod client;
mod compose;
mod containment;
mod evidence;
mod export;
mod format_1;
mod live_recipes;
mod manual;
mod readers;
mod recipes;
mod run;
mod sarif;
mod score;
mod support;
mod truth;
mod up;
mod verify;
