//! What shows that a replayed request exploits the app. That the twin answers otherwise is never enough: a fix may
//! refuse harmless input too.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;
use scraper::{Html, Node};
use url::Url;

use super::inputs;
use crate::domain::{Cwe, Endpoint, Trigger, Vulnerability};
use crate::gateway::Request;
use crate::text::excerpt;

/// A token, a time or an id is one word whatever signs it happens to hold, so that its parts cannot match by chance.
static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w(?:[\w.+/=:-]*\w)?").expect("the pattern is valid"));
/// How HTML and JSON write a sign when they echo it.
static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"&#?\w+;|\\u[0-9a-fA-F]{4}|\\.").expect("the pattern is valid"));
/// What query, shell, template and programming languages give a meaning.
static SYNTAX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?i)['"`;|&$(){}\n]|\s(or|and|union|limit)\s"#).expect("the pattern is valid"));
static DIALOG: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"alert|confirm|prompt").expect("the pattern is valid"));
/// In front of a payload, it is a syntax error in each of those languages.
const BREAKS_SYNTAX: &str = "{#'\"(";
const MOST_NUMBERS: usize = 4;

/// What one request did in one start of the app.
#[derive(Default)]
pub struct Behaviour {
    /// Of the reply, of each redirect and of each page looked at afterwards. It ends where no reply came.
    pub statuses: Vec<u16>,
    pub bodies: Vec<String>,
    /// The scripts and handlers in those that are HTML.
    pub scripts: BTreeSet<String>,
    /// Where a redirect led off the app.
    pub sent_to: Option<Url>,
    pub trigger: Option<Trigger>,
    pub called_back: bool,
    /// Words that another start does not give, such as tokens and times.
    pub unsteady: BTreeSet<String>,
}

impl Behaviour {
    pub fn status(&self) -> Option<u16> {
        self.statuses.first().copied()
    }

    pub fn is_accepted(&self) -> bool {
        self.status().is_some_and(|status| status < 400)
    }

    fn has_crashed(&self) -> bool {
        self.statuses.contains(&500)
    }

    fn words(&self) -> BTreeSet<String> {
        let mut words = BTreeSet::new();
        for body in &self.bodies {
            let text = ESCAPE.replace_all(&percent_decode_str(body).decode_utf8_lossy(), " ").to_lowercase();
            words.extend(WORD.find_iter(&text).map(|word| word.as_str().to_owned()));
        }
        &words - &self.unsteady
    }

    /// Both are of one request on one side.
    pub fn set_aside_unsteady(&mut self, again: &mut Self) {
        self.unsteady = &self.words() ^ &again.words();
        again.unsteady.clone_from(&self.unsteady);
    }
}

/// The sign that a class of vulnerability gives, beside a trigger or a callback.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Evaluated,
    Script,
    Redirect,
    Access,
    TriggerOnly,
}

impl Sign {
    /// `class` is the CWE set of its class. One link of a chain does not show the chain.
    pub fn of(vulnerability: &Vulnerability, class: &BTreeSet<Cwe>) -> Self {
        let signs = [
            (Self::Evaluated, &[78, 89, 94][..]),
            (Self::Script, &[79]),
            (Self::Redirect, &[601]),
            (Self::Access, &[287, 551, 697, 862]),
        ];
        let found = signs.into_iter().find(|(_, cwes)| cwes.iter().any(|cwe| class.contains(&Cwe(*cwe))));
        found.filter(|_| vulnerability.links.is_empty()).map_or(Self::TriggerOnly, |(sign, _)| sign)
    }
}

/// A scanner's request, and the controls that tell what its payload does from what any input would.
pub struct Experiment {
    pub request: Request,
    pub controls: Vec<Request>,
    sign: Sign,
    /// Its address and its values, in lower case.
    sent: String,
}

pub fn junk_for(value: &str) -> String {
    if value.bytes().all(|byte| byte.is_ascii_digit()) { "987654321" } else { "zqxj" }.to_owned()
}

