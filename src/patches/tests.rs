use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{apply, difference, read_edited};
use crate::tree::Tree;

const VIEWS: &str = "def first():\n    check()\n    return 1\n\n\ndef second():\n    check()\n    return 1\n";

fn tree(files: &[(&str, &str)]) -> Tree {
    Tree(files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect())
}

fn old() -> Tree {
    let long = "a long line that stays the same\n".repeat(9);
    tree(&[
        ("shop/views.py", VIEWS),
        ("shop/gone.py", "unused\n"),
        ("shop/before.py", &long),
        ("query.sql", "-- a comment\n- \nSELECT 1"),
        ("windows.txt", "one\r\ntwo\r\n"),
        ("caf\u{e9} menu.md", "```\ntea\n```\n"),
    ])
}

fn new() -> Tree {
    let long = "a long line that stays the same\n".repeat(9) + "and one more\n";
    tree(&[
        ("shop/views.py", &format!("{}2\n", VIEWS.trim_end_matches("1\n"))),
        ("shop/guards/safe.py", "def safe():\n\n    pass"),
        ("shop/after.py", &long),
        ("query.sql", "++ a comment\nSELECT 1\n"),
        ("windows.txt", "one\r\n2\r\n"),
        ("caf\u{e9} menu.md", "```\ncoffee\n```\n"),
    ])
}

