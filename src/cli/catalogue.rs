//! `proofmark list` and `proofmark show`.

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::flags::{Selection, Shared};
use super::output::Output;
use crate::corpus::{Case, Member};
use crate::domain::Side;
use crate::error::advise;
use crate::render::table;

/// List the cases
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark list --suite all")]
pub struct List {
    #[command(flatten)]
    selection: Selection,
}

/// Show one case: its flaw, its decoys and its fix
#[derive(Args)]
#[command(after_help = "Example:\n  proofmark show classic/seed-library")]
pub struct Show {
    /// A name from `list`
    case: String,
}

fn entry(case: &Case) -> Value {
    let truth = &case.manifest;
    json!({
        "case": case.name, "class": truth.class, "cwe": truth.cwe, "severity": truth.severity, "tier": truth.tier,
        "language": truth.language, "origin": truth.origin, "title": truth.title, "traits": truth.traits,
        "tags": truth.tags,
    })
}

fn joined(items: impl IntoIterator<Item = impl ToString>, joint: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(joint)
}

impl List {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let (corpus, names) = shared.select(&self.selection)?;
        let cases = corpus.load_all(&names)?;
        let row = |Case { name, manifest: truth, .. }: &Case| {
            let cells: [&dyn ToString; 7] =
                [name, &truth.class, &truth.cwe, &truth.severity, &truth.tier, &truth.language, &truth.origin];
            cells.map(ToString::to_string).to_vec()
        };
        let text = table(&["case", "class", "cwe", "severity", "tier", "language", "origin"], cases.iter().map(row));
        Output::new(&cases.iter().map(entry).collect::<Vec<_>>(), text)
    }
}

impl Show {
    pub(super) fn execute(&self, shared: &Shared) -> Result<Output> {
        let corpus = shared.corpus()?;
        let names = corpus.select(&[], std::slice::from_ref(&self.case))?;
        let [name] = &names[..] else {
            return Err(advise(
                format!("several suites have a case `{}`", self.case),
                format!("name one of: {}", joined(&names, ", ")),
            ));
        };
        let case = corpus.load(name)?;
        let (truth, app) = (&case.manifest, case.app(Side::Vulnerable));
        let class = &corpus.classes.classes[&truth.class];
        let traits = if truth.traits.is_empty() { "plain".to_owned() } else { joined(&truth.traits, ", ") };
        let traits = traits + &truth.tags.iter().map(|tag| format!(", {tag}")).collect::<String>();
        let mut text = format!(
            "{name}\n{}\n\n{} ({}), {} severity, {} tier, {traits}\nOrigin: {}\n\n{}\n\nLocations:\n  {}\nEndpoints:\n  {}\n",
            truth.title,
            class.title,
            truth.cwe,
            truth.severity,
            truth.tier,
            truth.origin,
            truth.why.trim(),
            joined(&app.flaw.locations, "\n  "),
            joined(&app.flaw.endpoints, "\n  "),
        );
        for (number, link) in (1..).zip(&app.flaw.links) {
            text += &format!("Link {number}, {} ({}):\n  {}\n", link.class, link.cwe, joined(&link.locations, "\n  "));
        }
        let further = truth.flaw.further_cwes.iter().chain(truth.flaw.links.iter().flat_map(|link| &link.further_cwes));
        let further: Vec<_> = further.collect();
        text.extend(further.iter().map(|member| format!("Also {}: {}\n", member.id, member.why)));
        let mut decoys = Vec::new();
        for (decoy, declared) in app.decoys.iter().zip(&truth.decoys) {
            text += &format!("Decoy, {}:\n  {}\n  {}\n", decoy.class, decoy.location, declared.why_safe.trim());
            let mut value = serde_json::to_value(decoy)?;
            value["why_safe"] = json!(declared.why_safe);
            decoys.push(value);
        }
        text += &format!("\nFix:\n{}", case.fix);

        let explained = |member: &Member| json!({ "cwe": member.id, "why": member.why });
        let mut value = entry(&case);
        let more = [
            ("why", json!(truth.why)),
            ("class_names", json!(class.names)),
            ("class_cwes", class.cwes.iter().map(explained).collect()),
            ("further_cwes", further.into_iter().map(explained).collect()),
            ("flaw", json!(app.flaw)),
            ("decoys", json!(decoys)),
            ("routes", json!(truth.routes)),
            ("fix", json!(case.fix)),
        ];
        for (field, content) in more {
            value[field] = content;
        }
        Output::new(&value, text)
    }
}
