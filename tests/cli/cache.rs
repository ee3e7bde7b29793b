//! A damaged installation in the cache is noticed, and installed again.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::client::eventually;
use crate::support::*;

const NOTICE: &str = "is damaged, and is installed again";

/// With a cache of the workspace's own.
fn command(workspace: &Workspace, arguments: &str) -> Command {
    let mut command = workspace.command(arguments);
    command.env("PROOFMARK_CACHE", workspace.path("cache"));
    command
}

fn run(workspace: &Workspace, arguments: &str) -> Outcome {
    command(workspace, arguments).output().unwrap().into()
}

/// The files of the one installation whose name starts so.
fn installed(workspace: &Workspace, name: &str) -> PathBuf {
    let all = fs::read_dir(workspace.path("cache/installed")).unwrap().map(Result::unwrap);
    let found: Vec<_> = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(name)).collect();
    assert_eq!(found.len(), 1);
    found[0].path().join("files")
}

#[track_caller]
fn assert_doctor_names(workspace: &Workspace, damaged: &[&Path]) {
    let report = run(workspace, "doctor").exits(2).stdout;
    assert_holds(&report, "damaged  cache");
    damaged.iter().for_each(|files| assert_holds(&report, files.parent().unwrap().to_str().unwrap()));
}

fn change_keeping_size_and_time(path: &Path) {
    let before = fs::metadata(path).unwrap();
    fs::write(path, vec![b'#'; before.len() as usize]).unwrap();
    File::open(path).unwrap().set_modified(before.modified().unwrap()).unwrap();
}

#[test]
fn bandit_with_missing_plugins_is_installed_again_and_scores_the_same() {
    let workspace = Workspace::new();
    let scan = |folder| run(&workspace, &format!("run bandit --case ferry-timetable --run-dir {folder} --json"));
    let first = scan("first").json();
    assert_eq!(first["counts"]["tp"], 1);

    let files = installed(&workspace, "bandit-");
    fs::remove_file(files.join("packages/bandit/plugins/injection_sql.py")).unwrap();
    assert_doctor_names(&workspace, &[&files]);
    let second = scan("second");
    assert_holds(&second.stderr, NOTICE);
    assert_eq!(second.json()["findings"], first["findings"]);
    assert_holds(&run(&workspace, "doctor").succeeds().stdout, "installed: bandit");

    // Neither a copy of the cache, with new times, nor a scan with no sandbox is damage.
    fs::rename(workspace.path("cache"), workspace.path("saved")).unwrap();
    assert!(
        Command::new("cp").args(["-RP", "saved", "cache"]).current_dir(workspace.path("")).status().unwrap().success()
    );
    let mut unsandboxed = command(&workspace, "run bandit --case ferry-timetable --run-dir third");
    let third = Outcome::from(unsandboxed.env("PATH", workspace.path("no-such-folder")).output().unwrap()).succeeds();
    assert!(third.stdout.contains("isolation: none") && !third.stderr.contains("Installing"), "{}", third.stderr);
    run(&workspace, "doctor").succeeds();
}

