//! Reports as one HTML page each, with no script and nothing to fetch.

mod bench;
mod plot;
mod side_by_side;
mod tune;

use super::report::Device;
use super::table::Table;
use crate::app::measure::work::Provenance;

pub const STYLE: &str = include_str!("style.css");
/// Pictures are shrunk to this, which is sharp on a dense screen.
pub const PICTURE_WIDTH: u32 = 960;
/// How many colours the style sheet has for series, as the classes `c0` and on.
const COLOURS: usize = 8;

/// A report that can be shown in a browser.
pub trait Page {
    fn to_html(&self) -> String;
}

/// The device that times are of, and where they come from, as HTML.
fn device_facts(device: &Device, source: Provenance) -> String {
    let (name, driver) = (escape(&device.name), escape(&device.driver));
    let software = if device.software { r#"<span class="tag note">software: not a GPU's times</span>"# } else { "" };
    let class = if source == Provenance::Measured { "tag" } else { "tag note" };
    format!(r#"{name} · {driver} <span class="{class}">times {source}</span> {software}"#)
}

/// `title` and `lead` are text, and `facts` and `body` are HTML.
fn page(title: &str, lead: &str, facts: &str, body: &str) -> String {
    let (title, lead) = (escape(title), escape(lead));
    let (style, version) = (STYLE, env!("CARGO_PKG_VERSION"));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title} · emberfield</title>
<style>{style}</style>
</head>
<body>
<header>
<p class="brand">emberfield {version}</p>
<h1>{title}</h1>
<p class="lead">{lead}</p>
<p class="facts">{facts}</p>
</header>
{body}
</body>
</html>
"#
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `heading` is text, and `content` is HTML.
fn section(heading: &str, content: &str) -> String {
    format!("<section>\n<h2>{}</h2>\n{content}\n</section>\n", escape(heading))
}

fn table(table: &Table) -> String {
    let row = |tag: &str, cells: &[String]| {
        let cells = cells.iter().enumerate().map(|(column, cell)| {
            let class = match table.heading[column].as_str() {
                _ if column >= table.text_columns => "number",
                "budgets" | "verdict" if tag == "td" => {
                    verdict_class(!cell.starts_with("over") && cell != "slower" && cell != "grown")
                }
                _ => "word",
            };
            format!(r#"<{tag} class="{class}">{}</{tag}>"#, escape(cell))
        });
        format!("<tr>{}</tr>\n", String::from_iter(cells))
    };
    let (heading, rows) = (row("th", &table.heading), String::from_iter(table.rows.iter().map(|it| row("td", it))));
    section(&table.caption, &format!(r#"<div class="scroll"><table>{heading}{rows}</table></div>"#))
}

fn verdict_class(within: bool) -> &'static str {
    if within { "within" } else { "over" }
}

/// Names, each with the number of its colour.
fn legend(entries: impl IntoIterator<Item = (usize, String)>) -> String {
    let entry =
        |(colour, name): (usize, String)| format!(r#"<li class="c{}">{}</li>"#, colour % COLOURS, escape(&name));
    format!(r#"<ul class="legend">{}</ul>"#, String::from_iter(entries.into_iter().map(entry)))
}
