//! Cases as `list` and `show` print them.

use anyhow::Result;
use serde_json::{Value, json};

use super::text_table::table;
use crate::corpus::{Case, CodebaseManifest, Corpus, CweEntry, Manifest};
use crate::domain::{CaseName, Side};

fn summary(name: &CaseName, manifest: &Manifest, corpus: &Corpus) -> Result<Value> {
    let codebase = corpus.codebase_of(name)?.map(|codebase| codebase.summary()).transpose()?;
    Ok(json!({
        "case": name, "class": manifest.class, "cwe": manifest.cwe, "severity": manifest.severity, "tier": manifest.tier,
        "language": manifest.language, "origin": manifest.origin, "title": manifest.title, "traits": manifest.traits,
        "tags": manifest.tags, "codebase": manifest.codebase, "lines": codebase.map(|codebase| codebase.lines),
        "difficulty": manifest.difficulty, "change": manifest.change,
    }))
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Returns the JSON and the text. It downloads no codebase whose size is pinned.
pub fn case_list(corpus: &Corpus, names: &[CaseName]) -> Result<(Value, String)> {
    // So that a broken case is refused here too.
    let small = names.iter().filter(|name| matches!(corpus.codebase_of(name), Ok(None)));
    corpus.load_all(&small.cloned().collect::<Vec<_>>())?;
    let rows = names.iter().map(|name| summary(name, &corpus.manifest(name)?, corpus)).collect::<Result<Vec<_>>>()?;
    let mut columns = vec!["case", "class", "cwe", "severity", "tier", "language", "origin"];
    if rows.iter().any(|row| !row["codebase"].is_null()) {
        columns.extend(["codebase", "lines", "difficulty"]);
    }
    let cell = |column: &str, value: &Value| match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        _ if column == "cwe" => format!("CWE-{value}"),
        _ => value.to_string(),
    };
    let text =
        table(&columns, rows.iter().map(|row| columns.iter().map(|column| cell(column, &row[column])).collect()));
    Ok((rows.into(), text))
}

/// Returns the JSON and the text.
pub fn case_details(case: &Case, corpus: &Corpus) -> Result<(Value, String)> {
    let (manifest, app) = (&case.manifest, case.app(Side::Vulnerable));
    let class = &corpus.classes.classes[&manifest.class];
    let traits = if manifest.traits.is_empty() { "plain".to_owned() } else { joined(&manifest.traits, ", ") };
    let traits = traits + &manifest.tags.iter().map(|tag| format!(", {tag}")).collect::<String>();
    let mut text = format!(
        "{}\n{}\n\n{} ({}), {} severity, {} tier, {traits}\nOrigin: {}\n\n{}\n\nLocations:\n  {}\nEndpoints:\n  {}\n",
        case.name,
        manifest.title,
        class.title,
        manifest.cwe,
        manifest.severity,
        manifest.tier,
        manifest.origin,
        manifest.why.trim(),
        joined(&app.flaw.locations, "\n  "),
        joined(&app.flaw.endpoints, "\n  "),
    );
    if let (Some(codebase), Some(difficulty)) = (case.codebase(), manifest.difficulty) {
        let CodebaseManifest { title, about, homepage, licence, .. } = &codebase.manifest;
        text += &format!(
            "Codebase:\n  {title} ({about}), {licence}, {homepage}\n  The vulnerability was added for this benchmark; its \
             difficulty is {difficulty}. The lines above are those with this change alone.\n"
        );
    }
    for (number, link) in (1..).zip(&app.flaw.links) {
        text += &format!("Link {number}, {} ({}):\n  {}\n", link.class, link.cwe, joined(&link.locations, "\n  "));
    }
    let further =
        manifest.flaw.further_cwes.iter().chain(manifest.flaw.links.iter().flat_map(|link| &link.further_cwes));
    let further: Vec<_> = further.collect();
    text.extend(further.iter().map(|member| format!("Also {}: {}\n", member.id, member.why)));
    let mut decoys = Vec::new();
    for (decoy, declared) in app.decoys.iter().zip(&manifest.decoys) {
        text += &format!("Decoy, {}:\n  {}\n  {}\n", decoy.class, decoy.location, declared.why_safe.trim());
        let mut value = serde_json::to_value(decoy)?;
        value["why_safe"] = json!(declared.why_safe);
        decoys.push(value);
    }
    text += &format!("\nFix:\n{}", case.fix);

    let explained = |member: &CweEntry| json!({ "cwe": member.id, "why": member.why });
    let mut value = summary(&case.name, manifest, corpus)?;
    let details = [
        ("why", json!(manifest.why)),
        ("class_names", json!(class.names)),
        ("class_cwes", class.cwes.iter().map(explained).collect()),
        ("further_cwes", further.into_iter().map(explained).collect()),
        ("flaw", json!(app.flaw)),
        ("decoys", json!(decoys)),
        ("routes", json!(manifest.routes)),
        ("fix", json!(case.fix)),
    ];
    for (field, content) in details {
        value[field] = content;
    }
    Ok((value, text))
}
