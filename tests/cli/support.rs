//! The one fixture: a temporary folder, an environment with nothing inherited, and a small private corpus.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// Where `Workspace::with_case` puts its case.
pub const CASE: &str = "corpus/classic/talks";

/// The suites in which a task is one case's app.
pub const SMALL_SUITES: &str = "--suite classic --suite field --suite chains";

pub struct Workspace(TempDir);

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a private corpus of one case, fresh from the scaffold.
    pub fn with_case() -> Self {
        let workspace = Self::new();
        workspace.run("new case classic/talks --corpus corpus").succeeds();
        workspace
    }

    /// With a private corpus that holds a copy of one shipped case, in the suite `classic` and at `CASE`.
    pub fn with_copy_of(case: &str) -> Self {
        let workspace = Self::new();
        // Tests edit the app, which its base would then not fit.
        for (path, bytes) in
            files(Path::new(&format!("{ROOT}/corpus/{case}"))).into_iter().filter(|(path, _)| path != "base.patch")
        {
            workspace.write(&format!("{CASE}/{path}"), bytes);
        }
        workspace
    }

    /// With a private corpus whose suite `own` has two cases in one codebase.
    pub fn with_codebase() -> Self {
        let workspace = Self::new();
        for (path, bytes) in files(&Path::new(ROOT).join("tests/fixtures/codebase")) {
            workspace.write(&format!("corpus/{path}"), bytes);
        }
        workspace
    }

    /// With the scaffold's case exported to `tasks`, and its key in `key.json`.
    pub fn with_export() -> Self {
        let workspace = Self::with_case();
        workspace.run("export tasks --key key.json --seed 1 --corpus corpus").succeeds();
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Replaces text that must be there.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old}");
        self.write(name, text.replace(old, new));
    }

    /// Makes the case's fix the one that turns `old` into `new` in `app.py`.
    pub fn fix(&self, old: &str, new: &str) {
        let app = self.read(&format!("{CASE}/app/app.py"));
        assert!(app.contains(old), "app.py lacks {old}");
        let (fixed, mut options) = (app.replace(old, new), diffy::DiffOptions::new());
        let patch =
            options.set_original_filename("a/app.py").set_modified_filename("b/app.py").create_patch(&app, &fixed);
        self.write(&format!("{CASE}/fix.patch"), patch.to_string());
    }

    /// The first task of that side in `key.json`.
    pub fn task(&self, side: &str) -> Value {
        self.json("key.json")["tasks"].as_array().unwrap().iter().find(|task| task["side"] == side).unwrap().clone()
    }

    pub fn id(&self, side: &str) -> String {
        self.task(side)["id"].as_str().unwrap().to_owned()
    }

    /// The files of the export in `name`, whose key is `<name>.json`, by case and side in place of half and id.
    pub fn apps(&self, name: &str) -> std::collections::BTreeMap<String, Vec<u8>> {
        let key = self.json(&format!("{name}.json"));
        let each = key["tasks"].as_array().unwrap().iter().flat_map(|task| {
            let [half, id, case, side] = ["half", "id", "case", "side"].map(|field| task[field].as_str().unwrap());
            let app = files(&self.path(&format!("{name}/{half}/{id}")));
            app.into_iter().map(move |(path, bytes)| (format!("{case}/{side}/{path}"), bytes))
        });
        each.collect()
    }

    /// Writes `<name>.toml`, a recipe that runs a shell script. `more` holds further lines of it.
    pub fn recipe(&self, name: &str, script: &str, more: &str) {
        let command = serde_json::to_string(&["sh", "-c", script]).unwrap();
        self.write(
            &format!("{name}.toml"),
            format!("format = 1\nname = \"{name}\"\naccess = \"source\"\ncommand = {command}\n{more}\n"),
        );
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_proofmark"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        // Only what it takes to find programs and to let the installers reach their registries.
        let is_needed = |name: &str| {
            ["PATH", "HOME", "PROOFMARK_CHROMIUM", "PROOFMARK_PYTHON"].contains(&name)
                || ["PIP_", "SSL_", "PYENV_", "NODE_EXTRA_", "CONDA_", "MAMBA_"]
                    .iter()
                    .any(|prefix| name.starts_with(prefix))
                || name.to_lowercase().ends_with("_proxy")
        };
        command.envs(std::env::vars().filter(|(name, _)| is_needed(name)));
        command.env("PROOFMARK_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs on a machine that has no program at all on its PATH.
    pub fn run_without_tools(&self, arguments: &str) -> Outcome {
        self.command(arguments).env("PATH", self.path("no-such-folder")).output().unwrap().into()
    }
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn parsed(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(self) -> Value {
        self.succeeds().parsed()
    }

    /// The result of a run in which too many tasks failed.
    #[track_caller]
    pub fn incomplete(self) -> Value {
        let result = self.exits(1).parsed();
        assert_eq!(result["complete"], false);
        result
    }

    /// Exit 2, nothing on standard output, a next step, and each of `parts` in the message.
    #[track_caller]
    pub fn refuses(self, parts: &[&str]) {
        let outcome = self.exits(2);
        assert_eq!(outcome.stdout, "");
        for part in parts.iter().chain(&["error: ", "\nnext: "]) {
            assert_holds(&outcome.stderr, part);
        }
    }
}

#[track_caller]
pub fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

/// Ids are new for each key, so a snapshot cannot hold them.
pub fn without_ids(text: &str) -> String {
    let id = regex::Regex::new(r"\b[bcdfghjkmnpqrstvwxz][2-9][bcdfghjkmnpqrstvwxz2-9]{6}\b").unwrap();
    id.replace_all(text, "[taskid]").into_owned()
}

/// Every file under `root`, by its path from there.
pub fn files(root: &Path) -> std::collections::BTreeMap<String, Vec<u8>> {
    let entries =
        walkdir::WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    entries
        .map(|entry| (entry.path().strip_prefix(root).unwrap().display().to_string(), fs::read(entry.path()).unwrap()))
        .collect()
}

/// A listener outside every sandbox.
pub struct Listener(std::net::TcpListener);

impl Listener {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    pub fn was_reached(&self) -> bool {
        self.0.accept().is_ok()
    }
}
