//! Updates `case.toml` and `proof.toml` to match a rewritten app.

use std::collections::HashMap;

use anyhow::{Context, Result};
use toml::{Table, Value};

use super::wording::Wording;
use crate::corpus::{Manifest, Plant, Setup};
use crate::domain::Endpoint;

/// Tables of a step whose keys are names that the app chose.
const NAMED_BY_THE_APP: [&str; 7] = ["query", "headers", "cookies", "form", "files", "json", "zip"];

/// The new symbol of each function, by its published file and symbol.
pub type Symbols = HashMap<(String, String), String>;

pub fn update_manifest(manifest: &mut Manifest, wording: &Wording, symbols: &Symbols) -> Result<()> {
    let (flaw, decoys) = (&mut manifest.flaw, &mut manifest.decoys);
    let (mut places, mut endpoints) = (Vec::new(), vec![&mut manifest.routes, &mut flaw.endpoints]);
    places.extend(flaw.locations.iter_mut().map(|place| (&mut place.file, &mut place.symbol)));
    for link in &mut flaw.links {
        places.extend(link.locations.iter_mut().map(|place| (&mut place.file, &mut place.symbol)));
        endpoints.push(&mut link.endpoints);
    }
    for decoy in decoys {
        places.push((&mut decoy.file, &mut decoy.symbol));
        endpoints.push(&mut decoy.endpoints);
    }
    for (file, symbol) in places {
        if let Some(symbol) = symbol {
            let new = symbols.get(&(file.clone(), symbol.clone()));
            *symbol = new.with_context(|| format!("the rewrite lost `{symbol}` of {file}"))?.clone();
        }
        *file = wording.apply(file);
    }
    endpoints.into_iter().flatten().for_each(|Endpoint { path, .. }| *path = wording.apply(path));
    update_setup(&mut manifest.lab, wording);
    Ok(())
}

/// All but `entry`, which names code.
fn update_setup(setup: &mut Setup, wording: &Wording) {
    let (mut texts, mut tables) = (Vec::new(), vec![&mut setup.env]);
    for plant in &mut setup.plant {
        match plant {
            Plant::Sql { database: place, sql: text } | Plant::File { file: place, text } => {
                texts.extend([place, text])
            }
            Plant::Env { env } => texts.push(env),
        }
    }
    for site in &mut setup.sites {
        texts.extend([&mut site.url, &mut site.body]);
        tables.push(&mut site.headers);
    }
    texts.extend(setup.victim.iter_mut().map(|victim| &mut victim.username));
    tables.extend(setup.condition.iter_mut().map(|condition| &mut condition.flags));
    texts.into_iter().for_each(|text| *text = wording.apply(text));
    for table in tables {
        *table = table.iter().map(|(name, value)| (wording.apply(name), wording.apply(value))).collect();
    }
}

/// `decoys` has the new symbol of each decoy by its published one.
pub fn update_proof(proof: &str, wording: &Wording, decoys: &HashMap<String, String>) -> Result<String> {
    let mut script: Table = toml::from_str(proof)?;
    update_table(&mut script, "", wording, decoys);
    Ok(toml::to_string(&script)?)
}

fn update_table(table: &mut Table, within: &str, wording: &Wording, decoys: &HashMap<String, String>) {
    for (key, mut value) in std::mem::take(table) {
        let has_app_keys = NAMED_BY_THE_APP.contains(&within);
        match (&mut value, within, key.as_str()) {
            (value, "json", _) => update_value(value, "json", wording, decoys),
            (value, _, _) if has_app_keys || within == "capture" => update_value(value, "", wording, decoys),
            (_, _, "as" | "base64") | (_, "derive", "name") => {}
            (Value::String(symbol), _, "symbol") => *symbol = decoys.get(symbol).unwrap_or(symbol).clone(),
            (Value::String(request), _, "request") => {
                let path = request.find(' ').unwrap_or_default();
                request.replace_range(path.., &wording.apply(&request[path..]));
            }
            (value, _, field) => update_value(value, field, wording, decoys),
        }
        table.insert(if has_app_keys { wording.apply(&key) } else { key }, value);
    }
}

fn update_value(value: &mut Value, within: &str, wording: &Wording, decoys: &HashMap<String, String>) {
    match value {
        Value::String(text) => *text = wording.apply(text),
        Value::Array(items) => items.iter_mut().for_each(|item| update_value(item, within, wording, decoys)),
        Value::Table(table) => update_table(table, within, wording, decoys),
        _ => {}
    }
}
