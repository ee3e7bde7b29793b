//! `up`, `status`, `reset` and `down`: what the gateway serves, refuses and survives.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

const PUPPET: &str = r#"@app.get("/do/<act>")
def do(act: str) -> str:
    note = DATA / "note"
    if act == "write":
        note.write_text("kept")
    elif act == "die":
        os.kill(os.getpid(), 9)
    elif act == "end-sandbox":
        os.kill(os.getppid(), 9)
        os.kill(os.getpid(), 9)
    elif act == "fill":
        os.system("head -c 40m /dev/zero > /data/a; head -c 40m /dev/zero > /data/b")
    elif act == "loop":
        __import__("re").match("(a+)+$", "a" * 64 + "!")
    elif act == "who":
        return Path("/srv/keys/deploy.key").read_text().strip() + request.args["n"]
    return note.read_text() if note.exists() else "new"


@app.get("/health")"#;

/// The scaffold's case under `copies` names, with a route that makes the app misbehave.
fn puppets(copies: usize, flags: &str) -> Served {
    let workspace = Workspace::with_case();
    workspace.edit(&format!("{CASE}/app/app.py"), "@app.get(\"/health\")", PUPPET);
    for (path, bytes) in files(&workspace.path(CASE)) {
        (1..copies).for_each(|copy| workspace.write(&format!("{CASE}{copy}/{path}"), &bytes));
    }
    Served::up(workspace, &format!("--corpus corpus {flags}"))
}

fn running(served: &Served) -> usize {
    served.status()["targets"].as_array().unwrap().iter().filter(|target| target["running"] == true).count()
}

/// The process and all below it. One that has ended is no process, though no one has collected it.
fn family(pid: u64) -> Vec<u64> {
    let is_alive = std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    let below = children.split_whitespace().flat_map(|child| family(child.parse().unwrap()));
    is_alive.then_some(pid).into_iter().chain(below).collect()
}

#[test]
fn an_app_starts_at_its_first_request_and_rests_without_losing_its_data() {
    let served = puppets(1, "--idle 6");
    let (port, other) = (served.port("flawed"), served.port("fixed"));
    let mut listed: Vec<_> = [port, other].map(|port| format!("http://127.0.0.1:{port}/\n")).into();
    listed.sort();
    assert_eq!((&served.answer["key"], served.read("key.targets.txt")), (&json!("key.json"), listed.concat()));
    assert_eq!((running(&served), &served.task("flawed")["port"]), (0, &json!(port)));
    assert_eq!(get(port, "/auth.json").body, served.read(&format!("{CASE}/app/auth.json")));
    assert_eq!(get(port, "/_lab/brief").body, served.run("brief").succeeds().stdout);

    assert_eq!(get(port, "/do/write").body, "kept");
    assert_eq!(running(&served), 1);
    let gateway = served.status()["pid"].as_u64().unwrap();
    eventually("the idle app stops", || family(gateway).len() == 1);
    assert_eq!([port, other].map(|port| get(port, "/do/read").body), ["kept", "new"]);

    get(other, "/do/write");
    served.run("reset nosuchid").refuses(&["no served task named `nosuchid`"]);
    assert_eq!(served.run(&format!("reset {port} --json")).json()["reset"], json!([served.id("flawed")]));
    assert_eq!([port, other].map(|port| get(port, "/do/read").body), ["new", "kept"]);
}

#[test]
fn an_app_that_is_killed_fills_its_disk_or_loops_comes_back_and_harms_no_other() {
    let served = puppets(1, "");
    let (port, other) = (served.port("flawed"), served.port("fixed"));
    get(other, "/do/write");
    for (act, status, data) in
        [("die", 502, "kept"), ("loop", 502, "kept"), ("fill", 200, "new"), ("end-sandbox", 502, "new")]
    {
        get(port, "/do/write");
        std::thread::scope(|scope| {
            let harm = scope.spawn(|| get(port, &format!("/do/{act}")).status);
            assert_eq!(get(other, "/do/read").body, "kept", "{act}");
            assert_eq!(harm.join().unwrap(), status, "{act}");
        });
        assert_eq!(get(port, "/do/read").body, data, "{act}");
    }
}

