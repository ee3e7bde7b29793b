//! Turns a filled step into the request that it describes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};

use crate::corpus::{Step, Upload};
use crate::gateway::{Request, Session};

const BOUNDARY: &str = "----7d93b2a1c4e6f805";

/// The step's path with its query. A fragment stays last.
pub fn address(step: &Step) -> Result<String> {
    let (_, path) = step.target()?;
    anyhow::ensure!(path.starts_with('/'), "`{path}` is not a path of the app");
    if step.query.is_empty() {
        return Ok(path.to_owned());
    }
    let (path, fragment) = path.split_at(path.find('#').unwrap_or(path.len()));
    let joint = if path.contains('?') { '&' } else { '?' };
    Ok(format!("{path}{joint}{}{fragment}", urlencoded(&step.query)))
}

/// First fetches the page that the step's form comes from.
pub fn request(step: &Step, session: &mut Session) -> Result<Request> {
    let mut hidden = step.form_from.as_deref().map(|path| session.form_fields(path)).transpose()?.unwrap_or_default();
    hidden.extend(step.form.clone());
    let has_form = !hidden.is_empty() || !step.files.is_empty();
    let (media_type, body) = match (&step.json, &step.body, has_form) {
        (None, None, false) => (None, Vec::new()),
        (Some(json), None, false) => (Some("application/json".to_owned()), serde_json::to_vec(json)?),
        (None, Some(body), false) => (None, body.clone().into_bytes()),
        (None, None, true) if step.files.is_empty() => {
            (Some("application/x-www-form-urlencoded".to_owned()), urlencoded(&hidden).into_bytes())
        }
        (None, None, true) => {
            (Some(format!("multipart/form-data; boundary={BOUNDARY}")), multipart(&hidden, &step.files)?)
        }
        _ => bail!("a step has one body: a form, `json` or `body`"),
    };
    let media_type = media_type.map(|media_type| ("content-type".to_owned(), media_type));
    let headers = media_type.into_iter().chain(step.headers.clone()).collect();
    Ok(Request {
        method: step.target()?.0.to_owned(),
        target: address(step)?,
        headers,
        body,
        cookies: step.cookies.clone(),
        timeout: None,
    })
}

fn urlencoded(fields: &BTreeMap<String, String>) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish()
}

fn multipart(fields: &BTreeMap<String, String>, files: &BTreeMap<String, Upload>) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    for (name, value) in fields {
        write!(body, "--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")?;
    }
    for (name, upload) in files {
        let file_name = upload.name.replace('\\', "\\\\").replace('"', "\\\"");
        let media_type = upload.media_type.as_deref().unwrap_or("application/octet-stream");
        write!(body, "--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"; filename=\"{file_name}\"\r\n")?;
        write!(body, "Content-Type: {media_type}\r\n\r\n")?;
        body.extend(content(upload)?);
        body.extend(b"\r\n");
    }
    write!(body, "--{BOUNDARY}--\r\n")?;
    Ok(body)
}

fn content(upload: &Upload) -> Result<Vec<u8>> {
    match (&upload.text, &upload.base64, &upload.zip) {
        (Some(text), None, None) => Ok(text.clone().into_bytes()),
        (None, Some(encoded), None) => Ok(BASE64_STANDARD.decode(encoded)?),
        (None, None, Some(entries)) => {
            let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
            for (name, text) in entries {
                archive.start_file(name, zip::write::SimpleFileOptions::default())?;
                archive.write_all(text.as_bytes())?;
            }
            Ok(archive.finish()?.into_inner())
        }
        _ => bail!("the upload `{}` needs one of `text`, `base64` and `zip`", upload.name),
    }
}
