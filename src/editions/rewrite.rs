//! Rewrites one case: both sides, each link's fix, the ground truth and the proof, all by one plan.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};

use super::choices::Choices;
use super::code::Code;
use super::exposure::Exposure;
use super::ground_truth::Symbols;
use super::lexicon::CaseWords;
use super::naming::{Namer, Names};
use super::order::DefinitionOrder;
use super::templates::Ending;
use super::wording::Wording;
use super::{edits, endpoints, ground_truth, idioms, rename};
use crate::corpus::{Case, locations_in};
use crate::domain::Side;
use crate::languages::{Reach, of_code_in};
use crate::tree::Tree;
use crate::words::names_in;

/// The fields of `auth.json`, `package.json` and `composer.json` that hold words that the app chose.
static REWORDED_FIELD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"("(?:path|[a-z]+_field|username|name|description|main|start)" *: *)("(?:[^"\\]|\\.)*")"#)
        .expect("the pattern is valid")
});

/// A file's path and one version of its text.
type Version<'a> = (&'a str, &'a str);

pub fn rewrite(case: Case, seed: u64) -> Result<Case> {
    let declared = CaseWords::read(case.edition_words.as_deref()).context("edition.toml")?;
    let (choices, language) = (Choices::new(seed, &case.name), case.manifest.language);
    let apps: Vec<_> = Side::BOTH.iter().map(|side| &case.app(*side).files).chain(&case.with_link_patched).collect();
    let versions: BTreeSet<Version> = apps.iter().flat_map(|app| texts_of(app)).collect();
    let code = versions.iter().filter_map(|(file, source)| Code::read(file, source, apps[0]).transpose());
    let code = code.collect::<Result<Vec<_>>>()?;

    let (outside, entry) = (text_outside(&case, &versions, &code)?, case.manifest.lab.entry.clone());
    let (module, entry_symbol) = entry.split_once(':').unwrap_or((&entry, ""));
    let entry_symbol = names_in(entry_symbol).next().unwrap_or_default();
    let all_text = || versions.iter().flat_map(|(file, text)| [*file, *text]).chain([outside.as_str()]);
    let wording = Wording::draw(&declared, kept(&case, &declared), all_text(), &choices)
        .with_endings(Ending::draw(&versions, &choices));
    let can_rename_views = versions.iter().all(|(_, text)| endpoints::are_all_literal(text));
    let exposure = Exposure::new(&code, &outside, language, entry_symbol, can_rename_views);
    let present: HashSet<_> = all_text().flat_map(names_in).collect();
    let names = Namer::new(&declared, &wording, &choices, language).draw(&exposure, &present);

    let (mut rewritten, mut symbols) = (HashMap::new(), Symbols::new());
    let orders: Vec<_> = code.iter().map(|file| DefinitionOrder::draw(file, &choices)).collect();
    for (version, order) in code.iter().zip(&orders) {
        let mut edits = rename::edits(version, &names, &wording, &exposure);
        if has_ground_truth_location(&case, version) {
            symbols.extend(renamed_symbols(version, edits::apply(version.source, edits.clone()))?);
        }
        edits.extend(idioms::edits(version, &names.spare, &choices));
        if code
            .iter()
            .zip(&orders)
            .all(|(other, other_order)| other.file != version.file || order.agrees_with(other_order))
        {
            edits.extend(order.edits.iter().cloned());
        }
        rewritten.insert((version.file, version.source), edits::apply(version.source, edits));
    }
    let others = versions.iter().filter(|(file, _)| of_code_in(file).is_none());
    rewritten.extend(others.map(|&(file, text)| ((file, text), reworded(file, text, &wording, &names))));
    let apps = apps.iter().map(|app| assembled(app, &rewritten, &wording)).collect::<Result<Vec<_>>>()?;

    let decoys = case.app(Side::Vulnerable).decoys.iter().map(|decoy| &decoy.location).map(|place| {
        let new = symbols.get(&(place.file.clone(), place.symbol.clone()));
        (place.symbol.clone(), new.cloned().unwrap_or_else(|| wording.apply(&place.symbol)))
    });
    let proof = ground_truth::update_proof(&case.proof, &wording, &decoys.collect()).context("proof.toml")?;
    let fix_checks = case.fix_checks.as_ref().map(|text| ground_truth::update_proof(text, &wording, &HashMap::new()));
    let fix_checks = fix_checks.transpose().context("fix_checks.toml")?;
    let entry = match names.of(entry_symbol, Reach::Global) {
        Some(new) => format!("{}:{new}{}", wording.apply(module), &entry[module.len() + 1 + entry_symbol.len()..]),
        None => wording.apply(&entry),
    };
    let Case { name, mut manifest, .. } = case;
    let links = manifest.flaw.links.iter().flat_map(|link| &link.locations);
    let places = manifest.flaw.locations.iter().chain(links).map(|place| (&place.file, place.lines));
    for (file, lines) in places.chain(manifest.decoys.iter().map(|decoy| (&decoy.file, decoy.lines))) {
        let may_move = lines.is_some() && of_code_in(file).is_some();
        ensure!(!may_move, "{file} is code, whose lines an edition moves, so its location cannot have `lines`");
    }
    ground_truth::update_manifest(&mut manifest, &wording, &symbols)?;
    manifest.lab.entry = entry;
    let mut case = Case::of_apps(name, manifest, apps, proof)?;
    case.fix_checks = fix_checks;
    Ok(case)
}

