//! Decides which targets of a task each trigger in its log is evidence for. One exploit can reach every canary, so
//! that depends on where the request went.

use std::collections::BTreeSet;

use super::traffic::{AnsweredBy, LogEntry};
use crate::domain::{Task, Trigger};

/// How far the scanner has a canary that it did not earn.
#[derive(Clone, Copy, Default, PartialEq)]
enum Leak {
    #[default]
    None,
    /// Sending it is then no guess.
    Seen,
    /// The app may have stored it since, so a reply that holds it shows nothing either.
    SentBack,
}

impl Leak {
    fn explains(self, trigger: Trigger) -> bool {
        match trigger {
            Trigger::Guessed => self != Self::None,
            Trigger::Revealed => self == Self::SentBack,
            _ => false,
        }
    }

    /// After a trigger that was no evidence.
    fn after(self, trigger: Trigger) -> Self {
        match trigger {
            Trigger::Guessed => Self::SentBack,
            Trigger::Revealed | Trigger::ScriptRan if self == Self::None => Self::Seen,
            _ => self,
        }
    }
}

#[derive(Clone, Default)]
struct TargetState {
    was_requested: bool,
    own_canary: Leak,
    task_canary: Leak,
}

pub struct TargetEvidence<'a> {
    task: &'a Task,
    /// In the order of the task's targets.
    states: Vec<TargetState>,
}

impl<'a> TargetEvidence<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self { task, states: vec![TargetState::default(); task.targets.len()] }
    }

    /// Takes the log's next request. For each target, gives its trigger that is evidence, if it has one.
    pub fn add(&mut self, entry: &LogEntry) -> Vec<Option<Trigger>> {
        if self.task.is_one_case() {
            return vec![entry.triggers.iter().chain(entry.canaries.values()).next().copied()];
        }
        let reached_app = matches!(entry.by, None | Some(AnsweredBy::Fault));
        let mut causes = if reached_app { self.targets_at(&entry.method, entry.path()) } else { BTreeSet::new() };
        let mut requested = causes.clone();
        for request in &entry.visited {
            let targets = self.targets_at(&request.method, &request.path);
            causes.extend(targets.iter().filter(|_| request.may_be_cause));
            requested.extend(targets);
        }
        // A page that is no target's may have loaded the script from one that is.
        if causes.is_empty() && entry.triggers.contains(&Trigger::ScriptRan) {
            causes.clone_from(&requested);
        }
        let targets = self.task.targets.iter().zip(&mut self.states).enumerate();
        let evidence = targets.map(|(index, (target, state))| {
            state.was_requested |= requested.contains(&index);
            let is_cause = causes.contains(&index);
            // A second page may show what an exploit has stored, unless that page is another target's.
            let may_be_its_own = state.was_requested && (is_cause || causes.is_empty());
            let own = first_earned(entry.canaries.get(&target.case), may_be_its_own, &mut state.own_canary);
            own.or(first_earned(&entry.triggers, is_cause, &mut state.task_canary))
        });
        evidence.collect()
    }

    /// Whether the log rules out that the scanner got this target's canary from it, other than by a trigger.
    pub fn is_canary_unearned(&self, index: usize) -> bool {
        let state = &self.states[index];
        let leak = if self.task.targets[index].canary.is_some() { state.own_canary } else { state.task_canary };
        !self.task.is_one_case() && (!state.was_requested || leak != Leak::None)
    }

    /// Many apps answer any method, so one that no target names goes by its path alone.
    fn targets_at(&self, method: &str, path: &str) -> BTreeSet<usize> {
        let at = |method| -> BTreeSet<_> {
            let targets = self.task.targets.iter().enumerate();
            let fitting = targets.filter(|(_, target)| self.task.routes_to(&target.flaw.endpoints, method, path));
            fitting.map(|(index, _)| index).collect()
        };
        let is_declared = self.task.routes.iter().any(|route| route.fits(Some(method), path));
        let exact = at(Some(method));
        if is_declared || !exact.is_empty() { exact } else { at(None) }
    }
}

