//! Tests that drive the real binary, with a real sandbox, browser and scanner.

mod audit;
mod bad_input;
mod classic;
mod containment;
mod export;
mod format_1;
mod manual;
mod readers;
mod recipes;
mod run;
mod sarif;
mod score;
mod support;
mod truth;
mod verify;