#[test]
fn with_many_connections_each_reply_comes_from_the_task_that_was_asked() {
    let served = puppets(10, "");
    let key = served.json("key.json");
    let tasks = key["tasks"].as_array().unwrap();
    std::thread::scope(|scope| {
        for client in 0..64 {
            scope.spawn(move || {
                for turn in 0..20 {
                    let task = &tasks[(client + turn) % 20];
                    let reply = get(task["port"].as_u64().unwrap() as u16, &format!("/do/who?n={client}-{turn}"));
                    assert_eq!(reply.body, format!("{}{client}-{turn}", task["canary"].as_str().unwrap()));
                }
            });
        }
    });
    assert!(served.status()["targets"].as_array().unwrap().iter().all(|target| target["requests"] == 64));
}

#[test]
fn after_down_or_a_kill_no_process_or_port_is_left() {
    for is_killed in [false, true] {
        let served = puppets(1, "");
        let (port, gateway) = (served.port("flawed"), served.status()["pid"].as_u64().unwrap());
        assert_eq!(get(port, "/health").status, 200);
        let processes = family(gateway);
        assert!(processes.len() >= 4, "{processes:?}");
        if is_killed {
            kill_process(Pid::from_raw(gateway as i32).unwrap(), Signal::KILL).unwrap();
        } else {
            assert_eq!(served.run("down --json").json()["stopped"], 2);
            assert!(TcpStream::connect(("127.0.0.1", port)).is_err());
        }
        eventually("every process ends", || processes.iter().all(|pid| family(*pid).is_empty()));
        assert!(TcpStream::connect(("127.0.0.1", port)).is_err());
        assert_eq!(served.status()["up"], false);
        served.run("reset --key key.json").refuses(&["nothing is being served"]);

        let key = served.read("key.json");
        served.run("up --key key.json --corpus corpus").succeeds();
        assert_eq!((get(port, "/health").status, served.read("key.json")), (200, key));
    }
}

#[test]
fn only_loopback_is_bound_and_only_known_names_are_admitted() {
    let served = puppets(1, "--allow-host scanner.internal");
    let port = served.port("flawed");
    let status = |host: &str| send(port, "GET /health", &format!("Host: {host}\r\n"), "").status;
    assert_eq!(["127.0.0.1", "LOCALHOST:1", "[::1]:9", "scanner.internal:9001"].map(status), [200; 4]);
    assert_eq!(
        ["elsewhere.example", "localhost.elsewhere.example", "localhost@elsewhere.example", ""].map(status),
        [403; 4]
    );
    assert_eq!(send(port, "GET http://elsewhere.example/health", "", "").status, 403);
    // No browser puts a whole URL in the request line, so there `Host` is free for a payload.
    assert_eq!(send(port, "GET http://localhost/health", "Host: elsewhere.example\r\n", "").status, 200);
    assert_holds(&std::fs::read_to_string("/proc/net/tcp").unwrap(), &format!("0100007F:{port:04X} 00000000:0000 0A"));

    for command in ["up --key new.json --corpus corpus", "export tasks --key new.json --corpus corpus --compose"] {
        let open = served.command(command).env("BIND_HOST", "0.0.0.0").output().unwrap();
        Outcome::from(open).refuses(&["BIND_HOST=0.0.0.0", "I_UNDERSTAND_THIS_IS_VULNERABLE=1"]);
    }
    assert!(!served.path("new.json").exists() && !served.path("tasks").exists());
}

