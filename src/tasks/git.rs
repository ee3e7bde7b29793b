//! Makes a task's folder a Git repository. It takes nothing from the user's settings or the clock, and holds no object
//! but those of its commits.

use std::io::{BufWriter, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::error::advise;
use crate::tree::Tree;

/// On 2020-01-01, as the files are.
const AUTHOR: &str = "dev <dev@example.com> 1577836800 +0000";

pub struct Commit<'a> {
    pub branch: &'a str,
    pub message: &'a str,
    pub files: &'a Tree,
}

/// `flag` is what asks for a repository.
pub fn require_git(flag: &str) -> Result<()> {
    let missing =
        || advise(format!("{flag} needs git, which is not on PATH"), format!("install git, or leave out {flag}"));
    which::which("git").map(drop).map_err(|_| missing())
}

/// Each commit follows the one before. The folder holds the files of the last.
pub fn init(folder: &Path, commits: &[Commit]) -> Result<()> {
    let mut stream = tempfile::tempfile()?;
    write_stream(&mut BufWriter::new(&mut stream), commits)?;
    stream.rewind()?;
    let branch = format!("--initial-branch={}", commits.last().context("there is no commit")?.branch);
    run(folder, &["init", "--template=", &branch], Stdio::null())?;
    let import =
        ["-c", "core.logAllRefUpdates=false", "-c", "core.compression=1", "fast-import", "--quiet", "--depth=0"];
    run(folder, &import, stream.into())?;
    // An index read from the commit holds no inode numbers or file times.
    run(folder, &["read-tree", "HEAD"], Stdio::null())
}

/// The input of `git fast-import`.
fn write_stream(out: &mut impl Write, commits: &[Commit]) -> Result<()> {
    let quoted = |path: &str| format!("\"{}\"", path.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"));
    let (empty, mut parent) = (Tree::default(), None::<&Commit>);
    for commit in commits {
        let (message, before) = (format!("{}\n", commit.message.trim()), parent.map_or(&empty, |parent| parent.files));
        writeln!(out, "commit refs/heads/{}\ncommitter {AUTHOR}\ndata {}\n{message}", commit.branch, message.len())?;
        parent.map(|parent| writeln!(out, "from refs/heads/{}", parent.branch)).transpose()?;
        for path in before.0.keys().filter(|path| !commit.files.0.contains_key(*path)) {
            writeln!(out, "D {}", quoted(path))?;
        }
        for (path, bytes) in commit.files.0.iter().filter(|(path, bytes)| before.0.get(*path) != Some(bytes)) {
            writeln!(out, "M 100644 inline {}\ndata {}", quoted(path), bytes.len())?;
            out.write_all(bytes)?;
            writeln!(out)?;
        }
        parent = Some(commit);
    }
    Ok(out.flush()?)
}

fn run(folder: &Path, arguments: &[&str], input: Stdio) -> Result<()> {
    let mut git = Command::new(which::which("git")?);
    git.current_dir(folder).args(arguments).env_clear().env("GIT_CONFIG_NOSYSTEM", "1").stdin(input);
    let output = git.output().context("cannot start git")?;
    ensure!(output.status.success(), "git failed in {}: {}", folder.display(), String::from_utf8_lossy(&output.stderr));
    Ok(())
}
