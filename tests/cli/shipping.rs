//! What ships beside the binary: the GitHub Action, the Slurm example, completions and the published results.

use std::path::Path;
use std::process::Command;

use crate::support::*;

/// Runs a script of the repository with the built proofmark on its PATH.
fn script(workspace: &Workspace, line: &str, variables: &[(&str, &str)]) -> Outcome {
    let folder = Path::new(env!("CARGO_BIN_EXE_proofmark")).parent().unwrap();
    let mut command = Command::new("bash");
    command
        .args(["-c", line])
        .current_dir(workspace.path(""))
        .env_clear()
        .env("ROOT", ROOT)
        .envs(variables.iter().copied());
    command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())).output().unwrap().into()
}

#[test]
fn the_actions_script_runs_gates_and_gives_the_score() {
    let workspace = Workspace::new();
    let action = |inputs: &[(&str, &str)]| {
        let unset = [
            "SCANNER",
            "ARGUMENTS",
            "MIN_SCORE",
            "MIN_RECALL",
            "MIN_PRECISION",
            "MAX_FALSE_ALARMS",
            "BASELINE",
            "JUNIT",
        ]
        .map(|name| (name, ""));
        let usual =
            [("SEED", "1"), ("RUN_DIR", "my run"), ("GITHUB_OUTPUT", "output"), ("GITHUB_STEP_SUMMARY", "summary")];
        script(&workspace, "\"$ROOT/scripts/action\"", &[&unset, &usual[..], inputs].concat())
    };
    action(&[]).succeeds();
    action(&[
        ("SCANNER", "oracle"),
        ("ARGUMENTS", "--limit 2\n--verbose"),
        ("MIN_SCORE", "-1"),
        ("JUNIT", "my gate.xml"),
    ])
    .succeeds();
    assert_eq!(workspace.read("output"), "score=100.0\n");
    assert_holds(&workspace.read("my gate.xml"), "failures=\"0\"");
    action(&[("SCANNER", "silent"), ("RUN_DIR", "other"), ("MIN_SCORE", "1")]).exits(1);
    assert_holds(&workspace.read("summary"), "gate: failed");
    action(&[("RUN_DIR", "other"), ("MIN_RECALL", "0.1")]).exits(1);
    action(&[("MIN_RECALL", "1"), ("MIN_PRECISION", "1")]).succeeds();

    // Fixes have no recall, and still give their score.
    let fixes = [("SCANNER", "silent"), ("ARGUMENTS", "--task fix --limit 1"), ("RUN_DIR", "fixes")];
    action(&[&fixes[..], &[("MIN_SCORE", "1"), ("GITHUB_OUTPUT", "fix-output")]].concat()).exits(1);
    assert_eq!(workspace.read("fix-output"), "score=0.0\n");
    assert_holds(&workspace.read("summary"), "scores **0.00** on fixes");

    // An incomplete run fails with or without a limit, and the gate still says why.
    workspace.recipe("broken", "exit 3", "");
    let broken = [("SCANNER", "broken.toml"), ("ARGUMENTS", "--limit 1"), ("RUN_DIR", "broken")];
    action(&broken).exits(1);
    action(&[&broken[..], &[("MIN_SCORE", "0")]].concat()).exits(1);
    assert_holds(&workspace.read("summary"), "| complete | **failed** |");
}

#[test]
fn the_slurm_examples_jobs_merge() {
    let workspace = Workspace::new();
    let line = "for job in 1 2; do SLURM_ARRAY_TASK_ID=$job bash \"$ROOT/examples/shards.sbatch\" oracle; done";
    script(&workspace, line, &[("SLURM_ARRAY_TASK_COUNT", "2"), ("SLURM_CPUS_PER_TASK", "1")]).succeeds();
    assert_eq!(workspace.run("merge shards --run-dir run --json").json()["counts"]["tp"], 60);
}

#[test]
fn bash_completes_a_command_and_a_flag() {
    let line = "source <(proofmark completions bash); COMP_WORDS=(proofmark gate --min-s); COMP_CWORD=2; \
                _proofmark proofmark --min-s gate; echo \"${COMPREPLY[@]}\"";
    assert_eq!(script(&Workspace::new(), line, &[]).succeeds().stdout, "--min-score\n");
}

#[test]
fn the_published_results_are_on_these_suites_and_the_manual_shows_them() {
    let workspace = Workspace::new();
    // A result of an earlier release lacks the newer fields.
    let verdicts = |result: &serde_json::Value| {
        let fields = ["/case", "/points", "/flawed/reason", "/flawed/findings", "/twin/reason", "/twin/findings"];
        let rows = result["cases"].as_array().unwrap().iter();
        rows.map(|row| fields.map(|field| row.pointer(field).unwrap().clone())).collect::<Vec<_>>()
    };
    for (suite, folder, manual) in [
        ("classic", "benchmarks", "README.md"),
        ("field", "benchmarks/field", "docs/field.md"),
        ("chains", "benchmarks/chains", "docs/chains.md"),
    ] {
        let fresh = workspace.run(&format!("run ruff --suite {suite} --seed 1 --run-dir ruff-{suite} --json")).json();
        let published = workspace.json(&format!("{ROOT}/{folder}/ruff/result.json"));
        assert_eq!((&fresh["suites"], &fresh["findings"]), (&published["suites"], &published["findings"]));
        assert_eq!(verdicts(&fresh), verdicts(&published));
        workspace.run(&format!("report {ROOT}/{folder} --out {suite}")).succeeds();
        let page = workspace.read(&format!("{suite}/report.md"));
        let table = page.split("\n\n").find(|block| block.starts_with("| access")).unwrap();
        assert_holds(&workspace.read(&format!("{ROOT}/{manual}")), table);
    }
    // With no source in the results, the pages take it from the corpus.
    assert_holds(&workspace.read("classic/cases/001-classic-air-quality.html"), "<h2>The fix</h2>");
}

#[test]
fn the_table_of_other_kinds_has_the_published_results() {
    let workspace = Workspace::new();
    for folder in ["pr/large", "triage/large", "triage/small", "fix/large", "fix/small"] {
        let result = workspace.json(&format!("{ROOT}/benchmarks/{folder}/result.json"));
        let [score, low, high] =
            ["/score", "/interval/0", "/interval/1"].map(|field| result.pointer(field).unwrap().as_f64().unwrap());
        let (cases, tasks) = (result["cases"].as_array().unwrap().len(), &result["tasks"]["total"]);
        let row = format!("| `{folder}` | {cases} | {tasks} | {score:.2} | {low:.2} to {high:.2} |");
        assert_holds(&workspace.read(&format!("{ROOT}/benchmarks/README.md")), &row);
    }
    let run = format!("{ROOT}/benchmarks/triage/small");
    let fresh = workspace.run(&format!("score --key {run}/key.json {run}/replies --json")).json();
    assert_eq!(fresh["cases"], workspace.json(&format!("{run}/result.json"))["cases"]);
}

#[test]
fn the_published_model_reviews_score_again_from_their_replies() {
    let workspace = Workspace::new();
    for folder in ["benchmarks", "benchmarks/field", "benchmarks/chains"] {
        let run = format!("{ROOT}/{folder}/same-family-model");
        let fresh = workspace
            .run(&format!("score --key {run}/key.json {run}/replies --format review --access source --json"))
            .json();
        assert_eq!(fresh["cases"], workspace.json(&format!("{run}/result.json"))["cases"]);
        assert_eq!(fresh["counts"]["fn"], 0);
    }
}
