//! What differs between languages: how to parse, install, build, launch, trace and rename an app. One module each.

mod javascript;
mod list;
mod php;
mod pins;
mod python;
mod support;
mod survey;
mod syntax;

pub use list::{all, instrumented, is_template, of_code_in, of_file, support};
pub use python::python_requirements;
pub use support::{NameUse, Packages, Renaming, Runtime, Support};
pub use survey::{Clue, Kind, Mention, Reach, Survey, children};
pub use syntax::{Definition, Sortable};
