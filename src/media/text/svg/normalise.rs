//! Writes an SVG again with every style computed and inline, and refuses what would be left out.

use crate::media::picture::Picture;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use roxmltree::{Document, Node};

use super::css::{Cascade, Declaration, Rules};
use super::values::{self, COLOUR_PROPERTIES, Variables};
use super::{INVALID, UNSUPPORTED_HINT, conic, fonts};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
const XML: &str = "http://www.w3.org/XML/1998/namespace";
/// CSS may set these, but usvg reads them only as attributes.
const GEOMETRY: [&str; 10] = ["x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "d"];
const MAX_DEPTH: usize = 256;
const MAX_ELEMENTS: usize = 1_000_000;

#[derive(Default)]
pub struct Normalised {
    pub text: String,
    pub images: Vec<Image>,
    /// The stretches of text that may need a fallback font, by the number that their `tspan` carries.
    pub text_runs: Vec<String>,
    /// The id of each element with a filter, and where it stands in the text.
    pub filtered: Vec<(String, Range<usize>)>,
    pub is_animated: bool,
}

struct Writer<'a, 'input> {
    svg: Normalised,
    cascade: Cascade<'a>,
    by_id: HashMap<&'a str, Node<'a, 'input>>,
    root_variables: Rc<Variables>,
    elements: usize,
}

/// What an element takes from those around it.
#[derive(Clone, Default)]
struct Scope {
    variables: Rc<Variables>,
    depth: usize,
    is_hidden: bool,
    is_in_text: bool,
    /// Whether this is a copy made for a `use`, whose ids belong to the original.
    is_copy: bool,
}

type Properties = BTreeMap<String, String>;

impl Normalised {
    pub fn of(document: &Document) -> Result<Self> {
        let (root, rules) = (document.root_element(), Rules::of(document)?);
        ensure!(root.tag_name().name() == "svg", INVALID);
        let by_id = document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
        let mut writer = Writer {
            svg: Self::default(),
            cascade: rules.cascade()?,
            by_id,
            root_variables: Rc::default(),
            elements: 0,
        };
        writer.element(root, &Scope::default(), None)?;
        Ok(writer.svg)
    }

    /// The `href` for a picture.
    pub fn add_image(&mut self, image: Image) -> String {
        self.images.push(image);
        (self.images.len() - 1).to_string()
    }
}

impl Writer<'_, '_> {
    fn element(&mut self, node: Node, outer: &Scope, new_id: Option<&str>) -> Result<()> {
        let mut name = node.tag_name().name();
        if node.tag_name().namespace().is_some_and(|space| space != SVG)
            || matches!(name, "style" | "metadata" | "script")
        {
            return Ok(());
        }
        self.elements += 1;
        ensure!(
            outer.depth < MAX_DEPTH && self.elements <= MAX_ELEMENTS,
            "it has more than {MAX_ELEMENTS} elements, or more than {MAX_DEPTH} inside each other: {UNSUPPORTED_HINT}"
        );
        let mut attributes = attributes_of(node);
        let (mut style, mut scope) = self.compute(node, &mut attributes, outer)?;
        let value_of = |property| style.get(property).or(attributes.get(property)).map(String::as_str);
        scope.is_hidden |= value_of("display") == Some("none");
        scope.is_in_text |= name == "text";
        if !scope.is_hidden {
            self.ensure_drawable(node, &value_of)?;
        }
        if name == "foreignObject" {
            // A switch has a fallback in plain SVG after it.
            let has_fallback = node.parent_element().is_some_and(|it| it.has_tag_name("switch"))
                && node.next_sibling_element().is_some();
            let Some(picture) =
                (!has_fallback && !scope.is_hidden).then(|| conic::draw_html(node)).transpose()?.flatten()
            else {
                return Ok(());
            };
            name = "image";
            attributes.insert("href".into(), self.svg.add_image(Image::Drawn(picture)));
            attributes.insert("preserveAspectRatio".into(), "none".into());
        } else if let Some(href) =
            attributes.get_mut("href").filter(|href| matches!(name, "image" | "feImage") && !href.starts_with('#'))
        {
            *href = self.svg.add_image(Image::Href(std::mem::take(href)));
        } else if name == "use" && scope.variables != self.root_variables {
            self.copy_target(&mut attributes, &scope)?;
        }

        let is_filtered = !scope.is_copy && (style.contains_key("filter") || attributes.contains_key("filter"));
        attributes.retain(|name, _| name != "id" || !scope.is_copy);
        attributes.extend(new_id.map(|id| ("id".into(), id.into())));
        let id = is_filtered.then(|| attributes.entry("id".into()).or_insert_with(|| self.unused_id()).clone());
        attributes.extend(style.extract_if(.., |property, _| outer.depth > 0 && GEOMETRY.contains(&&**property)));
        attributes.extend((outer.depth == 0).then(|| ("xmlns".into(), SVG.into())));
        attributes
            .insert("style".into(), style.iter().map(|(property, value)| format!("{property}:{value};")).collect());

        let start = self.svg.text.len();
        write!(self.svg.text, "<{name}")?;
        attributes.iter().try_for_each(|(name, value)| write!(self.svg.text, " {name}=\"{}\"", escaped(value)))?;
        self.svg.text.push('>');
        for child in node.children() {
            match child.text() {
                _ if child.is_element() => self.element(child, &scope, None)?,
                Some(text) if child.is_text() && scope.is_in_text => self.text(text)?,
                _ => {}
            }
        }
        write!(self.svg.text, "</{name}>")?;
        self.svg.filtered.extend(id.map(|id| (id, start..self.svg.text.len())));
        Ok(())
    }

    /// The element's style. Attributes that hold a colour or a variable move into it.
    fn compute(&mut self, node: Node, attributes: &mut Properties, outer: &Scope) -> Result<(Properties, Scope)> {
        let is_css = |name: &String, value: &mut String| {
            COLOUR_PROPERTIES.contains(&&**name) && !is_animation(node) || value.contains("var(--")
        };
        let presented =
            attributes.extract_if(.., is_css).map(|(name, value)| Declaration { name, value, is_important: false });
        let (custom, declared): (Vec<_>, Vec<_>) =
            presented.chain(self.cascade.declarations_of(node)).partition(|it| it.name.starts_with("--"));
        let mut scope = Scope { depth: outer.depth + 1, ..outer.clone() };
        if !custom.is_empty() {
            Rc::make_mut(&mut scope.variables).extend(custom.into_iter().map(|it| (it.name, it.value)));
        }
        if outer.depth == 0 {
            self.root_variables = scope.variables.clone();
        }
        let mut style = Properties::new();
        for Declaration { name, value, .. } in declared {
            match values::substitute(&value, &scope.variables).map(|value| values::simplify(&name, &value)) {
                Some(Some(simple)) => drop(style.insert(name, simple)),
                None => drop((style.remove(&name), attributes.remove(&name))),
                // As in a browser, a misspelt value is ignored, and an earlier one stands in for one that is too new.
                Some(None) => ensure!(
                    !value.contains('(') || style.contains_key(&name) || scope.is_hidden,
                    "its `{name}: {value}` is not understood: {UNSUPPORTED_HINT}"
                ),
            }
        }
        Ok((style, scope))
    }

    fn ensure_drawable<'v>(&mut self, node: Node, value_of: &dyn Fn(&'static str) -> Option<&'v str>) -> Result<()> {
        let has_text =
            || node.descendants().any(|it| it.is_text() && it.text().is_some_and(|text| !text.trim().is_empty()));
        match node.tag_name().name() {
            "flowRoot" if has_text() => {
                bail!("it has Inkscape's flowed text, which is not drawn: convert that to text or to paths")
            }
            name @ ("video" | "canvas" | "iframe") => {
                bail!("it has a <{name}>, which is not drawn: {UNSUPPORTED_HINT}")
            }
            _ => {}
        }
        let references = ["fill", "stroke", "filter", "mask", "clip-path"]
            .into_iter()
            .filter_map(|it| value_of(it)?.trim().strip_prefix("url("));
        let href = value_of("href").filter(|_| node.tag_name().name() == "use");
        for target in
            references.filter_map(|url| url.split(')').next()).map(|url| url.trim_matches(['"', '\'', ' '])).chain(href)
        {
            let Some(id) = target.strip_prefix('#') else {
                bail!("it links to {target:?}, and links are not followed: embed that part in the SVG");
            };
            let kind = self.by_id.get(id).map_or("", |target| target.tag_name().name());
            ensure!(
                !matches!(&*kind.to_ascii_lowercase(), "meshgradient" | "hatch"),
                "it is painted with a <{kind}>, which is not drawn: {UNSUPPORTED_HINT}"
            );
        }
        ensure!(
            value_of("transform-box") != Some("fill-box") || value_of("transform").is_none(),
            "its `transform-box: fill-box` is not understood: {UNSUPPORTED_HINT}"
        );
        if value_of("animation").or(value_of("animation-name")).is_some() || node.children().any(is_animation) {
            let is_clear = |property| value_of(property).and_then(|value| value.parse::<f32>().ok()) == Some(0.0);
            let is_unseen = is_clear("opacity") || is_clear("fill-opacity") || value_of("visibility") == Some("hidden");
            ensure!(!is_unseen, "a part of it appears only by animation: export the last frame as a still SVG");
            self.svg.is_animated = true;
        }
        Ok(())
    }

    /// A `use` hands its own variables to its target, so it gets a copy that is computed with them.
    fn copy_target(&mut self, attributes: &mut Properties, scope: &Scope) -> Result<()> {
        let target = attributes.get("href").and_then(|href| self.by_id.get(href.strip_prefix('#')?)).copied();
        let Some(target) = target else { return Ok(()) };
        let id = self.unused_id();
        self.svg.text.push_str("<defs>");
        self.element(target, &Scope { is_copy: true, ..scope.clone() }, Some(&id))?;
        self.svg.text.push_str("</defs>");
        attributes.insert("href".into(), format!("#{id}"));
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        for run in fonts::runs(text) {
            if run.is_ascii() {
                self.svg.text += &escaped(run);
            } else {
                write!(
                    self.svg.text,
                    "<tspan {}>{}</tspan>",
                    fonts::run_marker(self.svg.text_runs.len()),
                    escaped(run)
                )?;
                self.svg.text_runs.push(run.to_owned());
            }
        }
        Ok(())
    }

    fn unused_id(&self) -> String {
        format!("emberfield-{}", self.elements)
    }
}

/// Those that usvg may read, but for `style` and `class`.
fn attributes_of(node: Node) -> Properties {
    let kept = node.attributes().filter_map(|attribute| {
        let name = match (attribute.namespace(), attribute.name()) {
            (None, "style" | "class") => return None,
            (Some(XLINK), "href") if node.attributes().any(|it| it.namespace().is_none() && it.name() == "href") => {
                return None;
            }
            (None, name) | (Some(XLINK), name @ "href") => name,
            (Some(XML), "space") => "xml:space",
            _ => return None,
        };
        Some((name.to_owned(), attribute.value().to_owned()))
    });
    kept.collect()
}

fn is_animation(node: Node) -> bool {
    node.tag_name().name().starts_with("animate") || node.tag_name().name() == "set"
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// A picture in a normalised file, whose `href` is the picture's index.
pub enum Image {
    /// As the file had it.
    Href(String),
    Drawn(Picture),
}
