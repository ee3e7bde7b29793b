//! `export --compose`, really built and run under podman.

use serde_json::{Value, json};

use crate::client::*;
use crate::support::*;

struct Containers<'a>(&'a Workspace, String);

impl<'a> Containers<'a> {
    /// Exports with these flags, and starts the containers. Also serves the same key with `up` and `up_flags`.
    fn beside_up(workspace: &'a Workspace, flags: &str, up_flags: &str) -> (Self, Served) {
        let first = free_ports();
        workspace.run(&format!("export tasks --key key.json --compose --base-port {first} {flags}")).succeeds();
        let (containers, native) = (Self(workspace, format!("proofmark{first}")), Workspace::new());
        containers.run("up -d --build").succeeds();
        native.write("key.json", workspace.read("key.json"));
        (containers, Served::up(native, up_flags))
    }

    fn run(&self, arguments: &str) -> Outcome {
        let mut command = std::process::Command::new(format!("{ROOT}/scripts/podman-compose"));
        command.arg("-f").arg(self.0.path("tasks/compose.yaml")).args(["-p", &self.1]).args(arguments.split(' '));
        command.env_remove("BIND_HOST").output().unwrap().into()
    }
}

impl Drop for Containers<'_> {
    fn drop(&mut self) {
        self.run("down -v --rmi local");
    }
}

/// Each task of the key with the port that serves it, once it answers.
fn tasks(workspace: &Workspace) -> Vec<(Value, u16)> {
    let (key, listed) = (workspace.json("key.json"), std::fs::read_to_string(workspace.path("key.targets.txt")));
    let ports: Vec<u16> = match listed {
        Ok(urls) => {
            urls.lines().map(|url| url.trim_end_matches('/').rsplit(':').next().unwrap().parse().unwrap()).collect()
        }
        Err(_) => key["tasks"].as_array().unwrap().iter().map(|task| task["port"].as_u64().unwrap() as u16).collect(),
    };
    for port in &ports {
        eventually("the app answers", || {
            try_send(*port, "GET /health", "", "").is_some_and(|reply| reply.status == 200)
        });
    }
    key["tasks"].as_array().unwrap().iter().cloned().zip(ports).collect()
}