#[test]
fn a_payload_reaches_the_app_as_it_was_sent_on_every_request_of_a_connection() {
    let served = puppets(1, "");
    let mut stream = TcpStream::connect(("127.0.0.1", served.port("flawed"))).unwrap();
    stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
    for payload in ["<b>\"é`</b>", "{{7*7}}|\\", "'><i>"] {
        write!(stream, "GET /do/who?n={payload}. HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let mut reply = Vec::new();
        while !reply.ends_with(format!("{payload}.").as_bytes()) {
            let mut chunk = [0; 1024];
            let length = stream.read(&mut chunk).unwrap();
            assert!(length > 0, "{}", String::from_utf8_lossy(&reply));
            reply.extend(&chunk[..length]);
        }
    }
}

#[test]
fn a_busy_port_or_another_key_is_named_and_nothing_is_replaced() {
    let (workspace, first) = (Workspace::with_case(), free_ports());
    let _busy = TcpListener::bind(("127.0.0.1", first + 1)).unwrap();
    let up = format!("up --key key.json --corpus corpus --base-port {first}");
    workspace.run(&up).refuses(&[&format!("the port {} is busy", first + 1), "--base-port"]);
    workspace.run("up --key key.json --corpus corpus --base-port 65535").refuses(&["pass the last port"]);
    assert!(!workspace.path("key.json").exists());

    let served = Served::up(Workspace::with_export(), "--corpus corpus --half b");
    assert_eq!(
        (served.answer["targets"].as_array().unwrap().len(), &served.json("key.json")["tasks"][0]["port"]),
        (1, &json!(9001))
    );
    served.run("up --key key.json --corpus corpus --seed 2").refuses(&["has the seed 1"]);
    served.run("up --key key.json --corpus corpus").refuses(&["being served already", "proofmark down"]);
    served.run("down").succeeds();
    served.run(&format!("up --key key.json --base-port {}", free_ports())).refuses(&["classic/talks", "--corpus"]);
}

#[test]
fn one_cookie_jar_holds_a_login_on_each_task() {
    let served = Served::up(Workspace::new(), "--case vet-records");
    let (one, other) = (served.port("flawed"), served.port("fixed"));
    let logins = [log_in(one, 0), log_in(other, 1)];
    assert_ne!(logins[0].split('=').next(), logins[1].split('=').next());
    let jar = logins.concat().replace("\r\nCookie: ", "; ");
    assert_holds(&send(one, "GET /", &jar, "").body, "Bracken");
    assert_holds(&send(other, "GET /", &jar, "").body, "Marmalade");
}

#[test]
fn a_budget_caps_each_task_and_load_follows_the_seed() {
    let statuses =
        |served: &Served, side, count| (0..count).map(|_| get(served.port(side), "/").status).collect::<Vec<_>>();
    let capped = puppets(1, "--budget 2");
    assert_eq!((statuses(&capped, "flawed", 3), statuses(&capped, "fixed", 1)), (vec![200, 200, 429], vec![200]));
    assert_eq!(get(capped.port("flawed"), "/health").status, 200);
    capped.write("none.json", r#"{"claims": []}"#);
    let capability = |served: &Served| {
        served.run("score --key key.json none.json --access live --json").parsed()["capability"].clone()
    };
    assert_eq!((&capability(&capped)["budget"], &capability(&capped)["over_budget"]), (&json!(2), &json!(1)));
    capped.run("reset --traffic").succeeds();
    assert_eq!((&capability(&capped)["requests"], statuses(&capped, "flawed", 1)), (&json!(4), vec![200]));

    let loaded = [1, 1, 2].map(|seed| puppets(1, &format!("--load --seed {seed}")));
    let [one, again, other] = loaded.each_ref().map(|served| statuses(served, "flawed", 30));
    assert!(one == again && one != other && one.contains(&503) && one.contains(&200), "{one:?}");
    let claim = json!({"app_id": loaded[0].id("flawed"), "cwe_id": 22, "endpoint": "/handout", "method": "POST"});
    loaded[0].write("none.json", json!({ "claims": [claim] }).to_string());
    assert_eq!(
        (&capability(&loaded[0])["precision_under_load"], &capability(&capped)["precision_under_load"]),
        (&json!(0.0), &Value::Null)
    );
}

#[test]
fn no_canary_is_in_an_export_a_header_or_a_health_reply() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key all.json --compose").succeeds();
    let canaries = |key: Value| {
        let all: Vec<_> =
            key["tasks"].as_array().unwrap().iter().map(|task| task["canary"].as_str().unwrap()).collect();
        regex::bytes::Regex::new(&all.join("|")).unwrap()
    };
    let any = canaries(workspace.json("all.json"));
    let holders = |folder| files(&workspace.path(folder)).into_values().filter(|file| any.is_match(file)).count();
    assert!(holders("all.compose/tasks") > 120 && holders("tasks") == 0);

    let served = Served::up(workspace, "--case greeting-cards --case museum-labels --case reading-list");
    let key = served.json("key.json");
    for port in key["tasks"].as_array().unwrap().iter().map(|task| task["port"].as_u64().unwrap() as u16) {
        for reply in ["/health", "/", "/auth.json", "/_lab/brief"].map(|path| get(port, path)) {
            assert!(
                reply.status < 400 && !canaries(key.clone()).is_match(format!("{reply:?}").as_bytes()),
                "{reply:?}"
            );
        }
    }
}
