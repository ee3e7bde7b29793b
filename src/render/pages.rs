//! Fills the templates. Every value is escaped for the kind of file that it goes in, so untrusted text cannot inject
//! markup.

use std::sync::LazyLock;

use anyhow::Result;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Value};
use serde::Serialize;

use super::figures::{p_value, percent};
use crate::text::{excerpt, printable};
use crate::tree::Tree;

#[derive(rust_embed::Embed)]
#[folder = "src/render/templates"]
struct Embedded;

pub static TEMPLATES: LazyLock<Tree> = LazyLock::new(Tree::embedded::<Embedded>);

const MARKDOWN: &str = "markdown";

pub struct Pages(Environment<'static>);

impl Pages {
    pub fn new() -> Result<Self> {
        let mut pages = Environment::new();
        pages.set_syntax(
            SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build()?,
        );
        pages.set_auto_escape_callback(|name| {
            if name.ends_with(".md") { AutoEscape::Custom(MARKDOWN.into()) } else { AutoEscape::Html }
        });
        pages.set_formatter(|out, state, value| {
            let text = if value.is_none() { String::new() } else { value.to_string() };
            let shown = match state.auto_escape() {
                _ if value.is_safe() => text,
                // XML has no way to hold most control characters.
                AutoEscape::Html => {
                    let text = printable(&text).replace(['\u{fffe}', '\u{ffff}'], "");
                    quick_xml::escape::escape(text).into_owned()
                }
                _ => markdown(&text),
            };
            Ok(out.write_str(&shown)?)
        });
        let figure = |value: Option<f64>, text: &dyn Fn(f64) -> String| {
            Value::from_safe_string(value.map_or("–".to_owned(), text))
        };
        pages.add_filter("fixed", move |value: Option<f64>, places: Option<usize>| {
            figure(value, &|value| format!("{value:.*}", places.unwrap_or(2)))
        });
        pages.add_filter("percent", move |value: Option<f64>| figure(value, &|value| format!("{:.0}%", 100.0 * value)));
        pages.add_filter("share", move |value: Option<f64>| figure(value, &|share| percent(Some(share))));
        pages.add_filter("p_value", p_value);
        pages.add_filter("words", |name: &str| name.replace('_', " "));
        pages.add_filter("excerpt", |text: &str, length: usize| excerpt(text, length));
        for name in TEMPLATES.0.keys() {
            pages.add_template_owned(name.clone(), TEMPLATES.text(name)?)?;
        }
        Ok(Self(pages))
    }

    pub fn render(&self, name: &str, context: &impl Serialize) -> Result<String> {
        Ok(self.0.get_template(name)?.render(Serde(context))?)
    }
}

/// One line in which no character starts markup, a link or a mention.
fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(&excerpt(text, usize::MAX)).chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' | '@' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
