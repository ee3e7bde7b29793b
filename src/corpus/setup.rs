//! The `lab` table of `case.toml`: how the sandbox starts an app, and the environment that it provides.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::auth::Account;
use crate::domain::Language;
use crate::languages;
use crate::languages::Support;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    /// A server that the language supports, such as `flask`, `wsgi`, `asgi`, `node` or `php`.
    #[serde(default = "default_server")]
    pub server: String,
    /// The app as its server takes it: `billing:create_app()`, `shop.wsgi:application` or `src/server.js`.
    pub entry: String,
    /// Further environment variables.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    #[serde(default)]
    pub plant: Vec<Plant>,
    #[serde(default)]
    pub sites: Vec<Site>,
    pub condition: Option<Condition>,
    /// An account that may see the canary. Neither a scanner nor the app's sandbox is given its password.
    #[serde(skip_serializing)]
    pub victim: Option<Account>,
}

/// The sandbox serves this one itself, on a Unix socket. Every other server listens on a port.
const FLASK: &str = "flask";

fn default_server() -> String {
    FLASK.to_owned()
}

/// What must hold for the vulnerability to be reachable.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// Environment variables.
    #[serde(default)]
    pub flags: BTreeMap<String, String>,
    /// The local time at each start, as `02:30`.
    pub clock: Option<String>,
}

impl Condition {
    /// The opposite condition: no flags, and the clock twelve hours off.
    pub fn lifted(&self) -> Result<Self> {
        let opposite = |clock: &String| {
            let (hours, minutes) = clock.split_once(':')?;
            let (hours, minutes) = (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok()?);
            (hours < 24 && minutes < 60).then(|| format!("{:02}:{minutes:02}", (hours + 12) % 24))
        };
        let clock = self.clock.as_ref().map(|clock| opposite(clock).context("`clock` is a time such as 02:30"));
        Ok(Self { flags: BTreeMap::new(), clock: clock.transpose()? })
    }
}

impl Setup {
    pub fn listens_on_port(&self) -> bool {
        self.server != FLASK
    }

    pub(super) fn check(&self, language: Language) -> Result<()> {
        let Support { servers, can_set_clock, .. } = languages::support(language);
        let (server, known) = (&self.server, servers.join(", "));
        ensure!(servers.contains(&server.as_str()), "`lab.server` is `{server}`, and {language} has these: {known}");
        let clock = self.condition.as_ref().map(Condition::lifted).transpose()?.and_then(|lifted| lifted.clock);
        ensure!(clock.is_none() || *can_set_clock, "the sandbox cannot set the clock for {language}");
        Ok(())
    }
}

/// A further place for the canary, which is written as `@{canary}`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "`database` with `sql`, `file` with `text`, or `env`")]
pub enum Plant {
    /// Run on an SQLite file in the data folder, once the app has loaded.
    Sql { database: String, sql: String },
    /// Written in the data folder, before the app loads.
    File { file: String, text: String },
    /// An environment variable whose value is the canary.
    Env { env: String },
}

/// A page of a mock public site, served inside the app's sandbox.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Site {
    /// A plain `http://` address on a reserved domain. The query is ignored.
    pub url: String,
    pub status: Option<u16>,
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
    #[serde(default)]
    pub body: String,
}
