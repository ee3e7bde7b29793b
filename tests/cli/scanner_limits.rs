//! A scanner's limits on memory, processes and what it writes, with a sandbox and without.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::*;

const CLEAN: &str = r#"echo '{"claims": []}' > {report}"#;
const RUN: &str = "run greedy.toml --corpus corpus --run-dir run --jobs 1 --json";
/// Holds 40 MiB until it is killed.
const HOLD: &str = "dd if=/dev/zero bs=40M count=1 | sleep 600";

#[track_caller]
fn assert_over(outcome: Outcome, parts: [&str; 2]) {
    let result = outcome.incomplete();
    assert_eq!((&result["tasks"]["failed"], &result["counts"]["tn"]), (&json!(2), &json!(0)));
    for part in parts.into_iter().chain(["under `[limits]` in the recipe", "--retry-failed"]) {
        assert_holds(result["cases"][0]["twin"]["failed"].as_str().unwrap(), part);
    }
}

#[track_caller]
fn assert_stopped(script: &str, (field, most): (&str, u32), problem: &str) {
    for run in [Workspace::run, Workspace::run_without_tools] {
        let workspace = Workspace::with_case();
        workspace.recipe("greedy", &format!("{CLEAN}; {script}"), &format!("timeout = 60\n[limits]\n{field} = {most}"));
        assert_over(run(&workspace, RUN), [problem, field]);
    }
}

#[test]
fn the_memory_limit_binds_on_all_processes_together() {
    let script = format!("for i in 1 2 3 4; do ({HOLD} &); done; sleep 600");
    assert_stopped(&script, ("memory_mib", 100), "more than 100 MiB of memory");
}

#[test]
fn memory_that_is_only_reserved_or_is_shared_by_forks_is_not_held_against_a_scanner() {
    let workspace = Workspace::with_case();
    let program = "import mmap, os, time; reserved = mmap.mmap(-1, 64 << 30, mmap.MAP_PRIVATE, 0); \
                   held = b'x' * (60 << 20); os.fork(); os.fork(); time.sleep(1)";
    let script = format!("python3 -c \"{program}\" && {CLEAN}");
    workspace.recipe("greedy", &script, "[install]\npip = []\n[limits]\nmemory_mib = 150");
    assert_eq!(workspace.run(RUN).json()["tasks"]["failed"], 0);
}

#[test]
fn processes_are_limited() {
    let script = "for i in $(seq 40); do sleep 600 & done; wait";
    assert_stopped(script, ("processes", 20), "more than 20 processes");
}

#[test]
fn all_output_counts_wherever_it_goes() {
    for script in [
        "for i in 1 2 3; do head -c 1M /dev/zero > {report}.$i; done",
        "head -c 3M /dev/zero >&2",
        "mkdir {report}.d; cd {report}.d; seq 1000 | xargs touch",
        "exec 3> {report}.gone; rm {report}.gone; head -c 3M /dev/zero >&3; sleep 600",
        "truncate -s 1G {report}",
    ] {
        assert_stopped(script, ("output_mib", 2), "more than 2 MiB of output");
    }
}

#[test]
fn temporary_files_are_limited() {
    let script = "head -c 3M /dev/zero > ~/big; sleep 600";
    assert_stopped(script, ("scratch_mib", 2), "more than 2 MiB of temporary files");
}

#[test]
fn a_recipe_with_no_limits_has_the_default_and_resumes_with_a_higher_one() {
    let (workspace, script) = (Workspace::with_case(), format!("truncate -s 1500M {{report}}.more; {CLEAN}"));
    workspace.recipe("greedy", &script, "");
    assert_over(workspace.run(RUN), ["more than 512 MiB of output", "output_mib"]);
    workspace.recipe("greedy", &script, "[limits]\noutput_mib = 2000");
    assert_eq!(workspace.run(&format!("{RUN} --retry-failed")).json()["tasks"]["failed"], 0);
}

#[test]
fn prepare_has_the_same_limits_and_a_limit_of_zero_is_refused() {
    let workspace = Workspace::with_case();
    let prepare = "prepare = ['sh', '-c', 'head -c 3M /dev/zero > {prepared}/big']";
    workspace.recipe("greedy", CLEAN, &format!("{prepare}\n[limits]\noutput_mib = 2"));
    workspace.run(RUN).refuses(&["cannot prepare greedy", "more than 2 MiB of output", "next: raise `output_mib`"]);
    workspace.recipe("greedy", CLEAN, "[limits]\nmemory_mib = 0");
    workspace.run(RUN).refuses(&["memory_mib", "nonzero"]);
}

#[test]
fn a_bubblewrap_that_cannot_limit_a_folder_is_refused_with_the_version_needed() {
    let (workspace, real) = (Workspace::with_case(), which::which("bwrap").unwrap());
    // As 0.6.1 answers.
    let refusal = r#"case " $* " in *" --size "*) echo "bwrap: Unknown option --size" >&2; exit 1;; esac"#;
    workspace.write("old/bwrap", format!("#!/bin/sh\n{refusal}\nexec {} \"$@\"\n", real.display()));
    std::fs::set_permissions(workspace.path("old/bwrap"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", workspace.path("old").display(), std::env::var("PATH").unwrap());
    let run = |arguments| Outcome::from(workspace.command(arguments).env("PATH", &path).output().unwrap());
    run("verify --corpus corpus").refuses(&["bubblewrap 0.7.0 or later", "conda-forge"]);
    let doctor = run("doctor");
    assert_ne!(doctor.code, 0);
    assert_holds(&doctor.stdout, "bubblewrap 0.7.0 or later");
}
