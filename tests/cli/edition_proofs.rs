//! `run --edition` proves its pairs before it scans, and each of them once.

use serde_json::json;

use crate::support::*;

/// A corpus of two cases that no cache has seen, since the pins' file names the workspace.
fn two_new_cases() -> Workspace {
    let workspace = Workspace::with_case();
    workspace.run("new case classic/second --corpus corpus").succeeds();
    workspace.write("corpus/runtimes/note.txt", workspace.path("").display().to_string());
    workspace
}

fn run(flags: &str) -> String {
    format!("run oracle --corpus corpus --edition {flags}")
}

#[test]
fn a_pair_is_proved_once_for_each_edition_and_again_when_it_changes() {
    let workspace = two_new_cases();
    let proving = |flags: &str| {
        let outcome = workspace.run(&run(flags)).succeeds();
        outcome.stderr.lines().find_map(|line| line.strip_prefix("Proving ")).unwrap_or("nothing").to_owned()
    };
    assert_eq!(proving("--seed 1 --dry-run"), "nothing");
    assert_eq!(proving("--seed 1 --shard 1/2 --run-dir first"), "1 case");
    assert_eq!(proving("--seed 1 --run-dir whole"), "1 case");
    assert_eq!(proving("--seed 1 --shard 2/2 --run-dir second"), "nothing");
    for folder in ["first", "whole", "second"] {
        assert_eq!(workspace.json(&format!("{folder}/result.json"))["edition_proved"], true);
    }
    assert_holds(&workspace.run("merge first second --run-dir merged").succeeds().stdout, "edition 1, proved)");

    assert_eq!(proving("--seed 2 --case talks"), "1 case");
    let proof = format!("{CASE}/proof.toml");
    workspace.write(&proof, workspace.read(&proof) + "\n# Changed.\n");
    assert_eq!(proving("--seed 1 --run-dir changed"), "1 case");

    let published = workspace.run("run oracle --corpus corpus --json");
    assert!(!published.stderr.contains("Proving") && published.json().get("edition_proved").is_none());
}

#[test]
fn without_a_sandbox_a_shard_is_not_proved_and_neither_is_its_merge() {
    let workspace = two_new_cases();
    workspace.run(&run("--seed 1 --shard 1/2 --run-dir first")).succeeds();
    let unproved = workspace.run_without_tools(&run("--seed 1 --shard 2/2 --run-dir second")).succeeds();
    assert_holds(&unproved.stdout, "not proved");
    for (order, target) in [("first second", "a"), ("second first", "b")] {
        assert_eq!(workspace.run(&format!("merge {order} --run-dir {target} --json")).json()["edition_proved"], false);
    }

    // A stored result that does not tell.
    let mut stored = workspace.json("second/result.json");
    assert_eq!(stored.as_object_mut().unwrap().remove("edition_proved"), Some(json!(false)));
    workspace.write("second/result.json", stored.to_string());
    assert!(workspace.run("merge first second --run-dir c --json").json().get("edition_proved").is_none());
}

#[test]
fn a_pair_that_fails_its_proof_stops_the_run_before_any_request() {
    let (workspace, provider) = (Workspace::with_copy_of("classic/seed-library"), Listener::start());
    workspace.write(&format!("{CASE}/edition.toml"), "format = 1\n[words]\nblueprint = 'sketch'\n");
    for _ in 0..2 {
        let mut command =
            workspace.command("run openai:m --corpus corpus --edition --seed 1 --run-dir run --timeout 1");
        command.env("OPENAI_BASE_URL", format!("http://127.0.0.1:{}/v1", provider.port())).env("OPENAI_API_KEY", "k");
        let parts = ["1 pair fails in edition 1", "classic/talks", "register_sketch", "another --seed"];
        Outcome::from(command.output().unwrap()).refuses(&parts);
    }
    assert!(!provider.was_reached() && !workspace.path("run").exists());
}
