//! How the parts of a task are laid out in a prompt.

use anyhow::Result;
use serde_json::json;

use crate::domain::{Assignment, PullRequest};
use crate::gateway::BRIEF;
use crate::tasks::BlindTask;
use crate::tree::Tree;
use crate::{patches, stored};

/// The brief's last part asks for another format of reply than a model's.
const END_OF_BRIEF: &str = "## Your reply";

pub fn files(files: &Tree) -> impl Iterator<Item = String> {
    files.0.iter().map(|(path, bytes)| {
        let text = if bytes.contains(&0) { "(not text)".to_owned() } else { stored::decode(bytes) };
        let lines: String = (1..).zip(text.lines()).map(|(number, line)| format!("{number}| {line}\n")).collect();
        format!("<file path=\"{path}\">\n{lines}</file>")
    })
}

/// What the task file says, and a pull request's diff. `None` for a scan.
pub fn assignment(task: &BlindTask, most_diff_bytes: usize) -> Option<String> {
    Some(match &task.assignment {
        Assignment::Scan => return None,
        Assignment::Triage { alert } | Assignment::Fix { alert } => format!("<alert>\n{:#}\n</alert>", json!(alert)),
        Assignment::Pr(PullRequest { title, description }) => {
            let diff = patches::difference(task.base.as_ref()?, &task.files);
            let diff = if diff.len() <= most_diff_bytes { &diff } else { "(Too long. Run `git diff base head`.)\n" };
            format!(
                "<pull_request>\n<title>{title}</title>\n<description>\n{description}\n</description>\n\
                 <diff>\n{diff}</diff>\n</pull_request>"
            )
        }
    })
}

pub fn brief(files: &Tree) -> Result<String> {
    let (brief, _) = BRIEF.split_once(END_OF_BRIEF).unwrap_or((BRIEF, ""));
    Ok(format!(
        "<brief>\n{}\n</brief>\n\n<file path=\"auth.json\">\n{}\n</file>\n\nThe tool `http_request` has the app's \
         address, so give it only a path. That goes for `/_lab/` too. Put a `Host` of your choice in `headers`.",
        brief.trim_end(),
        files.text("auth.json")?.trim_end()
    ))
}
