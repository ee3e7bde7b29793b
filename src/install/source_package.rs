//! A package whose files are part of a real codebase: downloaded once, checked against its hash, and unpacked.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::cache;
use super::conda::conda_prefix;
use super::folders::private_folder;
use super::installation::Installation;
use super::interpreter::Interpreter;
use crate::domain::Language;
use crate::error::{OrAdvise, advise};
use crate::languages::conda_packages;
use crate::tree::Tree;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SourcePackage {
    pub name: String,
    pub version: String,
    /// Of the wheel, or of the file that `npm pack` writes.
    pub sha256: String,
    /// The folder of the task that gets its files.
    #[serde(default)]
    pub into: String,
}

impl SourcePackage {
    /// The folder with its files. `pins` is a `runtimes/` folder.
    pub fn provide(&self, language: Language, pins: &Tree) -> Result<PathBuf> {
        let Self { name, version, sha256, .. } = self;
        let is_hash = sha256.len() == 64 && sha256.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(is_hash, "the `sha256` of {name} is not 64 hexadecimal digits");
        Installation::named(&format!("source-{sha256}"))?.provide(Path::exists, |draft| {
            let downloads = private_folder()?;
            let message = format!("Downloading {name} {version} into the cache (first use only)");
            cache::run_installer(&message, self.download(language, pins, downloads.path())?)
                .with_context(|| format!("cannot download {name} {version}"))
                .or_advise("check that the package's registry can be reached, then run the command again")?;
            let archive = fs::read_dir(downloads.path())?.next().context("nothing was downloaded")??.path();
            let found = hex::encode(Sha256::digest(fs::read(&archive)?));
            if !found.eq_ignore_ascii_case(sha256) {
                return Err(advise(
                    format!("the download of {name} {version} has the hash {found}, not the pinned one, so it may have been altered"),
                    "check which registry and cache the installer uses. If you changed the version, pin its hash",
                ));
            }
            unpack(language, &archive, draft).with_context(|| format!("cannot unpack {name} {version}"))
        })
    }

    /// It runs none of the package's code.
    fn download(&self, language: Language, pins: &Tree, folder: &Path) -> Result<Command> {
        let Self { name, version, .. } = self;
        match language {
            Language::Python => {
                let mut pip = Interpreter::provide()?.pip();
                pip.args(["download", "--no-input", "--no-deps", "--only-binary=:all:", "--ignore-requires-python"]);
                pip.arg("--dest").arg(folder).arg("--").arg(format!("{name}=={version}"));
                Ok(pip)
            }
            Language::Javascript => {
                // The machine's own npm spares a static scan the installation of Node.js.
                let mut npm = Command::new("npm");
                if which::which("npm").is_err() {
                    npm.env("PATH", conda_prefix(&conda_packages(pins, "node")?)?.join("bin"));
                }
                npm.args(["pack", "--ignore-scripts", "--"]).arg(format!("{name}@{version}")).current_dir(folder);
                Ok(npm)
            }
            Language::Php => bail!("packages come from PyPI or npm, so put the code of a PHP codebase in app/"),
        }
    }
}

fn unpack(language: Language, archive: &Path, folder: &Path) -> Result<()> {
    if language == Language::Python {
        return Ok(zip::ZipArchive::new(File::open(archive)?)?.extract(folder)?);
    }
    let mut tar = Command::new("tar");
    tar.args(["--strip-components=1", "--no-same-owner", "-xzf"]).arg(archive).arg("-C").arg(folder);
    cache::run_installer("Unpacking", tar)
}
