//! proofmark's own source, from which Compose builds the gateway where this program cannot run in a Linux container.

use crate::corpus::Corpus;
use crate::tree::Tree;

#[derive(rust_embed::Embed)]
#[folder = "src"]
struct Code;

#[derive(rust_embed::Embed)]
#[folder = "corrections"]
struct CorrectionTables;

#[derive(rust_embed::Embed)]
#[folder = "recipes"]
struct Recipes;

#[derive(rust_embed::Embed)]
#[folder = "scaffold"]
struct Scaffold;

pub fn source_files() -> Tree {
    let mut files = Tree::default();
    files.put("Cargo.toml", include_str!("../../../Cargo.toml"));
    files.put("Cargo.lock", include_str!("../../../Cargo.lock"));
    files.put("build.rs", include_str!("../../../build.rs"));
    files.put_all("src", Tree::embedded::<Code>());
    files.put_all("corpus", Corpus::shipped_files());
    files.put_all("corrections", Tree::embedded::<CorrectionTables>());
    files.put_all("recipes", Tree::embedded::<Recipes>());
    files.put_all("scaffold", Tree::embedded::<Scaffold>());
    files
}
