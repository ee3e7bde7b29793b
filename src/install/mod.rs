//! Fills the user's cache: interpreters, programs and the source packages of real codebases.

pub mod cache;
mod conda;
mod fingerprint;
mod folders;
mod installation;
pub mod interpreter;
mod source_package;

pub use conda::{CONDA_CREATE, conda_prefix, find_conda};
pub use folders::{private_folder, shared_folder};
pub use installation::Installation;
pub use source_package::SourcePackage;
