//! ZAP's traditional report, as XML or JSON. Each instance of an alert is a finding.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::format::Format;
use super::source::Source;
use super::xml::Element;
use super::{loose, xml};
use crate::domain::{Finding, Report, Scanned};

const ROOT: &str = "OWASPZAPReport";

pub const FORMAT: Format =
    Format { name: "zap", covers: "ZAP XML and JSON", fits: |shape| shape.has_root(ROOT) || shape.has("site"), read };

#[derive(Deserialize)]
struct Document {
    /// Old releases write a lone site without a list.
    #[serde(deserialize_with = "loose::one_or_many")]
    site: Vec<Site>,
}

#[derive(Deserialize)]
struct Site {
    #[serde(rename = "@name")]
    name: Option<String>,
    #[serde(default, deserialize_with = "loose::one_or_many")]
    alerts: Vec<Alert>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Alert {
    #[serde(deserialize_with = "loose::text")]
    pluginid: Option<String>,
    cweid: Value,
    #[serde(deserialize_with = "loose::one_or_many")]
    instances: Vec<Instance>,
    /// Releases before 2.4 put the URL in the alert itself.
    uri: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Instance {
    uri: Option<String>,
    method: Option<String>,
    evidence: Option<String>,
    #[serde(rename = "response-body")]
    response_body: Option<String>,
    #[serde(rename = "request-header")]
    request_header: Option<String>,
    #[serde(rename = "request-body")]
    request_body: Option<String>,
}

fn read(source: &Source) -> Result<Report> {
    let (mut findings, mut sites) = (Vec::new(), Vec::new());
    if source.first_nonblank()? == Some(b'<') {
        let note_site =
            |outer: Element| sites.extend((outer.name == "site").then(|| outer.attribute("name").map(str::to_owned)));
        xml::each_with_outer(source, ROOT, &["alertitem"], |item| add(from_xml(&item), &mut findings), note_site)?;
    } else {
        for site in source.json::<Document>()?.site {
            sites.push(site.name);
            site.alerts.into_iter().for_each(|alert| add(alert, &mut findings));
        }
    }
    let scanned = sites.into_iter().map(|name| name.map(Scanned::Url)).collect();
    Ok(Report { scanned, ..Report::by("zap", findings) })
}

fn from_xml(item: &Element) -> Alert {
    let instance = |place: &Element| Instance {
        uri: place.text("uri"),
        method: place.text("method"),
        evidence: place.text("evidence"),
        response_body: place.text("responsebody"),
        request_header: place.text("requestheader"),
        request_body: place.text("requestbody"),
    };
    let mut instances: Vec<_> = item.all("instances/instance").into_iter().map(instance).collect();
    instances.extend(item.all("uri").into_iter().map(|uri| Instance { uri: uri.direct_text(), ..Instance::default() }));
    Alert { pluginid: item.text("pluginid"), cweid: item.text("cweid").into(), instances, uri: None }
}

fn add(mut alert: Alert, findings: &mut Vec<Finding>) {
    let kind = Finding::of(alert.pluginid, loose::cwes_in(&alert.cweid));
    if alert.instances.is_empty() {
        alert.instances.push(Instance { uri: alert.uri, ..Instance::default() });
    }
    findings.extend(alert.instances.into_iter().map(|place| {
        let body = place.request_body.unwrap_or_default();
        let request = place.request_header.map(|head| format!("{}\r\n\r\n{body}", head.trim_end()));
        kind.clone().at_url(place.method, place.uri, [place.evidence, place.response_body]).with_request(request)
    }));
}
