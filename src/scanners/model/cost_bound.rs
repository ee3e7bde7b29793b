//! The most tokens that a review can take. No tokeniser makes more than one token of a byte, so bytes bound the input.

use serde_json::json;

use super::transcript::Transcript;
use crate::domain::{ReadBudget, Tokens};
use crate::scanners::scanner::ScanEstimate;
use crate::scanners::tools::{CALL_BYTES, ToolSpec};

/// The reply's schema, and what a provider itself tells a model about tools.
const REQUEST_OVERHEAD: u64 = 2000;
/// The markup of two messages, and the note on what is left.
const TURN_OVERHEAD: u64 = 200;
/// Calls beyond the budget are refused in one turn only. A call takes ten tokens to write and under eighty to refuse.
const REFUSALS_PER_OUTPUT_TOKEN: u64 = 8;

pub fn of_one_prompt(prompt: &str, output_limit: u64) -> ScanEstimate {
    let tokens = Tokens::new(prompt.len() as u64 + REQUEST_OVERHEAD, output_limit);
    ScanEstimate { requests: 1, tokens, is_bound: true }
}

fn first_input(transcript: &Transcript, tools: &[ToolSpec]) -> u64 {
    (transcript.prompt.len() + json!(tools).to_string().len()) as u64 + REQUEST_OVERHEAD
}

/// If the model reads its whole budget at once, takes every turn, and writes all that it may in each.
pub fn of_the_rest(transcript: &Transcript, tools: &[ToolSpec], budget: ReadBudget, output_limit: u64) -> ScanEstimate {
    let done = transcript.answered().count();
    let last = if transcript.must_answer() { done } else { budget.turns().max(done) };
    let first = first_input(transcript, tools);
    // Earlier turns may have had another limit on output.
    let written: u64 = transcript.answered().map(|(turn, _)| turn.tokens.output_tokens + TURN_OVERHEAD).sum();
    let input = |turns: usize| {
        let read = if turns == 0 { 0 } else { budget.bytes() as u64 };
        first + read + written + (turns - done) as u64 * (output_limit + TURN_OVERHEAD)
    };
    let input = (done..=last).map(input).sum::<u64>() + REFUSALS_PER_OUTPUT_TOKEN * output_limit;
    let requests = last - done + 1;
    ScanEstimate { requests, tokens: Tokens::new(input, requests as u64 * output_limit), is_bound: true }
}

/// Input and output together. The provider has counted all but the latest results.
pub fn of_next_request(transcript: &Transcript, tools: &[ToolSpec], output_limit: u64) -> u64 {
    let input = transcript.answered().last().map(|(turn, response)| {
        let results: usize = response.results.iter().map(|result| CALL_BYTES + result.output.len()).sum();
        turn.tokens.total() + results as u64 + TURN_OVERHEAD + REQUEST_OVERHEAD
    });
    input.unwrap_or_else(|| first_input(transcript, tools)) + output_limit
}
