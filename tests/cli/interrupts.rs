//! What Ctrl-C, SIGTERM and a time limit leave behind: no process, no temporary folder and no failed task.

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::*;

const RUN: &str = "run waits.toml --corpus corpus --run-dir run --jobs 1 --json";

/// Starts a command as a terminal does, whatever signals the tests themselves ignore. `more` is for `env`.
fn start(workspace: &Workspace, arguments: &str, more: &[&str]) -> Child {
    std::fs::create_dir_all(workspace.path("tmp")).unwrap();
    let (inner, mut command) = (workspace.command(arguments), Command::new("env"));
    command.arg("--default-signal").args(more).arg(inner.get_program()).args(inner.get_args()).env_clear();
    command
        .envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .env("TMPDIR", workspace.path("tmp"));
    command.current_dir(workspace.path("")).process_group(0).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().unwrap()
}

fn temporary(workspace: &Workspace) -> Vec<std::path::PathBuf> {
    std::fs::read_dir(workspace.path("tmp")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[track_caller]
fn assert_ends_cleanly(workspace: &Workspace, mut program: Child, signal: Signal) {
    assert!(!temporary(workspace).is_empty());
    // A terminal signals the whole group.
    let send = if signal == Signal::INT { kill_process_group } else { kill_process };
    send(Pid::from_child(&program), signal).unwrap();
    assert_eq!(program.wait().unwrap().signal(), Some(signal.as_raw()));
    assert_eq!(temporary(workspace), [""; 0].map(std::path::PathBuf::from));
}

fn has_app(workspace: &Workspace) -> bool {
    walkdir::WalkDir::new(workspace.path("tmp")).into_iter().flatten().any(|file| file.file_name() == "log")
}

fn wait_until(program: &mut Child, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert_eq!(program.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// A scanner of three processes, each of which holds a connection to us until we close it or it dies. One is a daemon,
/// in a session of its own and with no parent.
fn waiting_recipe(workspace: &Workspace) -> TcpListener {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let hold = format!("bash -c 'read go < /dev/tcp/127.0.0.1/{}'", listener.local_addr().unwrap().port());
    let script = format!("trap '' INT TERM; (setsid {hold} &); {hold} & {hold}; echo '{{\"claims\": []}}'");
    workspace.recipe("waits", &script, "network = true");
    listener
}

fn next_scan(listener: &TcpListener) -> Vec<TcpStream> {
    listener.incoming().take(3).map(Result::unwrap).collect()
}

#[track_caller]
fn assert_dies(scan: Vec<TcpStream>) {
    for mut connection in scan {
        connection.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        assert_eq!(connection.read(&mut [0]).unwrap(), 0);
    }
}

#[test]
fn an_interrupted_run_leaves_nothing_and_resumes_with_no_failed_task() {
    for more in [&[][..], &["PATH=/no-such-folder"]] {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
            let workspace = Workspace::with_case();
            let (listener, run) = (waiting_recipe(&workspace), start(&workspace, RUN, more));
            let scan = next_scan(&listener);
            assert_ends_cleanly(&workspace, run, signal);
            assert_dies(scan);
            assert!(!workspace.path("run/status").exists());

            drop(listener);
            assert_eq!(workspace.run(RUN).json()["tasks"]["failed"], 0);
        }
    }
}

#[test]
fn without_a_sandbox_a_scanner_and_its_children_end_when_proofmark_is_killed() {
    let workspace = Workspace::with_case();
    let (listener, mut run) = (waiting_recipe(&workspace), start(&workspace, RUN, &["PATH=/no-such-folder"]));
    let scan = next_scan(&listener);
    kill_process_group(Pid::from_child(&run), Signal::KILL).unwrap();
    run.wait().unwrap();
    assert_dies(scan);
}

#[test]
fn without_a_sandbox_a_scanner_and_its_children_end_at_the_time_limit() {
    let workspace = Workspace::with_case();
    let listener = waiting_recipe(&workspace);
    let result = workspace.run_without_tools(&format!("{RUN} --timeout 3")).incomplete();
    assert_holds(&result["cases"].to_string(), "timed out after 3 seconds");
    listener.set_nonblocking(true).unwrap();
    let scans: Vec<_> = listener.incoming().map_while(Result::ok).collect();
    assert_eq!(scans.len(), 6);
    assert_dies(scans);
}

#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let workspace = Workspace::with_case();
    let (listener, mut run) = (waiting_recipe(&workspace), start(&workspace, RUN, &["nohup"]));
    let scan = next_scan(&listener);
    kill_process(Pid::from_child(&run), Signal::HUP).unwrap();
    drop((listener, scan));
    assert!(run.wait().unwrap().success());
}

#[test]
fn an_interrupted_proof_leaves_no_temporary_folder() {
    for arguments in ["verify --corpus corpus", "audit --corpus corpus"] {
        let workspace = Workspace::with_case();
        workspace.edit(&format!("{CASE}/app/app.py"), "return \"ok\"", "return __import__(\"time\").sleep(600)");
        let mut program = start(&workspace, arguments, &[]);
        wait_until(&mut program, || has_app(&workspace));
        assert_ends_cleanly(&workspace, program, Signal::INT);
    }
}

#[test]
fn up_that_is_interrupted_while_it_starts_leaves_no_gateway() {
    let workspace = Workspace::with_case();
    // An installation that never ends holds the gateway in its start.
    workspace.write("python", "#!/bin/sh\n: > started; exec sleep 600\n");
    std::fs::set_permissions(workspace.path("python"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let variables = [("PROOFMARK_PYTHON", "python"), ("PROOFMARK_CACHE", "cache")]
        .map(|(name, path)| format!("{name}={}", workspace.path(path).display()));
    let arguments = format!("up --corpus corpus --base-port {}", crate::client::free_ports());
    let mut up = start(&workspace, &arguments, &[&variables[0], &variables[1]]);
    wait_until(&mut up, || workspace.path("started").exists());
    assert_ends_cleanly(&workspace, up, Signal::INT);
}

#[test]
fn an_interrupted_replay_leaves_no_temporary_folder_and_no_result() {
    let workspace = Workspace::with_case();
    workspace.edit(&format!("{CASE}/app/app.py"), "path.read_bytes()", "__import__(\"time\").sleep(600)");
    workspace.fix("not os.path.isfile(path)", "name not in os.listdir(HANDOUTS)");
    workspace.run("export tasks --key key.json --corpus corpus").succeeds();
    let claim = serde_json::json!({
        "app_id": workspace.id("flawed"), "cwe_id": 22, "endpoint": "/handout", "method": "GET",
        "evidence": { "dast_verdict": "confirmed", "request": "GET /handout?name=/etc/passwd HTTP/1.1" },
    });
    workspace.write("claims.json", serde_json::json!({ "claims": [claim] }).to_string());
    let mut score = start(&workspace, "score --key key.json claims.json --corpus corpus --run-dir run", &[]);
    wait_until(&mut score, || has_app(&workspace));
    assert_ends_cleanly(&workspace, score, Signal::TERM);
    assert!(!workspace.path("run/result.json").exists() && !workspace.path("run/replays.json").exists());
}
