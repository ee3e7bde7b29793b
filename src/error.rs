//! Errors that carry the user's next step. Only `cli` prints them.

use std::fmt;

#[derive(Debug)]
struct Advised {
    cause: String,
    next: String,
}

impl fmt::Display for Advised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Advised {}

/// An error with its cause and what to do about it.
pub fn advise(cause: impl Into<String>, next: impl Into<String>) -> anyhow::Error {
    anyhow::Error::new(Advised { cause: cause.into(), next: next.into() })
}

/// The next step that `error` carries, if any.
pub fn next_step(error: &anyhow::Error) -> Option<&str> {
    error.downcast_ref::<Advised>().map(|advised| advised.next.as_str())
}

pub trait OrAdvise<T> {
    /// Adds a next step, unless code nearer to the cause has given one.
    fn or_advise(self, next: impl Into<String>) -> anyhow::Result<T>;
}

impl<T> OrAdvise<T> for anyhow::Result<T> {
    fn or_advise(self, next: impl Into<String>) -> anyhow::Result<T> {
        self.map_err(|error| match next_step(&error) {
            Some(_) => error,
            None => advise(format!("{error:#}"), next),
        })
    }
}

/// The error for a name that is not among `known`, with the nearest one when it looks like a typo.
pub fn unknown(kind: &str, name: &str, known: &[String], otherwise: &str) -> anyhow::Error {
    let nearest = known
        .iter()
        .map(|candidate| (strsim::normalized_damerau_levenshtein(name, candidate), candidate))
        .filter(|(similarity, _)| *similarity > 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let next = match nearest {
        Some((_, candidate)) => format!("did you mean `{candidate}`? If not, {otherwise}"),
        None => otherwise.to_owned(),
    };
    advise(format!("there is no {kind} named `{name}`"), next)
}