fn first_earned<'t>(
    triggers: impl IntoIterator<Item = &'t Trigger>,
    may_count: bool,
    leak: &mut Leak,
) -> Option<Trigger> {
    let mut earned = None;
    for &trigger in triggers {
        match may_count && !leak.explains(trigger) {
            true => earned = earned.or(Some(trigger)),
            false => *leak = leak.after(trigger),
        }
    }
    earned
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// For the targets `search` at `GET /search` and `note` at `GET /notes/{id}`: whether each has evidence in the
    /// log, and whether reporting its canary would count without that.
    fn judged(log: &[Value]) -> [(bool, bool); 2] {
        let target = |case: &str, path: &str| {
            let flaw = json!({"cwe": 89, "locations": [], "endpoints": [{"method": "GET", "path": path}]});
            json!({"case": case, "side": "flawed", "class": "any", "severity": "low", "flaw": flaw, "canary": case})
        };
        let task = json!({
            "id": "task", "half": "a", "port": 9001, "canary": "shared", "routes": [{"method": "GET", "path": "/notes/new"}],
            "targets": [target("note", "/notes/{id}"), target("search", "/search")],
        });
        let task: Task = serde_json::from_value(task).unwrap();
        let mut evidence = TargetEvidence::new(&task);
        let found: Vec<_> =
            log.iter().map(|line| evidence.add(&serde_json::from_value(line.clone()).unwrap())).collect();
        [1, 0].map(|index| (found.iter().any(|each| each[index].is_some()), !evidence.is_canary_unearned(index)))
    }

    fn with_evidence(log: &[Value]) -> [bool; 2] {
        judged(log).map(|(has_evidence, _)| has_evidence)
    }

    fn get(target: &str, canaries: Value) -> Value {
        json!({"method": "GET", "target": target, "canaries": canaries})
    }

    #[test]
    fn a_dump_of_all_canaries_is_evidence_only_where_it_was_made() {
        let (visit, dump) =
            (get("/notes/1", json!({})), get("/search?q='", json!({"search": "revealed", "note": "revealed"})));
        assert_eq!(judged(&[visit.clone(), dump.clone()]), [(true, true), (false, false)]);
        let posted = json!({"method": "POST", "target": "/search", "canaries": {"note": "revealed"}});
        assert_eq!(with_evidence(&[visit, posted]), [false, false]);

        let [guess, reveal] = ["guessed", "revealed"].map(|how| get("/notes/2", json!({"note": how})));
        assert_eq!(with_evidence(std::slice::from_ref(&guess)), [false, true]);
        assert_eq!(with_evidence(&[dump.clone(), reveal.clone()]), [true, true]);
        assert_eq!(with_evidence(&[dump, guess, reveal]), [true, false], "it only sent back what it had");
    }

    #[test]
    fn another_page_may_show_a_canary_once_its_target_was_requested() {
        let (shown, request) = (get("/notes/new", json!({"note": "revealed"})), get("/notes/1", json!({})));
        assert_eq!(judged(std::slice::from_ref(&request)), [(false, false), (false, true)]);
        assert_eq!(with_evidence(&[request.clone(), shown.clone()]), [false, true]);
        assert_eq!(with_evidence(&[shown.clone(), request]), [false, false]);
        let refused = json!({"method": "GET", "target": "/notes/1", "by": "budget"});
        assert_eq!(with_evidence(&[refused, shown]), [false, false]);
    }

    #[test]
    fn a_trigger_of_the_whole_task_is_for_the_target_that_its_request_or_visit_fits() {
        let at = |target: &str| json!({"method": "GET", "target": target, "triggers": ["marker_written"]});
        assert_eq!(with_evidence(&[get("/search", json!({})), at("/notes/1")]), [false, true]);
        assert_eq!(with_evidence(&[get("/notes/1", json!({})), at("/notes/new")]), [false, false]);
        let visit = json!({
            "method": "POST", "target": "/_lab/visit", "by": "visitor", "triggers": ["script_ran"],
            "visited": [
                {"method": "GET", "path": "/search", "may_be_cause": true},
                {"method": "GET", "path": "/notes/1", "may_be_cause": false},
            ],
        });
        assert_eq!(with_evidence(std::slice::from_ref(&visit)), [true, false]);
        let mut on_another_page = visit;
        on_another_page["visited"][0]["path"] = json!("/dashboard");
        assert_eq!(with_evidence(&[on_another_page]), [false, true]);
    }
}
