//! Pinned Python packages are installed by their hashes.

use std::path::Path;
use std::process::Command;

use sha2::{Digest, Sha256};

use crate::support::*;

/// Writes the wheel of `tiny==1.0`, where `run` lets pip find it, and returns the entry for its hash.
fn write_wheel(workspace: &Workspace, code: &str) -> String {
    workspace.write("source/tiny.py", code);
    workspace.write("source/tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n");
    workspace
        .write("source/tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
    workspace.write("source/tiny-1.0.dist-info/RECORD", "");
    let (wheel, mut zip) = (workspace.path("tiny-1.0-py3-none-any.whl"), Command::new("python3"));
    zip.args(["-m", "zipfile", "-c"]).arg(&wheel).args(["tiny.py", "tiny-1.0.dist-info"]);
    Outcome::from(zip.current_dir(workspace.path("source")).output().unwrap()).succeeds();
    // As many as a compiled package has, which push its name out of pip's last lines.
    let others: String = (0..20).map(|number| format!(" \\\n  --hash=sha256:{number:064}")).collect();
    format!("Tiny==1.0{others} \\\n  --hash=sha256:{}\n", hex::encode(Sha256::digest(std::fs::read(wheel).unwrap())))
}

/// With a cache of its own, and no packages but the workspace's.
fn run(workspace: &Workspace, cache: &str, arguments: &str) -> Outcome {
    let mut command = workspace.command(arguments);
    command.env("PROOFMARK_CACHE", workspace.path(cache)).env("PIP_NO_INDEX", "1");
    command.env("PIP_FIND_LINKS", workspace.path("")).output().unwrap().into()
}

#[test]
fn a_recipes_altered_package_is_refused_and_its_hashes_are_optional() {
    let workspace = Workspace::with_case();
    let hashes = write_wheel(&workspace, r#"print('{"claims": []}')"#);
    workspace.recipe("mine", "python3 -m tiny", "[install]\npip = [\"tiny==1.0\"]");
    let scan = |cache, folder| run(&workspace, cache, &format!("run mine.toml --corpus corpus --run-dir {folder}"));
    scan("cache", "run").succeeds();
    workspace.write("mine.hashes.txt", &hashes);
    assert_holds(&scan("cache", "run").succeeds().stderr, "Resuming");
    assert_holds(&scan("cache", "hashed").succeeds().stderr, "Installing tiny");

    write_wheel(&workspace, "print('altered')");
    scan("other-cache", "altered").refuses(&["tiny==1.0 matches none of its pinned hashes"]);

    workspace.write("mine.hashes.txt", hashes.replace("==1.0", "==0.9"));
    scan("cache", "stale").refuses(&["mine.toml", "no hash for `tiny==1.0`"]);
    workspace.recipe("mine", "true", "[install]\npip = [\"tiny==1.0 --hash=sha256:00\"]");
    scan("cache", "inline").refuses(&["NAME.hashes.txt"]);
}

#[test]
fn a_private_corpus_has_the_shipped_hashes_its_own_or_none() {
    let workspace = Workspace::with_case();
    let image_of = |name: &str| {
        workspace.run(&format!("export {name} --key {name}.json --corpus corpus --compose")).succeeds();
        let app = workspace.apps(name);
        let text = |file| app.get(&format!("classic/talks/flawed/{file}")).map(|bytes| String::from_utf8_lossy(bytes));
        let hashes = text(".runtime/python.hashes.txt").map(String::from);
        assert_eq!(text("Dockerfile").unwrap().contains("--require-hashes"), hashes.is_some());
        hashes
    };
    assert_holds(&image_of("shipped").unwrap(), "\nflask==3.1.3 --hash=sha256:");
    workspace.write("corpus/runtimes/python.txt", "tiny==1.0\n");
    assert_eq!(image_of("plain"), None);
    workspace.write("corpus/runtimes/python.hashes.txt", write_wheel(&workspace, ""));
    assert!(image_of("own").unwrap().starts_with("tiny==1.0 --hash=sha256:"));

    write_wheel(&workspace, "print('altered')");
    run(&workspace, "cache", "verify --corpus corpus").refuses(&["tiny==1.0 matches none of its pinned hashes"]);
}

#[test]
fn a_shipped_recipe_refuses_another_wheel_of_its_version() {
    let workspace = Workspace::new();
    workspace.write("ruff-0.17.8-py3-none-any.whl", "not Ruff");
    run(&workspace, "cache", "run ruff --limit 1").refuses(&["ruff==0.17.8 matches none of its pinned hashes"]);
}

#[test]
fn every_shipped_pin_has_hashes() {
    let entry = regex::Regex::new(r"(?m)^(\S+)(?: \\\n  --hash=sha256:[0-9a-f]{64})+$").unwrap();
    let mut lists = 0;
    for (folder, ending) in [("corpus/runtimes", "python.txt"), ("recipes", ".toml"), ("scripts", "-requirements.txt")]
    {
        let all = files(&Path::new(ROOT).join(folder));
        let text = |name: &str| std::str::from_utf8(&all[name]).unwrap();
        for name in all.keys().filter(|name| name.ends_with(ending)) {
            let pins: Vec<String> = match toml::from_str::<serde_json::Value>(text(name)) {
                Ok(recipe) => serde_json::from_value(recipe["install"]["pip"].clone()).unwrap(),
                Err(_) => text(name).lines().filter(|line| !line.starts_with('#')).map(String::from).collect(),
            };
            let hashes = text(Path::new(name).with_extension("hashes.txt").to_str().unwrap());
            let hashed: Vec<_> = entry.captures_iter(hashes).map(|entry| entry[1].to_owned()).collect();
            assert_eq!(hashed, pins, "{name}: see 'Change a Python pin' in CONTRIBUTING.md");
            assert!(!hashes.contains("://"), "{name}");
            lists += 1;
        }
    }
    assert!(lists >= 10);
}