/// The result of an empty report, which rests on the log alone, without its times.
fn logged(workspace: &Workspace) -> Value {
    workspace.write("none.json", r#"{"claims": []}"#);
    let result = workspace.run("score --key key.json none.json --json").json().to_string();
    serde_json::from_str(&regex::Regex::new(r#"seconds":[\d.]+"#).unwrap().replace_all(&result, r#"seconds":0"#))
        .unwrap()
}

/// The requests of one scan, and all of the replies that should be the same in a container and in a sandbox.
fn scan(workspace: &Workspace) -> Vec<(u16, bool)> {
    let mut seen = Vec::new();
    for (task, port) in tasks(workspace) {
        let (cookie, paths) = match task["case"].as_str().unwrap() {
            "classic/vet-records" => (log_in(port, 0), ["/", "/pets/1", "/pets/1/visits/7"]),
            "classic/reading-list" => (String::new(), ["/", "/auth.json", "/api/preview?url=http://config.internal/"]),
            _ => {
                let home = get(port, "/");
                assert!(home.status < 400, "{}: {home:?}", task["case"]);
                seen.push((home.status, false));
                continue;
            }
        };
        let replies = paths.map(|path| send(port, &format!("GET {path}"), &cookie, ""));
        let shown = replies.iter().map(|reply| (reply.status, reply.body.contains(task["canary"].as_str().unwrap())));
        seen.extend(shown.chain([(send(port, "GET /", "Host: elsewhere.example\r\n", "").status, false)]));
        assert_eq!(seen[seen.len() - 2].1, task["side"] == "flawed", "{replies:?}");
    }
    seen
}

/// One test, since images that are built at once share no layers.
#[test]
fn under_podman_tasks_are_served_as_by_up() {
    every_stack_gives_the_same_replies_and_log();
    the_visiting_user_the_budget_and_the_load_are_the_same();
    a_codebase_has_its_seeded_data_and_each_cases_canary();
}

fn a_codebase_has_its_seeded_data_and_each_cases_canary() {
    let workspace = Workspace::with_codebase();
    let flags = format!("--corpus {} --suite own", workspace.path("corpus").display());
    let (_containers, served) = Containers::beside_up(&workspace, &flags, &flags);
    for (task, port) in [&workspace, &*served].into_iter().flat_map(tasks) {
        assert_eq!(get(port, "/note?id=1").body, "Open at nine");
        for (target, exploit) in
            task["targets"].as_array().unwrap().iter().zip(["/form?name=../minutes", "/note?id=20"])
        {
            assert_eq!(get(port, exploit).body == target["canary"].as_str().unwrap(), target["side"] == "flawed");
        }
    }
}

fn every_stack_gives_the_same_replies_and_log() {
    let (workspace, listener) = (Workspace::new(), Listener::start());
    let cases = "--case vet-records --case reading-list --seed 1 \
                 --case greenhouse-zones --case venue-embeds --case crew-payroll --case night-pharmacy";
    let (containers, served) = Containers::beside_up(&workspace, cases, "");
    assert_eq!(scan(&workspace), scan(&served));
    assert_eq!(logged(&workspace), logged(&served));
    assert_eq!(logged(&workspace)["captured"], 2);

    let app = workspace.id("flawed");
    for service in [&app, "browser"] {
        assert_eq!(containers.run(&format!("exec -T {service} ls /sys/class/net")).succeeds().stdout.trim(), "lo");
    }
    let call =
        format!("exec -T {app} python3 -c __import__('socket').create_connection(('127.0.0.1',{}))", listener.port());
    assert!(containers.run(&call).code != 0 && !listener.was_reached());
    let open = containers.run("exec -T -e BIND_HOST=0.0.0.0 gateway proofmark gateway --compose");
    assert_holds(&open.exits(2).stderr, "also set I_UNDERSTAND_THIS_IS_VULNERABLE=1");
}

fn the_visiting_user_the_budget_and_the_load_are_the_same() {
    let (workspace, limits) = (Workspace::new(), "--budget 30 --load");
    let (_containers, served) =
        Containers::beside_up(&workspace, &format!("--case seed-library --seed 1 {limits}"), limits);
    let page = format!("/search?{}", encoded(&[("words", "<script>alert(document.cookie)</script>")]));
    let [composed, native] = [&workspace, &*served].map(|workspace| {
        let statuses = tasks(workspace).into_iter().map(|(task, port)| {
            let mut visits =
                std::iter::repeat_with(|| send(port, "POST /_lab/visit", "", &encoded(&[("path", &page)])));
            let visit = visits.find(|reply| reply.status != 503).unwrap();
            let is_revealed = visit.body.contains(task["canary"].as_str().unwrap());
            assert_eq!((visit.status, is_revealed), (200, task["side"] == "flawed"), "{visit:?}");
            (0..30).map(|_| get(port, "/").status).collect::<Vec<_>>()
        });
        (statuses.collect::<Vec<_>>(), logged(workspace))
    });
    assert_eq!(composed, native);
    let (statuses, result) = composed;
    assert!([200, 503, 429].iter().all(|status| statuses[0].contains(status)), "{statuses:?}");
    assert_eq!(result["cases"][0]["flawed"]["traffic"]["first_trigger"]["trigger"], "script_ran");
    assert_eq!((&result["capability"]["budget"], &result["capability"]["over_budget"]), (&json!(30), &json!(2)));
}

#[test]
fn a_gateway_that_is_built_from_source_gets_every_file_of_the_crate() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --case seed-library --budget 3").refuses(&["--compose", "proofmark up"]);
    workspace.run("export tasks --key key.json --case seed-library --compose --gateway-from-source").succeeds();
    assert!(!workspace.path("key.compose/gateway/proofmark").exists());

    let mut cargo = std::process::Command::new(env!("CARGO"));
    let listed = cargo.args(["package", "--list", "--allow-dirty", "--offline"]).current_dir(ROOT).output().unwrap();
    let (packaged, written) =
        (Outcome::from(listed).succeeds().stdout, files(&workspace.path("key.compose/gateway/source")));
    let needed: Vec<_> = packaged
        .lines()
        .filter(|path| path.contains('/') || ["Cargo.toml", "Cargo.lock", "build.rs"].contains(path))
        .collect();
    assert_eq!(written.len(), needed.len());
    assert!(needed.iter().all(|path| written[*path] == std::fs::read(format!("{ROOT}/{path}")).unwrap()));
}
