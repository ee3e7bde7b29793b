//! `auth.json`: how to log in to an app, and its normal user accounts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Auth {
    /// Null when the app has no accounts.
    pub login: Option<Login>,
    pub accounts: Vec<Account>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Login {
    pub kind: LoginKind,
    pub path: String,
    pub username_field: String,
    pub password_field: String,
    /// The field of a JSON response that holds a bearer token. Without it, the login sets a cookie.
    pub token_field: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LoginKind {
    /// Get the page, then post its form with its hidden fields.
    Form,
    /// Post a JSON object.
    Json,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Account {
    pub username: String,
    pub password: String,
}
