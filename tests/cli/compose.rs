//! `export --compose`, really built and run under podman.

use crate::client::*;
use crate::support::*;

struct Containers<'a>(&'a Workspace, String);

impl Containers<'_> {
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

/// The requests of one scan, and all of the replies that should be the same behind either gateway.
fn scan(workspace: &Workspace) -> Vec<(u16, bool)> {
    let mut seen = Vec::new();
    for task in workspace.json("key.json")["tasks"].as_array().unwrap() {
        let port = task["port"].as_u64().unwrap() as u16;
        eventually("the app answers", || {
            try_send(port, "GET /health", "", "").is_some_and(|reply| reply.status == 200)
        });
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

#[test]
fn compose_builds_every_stack_and_proves_pairs_under_podman_and_keeps_the_same_log() {
    let (workspace, listener, first) = (Workspace::new(), Listener::start(), free_ports());
    let cases = "--case vet-records --case reading-list --seed 1 \
                 --case greenhouse-zones --case venue-embeds --case crew-payroll --case night-pharmacy";
    workspace.run(&format!("export tasks --key key.json --compose --base-port {first} {cases}")).succeeds();
    let containers = Containers(&workspace, format!("proofmark{first}"));
    containers.run("up -d --build").succeeds();
    let native = Workspace::new();
    native.write("key.json", workspace.read("key.json"));
    let served = Served::up(native, "");
    assert_eq!(scan(&workspace), scan(&served));

    let [composed, native] = [&workspace, &*served].map(|workspace| {
        workspace.write("none.json", r#"{"claims": []}"#);
        let result = workspace.run("score --key key.json none.json --json").json();
        assert_eq!(result["captured"], 2);
        regex::Regex::new(r#"seconds":[\d.]+"#).unwrap().replace_all(&result.to_string(), "").into_owned()
    });
    assert_eq!(composed, native);

    let app = workspace.id("flawed");
    assert_eq!(containers.run(&format!("exec -T {app} ls /sys/class/net")).succeeds().stdout.trim(), "lo");
    let call =
        format!("exec -T {app} python3 -c __import__('socket').create_connection(('127.0.0.1',{}))", listener.port());
    assert!(containers.run(&call).code != 0 && !listener.was_reached());
    let open = containers.run("exec -T -e BIND_HOST=0.0.0.0 gateway proofmark gateway --compose");
    assert_holds(&open.exits(2).stderr, "also set I_UNDERSTAND_THIS_IS_VULNERABLE=1");
}
