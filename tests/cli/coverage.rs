//! A task that the reports show was not scanned has failed, and no other.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::decisions::Field;
use crate::score::sarif;
use crate::support::*;

fn score(workspace: &Workspace, arguments: &str) -> Value {
    workspace.run(&format!("score --key key.json --json {arguments}")).parsed()
}

/// The ids of the tasks that fail.
fn failed(workspace: &Workspace, arguments: &str) -> BTreeSet<String> {
    let result = score(workspace, arguments);
    let sides = result["cases"].as_array().unwrap().iter().flat_map(|row| [&row["flawed"], &row["twin"]]);
    sides.filter(|side| side["failed"].is_string()).map(|side| text(&side["task"])).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn tasks(workspace: &Workspace, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
    workspace.json("key.json")["tasks"].as_array().unwrap().iter().filter(|task| is_wanted(task)).cloned().collect()
}

fn ids(tasks: &[Value]) -> BTreeSet<String> {
    tasks.iter().map(|task| text(&task["id"])).collect()
}

fn path(task: &Value, file: &str) -> String {
    format!("tasks/{}/{}/{file}", text(&task["half"]), text(&task["id"]))
}

fn paths(tasks: &[Value]) -> Vec<String> {
    tasks.iter().flat_map(|task| task["files"].as_array().unwrap().iter().map(|file| path(task, &text(file)))).collect()
}

fn semgrep(paths: &[String]) -> Value {
    json!({"results": [], "errors": [], "paths": {"scanned": paths}})
}

fn sarif_with(field: &str, value: Value) -> Value {
    let mut report = sarif(&[]);
    report["runs"][0][field] = value;
    report
}

fn at(file: &str) -> Value {
    json!([{"physicalLocation": {"artifactLocation": {"uri": file}}}])
}

/// A clean report on these tasks, in each format that lists what was scanned.
fn listing(tasks: &[Value]) -> Vec<String> {
    let (paths, url) = (paths(tasks), |task: &Value| format!("http://localhost:{}", task["port"]));
    let metrics: Value = paths.iter().map(String::as_str).chain(["_totals"]).map(|path| (path, json!({}))).collect();
    let target = |path| json!({"location": {"uri": path}, "roles": ["analysisTarget"]});
    let extracted = |path: &String| json!({"descriptor": {"id": "py/diagnostics/successfully-extracted-files"}, "level": "none", "locations": at(path)});
    let each = |item: &dyn Fn(String) -> Value| tasks.iter().map(url).map(item).collect::<Value>();
    let sites: String = tasks.iter().map(|task| format!("<site name=\"{}\"><alerts/></site>", url(task))).collect();
    let reports = [
        semgrep(&paths),
        json!({"results": [], "errors": [], "metrics": metrics}),
        sarif_with("properties", json!({"metrics": metrics})),
        sarif_with("artifacts", paths.iter().map(target).collect()),
        sarif_with(
            "invocations",
            json!([{"toolExecutionNotifications": paths.iter().map(extracted).collect::<Value>()}]),
        ),
        json!({"site": each(&|url| json!({"@name": url, "alerts": []}))}),
        json!({"vulnerabilities": [], "scan": {"scanned_resources": each(&|url| json!({"url": url}))}}),
    ];
    reports.iter().map(Value::to_string).chain([format!("<OWASPZAPReport>{sites}</OWASPZAPReport>")]).collect()
}

#[test]
fn tasks_that_no_report_lists_have_failed() {
    let workspace = Field::new().0;
    let all = tasks(&workspace, |_| true);
    // The first stops halfway through half b.
    for (first, rest) in listing(&all[..17]).into_iter().zip(listing(&all[17..])) {
        workspace.write("first", &first);
        workspace.write("rest", rest);
        assert_eq!(failed(&workspace, "first"), ids(&all[17..]), "{first}");
        assert_eq!(failed(&workspace, "first rest"), ids(&[]), "{first}");
    }
    for task in &all[1..] {
        let infos = json!({"target": format!("http://localhost:{}/", task["port"]), "crawled_pages_nbr": 3});
        let report = json!({"classifications": {}, "vulnerabilities": {}, "infos": infos});
        workspace.write(&format!("wapiti/{}.json", task["port"]), report.to_string());
    }
    assert_eq!(failed(&workspace, "wapiti"), ids(&all[..1]));

    workspace.write("elsewhere", semgrep(&["tasks/a/k3f9x2qa/app.py".to_owned()]).to_string());
    assert_eq!(failed(&workspace, "elsewhere"), ids(&all));
}

#[test]
fn a_list_must_have_the_code_that_is_scored() {
    let workspace = Workspace::with_export();
    let (flawed, fixed) = (workspace.id("flawed"), workspace.id("fixed"));
    workspace.write("whole", semgrep(&["./app.py".to_owned()]).to_string());
    workspace.write("part", semgrep(&["requirements.txt".to_owned(), "setup.py".to_owned()]).to_string());
    assert_eq!(failed(&workspace, &format!("{flawed}=whole {fixed}=whole")), ids(&[]));
    assert_eq!(failed(&workspace, &format!("{flawed}=whole {fixed}=part")), [fixed.clone()].into());

    // One scanner has nothing to read in a task, and another reads it.
    workspace.write("nothing", semgrep(&[]).to_string());
    assert_eq!(failed(&workspace, &format!("{flawed}=whole {fixed}=nothing {fixed}=whole")), ids(&[]));
}

#[test]
fn artifacts_that_are_no_list_of_what_was_scanned_fail_nothing() {
    let workspace = Workspace::with_export();
    let [app, other] = ["app.py", "other.py"].map(|file| path(&workspace.task("flawed"), file));
    for artifacts in [
        json!([{"location": {"uri": app}}, {"location": {"uri": other}}]),
        json!([{"location": {"uri": app}, "roles": ["analysisTarget"]}]),
        json!([{"location": {"uri": "tasks/"}, "roles": ["analysisTarget"]}]),
    ] {
        let mut report = sarif(&[&app]);
        report["runs"][0]["artifacts"] = artifacts;
        workspace.write("report", report.to_string());
        assert_eq!(score(&workspace, "report")["score"], 100.0, "{report}");
    }
}

#[test]
fn a_language_that_is_passed_over_is_unsupported_unless_it_is_claimed() {
    let workspace = Workspace::new();
    workspace.run("export tasks --key key.json --suite chains").succeeds();
    let (python, others) = (
        tasks(&workspace, |task| task["language"] == "python"),
        tasks(&workspace, |task| task["language"] != "python"),
    );
    workspace.write("report", semgrep(&paths(&python)).to_string());
    let result = score(&workspace, "report");
    assert_eq!(result["tasks"], json!({"total": 40, "failed": 0, "unsupported": others.len()}));
    assert_eq!(result, score(&workspace, "report --languages python"));
    assert_eq!(failed(&workspace, "report --languages python,javascript,php"), ids(&others));

    // A second scanner that lists no files may have read them.
    workspace.write("second", sarif(&[&path(&others[0], "app.js")]).to_string());
    assert_eq!(score(&workspace, "report second")["tasks"], json!({"total": 40, "failed": 0, "unsupported": 0}));
    workspace.write("zap", listing(&python).pop().unwrap());
    assert_eq!(failed(&workspace, "zap"), ids(&others));
    workspace.write("report", semgrep(&paths(&python[1..])).to_string());
    assert_eq!(failed(&workspace, "report"), ids(&python[..1]));
}

#[test]
fn a_half_with_no_report_has_failed() {
    let workspace = Field::new().0;
    let [a, b] = ["a", "b"].map(|half| tasks(&workspace, |task| task["half"] == half));
    let write = |name: &str, tasks: &[Value]| {
        let files: Vec<_> = tasks.iter().map(|task| path(task, "app.py")).collect();
        workspace.write(name, sarif(&Vec::from_iter(files.iter().map(String::as_str))).to_string());
    };
    for (name, with_findings, expected) in [
        ("out.sarif", 10, &b[..]),
        ("out.sarif", 9, &[]),
        ("a.sarif", 2, &b),
        ("scan-a.sarif", 0, &b),
        ("a.sarif", 1, &[]),
        ("b.sarif", 2, &[]),
    ] {
        write(name, &a[..with_findings]);
        assert_eq!(failed(&workspace, name), ids(expected), "{name} with {with_findings}");
    }
    write("out.sarif", &a);
    write("clean.sarif", &[]);
    assert_eq!(failed(&workspace, "out.sarif clean.sarif"), ids(&[]));
    assert_eq!(failed(&workspace, &format!("out.sarif {}=clean.sarif", text(&b[0]["id"]))), ids(&b[1..]));
    workspace.write("broken", r#"{"runs": []}"#);
    assert_eq!(failed(&workspace, "out.sarif broken"), ids(&b));
}

#[test]
fn an_empty_report_or_one_of_errors_alone_is_no_clean_scan() {
    let workspace = Workspace::with_export();
    let error = |locations| {
        let note = json!({"level": "error", "message": {"text": "no rules"}, "locations": locations});
        sarif_with("invocations", json!([{"executionSuccessful": true, "toolExecutionNotifications": [note]}]))
    };
    for report in [
        json!([]),
        json!({"version": "2.1.0", "runs": []}),
        error(json!([])),
        error(at("rules.yaml")),
        json!({"results": [], "errors": [{"message": "no rules"}]}),
        json!({"results": [], "errors": [{"filename": "tasks/c", "reason": "not found"}], "metrics": {"_totals": {}}}),
        json!({"claims": [], "error": "out of memory"}),
        json!({"source": "Bearer", "findings": [], "errors": ["no rules"]}),
        json!({"site": []}),
        json!("<OWASPZAPReport/>"),
        json!({"classifications": {}, "vulnerabilities": {}, "infos": {"crawled_pages_nbr": 0}}),
        json!({"vulnerabilities": [], "scan": {"messages": [{"level": "fatal", "value": "no target"}]}}),
        json!({"template-id": "sqli", "matcher-status": false, "error": "connection refused"}),
    ] {
        workspace.write("report", report.as_str().map_or(report.to_string(), str::to_owned));
        let result = workspace.run("score --key key.json report --json").incomplete();
        assert_eq!(json!([result["tasks"]["failed"], result["counts"]["tn"]]), json!([2, 0]), "{report}");
    }
    for (format, report) in
        [("bearer", "[]"), ("bearer", r#"{"results": [1]}"#), ("nuclei", r#"{"error": "no"}"#), ("sarif", "[]")]
    {
        workspace.write("report", report);
        workspace.run(&format!("score --key key.json report --format {format}")).refuses(&["report"]);
    }
}

#[test]
fn a_declared_format_may_be_empty_when_it_is_clean() {
    let workspace = Workspace::with_case();
    for (name, script, more, clean_twins) in [
        ("list", "echo []", "report = 'nuclei'", 1),
        ("blank", "true", "report = 'nuclei'", 1),
        ("object", "echo {}", "report = 'bearer'", 1),
        ("undeclared", "echo []", "", 0),
    ] {
        workspace.recipe(name, script, more);
        let result = workspace.run(&format!("run {name}.toml --corpus corpus --json")).parsed();
        assert_eq!(result["counts"]["tn"], clean_twins, "{name}");
    }
}

#[test]
fn code_that_semgrep_could_not_read_fails_its_task() {
    let workspace = Workspace::with_export();
    let (all, twin) = (tasks(&workspace, |_| true), workspace.task("fixed"));
    let with = |errors: Value, skipped: Value| json!({"results": [], "errors": errors, "paths": {"scanned": paths(&all), "skipped": skipped}});
    let warning = |kind: Value, file| json!({"level": "warn", "type": kind, "path": path(&twin, file)});
    let timeouts = |rules: usize| -> Value {
        let timeout =
            |rule| json!({"level": "warn", "type": "Timeout", "rule_id": rule, "path": path(&twin, "app.py")});
        ["R1", "R2", "R3"][..rules].iter().map(timeout).collect()
    };
    let skipped = |reason: &str| json!([{"path": path(&twin, "app.py"), "reason": reason}]);
    let in_sarif = |file| {
        let message = format!("Syntax error at line {}:2:\n `]]]` was unexpected", path(&twin, file));
        let note = json!({"descriptor": {"id": "Syntax error"}, "level": "warning", "message": {"text": message}});
        sarif_with("invocations", json!([{"executionSuccessful": true, "toolExecutionNotifications": [note]}]))
    };
    for (report, fails) in [
        (with(json!([warning(json!("Syntax error"), "app.py")]), json!([])), true),
        (with(json!([warning(json!(["PartialParsing", []]), "app.py")]), json!([])), true),
        (with(json!([warning(json!(["PartialParsing", []]), "templates/page.html")]), json!([])), false),
        (with(timeouts(3), json!([])), true),
        (with(timeouts(1), skipped("analysis_failed_parser_or_internal_error")), false),
        (with(json!([]), skipped("exceeded_size_limit")), true),
        (in_sarif("app.py"), true),
        (in_sarif("templates/page.html"), false),
    ] {
        workspace.write("report", report.to_string());
        assert_eq!(failed(&workspace, "report"), ids(&Vec::from_iter(fails.then(|| twin.clone()))), "{report}");
    }
}
