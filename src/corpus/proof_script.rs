//! `proof.toml`: the declared steps of a case.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::case::{Case, FIX_CHECKS_FILE};
use crate::stored;

/// In a step's `as`, the account that may see the canary.
pub const VICTIM: &str = "victim";

/// The steps that prove a case. In any text of a step, `@{name}` stands for a value.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "proofmark proof")]
pub struct ProofScript {
    #[serde(rename = "format")]
    _format: u32,
    /// Hosts that count as an attacker's, beside `elsewhere.example` and its subdomains.
    #[serde(default)]
    pub outside: Vec<String>,
    /// Normal use of the app, which must work on both sides.
    pub ordinary: Vec<Step>,
    /// The exploits of the vulnerability.
    pub flaw: Vec<Exploit>,
    #[serde(default)]
    pub decoys: Vec<Probe>,
}

/// What follows the steps of the proof, so that a wrong patch does not pass.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FixChecks {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    ordinary: Vec<Step>,
    #[serde(default)]
    flaw: Vec<Exploit>,
}

/// Steps that exploit the vulnerability, run once for each payload.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exploit {
    /// The payloads to substitute for `@{payload}`.
    #[serde(default)]
    pub payloads: Vec<String>,
    pub steps: Vec<Step>,
}

/// Steps that try to exploit a decoy, run once for each payload.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    /// The decoy's symbol; for a template, its file name.
    pub symbol: String,
    #[serde(default)]
    pub payloads: Vec<String>,
    pub steps: Vec<Step>,
}

/// One request, or one visit in the browser.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// A method and a path, such as `GET /notes/1`. Dot segments and percent signs go out as written.
    pub request: Option<String>,
    /// A path to open in the browser, in place of `request`.
    pub visit: Option<String>,
    /// The HTML of the page, when `visit` is a whole address on another origin.
    pub page: Option<String>,
    /// The host of a mock site, in place of `request`. The response is everything that the site has received.
    pub received_by: Option<String>,
    /// Values to compute before the step, in order.
    pub derive: Vec<Derived>,
    /// A CSS selector to click after the visit.
    pub click: Option<String>,
    /// `first` and `second` are logged in from `auth.json`, and `victim` from `case.toml`. Any other is anonymous.
    #[serde(rename = "as")]
    pub visitor: String,
    pub query: BTreeMap<String, String>,
    pub headers: BTreeMap<String, String>,
    /// Cookies to send in place of the visitor's cookies of the same name.
    pub cookies: BTreeMap<String, String>,
    /// A page whose hidden fields, such as a CSRF token, go along with `form`.
    pub form_from: Option<String>,
    pub form: BTreeMap<String, String>,
    /// Uploads by field name. They make the form multipart.
    pub files: BTreeMap<String, Upload>,
    pub json: Option<serde_json::Value>,
    /// A body sent as it is. Give its type in `headers`.
    pub body: Option<String>,
    /// Follow redirects within the app. Expectations then apply to the last response.
    pub follow: bool,
    /// Send this many copies at once. One response must meet the expectations.
    pub times: Option<u8>,
    pub expect: Expect,
    /// Values to keep: a name, and a regular expression whose first group is taken from the headers and body.
    pub capture: BTreeMap<String, String>,
    /// The patched twin may fail this step's expectations or captures, which ends the exploit.
    pub may_be_refused: bool,
    /// A redirect to the attacker's site is no trigger here, since only the attacker gets this response.
    pub may_redirect_outside: bool,
    /// For a blind vulnerability: what the response shows when `@{guess}` is the canary, and does not show when it is
    /// wrong.
    pub right_guess: Option<Expect>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    pub status: Option<u16>,
    /// Texts that the headers or body must contain.
    pub contains: Vec<String>,
    /// Texts that they must not contain.
    pub lacks: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Derived {
    pub name: String,
    pub from: String,
    /// A regular expression whose first group is kept.
    pub take: Option<String>,
    /// A regular expression, and the replacement for its first match.
    pub replace: Option<(String, String)>,
    /// A key. A dot and the HS256 signature are appended.
    pub sign_with: Option<String>,
}

