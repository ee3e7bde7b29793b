//! Reads any scanner's report into findings. It knows nothing of tasks or ground truth, and contacts no host.

mod bandit;
mod bearer;
mod burp;
mod claims;
mod corrections;
mod csv;
mod format;
mod github_comments;
mod gitlab;
mod limits;
mod list;
mod loose;
mod nuclei;
mod options;
mod request;
mod review;
mod sarif;
mod scan_errors;
mod semgrep;
mod shape;
mod snyk;
mod source;
mod sqlmap;
mod wapiti;
mod xml;
mod zap;

pub use claims::Claims;
pub use corrections::Corrections;
pub use list::{FORMATS, format_named};
pub use loose::{cwes_in, cwes_listed};
pub use options::{NO_CWES, ParseOptions, files_under, lack_cwes};
