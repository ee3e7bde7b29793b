//! A run is tied to the values of its recipe's `env`, and stores none of them.

use crate::support::*;

const RUN: &str = "run mine.toml --corpus corpus --seed 1 --run-dir run";

fn workspace(more: &str) -> Workspace {
    let workspace = Workspace::with_case();
    workspace.recipe("mine", r#"echo '{"claims": []}'"#, more);
    workspace
}

fn run(workspace: &Workspace, arguments: &str, variables: &[(&str, &str)]) -> Outcome {
    workspace.command(arguments).envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
fn another_value_is_refused_and_none_is_stored() {
    let workspace = workspace("env = ['MODE', 'TOKEN']");
    let first = [("MODE", "fast"), ("TOKEN", "hunter2")];
    run(&workspace, RUN, &first).succeeds();
    let stored = files(&workspace.path("run"));
    assert!(stored.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("hunter2")));
    for changed in [&[("MODE", "deep"), ("TOKEN", "hunter2")][..], &[("MODE", "deep")]] {
        run(&workspace, RUN, changed).refuses(&["other values of the variables that mine names under `env`"]);
    }
    // With none set nothing can be scanned, so the run is only scored.
    for same in [&first[..], &[]] {
        assert_holds(&run(&workspace, RUN, same).succeeds().stderr, "2 of 2 tasks done");
    }
    assert!(files(&workspace.path("run")) == stored);

    // A guess that is worked out for one run says nothing of another.
    run(&workspace, "run mine.toml --corpus corpus --seed 2 --run-dir other", &first).succeeds();
    let digest = |run: &str| workspace.json(&format!("{run}/run.json"))["scanners"][0]["digest"].take();
    assert_ne!(digest("run"), digest("other"));
}

#[test]
fn a_first_variable_is_a_change_too() {
    let workspace = workspace("");
    workspace.run(RUN).succeeds();
    workspace.write("mine.toml", workspace.read("mine.toml") + "env = ['MODE']");
    run(&workspace, RUN, &[("MODE", "deep")]).refuses(&["under `env`"]);
}

#[test]
fn a_run_that_recorded_no_values_resumes_and_is_tied_from_then_on() {
    let workspace = workspace("env = ['MODE']");
    run(&workspace, RUN, &[("MODE", "fast")]).succeeds();
    let digest = workspace.json("run/run.json")["scanners"][0]["digest"].as_str().unwrap().to_owned();
    workspace.edit("run/run.json", &digest, digest.split_once('+').unwrap().0);
    assert_holds(&run(&workspace, RUN, &[("MODE", "deep")]).succeeds().stderr, "2 of 2 tasks done");
    run(&workspace, RUN, &[("MODE", "fast")]).refuses(&["under `env`"]);
}

#[test]
fn shards_merge_only_with_the_same_values() {
    let workspace = workspace("env = ['MODE']");
    for (folder, shard, mode) in [("1", 1, "fast"), ("2", 2, "fast"), ("stray", 2, "deep")] {
        let shard = format!("run mine.toml --limit 2 --seed 1 --shard {shard}/2 --run-dir {folder}");
        run(&workspace, &shard, &[("MODE", mode)]).succeeds();
    }
    workspace.run("merge 1 stray --run-dir merged").refuses(&["stray does not match 1", "under `env`"]);
    workspace.run("merge 1 2 --run-dir merged").succeeds();
}
