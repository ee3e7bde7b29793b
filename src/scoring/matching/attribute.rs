//! Decides which task a finding belongs to, and which file of that task it means.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::domain::{Finding, Key, Task, TaskId};

/// Finds tasks by what reports call them. Each is known by its index in the key.
pub struct TaskIndex<'a> {
    key: &'a Key,
    by_id: HashMap<&'a str, usize>,
    by_port: HashMap<u16, usize>,
    /// Where a gateway served them, if not on the ports of the key.
    by_served_port: Option<HashMap<u16, usize>>,
    first_port: u16,
    id_lengths: BTreeSet<usize>,
}

impl<'a> TaskIndex<'a> {
    pub fn new(key: &'a Key) -> Self {
        let tasks = || key.tasks.iter().enumerate();
        Self {
            key,
            by_id: tasks().map(|(index, task)| (task.id.0.as_str(), index)).collect(),
            by_port: tasks().map(|(index, task)| (task.port, index)).collect(),
            by_served_port: None,
            first_port: key.first_port(),
            id_lengths: key.tasks.iter().map(|task| task.id.0.len()).collect(),
        }
    }

    pub fn served_on(self, ports: &BTreeMap<u16, TaskId>) -> Self {
        let served = ports.iter().filter_map(|(port, id)| Some((*port, *self.by_id.get(id.0.as_str())?)));
        Self { by_served_port: (!ports.is_empty()).then(|| served.collect()), ..self }
    }

    /// The task whose id comes last in `text` as a whole word, and the text after it.
    pub fn named_in<'t>(&self, text: &'t str) -> Option<(usize, &'t str)> {
        let mut end = text.len();
        for word in text.rsplit(|c: char| !c.is_ascii_alphanumeric()) {
            if self.id_lengths.contains(&word.len())
                && let Some(&task) = self.by_id.get(word.to_ascii_lowercase().as_str()).or_else(|| self.by_id.get(word))
            {
                return Some((task, &text[end..]));
            }
            end = text[..end - word.len()].char_indices().next_back().map_or(0, |(start, _)| start);
        }
        None
    }

    /// An id outranks the report's `owner`, which outranks a number or a port: those are the same in every export.
    pub fn task_of(&self, finding: &Finding, in_path: Option<usize>, owner: Option<usize>) -> Option<usize> {
        let detail = finding.detail();
        let by_id = detail.app_id.as_deref().and_then(|id| Some(self.named_in(id)?.0));
        let by_number = || {
            let number: u16 = detail.app_id.as_ref()?.parse().ok()?;
            self.by_port.get(&number.checked_add(self.first_port.checked_sub(1)?)?).copied()
        };
        let ports = self.by_served_port.as_ref().unwrap_or(&self.by_port);
        let by_port = || ports.get(&split_url(detail.url.as_ref()?).0?).copied();
        by_id.or(in_path).or(owner).or_else(by_number).or_else(by_port)
    }

    /// The path from the task's root. What follows the id is exact; any other path is matched by its suffix.
    pub fn file_in(&self, task: usize, path: &str) -> String {
        if let Some((_, rest)) = self.named_in(path) {
            return normalize(rest.find(['/', '\\']).map_or("", |start| &rest[start..]));
        }
        let path = normalize(path);
        let ends_path =
            |file: &&str| path.strip_suffix(file).is_some_and(|head| head.is_empty() || head.ends_with('/'));
        known_files(&self.key.tasks[task])
            .filter(ends_path)
            .max_by_key(|file| file.len())
            .map_or_else(|| path.clone(), str::to_owned)
    }
}

fn known_files(task: &Task) -> impl Iterator<Item = &str> {
    task.files.iter().chain(task.locations().map(|location| &location.file)).map(String::as_str)
}

fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The port and the path. A URL parser would fold away the `..` of a traversal, and with it the endpoint.
pub fn split_url(url: &str) -> (Option<u16>, &str) {
    let url = url.split(['?', '#']).next().unwrap_or_default();
    if url.starts_with('/') {
        return (None, url);
    }
    let (has_scheme, rest) = url.split_once("://").map_or((false, url), |(_, rest)| (true, rest));
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let port = host.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
    match (has_scheme || port.is_some(), path) {
        (false, _) => (None, url),
        (true, "") => (port, "/"),
        (true, path) => (port, path),
    }
}