/// A recipe with one small package.
fn write_recipe(workspace: &Workspace, name: &str, script: &str) {
    workspace.recipe(name, &format!(r#"{script} && echo '{{"claims": []}}'"#), "[install]\npip = [\"mdurl==0.1.2\"]");
}

#[test]
fn every_kind_of_damage_is_noticed() {
    let workspace = Workspace::with_case();
    write_recipe(&workspace, "mine", "python3 -c 'from mdurl import parse'");
    run(&workspace, "run mine.toml --corpus corpus").succeeds();
    let home = installed(&workspace, "mdurl-");
    let module = home.join("packages/mdurl/_parse.py");
    let original = fs::read(&module).unwrap();
    let damages: [&dyn Fn(); 7] = [
        &|| fs::write(&module, &original[..100]).unwrap(),
        &|| change_keeping_size_and_time(&module),
        &|| fs::write(home.join("packages/sitecustomize.py"), "").unwrap(),
        &|| fs::set_permissions(&module, Permissions::from_mode(0o600)).unwrap(),
        &|| fs::rename(&module, module.with_extension("old")).unwrap(),
        &|| fs::remove_dir_all(home.join("packages")).unwrap(),
        &|| fs::write(home.with_file_name("fingerprints.json"), "{").unwrap(),
    ];
    for damage in damages {
        damage();
        assert_holds(&run(&workspace, "run mine.toml --corpus corpus").succeeds().stderr, NOTICE);
        assert_eq!(fs::read(&module).unwrap(), original);
    }
    assert!(!run(&workspace, "run mine.toml --corpus corpus").succeeds().stderr.contains("Installing"));
}

#[test]
fn a_repair_leaves_another_process_its_files_until_it_ends() {
    let (workspace, listener) = (Workspace::with_case(), Listener::start());
    // The scanner calls, then waits for a file that only the installation that it started with will get.
    let call = format!(r#"python3 -c 'import socket; socket.create_connection(("127.0.0.1", {}))'"#, listener.port());
    let wait = "until [ -e /opt/packages/go ]; do sleep 0.1; done; python3 -c 'from mdurl import parse'";
    write_recipe(&workspace, "slow", &format!("{call}; {wait}"));
    workspace.edit("slow.toml", "[install]", "network = true\n[install]");
    write_recipe(&workspace, "quick", "python3 -c 'import mdurl'");
    let mut slow = command(&workspace, "run slow.toml --corpus corpus --jobs 2 --timeout 120");
    let slow = slow.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    (0..2).for_each(|_| eventually("a scan starts", || listener.was_reached()));

    let home = installed(&workspace, "mdurl-");
    fs::write(home.join("packages/added"), "").unwrap();
    assert_holds(&run(&workspace, "run quick.toml --corpus corpus").succeeds().stderr, NOTICE);
    let replaced = home.with_file_name("replaced");
    let earlier = fs::read_dir(&replaced).unwrap().next().unwrap().unwrap().path();
    fs::write(earlier.join("files/packages/go"), "").unwrap();
    Outcome::from(slow.wait_with_output().unwrap()).succeeds();

    run(&workspace, "run quick.toml --corpus corpus").succeeds();
    assert!(!replaced.exists());
}

#[test]
fn a_damaged_interpreter_and_npm_package_are_installed_again() {
    let workspace = Workspace::with_copy_of("field/greenhouse-zones");
    workspace.write("corpus/runtimes/python.txt", "");
    run(&workspace, "verify --corpus corpus").succeeds();
    let (conda, npm) = (installed(&workspace, "program-"), installed(&workspace, "node_modules-"));
    let node = conda.join("prefix/bin/node");
    assert_eq!(fs::metadata(&node).unwrap().nlink(), 1, "damage would reach conda's own cache");
    // It cannot be opened for writing until the last sandbox has gone.
    eventually("node is cut short", || fs::write(&node, "").is_ok());
    change_keeping_size_and_time(&npm.join("node_modules/express/index.js"));
    assert_doctor_names(&workspace, &[&conda, &npm]);
    assert_eq!(run(&workspace, "verify --corpus corpus").succeeds().stderr.matches(NOTICE).count(), 2);
    run(&workspace, "doctor").succeeds();
}

#[test]
fn a_damaged_unpacked_python_is_unpacked_again_though_its_packages_are_intact() {
    let workspace = Workspace::with_case();
    write_recipe(&workspace, "mine", "python3 -c 'import json, mdurl'");
    workspace.write("bin/python3", "#!/bin/sh\nexit 1\n");
    fs::set_permissions(workspace.path("bin/python3"), Permissions::from_mode(0o755)).unwrap();
    let scan = || {
        let mut command = command(&workspace, "run mine.toml --corpus corpus");
        command
            .env_remove("PROOFMARK_PYTHON")
            .env("PATH", format!("{}:/usr/bin:/bin", workspace.path("bin").display()));
        Outcome::from(command.output().unwrap()).succeeds().stderr
    };
    assert_holds(&scan(), "unpacking");
    run(&workspace, "doctor").succeeds();

    let python = installed(&workspace, "python");
    let version = fs::read_link(python.join("usr/bin/python3")).unwrap();
    fs::remove_dir_all(python.join("usr/lib").join(version).join("json")).unwrap();
    assert_doctor_names(&workspace, &[&python]);
    let notes = scan();
    assert!(notes.contains(NOTICE) && !notes.contains("Installing mdurl"), "{notes}");
}
