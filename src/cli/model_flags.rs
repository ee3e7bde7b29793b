//! The flags of `run` that are about language models.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::Value;

use crate::domain::{Access, Prices, ReadBudget, TaskKind};
use crate::error::advise;
use crate::scanners::{ModelSettings, Prompt};

/// Fields that proofmark fills itself.
const RESERVED: [&str; 4] = ["model", "messages", "stream", "n"];

#[derive(Args)]
#[command(next_help_heading = "Language models")]
pub struct ModelFlags {
    /// Replace the prompt. `{files}` in it stands for the app, and `{task}` for a pull request or an alert. What it
    /// lacks comes last
    #[arg(long, value_name = "FILE")]
    pub prompt: Option<PathBuf>,
    /// Print the prompt, and run nothing. With --agent, --access or --task, print that of such a run
    #[arg(long)]
    pub print_prompt: bool,
    /// What the model gets: the source, the running app through an HTTP tool, or both [default: source]
    #[arg(long, value_enum)]
    access: Option<Access>,
    /// Have the model list, read and search every task with tools [default: only a task too large for one prompt]
    #[arg(long)]
    agent: bool,
    /// How much tool output a model may take in for each task [default: medium]
    #[arg(long, value_enum, value_name = "SIZE")]
    read_budget: Option<ReadBudget>,
    /// The sampling temperature [default: none is sent]
    #[arg(long, value_name = "NUMBER", value_parser = non_negative)]
    temperature: Option<f64>,
    /// How much the model is to reason, such as low or high [default: none is sent]
    #[arg(long, value_name = "LEVEL")]
    reasoning_effort: Option<String>,
    /// Any other field of the request, such as top_p=0.9 or thinking.type=adaptive. A value is JSON, or else text
    #[arg(long, value_name = "NAME=VALUE", value_parser = option)]
    option: Vec<(String, Value)>,
    /// The most tokens in one reply [default: 16000 for Anthropic, which requires it, and with tools; else none is sent]
    #[arg(long, value_name = "N")]
    max_output_tokens: Option<NonZeroU32>,
    /// Stop before a run's input and output tokens exceed this. Repeat the command with a higher limit to resume
    #[arg(long, value_name = "N")]
    pub max_tokens_total: Option<NonZeroU64>,
    /// Your price for a million input tokens
    #[arg(long, value_name = "PRICE", requires = "price_output", value_parser = non_negative)]
    price_input: Option<f64>,
    /// Your price for a million output tokens
    #[arg(long, value_name = "PRICE", requires = "price_input", value_parser = non_negative)]
    price_output: Option<f64>,
    /// Your price for a million input tokens that come from the prompt cache [default: --price-input]
    #[arg(long, value_name = "PRICE", requires = "price_input", value_parser = non_negative)]
    price_cache_read: Option<f64>,
    /// Your price for a million input tokens that are written to the prompt cache [default: --price-input]
    #[arg(long, value_name = "PRICE", requires = "price_input", value_parser = non_negative)]
    price_cache_write: Option<f64>,
    /// How many times to retry after a rate limit, overload or a dropped connection
    #[arg(long, value_name = "N", default_value = "5")]
    pub retries: u32,
}

fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0).ok_or("write a number such as 2.5")
}

fn option(text: &str) -> Result<(String, Value), String> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    if RESERVED.contains(&name.split('.').next().unwrap_or_default()) {
        return Err(format!("proofmark sets `{name}` itself"));
    }
    Ok((name.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

impl ModelFlags {
    pub fn settings(&self, task: TaskKind) -> Result<ModelSettings> {
        let temperature = self.temperature.map(|temperature| ("temperature".to_owned(), temperature.into()));
        let (access, is_agent) = (self.access(), self.agent || self.access() != Access::Source);
        if access != Access::Source && task != TaskKind::Scan {
            let cause = format!("--access {access} needs a running app, and `{task}` tasks have none");
            return Err(advise(cause, "leave out --access or --task"));
        }
        let shipped = Prompt::shipped(task, access, is_agent);
        Ok(ModelSettings {
            task,
            prompt: self.prompt.as_deref().map(Prompt::read).transpose()?.unwrap_or(shipped),
            access,
            is_agent,
            read_budget: self.read_budget,
            max_output_tokens: self.max_output_tokens.map(u32::from),
            reasoning_effort: self.reasoning_effort.clone(),
            options: temperature.into_iter().chain(self.option.clone()).collect(),
        })
    }

    pub fn access(&self) -> Access {
        self.access.unwrap_or_default()
    }

    /// `has_prompted_recipe` is whether a recipe of the run has `{prompt}`.
    pub fn check_access(&self, has_model: bool, has_prompted_recipe: bool) -> Result<()> {
        if self.access.is_some() && !has_model {
            let cause = "--access acts on language models, and this run has none";
            return Err(advise(cause, "leave it out: a recipe states its own, in `access`"));
        }
        if self.access() != Access::Source && has_prompted_recipe {
            let cause = format!("a recipe's {{prompt}} cannot be that of a model with --access {}", self.access());
            return Err(advise(cause, "run the model and the recipe with a command each"));
        }
        Ok(())
    }

    pub fn prices(&self) -> Option<Prices> {
        let (cache_read, cache_write) = (self.price_cache_read, self.price_cache_write);
        self.price_input.zip(self.price_output).map(|(input, output)| Prices { input, output, cache_read, cache_write })
    }

    /// A flag that was given and that nothing in the run would use.
    pub fn unused_flag(&self, has_model: bool, takes_prompt: bool) -> Option<&'static str> {
        let given = [
            ("--prompt", self.prompt.is_some() && !takes_prompt),
            ("--agent", self.agent),
            ("--read-budget", self.read_budget.is_some()),
            ("--temperature", self.temperature.is_some()),
            ("--reasoning-effort", self.reasoning_effort.is_some()),
            ("--option", !self.option.is_empty()),
            ("--max-output-tokens", self.max_output_tokens.is_some()),
            ("--max-tokens-total", self.max_tokens_total.is_some()),
            ("--price-input", self.price_input.is_some()),
        ];
        given.into_iter().find_map(|(flag, is_given)| (is_given && !has_model).then_some(flag))
    }
}