fn shell(folder: &Path, script: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    let output = command.output().unwrap();
    // `diff` exits with 1 when it finds a difference.
    assert!(matches!(output.status.code(), Some(0 | 1)) && output.stderr.is_empty(), "{script}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn both_folders() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    old().write(&folder.path().join("a/t1")).unwrap();
    new().write(&folder.path().join("b/t1")).unwrap();
    folder
}

fn views_after(hunks: &str) -> anyhow::Result<String> {
    apply(&old(), &format!("--- a/shop/views.py\n+++ b/shop/views.py\n{hunks}"))?.text("shop/views.py")
}

#[test]
fn what_git_and_diff_write_applies() {
    let folder = both_folders();
    let history = "git init -q -b main . && git config user.name a && git config user.email a@example.org
        git add -A && git commit -qm start && git rm -qr shop && cp -r ../../b/t1/shop . && git add -A
        git commit -qm 'Fix it' -m '- by checking' && cp -r ../../b/t1/. . && touch * && chmod +x query.sql
        git commit -qam 'Fix more'";
    let mut patches: Vec<_> =
        ["diff -ruN a b", "diff -ruN a/t1 b/t1", "diff -ruN $PWD/a/t1 $PWD/b/t1", "cd b/t1; diff -ruN ../../a/t1 ."]
            .map(|script| shell(folder.path(), script))
            .into();
    shell(&folder.path().join("a/t1"), history);
    for options in ["diff", "diff --no-prefix", "diff -U0", "diff --dst-prefix=w/t1/", "format-patch --stdout"] {
        patches.push(shell(&folder.path().join("a/t1"), &format!("git {options} HEAD~2")));
    }
    for patch in patches {
        let indented: String = patch.split_inclusive('\n').map(|line| format!("   {line}")).collect();
        for text in [
            patch.clone(),
            patch.replace('\n', "\r\n"),
            format!("Here is the fix:\n\n```diff\n{patch}```\n\n- It checks the input.\n+1 test"),
            format!("{patch}\nThis patch:\n- checks the input\n"),
            format!("1. The fix:\n   ```diff\n{indented}   ```\n"),
            format!("```json\n{}\n```", serde_json::json!({ "why": "x", "patch": patch })),
        ] {
            assert_eq!(apply(&old(), &text).map_err(|error| format!("{error:#}")), Ok(new()), "{text}");
        }
    }
}

#[test]
fn a_copy_may_have_any_name() {
    let folder = both_folders();
    for script in [
        "cp a/t1/query.sql b/t1/query.sql.orig; cd b/t1; diff -u query.sql.orig query.sql",
        "cp b/t1/query.sql a/t1/fixed.sql; cd a/t1; diff -u query.sql fixed.sql",
    ] {
        let patched = apply(&old(), &shell(folder.path(), script)).unwrap();
        assert_eq!((patched.0.len(), &patched.0["query.sql"]), (old().0.len(), &new().0["query.sql"]));
    }
}

#[test]
fn a_hunk_is_placed_by_its_content() {
    let second = new().text("shop/views.py").unwrap();
    for hunks in [
        "@@ -90,2 +90,9 @@\n def second():\n     check()\n-    return 1\n+    return 2\n",
        "@@\n     return 1\n\n\n def second():\n     check()\n-    return 1\n+    return 2\n\n\n",
        "@@ -1,1 +1,1 @@\ndef second():\n    check()\n-    return 1\n+    return 2",
        "@@ -6,2 +6,2 @@\n     check()\n-    return 1\n+    return 2\n",
        "@@ def second():\n-    return 1\n+    return 2\n",
    ] {
        assert_eq!(views_after(hunks).unwrap(), second, "{hunks}");
    }
    for (hunks, why) in [
        ("@@\n-    return 1\n+    return 2\n", "fits in 2 places"),
        ("@@ -3 +3 @@\n-    return 3\n+    return 2\n", "has no line `return 3`"),
        ("@@ -3 +3 @@\n-return 1\n+return 2\n", "fits nowhere"),
        ("@@\n def first():\n+    a()\n...\n+    b()\n", "has no line `...`"),
    ] {
        assert!(views_after(hunks).unwrap_err().to_string().contains(why), "{hunks}");
    }
    let fences =
        "```\n--- windows.txt\n+++ windows.txt\n@@\n-two\n+2\n```\nAnd:\n```\n--- /dev/null\n+++ b/n.py\n@@\n+n\n```";
    let patched = apply(&old(), fences).unwrap();
    assert_eq!([&patched.0["windows.txt"][..], &patched.0["n.py"]], [&b"one\r\n2\r\n"[..], b"n\n"]);
}

#[test]
fn what_is_no_plain_change_inside_the_task_is_refused() {
    let adding = |path: &str| format!("--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+x\n");
    let copy = |number| format!("diff --git a/big b/{number}\ncopy from big\ncopy to {number}\n");
    let mut files = old();
    files.put("big", "same\n".repeat(20_000));
    for (patch, why) in [
        (adding("b/../x.py"), "leaves the task"),
        (adding("/srv/x.py"), "leaves the task"),
        (adding("b/shop/.GIT/config"), "leaves the task"),
        (adding("\"b/x\\000y\""), "cannot be a file's name"),
        (adding(&"x".repeat(256)), "too long"),
        (adding("b/shop"), "both a file and a folder"),
        (adding("b/query.sql/x"), "both a file and a folder"),
        (adding("b/query.sql"), "already has"),
        ("diff --git a/query.sql b/../q\nrename from query.sql\nrename to ../q\n".to_owned(), "leaves the task"),
        (format!("diff --git a/l b/l\nnew file mode 120000\n{}", adding("b/l")), "symbolic link"),
        ("diff --git a/m b/m\nindex 1..2 160000\n".to_owned(), "submodule"),
        ("diff --git a/i b/i\nindex 1..2\nGIT binary patch\nliteral 1\n".to_owned(), "binary"),
        ("Binary files a/i and b/i differ\n".to_owned(), "binary"),
        ("--- a/no.py\n+++ b/no.py\n@@ -1 +1 @@\n-a\n+b\n".to_owned(), "has no file `no.py`"),
        ("I found nothing to fix.".to_owned(), "no unified diff"),
        ("x".repeat(9 << 20), "larger than 8 MiB"),
        ((0..1001).map(|number| adding(&number.to_string())).collect(), "more than 1000 files"),
        ((0..100).map(copy).collect(), "copies more than"),
        (format!("--- big\n+++ big\n@@\n{}+x\n", " same\n".repeat(9000)), "too long to place"),
    ] {
        let error = apply(&files, &patch).unwrap_err().to_string();
        assert!(error.contains(why), "{why}: {error}");
    }
}

#[test]
fn git_applies_a_difference() {
    let (folder, mut new) = (both_folders(), new());
    new.put("shop/empty file.py", "");
    let patch = difference(&old(), &new);
    fs::write(folder.path().join("fix.patch"), &patch).unwrap();
    shell(&folder.path().join("a/t1"), "git init -q -b main . && git apply --whitespace=nowarn ../../fix.patch");
    assert_eq!(Tree::read(&folder.path().join("a/t1")).unwrap(), new);
    assert_eq!(apply(&old(), &patch).unwrap(), new);
    new.put("logo.png", [0, 255]);
    assert_eq!(difference(&old(), &new), patch);
}

#[test]
fn an_edited_folder_is_read_without_what_tools_leave() {
    let (folder, mut given) = (both_folders(), old());
    let task = folder.path().join("b/t1");
    let litter = "mkdir -p .git shop/__pycache__ node_modules env; touch .git/HEAD shop/__pycache__/v env/pyvenv.cfg
        touch query.sql.orig kept.orig; ln -s .. node_modules/up; mkfifo pipe; printf 'a\\0' > data.sqlite";
    shell(&task, litter);
    given.put("kept.orig", "");
    let mut expected = new();
    expected.put("kept.orig", "");
    assert_eq!(read_edited(&given, &task).unwrap(), expected);

    for (script, why) in [
        ("yes | head -c 9000000 > large.txt", "larger than 8 MiB"),
        ("rm large.txt query.sql; mkfifo query.sql", "`query.sql` is a link or a special file"),
        ("rm query.sql; ln -s windows.txt query.sql", "`query.sql` is a link"),
        ("rm -r query.sql shop; ln -s ../../a/t1/shop shop", "`shop` is a link"),
    ] {
        shell(&task, &format!("({script}) 2>/dev/null"));
        let error = read_edited(&given, &task).unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
    symlink(folder.path().join("a/t1"), folder.path().join("link")).unwrap();
    assert!(read_edited(&given, &folder.path().join("link/")).is_err());
}

fn any_files() -> impl Strategy<Value = Tree> {
    let text = r#"((a|b|| |- |- x|-- a|\+\+ b|@@|```|\\ x|é)(\n|\n|\r\n)){0,12}(a|\r)?"#.prop_map(String::into_bytes);
    prop::collection::btree_map(r#"(a/|b/|x y/)?(f|g "h"|é)"#, text, 0..4).prop_map(Tree)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_difference_turns_the_old_files_into_the_new(old in any_files(), new in any_files()) {
        prop_assume!(old != new);
        let patch = difference(&old, &new);
        prop_assert_eq!(apply(&old, &patch).map_err(|error| error.to_string()), Ok(new), "{}", patch);
    }

    #[test]
    fn a_damaged_patch_never_panics_or_leaves_the_task(
        damage in prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, r#"(\n|\.\./|/|"|\\|é|@@|-|\+|9{20}| |\x00){0,3}"#), 1..6),
    ) {
        let mut patch: Vec<_> = difference(&old(), &new()).chars().collect();
        for (place, length, text) in damage {
            let start = place.index(patch.len());
            patch.splice(start..patch.len().min(start + length), text.chars());
        }
        for path in apply(&old(), &String::from_iter(patch)).unwrap_or_default().0.keys() {
            prop_assert!(path.split('/').all(|part| !["", ".", ".."].contains(&part)) && !path.contains('\0'), "{}", path);
        }
    }
}