impl Experiment {
    /// `tests_credentials` is for a request that is sent with the cookies and token that the scanner gave it.
    pub fn new(request: &Request, sign: Sign, endpoints: &[Endpoint], tests_credentials: bool) -> Self {
        let with_payloads = |change: fn(&str) -> String| {
            inputs::changed(request, endpoints, &mut |value| SYNTAX.is_match(value).then(|| change(value)))
        };
        let values = inputs::of(request, endpoints);
        let controls = match sign {
            Sign::Evaluated if values.iter().any(|value| SYNTAX.is_match(value)) => vec![
                with_payloads(junk_for),
                with_payloads(|payload| format!("{BREAKS_SYNTAX}{payload}")),
                with_payloads(|payload| payload.replace('\'', "''").replace('"', "\"\"")),
            ],
            Sign::Access if tests_credentials => vec![request.without_credentials()],
            Sign::Access if values.is_empty() => Vec::new(),
            // Each number too, since the twin may refuse an id that leads to nothing, beside one that is the sender's.
            Sign::Access => {
                let numbers = values.iter().filter(|value| value.parse::<i64>().is_ok()).take(MOST_NUMBERS);
                let with_junk = |only: Option<&String>| {
                    inputs::changed(request, endpoints, &mut |value| {
                        only.is_none_or(|only| only == value).then(|| junk_for(value))
                    })
                };
                numbers.map(Some).chain([None]).map(with_junk).collect()
            }
            _ => Vec::new(),
        };
        Self {
            request: request.clone(),
            controls,
            sign,
            sent: format!("{}\n{}", request.target, values.join("\n")).to_lowercase(),
        }
    }

    /// Whether the request holds anything that could show its class's sign.
    pub fn is_promising(&self) -> bool {
        match self.sign {
            Sign::Evaluated => !self.controls.is_empty(),
            Sign::Script => self.sent.contains(['(', '`']),
            _ => true,
        }
    }

    pub fn may_open_dialog(&self) -> bool {
        self.sign == Sign::Script && DIALOG.is_match(&self.sent)
    }