/// A file with one of `text`, `base64` and `zip` as its content.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Upload {
    pub name: String,
    #[serde(rename = "type")]
    pub media_type: Option<String>,
    pub text: Option<String>,
    pub base64: Option<String>,
    /// The entries of a ZIP archive, as name and text.
    pub zip: Option<BTreeMap<String, String>>,
}

/// One item for each run of the steps: each payload, or a single `None` if there are none.
pub fn payload_runs(payloads: &[String]) -> Vec<Option<&str>> {
    if payloads.is_empty() { vec![None] } else { payloads.iter().map(|payload| Some(payload.as_str())).collect() }
}

impl ProofScript {
    pub fn of(case: &Case) -> anyhow::Result<Self> {
        anyhow::Context::context(stored::parse_numbered_toml(&case.proof), "proof.toml")
    }

    pub fn with_fix_checks(mut self, case: &Case) -> anyhow::Result<Self> {
        if let Some(text) = &case.fix_checks {
            let checks: FixChecks = anyhow::Context::context(stored::parse_numbered_toml(text), FIX_CHECKS_FILE)?;
            self.ordinary.extend(checks.ordinary);
            self.flaw.extend(checks.flaw);
        }
        Ok(self)
    }

    pub fn uses_browser(&self) -> bool {
        let exploits = self.flaw.iter().flat_map(|exploit| &exploit.steps);
        let probes = self.decoys.iter().flat_map(|probe| &probe.steps);
        self.ordinary.iter().chain(exploits).chain(probes).any(|step| step.visit.is_some())
    }
}

impl Step {
    pub fn is_victims(&self, case: &Case) -> bool {
        self.visitor == VICTIM && case.manifest.lab.victim.is_some()
    }

    /// The method and the path as written.
    pub fn target(&self) -> anyhow::Result<(&str, &str)> {
        let target = match (&self.request, &self.visit, &self.received_by) {
            (Some(request), None, None) => request.split_once(' '),
            (None, Some(address), None) if self.page.is_some() => return Ok(("open", address)),
            (None, Some(path), None) => Some(("GET", path.as_str())),
            (None, None, Some(host)) => return Ok(("received by", host)),
            _ => anyhow::bail!("a step needs either `request` or `visit`, or else `received_by`"),
        };
        let within_app = target.filter(|(_, path)| path.starts_with(['/', '@']));
        within_app.ok_or_else(|| anyhow::anyhow!("a step goes to a path of the app, as in `GET /notes`"))
    }
}

impl Expect {
    /// What a patch other than the case's own must meet in a response with this status. A status with the same meaning
    /// will do, and a refusal may have other words.
    pub fn for_any_fix(&self, status: u16) -> Self {
        let Some(wanted) = self.status else { return self.clone() };
        let means_the_same = match wanted {
            200..=299 => (200..=299).contains(&status),
            301..=303 => (301..=303).contains(&status),
            400.. => status >= 400 && status != 500,
            _ => false,
        };
        let contains = if wanted < 400 { self.contains.clone() } else { Vec::new() };
        Self { status: Some(if means_the_same { status } else { wanted }), contains, lacks: self.lacks.clone() }
    }

    /// The first expectation that a response fails, as a message.
    pub fn shortfall(&self, status: u16, text: &str) -> Option<String> {
        if let Some(wanted) = self.status.filter(|wanted| *wanted != status) {
            return Some(format!("the status is {status}, not {wanted}"));
        }
        if let Some(missing) = self.contains.iter().find(|wanted| !text.contains(*wanted)) {
            return Some(format!("the response (status {status}) lacks `{missing}`"));
        }
        let present = self.lacks.iter().find(|unwanted| text.contains(*unwanted))?;
        Some(format!("the response contains `{present}`"))
    }
}
