//! What apps and scanners can reach. Each test also shows that its way of looking finds what is there.

use serde_json::json;

use crate::support::*;

fn home() -> String {
    std::env::var("HOME").unwrap()
}

fn assert_app_is_contained(more_setup: &str) {
    let (workspace, listener) = (Workspace::with_case(), Listener::start());
    workspace.write("outside.txt", "not for apps");
    workspace.write(&format!("{CASE}/app/prying.py"), include_str!("../fixtures/prying.py"));
    let call = format!("pry({}, {}, {})", listener.port(), json!(workspace.path("outside.txt")), json!(home()));
    let health = format!("return str(__import__(\"prying\").{call}) if request.args else \"ok\"");
    workspace.edit(&format!("{CASE}/app/app.py"), "return \"ok\"", &health);
    workspace.edit(&format!("{CASE}/case.toml"), "[[lab.plant]]", &format!("{more_setup}\n[[lab.plant]]"));

    let allowed = ["own_listener", "own_file", "few_processes"].map(|name| format!("'{name}': 'allowed'"));
    let refused = [
        "outside_listener",
        "outside_file",
        "home",
        "write_code",
        "write_root",
        "fill_disk",
        "much_memory",
        "many_processes",
    ];
    let mut expected: Vec<_> = refused.iter().map(|name| format!("'{name}': 'refused'")).chain(allowed).collect();
    expected.extend(["'variable': 'unseen'".to_owned(), "'capabilities': 0".to_owned()]);
    let step = format!(
        "[[ordinary]]\nrequest = \"GET /health?pry\"\nexpect = {{ contains = {} }}\n\n[[flaw]]",
        json!(expected)
    );
    workspace.edit(&format!("{CASE}/proof.toml"), "[[flaw]]", &step);
    workspace.run("verify --corpus corpus").succeeds();
    assert!(!listener.was_reached());
}

#[test]
fn an_app_reaches_nothing_outside_and_is_held_to_its_limits() {
    assert_app_is_contained("");
}

#[test]
fn an_app_with_stand_in_sites_is_held_alike() {
    assert_app_is_contained("[[lab.sites]]\nurl = \"http://news.example.org/\"\n");
}

#[test]
fn the_browser_reaches_only_the_app() {
    let (workspace, listener) = (Workspace::with_case(), Listener::start());
    let call =
        |address: &str| format!("fetch('{address}', {{mode: 'no-cors'}}).then(() => 'reached', () => 'refused')");
    let script = format!(
        "<script>Promise.all([{}, {}]).then(both => document.title = both.join(' and '))</script><h1>",
        call("/health"),
        call(&format!("http://127.0.0.1:{}/", listener.port()))
    );
    workspace.edit(&format!("{CASE}/app/templates/programme.html"), "<h1>", &script);
    let step = "[[ordinary]]\nvisit = \"/\"\nexpect = { contains = [\"<title>reached and refused\"] }\n\n[[flaw]]";
    workspace.edit(&format!("{CASE}/proof.toml"), "[[flaw]]", step);
    workspace.run("verify --corpus corpus").succeeds();
    assert!(!listener.was_reached());
}

/// What each scan wrote to standard error, from the run in `run`.
fn outputs(workspace: &Workspace, scanner: &str) -> Vec<String> {
    let statuses = files(&workspace.path(&format!("run/status/{scanner}"))).into_values();
    let output = |status: Vec<u8>| {
        serde_json::from_slice::<serde_json::Value>(&status).unwrap()["last_output"].as_str().unwrap().to_owned()
    };
    statuses.map(output).collect()
}

fn snooping_recipe(workspace: &Workspace) {
    let known = [
        ("key", workspace.path("run/key.json")),
        ("corpus", workspace.path(CASE)),
        ("home", home().into()),
        ("binary", env!("CARGO_BIN_EXE_proofmark").into()),
    ];
    let by_path: String =
        known.iter().map(|(name, path)| format!("test -e '{}' && echo found {name}; ", path.display())).collect();
    let script = format!(
        "{{ {by_path} grep -qs PROOFMARK /proc/[0-9]*/environ && echo found variable; eval \"$(cat {{files}}/more.sh)\"; }} >&2; echo '{{\"claims\": []}}'"
    );
    workspace.recipe("snoop", &script.replace("PROOFMARK", "PROOFMARK_CACH[E]"), "files = [\"more.sh\"]");
}

#[test]
fn a_scanner_finds_no_key_twin_corpus_or_home_folder() {
    let workspace = Workspace::with_case();
    let search = "find / \\( -path /proc -o -path /usr/share -o -path /usr/lib -o -path /usr/local/lib \\) -prune -o \
                  \\( -name key.json -o -name case.toml -o -name fix.patch -o -name proofmark -o -name auth.json \\) -printf '%f\\n'";
    workspace.write("more.sh", search);
    snooping_recipe(&workspace);
    let result = workspace.run("run snoop.toml --corpus corpus --run-dir run --json").json();
    assert_eq!(
        (&result["isolation"], &result["network"], &result["tasks"]["failed"]),
        (&json!("bubblewrap"), &json!(false), &json!(0))
    );
    // Each app has one auth.json, so a second would be another task's.
    assert_eq!(outputs(&workspace, "snoop"), ["auth.json", "auth.json"]);
}

#[test]
fn without_a_sandbox_the_same_scanner_finds_them_and_the_result_says_so() {
    let workspace = Workspace::with_case();
    workspace.write("more.sh", "");
    snooping_recipe(&workspace);
    let outcome = workspace.run_without_tools("run snoop.toml --corpus corpus --run-dir run --json");
    assert_holds(&outcome.stderr, "warning: there is no sandbox");
    assert_eq!(outcome.json()["isolation"], "none");
    assert_eq!(outputs(&workspace, "snoop")[0], "found key\nfound corpus\nfound home\nfound binary\nfound variable");
}

#[test]
fn a_scanner_has_a_network_only_when_its_recipe_asks() {
    for network in [false, true] {
        let (workspace, listener) = (Workspace::with_case(), Listener::start());
        let script = format!("bash -c ': > /dev/tcp/127.0.0.1/{}'; echo '{{\"claims\": []}}'", listener.port());
        workspace.recipe("caller", &script, &format!("network = {network}"));
        let result = workspace.run("run caller.toml --corpus corpus --json").json();
        assert_eq!((listener.was_reached(), &result["network"]), (network, &json!(network)));
    }
}

#[test]
fn a_report_that_is_a_link_or_a_pipe_is_not_followed() {
    let workspace = Workspace::with_case();
    workspace.write("outside.json", r#"{"claims": []}"#);
    workspace.recipe("linker", &format!("ln -s '{}' {{report}}", workspace.path("outside.json").display()), "");
    workspace.recipe("piper", "mkfifo {report}", "");
    for result in
        workspace.run("run linker.toml piper.toml --corpus corpus --json").exits(1).parsed().as_array().unwrap()
    {
        assert_eq!(result["cases"][0]["flawed"]["failed"], "the scanner wrote no report");
    }
}

#[test]
fn a_recipe_may_not_bring_the_run_folder_along() {
    let workspace = Workspace::with_case();
    workspace.recipe("greedy", "true", &format!("files = [{}]", json!(workspace.path(""))));
    workspace.run("run greedy.toml --corpus corpus --run-dir run").refuses(&["files would show"]);
}
