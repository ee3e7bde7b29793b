//! Keeps a run within `--max-tokens-total`, with several requests under way at once.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::domain::Tokens;
use crate::sync::locked;

#[derive(Default)]
pub struct TokenBudget {
    limit: Option<u64>,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    spent: u64,
    /// For requests that are under way.
    reserved: u64,
    /// The most that a request has cost beyond its estimate. `None` before the first reply.
    worst_excess: Option<u64>,
}

/// Tokens set aside for one request. Dropping it spends `paid` in their place.
pub struct Reservation<'a> {
    budget: &'a TokenBudget,
    estimate: u64,
    reserved: u64,
    pub paid: Tokens,
}

impl TokenBudget {
    pub fn new(limit: Option<u64>) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn spent(&self) -> u64 {
        locked(&self.state).spent
    }

    /// Adds tokens that a resumed run has already spent.
    pub fn count(&self, tokens: Tokens) {
        locked(&self.state).spent += tokens.total();
    }

    /// `None` when the request would exceed the limit. The first request runs alone, since it shows what a reply costs.
    pub fn reserve(&self, estimate: u64, is_paid: bool) -> Option<Reservation<'_>> {
        let mut state = locked(&self.state);
        loop {
            let reserved = estimate + state.worst_excess.unwrap_or(0);
            let fits = |limit| {
                state.spent + state.reserved + reserved <= limit
                    && (state.reserved == 0 || state.worst_excess.is_some())
            };
            if is_paid || self.limit.is_none_or(fits) {
                state.reserved += reserved;
                return Some(Reservation { budget: self, estimate, reserved, paid: Tokens::default() });
            }
            if state.reserved == 0 {
                return None;
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        let (mut state, paid) = (locked(&self.budget.state), self.paid.total());
        (state.reserved, state.spent) = (state.reserved - self.reserved, state.spent + paid);
        if paid > 0 {
            state.worst_excess = state.worst_excess.max(Some(paid.saturating_sub(self.estimate)));
        }
        self.budget.changed.notify_all();
    }
}
