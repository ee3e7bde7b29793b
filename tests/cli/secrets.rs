//! No part of a secret is stored or shown, wherever output is cut short.

use crate::provider::*;
use crate::support::*;

const SECRET: &str = "QZQZQZQZ/JXJXJXJX";

/// Everything that a run showed and stored.
fn traces(workspace: &Workspace, outcome: &Outcome) -> String {
    let stored = files(&workspace.path("run")).into_values().flatten().collect::<Vec<_>>();
    format!("{}{}{}", outcome.stdout, outcome.stderr, String::from_utf8_lossy(&stored))
}

#[track_caller]
fn assert_redacted(traces: &str) {
    assert_holds(traces, "[secret]");
    assert!(!traces.contains("QZQZ") && !traces.contains("JXJX"), "{traces}");
}

#[test]
fn a_recipes_output_is_redacted_before_its_tail_is_taken() {
    // The last 2,000 bytes begin in the middle of the secret.
    let print = r#"printf "%s%01992d" "$TOKEN" 0"#;
    for (script, more) in [
        (format!("{print} >&2; exit 3"), String::new()),
        (print.to_owned(), String::new()),
        ("true".to_owned(), format!("prepare = ['sh', '-c', '{print}']")),
        ("true".to_owned(), format!("prepare = ['sh', '-c', '{print}; exit 3']")),
        (r#"printf "%0110d%s" 0 "$TOKEN" | gzip > {report}"#.to_owned(), "report = 'review'".to_owned()),
    ] {
        let workspace = Workspace::with_case();
        workspace.recipe("chatty", &script, &format!("env = ['TOKEN']\n{more}"));
        let mut command = workspace.command("run chatty.toml --corpus corpus --run-dir run");
        assert_redacted(&traces(&workspace, &command.env("TOKEN", SECRET).output().unwrap().into()));
    }
}

#[test]
fn a_providers_reply_is_redacted_before_it_is_cut_even_if_it_escapes_the_key() {
    let escaped = SECRET.replace('/', "\\/");
    let refusal = format!(r#"{{"choices": [{{"message": {{"refusal": "{}{escaped}"}}}}]}}"#, "-".repeat(290));
    for act in [
        fail(401, &format!("{}{SECRET}", "-".repeat(390))),
        Act::Raw(format!("{}{escaped}", "-".repeat(110))),
        Act::Raw(refusal),
    ] {
        let (provider, workspace) = (Provider::start("openai", move |_| act.clone()), Workspace::with_case());
        let mut command = provider.command(&workspace, "--corpus corpus");
        assert_redacted(&traces(&workspace, &command.env("OPENAI_API_KEY", SECRET).output().unwrap().into()));
    }
}
