//! The initial data of a codebase: made once by its seed program, and kept in the cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

use super::bubblewrap::Sandbox;
use super::build::run_to_end;
use super::layout;
use crate::corpus::Codebase;
use crate::error::OrAdvise;
use crate::install::{Installation, private_folder, shared_folder};
use crate::{progress, tasks};

const ARCHIVE: &str = "data.tar";
/// Runs its arguments, then packs what they left. The archive is only ever opened inside a sandbox.
const THEN_PACK: &str = r#""$@" && tar -C /data -cf /out/data.tar ."#;

/// `sandbox` has the codebase's runtime. Returns the archive of the data.
pub fn provide(codebase: &Codebase, sandbox: &Sandbox) -> Result<PathBuf> {
    let (name, setup) = (&codebase.name, &codebase.manifest.lab);
    let digest = Sha256::digest(format!("{}{}{:?}", codebase.digest, codebase.pins.digest(), setup.env));
    let home = Installation::named(&format!("data-{}", hex::encode(&digest[..8])))?.provide(Path::exists, |draft| {
        let folder = private_folder()?;
        let out = shared_folder(folder.path(), "out")?;
        let [code, seed, system, log] = ["app", "seed", "etc", "log"].map(|name| folder.path().join(name));
        codebase.source()?.write(&code)?;
        fs::create_dir(&seed)?;
        codebase.seed.write(&seed)?;
        layout::system_files(setup, &tasks::fresh_canary()?)?.write(&system)?;
        let mut sandbox = layout::around(sandbox.clone(), &code, &system, setup);
        sandbox.read_only(seed, "/seed").writable(&out, "/out").env("PYTHONPATH", "/app:/opt/packages");
        setup.env.iter().fold(&mut sandbox, |sandbox, (name, value)| sandbox.env(name, value));
        sandbox.env("SECRET_KEY", layout::fresh_app_secret()?);
        let words = ["sh", "-c", THEN_PACK, "sh"].into_iter().chain(codebase.manifest.seed.iter().map(String::as_str));
        let spinner = progress::spinner(&format!("Creating the initial data of {name} (first use only)"));
        let seeded = run_to_end(&sandbox, &words.collect::<Vec<_>>(), &log);
        spinner.finish_and_clear();
        seeded.with_context(|| format!("the seed of {name} fails")).or_advise("fix the codebase's seed/ or app/")?;
        // A link could name any file of the machine.
        ensure!(out.join(ARCHIVE).symlink_metadata()?.is_file(), "the seed of {name} left no plain archive");
        Ok(fs::copy(out.join(ARCHIVE), draft.join(ARCHIVE)).map(drop)?)
    })?;
    Ok(home.join(ARCHIVE))
}
