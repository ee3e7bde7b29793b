//! The visiting user: opens a page of the app in the browser when a scanner asks, and says what happened there.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use hyper::body::Bytes;
use hyper::{Request, Response, StatusCode};
use serde_json::json;

use super::gateway::{plain, typed};
use super::target::Target;
use super::traffic::Entry;
use crate::proof::{Visitor, triggers_in, url_of};

pub const PATH: &str = "/_lab/visit";

pub async fn answer(target: &Arc<Target>, request: &Request<Bytes>, entry: &mut Entry) -> Result<Response<Bytes>> {
    let mut fields: BTreeMap<String, String> = serde_json::from_slice(request.body())
        .unwrap_or_else(|_| form_urlencoded::parse(request.body()).into_owned().collect());
    let Some(path) = fields.remove("path").filter(|path| path.starts_with('/')) else {
        return Ok(plain(StatusCode::BAD_REQUEST, "Post the field `path`: a path of this app, which starts with /."));
    };
    let _turn = target.shared.browser.acquire().await?;
    target.wake().await?;
    let page = target.with_host(move |host| {
        let who = if host.case.auth.login.is_some() { "first" } else { "stranger" };
        let visitor = Visitor::arrive(who, &host.socket, &host.case.auth)?;
        host.browser()?.visit(&visitor.visit(url_of(&path)?, &BTreeMap::new(), &host.canary, fields.remove("click")))
    });
    let page = page.await?;
    entry.triggers = triggers_in(&page, &target.host.canary, &target.observer.outside);
    let told = json!({
        "status": page.status, "dialogs": page.dialogs, "ended_at": page.documents.last(), "clicked": page.clicked,
    });
    Ok(typed(StatusCode::OK, "application/json", format!("{told}\n")))
}
