//! What differs between languages: how to parse, install, build, launch, trace and rename an app. One module each.

mod javascript;
mod list;
mod name_index;
mod php;
mod pins;
mod python;
mod support;
mod syntax;

pub use list::{all, instrumented, is_template, of_code_in, of_file, support};
pub use name_index::{Kind, Mention, NameFlag, NameIndex, Reach, children};
pub use pins::{PROGRAMS, PYTHON_HASHES, PYTHON_PINS, PipPins, conda_packages};
pub use support::{NameUse, Packages, Renaming, Runtime, Support};
pub use syntax::{Definition, Sortable};
