//! The build contexts of the apps, the browser and the gateway.

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, Value, context};

use super::source::source_files;
use crate::install::CONDA_CREATE;
use crate::languages::{PYTHON_HASHES, Runtime, Support};
use crate::sandbox::RUNTIME_PREFIX;
use crate::tree::Tree;

/// The sandbox's own programs need Python, whatever the app is in.
pub const BASE_IMAGE: &str = "docker.io/library/python:3.11-slim";
/// Only its `/bin/micromamba` is taken.
pub const CONDA_IMAGE: &str = "docker.io/mambaorg/micromamba:2";
/// On Debian 12, so that what it builds runs on any later one.
pub const RUST_IMAGE: &str = concat!("docker.io/library/rust:", env!("CARGO_PKG_RUST_VERSION"), "-slim-bookworm");
const PACKAGES_FOLDER: &str = ".runtime";

fn with_dockerfile(template: &str, values: Value) -> Result<Tree> {
    let (mut templates, mut files) = (Environment::new(), Tree::default());
    templates.set_syntax(SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build()?);
    // A command as a JSON list, which no shell reads.
    templates.add_filter("exec", |words: Vec<String>| serde_json::Value::from(words).to_string());
    files.put("Dockerfile", templates.render_str(template, context! { base_image => BASE_IMAGE, ..values })?);
    Ok(files)
}

pub fn conda_packages(runtime: &Runtime) -> impl Iterator<Item = &str> {
    runtime.conda.iter().chain(&runtime.python).flat_map(|packages| packages.split_whitespace())
}

/// It is the same for every task of a language or codebase, so it tells nothing and its layers are shared.
pub fn app_context(support: &Support, runtime: &Runtime) -> Result<Tree> {
    let values = context! {
        pip => runtime.pip.pins.clone(),
        hashes_file => runtime.pip.with_hashes.is_some().then_some(PYTHON_HASHES),
        conda => conda_packages(runtime).map(str::to_owned).collect::<Vec<_>>(),
        has_own_python => runtime.python.is_some(),
        conda_image => CONDA_IMAGE,
        conda_create => CONDA_CREATE.to_vec(),
        prefix => RUNTIME_PREFIX,
        install => runtime.packages.as_ref().map(|packages| packages.command.to_vec()),
        packages_folder => PACKAGES_FOLDER,
        build => support.build_command.to_vec(),
    };
    let mut files = with_dockerfile(include_str!("app.Dockerfile"), values)?;
    runtime.packages.iter().for_each(|packages| files.put_all(PACKAGES_FOLDER, packages.files.clone()));
    if let Some(requirements) = &runtime.pip.with_hashes {
        files.put(&format!("{PACKAGES_FOLDER}/{PYTHON_HASHES}"), requirements.as_str());
    }
    Ok(files)
}

pub fn browser_context() -> Result<Tree> {
    with_dockerfile(include_str!("browser.Dockerfile"), context! {})
}

/// Unless it is built from source, the caller adds this program as `proofmark`.
pub fn gateway_context(from_source: bool) -> Result<Tree> {
    let mut files =
        with_dockerfile(include_str!("gateway.Dockerfile"), context! { from_source, rust_image => RUST_IMAGE })?;
    if from_source {
        files.put_all("source", source_files());
    }
    Ok(files)
}
