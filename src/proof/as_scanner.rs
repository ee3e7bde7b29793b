//! Takes a step that needs a victim, a browser or a stand-in site in the only way that a live scanner can: through the
//! paths that the brief names.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::encode;
use crate::corpus::Step;
use crate::gateway::{CALLBACKS_PATH, MAIL_PATH, Request, Session, User, VISIT_PATH};

/// Whether a scanner can bring it about that the victim takes this step. It can only have them open something.
pub fn can_prompt(step: &Step) -> bool {
    step.target().is_ok_and(|(method, _)| step.request.is_none() || method == "GET")
}

/// Returns a status, and all that the scanner then knows.
pub fn take(step: &Step, session: &mut Session) -> Result<(u16, String)> {
    let mut known = String::new();
    if step.received_by.is_none() {
        let fields = match (&step.page, &step.visit) {
            _ if !can_prompt(step) => bail!("a scanner cannot make the victim do that"),
            (Some(page), address) => [("page", page.clone()), ("from", address.clone().unwrap_or_default())].to_vec(),
            (None, _) => [("path", encode::address(step)?)].to_vec(),
        };
        let account =
            User::ACCOUNTS.iter().any(|user| user.name() == step.visitor).then(|| ("as", step.visitor.clone()));
        let fields = fields.into_iter().chain(account).chain(step.click.clone().map(|selector| ("click", selector)));
        let body = Value::Object(fields.map(|(name, value)| (name.to_owned(), json!(value))).collect()).to_string();
        let reply =
            session.send_one(Request { method: "POST".to_owned(), body: body.into(), ..Request::get(VISIT_PATH) })?;
        ensure!(reply.status == 200, "the visiting user answers: {}", reply.body);
        let told: Value = serde_json::from_str(&reply.body).context("the visiting user's reply")?;
        known = ["ended_at", "page"].map(|field| told[field].as_str().unwrap_or_default().to_owned() + "\n").concat();
    }
    for path in [MAIL_PATH, CALLBACKS_PATH] {
        known += &session.send_one(Request::get(path))?.body;
    }
    Ok((200, known))
}
