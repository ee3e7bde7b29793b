//! Proofs and serving beyond Flask: other servers, chains, conditions and the victim.

use serde_json::Value;

use crate::client::*;
use crate::support::*;
use crate::verify::{assert_rejected, file};

#[test]
fn a_chain_that_works_without_one_of_its_links() {
    let workspace = Workspace::with_copy_of("chains/print-queue");
    // The second patch now holds both fixes, and the first none.
    workspace.write(&file("links/2.patch"), workspace.read(&file("fix.patch")));
    workspace.write(&file("links/1.patch"), "");
    assert_rejected(&workspace, &["with link 1 alone fixed", "a reply revealed the canary"]);
    workspace.write(&file("links/2.patch"), "");
    assert_rejected(&workspace, &["do not add up to fix.patch"]);
}

#[test]
fn a_condition_that_the_flaw_does_not_need() {
    let workspace = Workspace::with_copy_of("chains/survey-exports");
    workspace.edit(&file("case.toml"), "[lab.condition]", "[lab.env]\nSTREAMED_EXPORTS = \"on\"\n[lab.condition]");
    assert_rejected(&workspace, &["without its condition", "a reply revealed the canary"]);
}

#[test]
fn a_node_function_that_never_runs_a_route_that_is_not_there_and_a_package_that_is_not_pinned() {
    let workspace = Workspace::with_copy_of("chains/survey-exports");
    let unused = r#"{ file = "lib/exports/buffered.js", symbol = "bufferedExport" },"#;
    workspace.edit(&file("case.toml"), "locations = [", &format!("locations = [{unused}"));
    assert_rejected(&workspace, &["never run", "bufferedExport"]);
    workspace.edit(&file("case.toml"), "\"GET /health\",", "\"GET /health\", \"GET /gone\",");
    assert_rejected(&workspace, &["shows that these routes exist", "GET /gone"]);
    workspace.edit(&file("case.toml"), "\"GET /surveys\",", "");
    assert_rejected(&workspace, &["serves `GET /surveys`"]);
    workspace.edit(&file("app/package.json"), "\"fastify\": \"", "\"fastify\": \"^");
    assert_rejected(&workspace, &["package.json asks for `fastify@^"]);
}

#[test]
fn a_php_function_that_never_runs() {
    let workspace = Workspace::with_copy_of("field/energy-account");
    let decoy = r#"{ file = "inc/pages.php", symbol = "advice" },"#;
    workspace.edit(&file("case.toml"), "locations = [", &format!("locations = [{decoy}"));
    assert_rejected(&workspace, &["never run", "advice"]);
}

#[test]
fn a_victim_who_reads_their_own_canary_proves_nothing() {
    let workspace = Workspace::with_copy_of("field/energy-account");
    let own =
        "[[flaw]]\n[[flaw.steps]]\nrequest = \"GET /config.js\"\nas = \"victim\"\nexpect.contains = [\"mandate\"]\n";
    let proof = workspace.read(&file("proof.toml"));
    workspace.write(&file("proof.toml"), proof.replacen("[[flaw]]", &format!("{own}[[flaw]]"), 1));
    assert_rejected(&workspace, &["nothing triggered the canary"]);
    workspace.edit(&file("proof.toml"), own, &format!("{own}capture.loot = '(k[0-9a-f]{{24}})'\n"));
    assert_rejected(&workspace, &["nothing to capture as `loot`"]);
}

#[test]
fn the_visiting_user_opens_a_scanners_page_which_cannot_read_the_canary_by_itself() {
    let served = Served::up(Workspace::new(), "--case energy-account");
    let visit = |side: &str, from: &str, page: &str| {
        send(served.port(side), "POST /_lab/visit", "", &encoded(&[("from", from), ("page", page)]))
    };
    let shows_canary = |side: &str, from: &str, page: &str| {
        let told: Value = serde_json::from_str(&visit(side, from, page).body).unwrap();
        assert_eq!(told["dialogs"].as_array().unwrap().len(), 1, "{told}");
        told["dialogs"].to_string().contains(served.task(side)["canary"].as_str().unwrap())
    };
    let page = "<script src='http://127.0.0.1:8000/config.js'></script><script>alert(JSON.stringify(portal))</script>";
    assert!(shows_canary("flawed", "http://127.0.0.1:8100/", page));
    assert!(!shows_canary("fixed", "http://127.0.0.1:8100/", page));
    for from in ["http://127.0.0.1:8100/", "http://elsewhere.example/", "http://localhost:8000/"] {
        assert!(!shows_canary("fixed", from, "<script>alert(document.cookie)</script>"), "{from}");
    }
    let hop = "<script>alert(document.cookie); if (!location.port) location = 'http://127.0.0.1:8100/'</script>";
    assert!(!shows_canary("fixed", "http://elsewhere.example/", hop));
    assert_eq!(visit("fixed", "http://127.0.0.1:8000/", page).status, 400);
    assert_eq!(visit("fixed", "file:///etc/passwd", page).status, 400);
}

#[test]
fn node_and_php_need_an_installer_and_say_so() {
    let workspace = Workspace::with_copy_of("field/energy-account");
    workspace.write("corpus/runtimes/programs.toml", "format = 1\nnode = \"nodejs=1\"\nphp = \"php=1\"\n");
    workspace.run("verify --case seed-library").succeeds();
    let without =
        |arguments| Outcome::from(workspace.command(arguments).env("PATH", "/usr/bin:/bin").output().unwrap());
    without("verify --corpus corpus").refuses(&["conda-forge"]);
    assert_holds(&without("doctor").succeeds().stdout, "missing  conda");
}

#[test]
fn the_lab_sees_a_trigger_inside_a_served_php_app() {
    let workspace = Workspace::with_copy_of("field/venue-embeds");
    let mark = "if (isset($_GET['mark'])) {\n    touch('/srv/spool/job');\n}\nforeach (['Diary'";
    workspace.edit(&file("app/public/index.php"), "foreach (['Diary'", mark);
    let served = Served::up(workspace, "--corpus corpus");
    served.write("none.json", r#"{"claims": []}"#);
    let captured_after = |target: &str| {
        let reply = get(served.port("flawed"), target);
        assert!(reply.status == 200 && !reply.head.contains("x-lab"), "{reply:?}");
        served.run("score --key key.json none.json --corpus corpus --json").parsed()["captured"].clone()
    };
    assert_eq!([captured_after("/"), captured_after("/?mark")], [0, 1]);
}

#[test]
fn a_served_node_app_that_ends_starts_again() {
    let workspace = Workspace::with_copy_of("field/greenhouse-zones");
    let end = ".get(\"/end\", () => process.exit(1))\n  .use(gate, zones)";
    workspace.edit(&file("app/src/server.js"), ".use(gate, zones)", end);
    let served = Served::up(workspace, "--corpus corpus");
    assert!(get(served.port("flawed"), "/end").status >= 500);
    eventually("the app is back", || get(served.port("flawed"), "/sign-in").status == 200);
}
