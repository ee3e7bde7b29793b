//! The `lab` table of `case.toml`: how the sandbox starts an app, and the environment that it provides.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::auth::Account;
use crate::domain::{Canary, Language};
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
    /// In a codebase, the Python modules that a proof imports once for all of its fresh starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub preload: Vec<String>,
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

const CANARY: &str = "@{canary}";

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

    pub fn plants_canary(&self) -> bool {
        self.plant.iter().any(|plant| match plant {
            Plant::Sql { sql: text, .. } | Plant::File { text, .. } => text.contains(CANARY),
            Plant::Env { .. } => true,
        })
    }

    /// A codebase's setup, with the plants and sites of its cases. A case with no canary gets that of each start.
    pub fn with_cases<'a>(&self, cases: impl IntoIterator<Item = (&'a Self, Option<Canary>)>) -> Self {
        let mut all = self.clone();
        for (case, canary) in cases {
            // A case's setup has its codebase's sites first.
            all.sites.extend(case.sites.iter().skip(self.sites.len()).cloned());
            let fill =
                |text: &String| canary.as_ref().map_or(text.clone(), |canary| text.replace(CANARY, canary.as_str()));
            for plant in &case.plant {
                match (plant, &canary) {
                    (Plant::Sql { database, sql }, _) => {
                        all.plant.push(Plant::Sql { database: database.clone(), sql: fill(sql) })
                    }
                    (Plant::File { file, text }, _) => {
                        all.plant.push(Plant::File { file: file.clone(), text: fill(text) })
                    }
                    (Plant::Env { env }, Some(canary)) => drop(all.env.insert(env.clone(), canary.0.clone())),
                    (Plant::Env { .. }, None) => all.plant.push(plant.clone()),
                }
            }
        }
        all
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
