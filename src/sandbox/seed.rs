//! The initial data of a codebase: made once by its seed program, and kept in the cache.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use super::bubblewrap::Sandbox;
use super::build::run_to_end;
use super::layout;
use crate::corpus::Codebase;
use crate::error::OrAdvise;
use crate::install::{Installation, private_folder, shared_folder};
use crate::{progress, tasks};

const DATA: &str = "data";

/// `sandbox` has the codebase's runtime.
pub fn provide(codebase: &Codebase, sandbox: &Sandbox) -> Result<PathBuf> {
    let (name, setup, command) = (&codebase.name, &codebase.manifest.lab, &codebase.manifest.seed);
    let digest = Sha256::digest(format!("{}{}{:?}", codebase.digest, codebase.pins.digest(), setup.env));
    let home = Installation::named(&format!("seed-{}", hex::encode(&digest[..8])))?.provide(Path::exists, |draft| {
        let (data, folder) = (shared_folder(draft, DATA)?, private_folder()?);
        if command.is_empty() {
            return Ok(());
        }
        let [code, seed, system, log] = ["app", "seed", "etc", "log"].map(|name| folder.path().join(name));
        codebase.source()?.write(&code)?;
        std::fs::create_dir(&seed)?;
        codebase.seed.write(&seed)?;
        layout::system_files(setup, &tasks::fresh_canary()?)?.write(&system)?;
        let mut sandbox = layout::around(sandbox.clone(), &code, &system, setup);
        sandbox.read_only(seed, "/seed").writable(data, "/data").env("PYTHONPATH", "/app:/opt/packages");
        setup.env.iter().fold(&mut sandbox, |sandbox, (name, value)| sandbox.env(name, value));
        sandbox.env("SECRET_KEY", layout::fresh_app_secret()?);
        let spinner = progress::spinner(&format!("Creating the initial data of {name} (first use only)"));
        let seeded = run_to_end(&sandbox, command, &log);
        spinner.finish_and_clear();
        seeded.with_context(|| format!("the seed of {name} fails")).or_advise("fix the codebase's seed/ or app/")
    })?;
    Ok(home.join(DATA))
}