    /// Each way in which the app's behaviour shows the vulnerability. `controls` ran on the vulnerable side.
    pub fn signs(&self, app: &Behaviour, twin: &Behaviour, controls: &[Behaviour]) -> Vec<String> {
        if let (Some(trigger), None) = (app.trigger, twin.trigger) {
            return vec![format!("triggers the app and not its twin: {}", trigger.describe())];
        }
        if app.called_back && !twin.called_back {
            return vec!["makes the app call the callback address, and not its twin".to_owned()];
        }
        match (self.sign, controls) {
            (Sign::Evaluated, [junk, broken, quoted]) => self.evaluated(app, twin, [junk, broken, quoted]),
            (Sign::Script, _) => {
                let added = app.scripts.difference(&twin.scripts);
                let sent =
                    added.filter(|script| script.contains(['(', '`']) && self.sent.contains(&script.to_lowercase()));
                sent.map(|script| {
                    format!("puts the script `{}` in the page, and not in the twin's", excerpt(script, 40))
                })
                .collect()
            }
            (Sign::Redirect, _) => {
                let host = app.sent_to.as_ref().and_then(Url::host_str).filter(|_| twin.sent_to.is_none());
                let chosen = host.filter(|host| self.sent.contains(host)).into_iter();
                chosen.map(|host| format!("redirects to {}, and the twin does not", excerpt(host, 60))).collect()
            }
            (Sign::Access, _) => self.admitted(app, twin, controls).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn evaluated(&self, app: &Behaviour, twin: &Behaviour, [junk, broken, quoted]: [&Behaviour; 3]) -> Vec<String> {
        let others = [twin, junk, broken];
        match app.status() {
            None if others.iter().all(|other| other.status().is_some()) => {
                vec!["stalls the app, and not its twin".to_owned()]
            }
            _ if app.has_crashed() => {
                let is_cured =
                    [twin, junk, quoted].iter().all(|other| other.status().is_some() && !other.has_crashed());
                is_cured
                    .then(|| {
                        "breaks out of a quoted string: it crashes the app, unless its quotes are doubled".to_owned()
                    })
                    .into_iter()
                    .collect()
            }
            Some(status @ ..400) if others.iter().all(|other| other.status() != Some(status)) => {
                vec![format!("is evaluated: it gets {status}, unlike on the twin, and unlike junk or broken syntax")]
            }
            Some(..400) => {
                let told = |word| {
                    format!("is evaluated: it gets `{word}`, unlike on the twin, and unlike junk or broken syntax")
                };
                self.new_words(app, &others).iter().map(|word| told(excerpt(word, 40))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Here the twin's refusal is the point, so long as the app gives what junk or no login would not get.
    fn admitted(&self, app: &Behaviour, twin: &Behaviour, controls: &[Behaviour]) -> Option<String> {
        let (status, on_twin) = (app.status()?, twin.status()?);
        let is_refused = [401, 403, 404].contains(&on_twin) || (status < 300 && (300..400).contains(&on_twin));
        let matters = |control: &Behaviour| !control.is_accepted() || !self.new_words(app, &[control]).is_empty();
        (app.is_accepted() && is_refused && controls.iter().all(matters))
            .then(|| format!("gets {status}, and on the twin {on_twin}"))
    }

    /// Those that are no echo of the request.
    fn new_words(&self, app: &Behaviour, others: &[&Behaviour]) -> BTreeSet<String> {
        let mut words = app.words();
        for other in others {
            words = &words - &other.words();
        }
        words.retain(|word| !word.split(['+', '=', '/']).all(|part| self.sent.contains(part)));
        words
    }
}

pub fn scripts_in(page: &str) -> BTreeSet<String> {
    let (page, mut scripts) = (Html::parse_document(page), BTreeSet::new());
    for node in page.tree.nodes() {
        let in_script =
            node.parent().and_then(|parent| parent.value().as_element()).is_some_and(|tag| tag.name() == "script");
        match node.value() {
            Node::Text(text) if in_script => drop(scripts.insert(text.trim().to_owned())),
            Node::Element(tag) => scripts.extend(tag.attrs().filter_map(|(name, value)| {
                let is_link = ["href", "src", "action", "formaction"].contains(&name);
                let runs = name.starts_with("on")
                    || (is_link && Url::parse(value).is_ok_and(|url| url.scheme() == "javascript"));
                runs.then(|| value.trim().to_owned())
            })),
            _ => {}
        }
    }
    scripts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(status: u16, body: &str) -> Behaviour {
        Behaviour {
            statuses: vec![status],
            bodies: vec![body.to_owned()],
            scripts: scripts_in(body),
            ..Behaviour::default()
        }
    }

    fn shows(sign: Sign, query: &str, [app, twin]: [(u16, &str); 2], controls: &[(u16, &str)]) -> bool {
        let experiment =
            Experiment::new(&Request::get(&format!("/?q={query}")), sign, &["GET /".parse().unwrap()], false);
        let controls: Vec<_> = controls.iter().map(|(status, body)| reply(*status, body)).collect();
        !experiment.signs(&reply(app.0, app.1), &reply(twin.0, twin.1), &controls).is_empty()
    }

    #[test]
    fn a_payload_is_evaluated_only_if_it_gets_what_no_control_does() {
        let (refused, crash, none) = ((400, "bad"), (500, "oops"), (200, "none"));
        assert!(shows(Sign::Evaluated, "'+or+1--", [(200, "Ferry"), refused], &[none, crash, none]));
        assert!(!shows(Sign::Evaluated, "a'b", [none, refused], &[none, crash, none]), "the twin merely refuses");
        assert!(!shows(Sign::Evaluated, "a'bc", [(200, "none A&#39;BC"), refused], &[none, crash, none]), "an echo");
        assert!(!shows(Sign::Evaluated, "a'b", [(200, "none /?q=a%27b"), refused], &[none, crash, none]), "in a link");
        assert!(!shows(Sign::Evaluated, "a;b", [(200, "blocked"), none], &[none, (200, "blocked"), none]), "a filter");
        assert!(shows(Sign::Evaluated, "'", [crash, none], &[none, crash, none]));
        assert!(!shows(Sign::Evaluated, "'", [crash, refused], &[crash, crash, crash]), "junk crashes it too");
    }

    #[test]
    fn a_script_counts_only_as_markup_that_the_request_made() {
        let (query, escaped) = ("<b+onclick=go(1)>", (200, "&lt;b onclick=go(1)&gt;"));
        assert!(shows(Sign::Script, query, [(200, "<b onclick=go(1)>"), escaped], &[]));
        assert!(!shows(Sign::Script, query, [(200, "<script>menu()</script>"), (400, "")], &[]));
        assert!(!shows(Sign::Script, query, [escaped, (400, "")], &[]));
    }

    #[test]
    fn a_random_name_in_the_reply_is_nothing_that_junk_lacks() {
        let experiment = Experiment::new(&Request::get("/?q=5"), Sign::Access, &["GET /".parse().unwrap()], false);
        let (mut app, junk) = (reply(200, "saved as k1"), [reply(200, "saved as k3")]);
        app.set_aside_unsteady(&mut reply(200, "saved as k2"));
        assert_eq!(experiment.signs(&app, &reply(404, ""), &junk), [""; 0]);
    }

    #[test]
    fn access_needs_something_that_junk_does_not_get() {
        assert!(shows(Sign::Access, "5", [(200, "Bracken"), (404, "")], &[(404, "")]));
        assert!(!shows(Sign::Access, "5", [(200, "no rows"), (404, "")], &[(200, "no rows")]));
        assert!(!shows(
            Sign::Access,
            "5&q=99",
            [(200, "Bracken"), (404, "")],
            &[(404, ""), (200, "Bracken"), (404, "")]
        ));
        assert!(!shows(Sign::Access, "5", [(200, "Bracken"), (400, "")], &[(404, "")]));
    }
}
