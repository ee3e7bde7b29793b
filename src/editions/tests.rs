//! Small programs with the constructs that a careless rename breaks. The shipped apps are proved by `verify`.

use std::collections::HashSet;
use std::process::Command;

use super::apply::apply_edition;
use super::choices::Choices;
use super::lexicon::CaseWords;
use super::wording::Wording;
use crate::audit::Hints;
use crate::corpus::{Case, Corpus};
use crate::domain::{CaseName, Edition, Side};
use crate::stored;
use crate::tree::Tree;
use crate::words::names_in;

const MANIFEST: &str = r#"
format = 1
title = ""
class = "xss"
cwe = 79
severity = "low"
tier = "direct"
language = "LANGUAGE"
origin = ""
why = ""
routes = []
flaw = {}
lab = { entry = "main" }
"#;

fn case(language: &str, sides: [&[(&str, &str)]; 2]) -> Case {
    let manifest = stored::parse_numbered_toml(&MANIFEST.replace("LANGUAGE", language)).unwrap();
    let app = |files: &[(&str, &str)]| {
        let files = files.iter().chain(&[("auth.json", r#"{"format": 1, "login": null, "accounts": []}"#)]);
        Tree(files.map(|(path, text)| ((*path).to_owned(), text.as_bytes().to_vec())).collect())
    };
    Case::of_apps(CaseName("test/one".to_owned()), manifest, sides.map(app).to_vec(), String::new()).unwrap()
}

fn rewritten(seed: u64, language: &str, files: &[(&str, &str)]) -> Tree {
    apply_edition(Edition::new(seed), case(language, [files, files])).unwrap().app(Side::Vulnerable).files.clone()
}

fn output(program: &str, entry: &str, app: &Tree) -> String {
    let folder = tempfile::tempdir().unwrap();
    app.write(folder.path()).unwrap();
    let ran = Command::new(program).arg(entry).current_dir(folder.path()).output().unwrap();
    assert!(ran.status.success(), "{}\n{}", String::from_utf8_lossy(&ran.stderr), all_text(app));
    String::from_utf8(ran.stdout).unwrap()
}

fn all_text(app: &Tree) -> String {
    app.0.values().map(|bytes| stored::decode(bytes)).collect()
}

#[track_caller]
fn assert_names(app: &Tree, gone: &str, kept: &str) {
    let text = all_text(app);
    let names: HashSet<_> = names_in(&text).collect();
    assert!(gone.split_whitespace().all(|name| !names.contains(name)), "one of `{gone}` is left in:\n{text}");
    assert!(kept.split_whitespace().all(|name| names.contains(name)), "one of `{kept}` is not in:\n{text}");
}

const PYTHON: [(&str, &str); 4] = [
    (
        "main.py",
        r#"import re
from functools import partial, reduce

import kit.deep
from kit import sums
from kit.sums import doubled as twice

tally = 0
colour = "red"


def logged(inner):
    def wrapper(*rest):
        return inner(*rest, stamp="s")

    return wrapper


@logged
def greet(person, stamp):
    return f"{person!r:>{len(stamp)}} {stamp}"


def bump(step=tally, *, loud=False):
    global tally
    tally += step + 1
    return str(tally)


class Basket:
    colour = colour

    def __init__(self, goods):
        self.goods = goods

    def list(self):
        return sorted(self.goods)

    def heaviest(self) -> "int":
        return max([goods for goods in self.goods if goods in (1, 2, 3) and goods > 1])


def shadows(id, search):
    match {"k": [id, 2]}:
        case {"k": [first, *others]} if (total := first + len(others)) > 0:
            text = """two
    lines"""
            return total, text, re.search(search, "abc")[0]


for module in [sums]:
    print(module.tripled(2), sums.doubled(1), twice(2), kit.deep.halved(8))
print(greet("ann"), bump(**{"loud": True}), bump(2), Basket.colour, Basket([3, 1]).list(), Basket([1, 2]).heaviest())
print(shadows(1, "b"), id(None) > 0, partial(bump, step=5)(), reduce(lambda left, right: left - right, [9, 1]))
"#,
    ),
    ("kit/__init__.py", ""),
    (
        "kit/sums.py",
        "def doubled(amount):\n    return 2 * amount\n\n\ndef tripled(amount):\n    return amount + doubled(amount)\n",
    ),
    ("kit/deep.py", "def halved(amount):\n    return amount // 2\n\n\nhalved(0)\n"),
];

#[test]
fn a_python_program_prints_the_same_under_other_names() {
    let published = output("python3", "main.py", &case("python", [&PYTHON; 2]).app(Side::Vulnerable).files);
    for seed in 0..8 {
        let app = rewritten(seed, "python", &PYTHON);
        assert_eq!(output("python3", "main.py", &app), published, "{}", all_text(&app));
        assert_names(
            &app,
            "tally wrapper person Basket heaviest goods first others total doubled amount",
            "stamp loud",
        );
    }
}

#[test]
fn javascript_keeps_its_keys_and_follows_its_exports() {
    let main = r#"const { join } = require("node:path");
const { priced } = require("./prices");
const till = require("./till");
/** @param {{ basket: string[] }} order */
function describe(order) {
  const { basket, note = "none" } = order;
  { const location = 1; till.ring(location); }
  return { basket, note, cost: priced(basket), where: join(location.href) };
}
describe({ basket: [] });
"#;
    let prices = "const priced = (goods) => goods.length;\nmodule.exports = { priced };\n";
    let till = "class Till {\n  ring(pence) { return pence; }\n}\nmodule.exports = new Till();\n";
    let app = rewritten(1, "javascript", &[("main.js", main), ("prices.js", prices), ("till.js", till)]);
    assert_names(&app, "priced describe order goods Till ring pence", "join cost");
    let text = app.text("main.js").unwrap();
    assert_eq!(
        [text.matches("basket: ").count(), text.matches("note: ").count(), text.matches("location").count()],
        [4, 2, 1]
    );
    assert!(text.contains("(location.href)") && !app.text("prices.js").unwrap().contains(':'), "{text}");
}

#[test]
fn php_keeps_what_extract_and_named_arguments_address() {
    let main = r#"<?php
final class Stall {
    public function __construct(private int $pitch) { echo $pitch; }
    /** @param list<string> $shown */
    public function display(array $shown, int $width): void { extract($shown); echo "{$this->pitch}$width"; require 'page.phtml'; }
}
function opened(): Stall { $count = 1; return new Stall($count + (int) $_GET['count']); }
opened()->display(['heading' => 'Hello'], width: 3);
function headed(string $heading): string { return $heading; }
"#;
    let app = rewritten(1, "php", &[("main.php", main), ("page.phtml", "<h1><?= headed($heading) ?></h1>\n")]);
    assert_names(&app, "Stall pitch shown display opened headed", "heading width _GET extract __construct");
}

#[test]
fn definitions_move_alike_on_both_sides_and_never_past_what_needs_them() {
    let vulnerable = "def a():\n    pass\n\ndef b():\n    pass\n\ndef c():\n    pass\n\ndef d(x=c):\n    pass\n\ndef e():\n    pass\n";
    let with_helper = vulnerable.replace("def b", "def f():\n    pass\n\ndef b");
    let with_barrier = vulnerable.replace("def b", "LIMIT = 1\n\ndef b");
    let mut orders = HashSet::new();
    for (seed, patched) in (0..12).flat_map(|seed| [(seed, &with_helper), (seed, &with_barrier)]) {
        let case =
            apply_edition(Edition::new(seed), case("python", [&[("m.py", vulnerable)], &[("m.py", patched)]])).unwrap();
        let [vulnerable, patched] = Side::BOTH.map(|side| {
            let text = case.app(side).files.text("m.py").unwrap();
            let names = text.lines().filter_map(|line| line.strip_prefix("def ")?.split('(').next());
            // `c` is renamed, since `d` uses it.
            names.map(|name| if name.len() > 1 { "c" } else { name }).collect::<String>()
        });
        let place = |name| vulnerable.find(name).unwrap();
        assert!(vulnerable == patched.replace('f', "") && place('c') < place('d'), "{vulnerable} and {patched}");
        orders.insert(vulnerable);
    }
    assert!(orders.len() > 2, "{orders:?}");
}

#[test]
fn a_word_changes_in_every_form_but_not_where_it_is_kept() {
    let words = CaseWords::read(Some("format = 1\nwords = { label = 'entry tag', code = 'pin' }")).unwrap();
    let wording = Wording::draw(
        &words,
        vec![".label(".to_owned()],
        ["a tag"].into_iter(),
        &Choices::new(1, &CaseName(String::new())),
    );
    for (old, new) in [
        ("label_id myLabels LABEL-x labelled", "entry_id myEntries ENTRY-x labelled"),
        ("A label, an code", "An entry, a pin"),
        (r"..%2flabel %2Flabel \nlabel %label%", r"..%2fentry %2Fentry \nentry %entry%"),
        ("<label>label</label> /<code> x.label( @{label|url}", "<label>entry</label> /<pin> x.label( @{label|url}"),
    ] {
        assert_eq!(wording.apply(old), new);
    }
}

#[test]
fn a_mistake_in_the_words_is_reported() {
    for (text, part) in [
        ("shared = ['zebra']", "does not have `zebra`"),
        ("words = { note = 'Memo' }", "`Memo` is not one word"),
        ("words = { note = '' }", "no synonym"),
        ("names = { row = '{a,b_row' }", "names.row"),
        ("keep = ['']", "empty string"),
        ("word = {}", "unknown field"),
    ] {
        let error = CaseWords::read(Some(&format!("format = 1\n{text}"))).err().unwrap().to_string();
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn no_seed_can_draw_a_hint() {
    let corpus = Corpus::open(None).unwrap();
    let hints = Hints::new(&corpus.classes);
    let mut candidates = HashSet::new();
    for name in corpus.names().into_iter().filter(|name| corpus.codebase_of(name).unwrap().is_none()) {
        let words = CaseWords::read(corpus.load(&name).unwrap().edition_words.as_deref()).unwrap();
        assert!(words.synonyms().count() > 10, "{name} declares few words");
        candidates.extend(words.all_candidates());
    }
    let hinting: Vec<_> = candidates.iter().filter(|candidate| !hints.in_line(candidate).is_empty()).collect();
    assert!(candidates.len() > 10_000 && hinting.is_empty(), "{hinting:?}");
}
