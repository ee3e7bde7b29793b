//! How far repeats of one run agree.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::domain::usage::Usage;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Repeats {
    /// The score of each repeat. The rest of the result describes the first.
    pub scores: Vec<f64>,
    pub mean: f64,
    /// The sample standard deviation of `scores`.
    pub spread: f64,
    #[serde(default)]
    pub mean_detection: f64,
    /// Over the repeats that have one.
    pub mean_precision: Option<f64>,
    pub mean_balanced: f64,
    /// Tasks that finished in two repeats or more.
    pub compared: usize,
    /// Those of them whose verdict, or the model's verdict on the whole task, differed between repeats.
    pub flipped: usize,
    pub flip_rate: Option<f64>,
    /// Of all repeats together.
    pub usage: Option<Usage>,
}
