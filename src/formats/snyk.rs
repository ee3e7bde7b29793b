//! Snyk Code. Both `--json` and `--sarif` write SARIF, so it is detected as SARIF.

use super::format::Format;
use super::sarif;

pub const FORMAT: Format =
    Format { name: "snyk", covers: "Snyk Code, whose JSON is SARIF", fits: |_| false, read: sarif::FORMAT.read };
