//! Wapiti's report, as JSON or XML. An entry has no CWE or host of its own: those are its category's and the scan's.
//! Anomalies, which are errors and timeouts, claim no vulnerability and are not read.

use anyhow::Result;
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::shape::Shape;
use super::source::Source;
use super::xml::Element;
use super::{loose, xml};
use crate::domain::{Finding, Report, Scanned};

const ROOT: &str = "report";

pub const FORMAT: Format = Format { name: "wapiti", covers: "Wapiti JSON and XML", fits, read };

fn fits(shape: &Shape) -> bool {
    (shape.has_root(ROOT) && shape.first_child.as_deref() == Some("report_infos"))
        || (shape.has("classifications") && shape.has("vulnerabilities"))
}

#[derive(Default, Deserialize)]
struct Document {
    #[serde(default)]
    classifications: IndexMap<String, Category>,
    vulnerabilities: IndexMap<String, Vec<Vulnerability>>,
    #[serde(default)]
    infos: Infos,
}

#[derive(Deserialize)]
struct Category {
    /// Titles and addresses of references.
    #[serde(default, rename = "ref")]
    references: Value,
}

#[derive(Default, Deserialize)]
struct Infos {
    target: Option<String>,
    version: Option<String>,
    #[serde(default, deserialize_with = "loose::text")]
    crawled_pages_nbr: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Vulnerability {
    method: Option<String>,
    path: Option<String>,
    info: Option<String>,
    http_request: Option<String>,
    detail: Value,
}

fn read(source: &Source) -> Result<Report> {
    let mut document = Document::default();
    if source.first_nonblank()? == Some(b'<') {
        xml::each(source, ROOT, &["report_infos", "vulnerability"], |element| add_xml(&element, &mut document))?;
    } else {
        document = source.json()?;
    }
    let target = document.infos.target.and_then(|target| url::Url::parse(&target).ok());
    let origin = target.as_ref().map_or("", |target| &target[..url::Position::BeforePath]);
    let mut findings = Vec::new();
    for (name, entries) in document.vulnerabilities {
        let references =
            document.classifications.get(&name).map(|category| category.references.to_string()).unwrap_or_default();
        let kind = Finding::of(Some(name), loose::cwes_mentioned(&references));
        findings.extend(entries.into_iter().map(|entry| {
            let url = entry.path.map(|path| if path.starts_with('/') { format!("{origin}{path}") } else { path });
            let responses = [entry.info, entry.detail["response"]["body"].as_str().map(str::to_owned)];
            // Wapiti prints an upload with wrong boundaries, so that is replayed from the gateway's log.
            let request = entry.http_request.filter(|request| !request.contains("multipart/form-data; boundary="));
            kind.clone().at_url(entry.method, url, responses).with_request(request)
        }));
    }
    let version = document.infos.version.map(|version| version.trim_start_matches("Wapiti ").to_owned());
    let scanned = match document.infos.crawled_pages_nbr.as_deref() {
        Some("0") => Some(Vec::new()),
        _ => target.map(|target| vec![Scanned::Url(target.into())]),
    };
    Ok(Report { version, scanned, ..Report::by("wapiti", findings) })
}

fn add_xml(element: &Element, document: &mut Document) {
    if element.name == "report_infos" {
        let info =
            |name| element.all("info").into_iter().find(|info| info.attribute("name") == Some(name))?.direct_text();
        document.infos = Infos {
            target: info("target"),
            version: info("generatorVersion"),
            crawled_pages_nbr: info("crawledPages"),
        };
        return;
    }
    let name = element.attribute("name").unwrap_or_default().to_owned();
    let references = element
        .all("references/reference")
        .into_iter()
        .flat_map(|reference| [reference.text("title"), reference.text("url")]);
    document.classifications.insert(name.clone(), Category { references: references.collect() });
    let entries = element.all("entries/entry").into_iter().map(|entry| Vulnerability {
        method: entry.text("method"),
        path: entry.text("path"),
        info: entry.text("info"),
        http_request: entry.text("http_request"),
        detail: serde_json::json!({ "response": { "body": entry.text("detail/response/body") } }),
    });
    document.vulnerabilities.entry(name).or_default().extend(entries);
}
