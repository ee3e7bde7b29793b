//! Commands that are killed or run out of room leave nothing that looks finished, and work when repeated.

use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};

use serde_json::json;

use crate::support::*;

/// Runs with files limited to so many blocks of 512 bytes. A write past that kills the program, with no chance to clean
/// up. After `trap '' XFSZ` the write fails instead, as on a full disk.
fn limited(workspace: &Workspace, arguments: &str, trap: &str, blocks: u32) -> Output {
    let (plain, mut shell) = (workspace.command(arguments), Command::new("/bin/sh"));
    shell.arg("-c").arg(format!("{trap}\nulimit -c 0; ulimit -f {blocks}; exec \"$@\"")).arg("sh");
    shell.arg(plain.get_program()).args(plain.get_args()).current_dir(workspace.path("")).env_clear();
    shell.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?)))).output().unwrap()
}

fn names(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(workspace.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_whole(workspace: &Workspace) {
    let key = workspace.json("out/key.json");
    let tasks = key["tasks"].as_array().unwrap();
    for task in tasks {
        let [half, id] = ["half", "id"].map(|field| task[field].as_str().unwrap());
        let written = files(&workspace.path(&format!("out/tasks/{half}/{id}")));
        assert!(task["files"].as_array().unwrap().iter().all(|file| written.contains_key(file.as_str().unwrap())));
    }
    assert_eq!(names(workspace, "out/tasks/a").len() + names(workspace, "out/tasks/b").len(), tasks.len());
    let entries = walkdir::WalkDir::new(workspace.path("out")).into_iter().map(Result::unwrap);
    assert_eq!(entries.filter(|entry| entry.file_name().to_string_lossy().contains("partial")).count(), 0);
}

fn export(flags: &str) -> String {
    format!("export out/tasks --key out/key.json {flags}")
}

#[test]
fn a_killed_export_is_absent() {
    // These limits are met in a task's file, in the key, and in the gateway's program.
    for (flags, blocks, is_folder_there) in
        [("", 2, false), ("", 100, false), ("", 100, true), ("--case word-finder --compose", 2000, false)]
    {
        let workspace = Workspace::new();
        std::fs::create_dir_all(workspace.path(if is_folder_there { "out/tasks" } else { "out" })).unwrap();
        assert!(limited(&workspace, &export(flags), "", blocks).status.signal().is_some());
        for name in ["key.json", "key.compose", "tasks/a", "tasks/b", "tasks/compose.yaml"] {
            assert!(!workspace.path(&format!("out/{name}")).exists(), "{name} after {blocks} blocks");
        }
        workspace.run(&export(flags)).succeeds();
        assert_whole(&workspace);
    }
}

#[test]
fn an_export_that_runs_out_of_room_leaves_nothing() {
    for (flags, blocks) in [("", 2), ("", 100), ("--case word-finder --compose", 2000)] {
        let workspace = Workspace::new();
        Outcome::from(limited(&workspace, &export(flags), "trap '' XFSZ", blocks)).refuses(&["the disk has room"]);
        assert_eq!(names(&workspace, "out"), [""; 0]);
    }
}

#[test]
fn an_export_killed_just_before_its_key_appears_is_taken_back_and_nothing_else() {
    let (workspace, command) = (Workspace::with_case(), export("--corpus corpus --compose --gateway-from-source"));
    let export_without_key = || {
        workspace.run(&command).succeeds();
        assert_whole(&workspace);
        std::fs::rename(workspace.path("out/key.json"), workspace.path("out/.proofmark-partial-key.json")).unwrap();
    };
    export_without_key();
    export_without_key();
    assert_eq!(names(&workspace, "out/key.compose/tasks").len(), 3);
    assert_holds(&workspace.read("out/tasks/compose.yaml"), "./../key.compose/gateway");

    workspace.write("out/tasks/a/notes.txt", "mine");
    workspace.run(&command).refuses(&["not an empty folder"]);
    assert_eq!(Vec::from_iter(files(&workspace.path("out")).into_keys()), ["tasks/a/notes.txt"]);
}

#[test]
fn an_export_under_way_is_left_alone() {
    let workspace = Workspace::with_case();
    workspace.write(".proofmark-partial-tasks/a/app.py", "");
    let lock = std::fs::File::open(workspace.path(".proofmark-partial-tasks")).unwrap();
    lock.lock().unwrap();
    workspace.run("export tasks --key key.json --corpus corpus").refuses(&["another export is writing tasks"]);
    assert!(workspace.path(".proofmark-partial-tasks/a/app.py").exists());
}

#[test]
fn a_killed_merge_is_unfinished_and_resumes() {
    let workspace = Workspace::new();
    for number in 1..=2 {
        workspace
            .run(&format!("run oracle --limit 4 --seed 1 --repeat 2 --shard {number}/2 --run-dir shards/{number}"))
            .succeeds();
    }
    let whole = workspace.run("merge shards --run-dir whole --json").json();
    let blocks = |file: &str| (workspace.read(file).len() / 512) as u32;
    // It dies in its first file, in the key, and in the last file before the result.
    for limit in [0, blocks("whole/key.json") - 1, blocks("whole/cases.json") - 1] {
        let merge = "merge shards --run-dir shards/merged --json";
        assert!(limited(&workspace, merge, "", limit).status.signal().is_some());
        assert!(!workspace.path("shards/merged/result.json").exists());
        workspace.run("compare shards/merged").refuses(&[]);
        assert_eq!(workspace.run(merge).json(), whole);
        assert!(files(&workspace.path("shards/merged")) == files(&workspace.path("whole")));
        std::fs::remove_dir_all(workspace.path("shards/merged")).unwrap();
    }

    // A kill may also come after the last write. But later work in the merged run is never overwritten.
    assert_eq!(workspace.run("merge shards/2 shards/1 --run-dir whole --json").json(), whole);
    let report = format!("whole/reports/{}", files(&workspace.path("whole/reports")).into_keys().next().unwrap());
    workspace.write(&report, json!({"claims": []}).to_string());
    workspace.run("merge shards --run-dir whole").refuses(&["whole is not an empty folder"]);
    assert_eq!(workspace.json(&report), json!({"claims": []}));
}

#[test]
fn a_run_killed_in_its_first_write_resumes() {
    let (workspace, run) = (Workspace::with_case(), "run silent --corpus corpus --run-dir run");
    assert!(limited(&workspace, run, "", 0).status.signal().is_some());
    assert_eq!(names(&workspace, "run").len(), 1);
    workspace.run(run).succeeds();
}