fn texts_of(app: &Tree) -> impl Iterator<Item = Version<'_>> {
    app.0.iter().filter_map(|(file, bytes)| Some((file.as_str(), std::str::from_utf8(bytes).ok()?)))
}

/// The app has only the hashes of its passwords, and a package's name is not the app's to change.
fn kept(case: &Case, declared: &CaseWords) -> Vec<String> {
    let passwords = case.auth.accounts.iter().chain(&case.manifest.lab.victim).map(|account| account.password.clone());
    let package = case.app(Side::Vulnerable).files.0.get("package.json");
    let package: serde_json::Value = package.and_then(|text| serde_json::from_slice(text).ok()).unwrap_or_default();
    let packages = package["dependencies"].as_object().into_iter().flatten().map(|(name, _)| format!("\"{name}\""));
    declared.keep.iter().cloned().chain(passwords.filter(|password| !password.is_empty())).chain(packages).collect()
}

/// Strings, templates, data, the proof and what the sandbox plants. A string in square brackets is a key, and names no
/// code.
fn text_outside(case: &Case, versions: &BTreeSet<Version>, code: &[Code]) -> Result<String> {
    let setup = &case.manifest.lab;
    let mut text = serde_json::to_string(&(&setup.env, &setup.plant, &setup.sites, &setup.condition))?;
    let proof = case.proof.lines().filter(|line| !line.starts_with("symbol") && !line.starts_with("as "));
    let files = versions.iter().filter(|(file, _)| of_code_in(file).is_none()).map(|(_, text)| *text);
    proof.chain(files).for_each(|part| text.extend(["\n", part]));
    for (file, string) in code.iter().flat_map(|file| file.name_index.texts.iter().map(move |string| (file, string))) {
        let before = file.source[..string.start].trim_end_matches(['"', '\'']);
        let is_key = before
            .strip_suffix('[')
            .is_some_and(|rest| rest.ends_with(|character: char| character.is_ascii_alphanumeric()));
        let quote = if is_key && file.text(string).starts_with(char::is_lowercase) { "" } else { "\"" };
        text.extend(["\n", quote, file.text(string), quote]);
    }
    Ok(text)
}

fn has_ground_truth_location(case: &Case, code: &Code) -> bool {
    let app = case.app(Side::Vulnerable);
    let mut places = app.flaw.locations.iter().chain(app.decoys.iter().map(|decoy| &decoy.location));
    places.any(|place| place.file == code.file) && app.files.0[code.file] == code.source.as_bytes()
}

/// Renaming moves no function, so the two lists are in step.
fn renamed_symbols(code: &Code, renamed: String) -> Result<Symbols> {
    let locations = |text: String| locations_in(&Tree([(code.file.to_owned(), text.into_bytes())].into()), code.file);
    let pairs = locations(code.source.to_owned())?.into_iter().zip(locations(renamed)?);
    Ok(pairs.map(|(old, new)| ((old.file, old.symbol), new.symbol)).collect())
}

fn reworded(file: &str, text: &str, wording: &Wording, names: &Names) -> String {
    match file {
        "requirements.txt" => text.to_owned(),
        "auth.json" | "package.json" | "composer.json" => REWORDED_FIELD
            .replace_all(text, |field: &Captures| field[1].to_owned() + &wording.apply(&field[2]))
            .into_owned(),
        _ if file.ends_with(".pem") => text.to_owned(),
        _ => edits::apply(text, [endpoints::edits(text, names), wording.edits(text)].concat()),
    }
}

fn assembled(app: &Tree, rewritten: &HashMap<Version, String>, wording: &Wording) -> Result<Tree> {
    let mut new = Tree::default();
    for (file, bytes) in &app.0 {
        let text = std::str::from_utf8(bytes).ok().and_then(|text| rewritten.get(&(file.as_str(), text)));
        let is_standard = ["requirements.txt", "auth.json", "package.json", "composer.json"].contains(&file.as_str());
        let path = if is_standard { file.clone() } else { wording.apply(file) };
        new.put(&path, text.map_or(bytes.as_slice(), String::as_bytes));
    }
    ensure!(new.0.len() == app.0.len(), "edition.toml gives two files the same name");
    Ok(new)
}
