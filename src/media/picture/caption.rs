//! The words that a photo carries in its XMP, IPTC and Exif, or in a sidecar file.

use exif::{In, Value};
use roxmltree::{Document, Node};

use super::iptc;
use super::machine_text::is_machine_text;

const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";
const PHOTOSHOP: &str = "http://ns.adobe.com/photoshop/1.0/";
const XML: &str = "http://www.w3.org/XML/1998/namespace";

const IMAGE_DESCRIPTION: u16 = 270;
const MAKE: u16 = 271;
const MODEL: u16 = 272;
const ARTIST: u16 = 315;
const COPYRIGHT: u16 = 33_432;
/// Windows Explorer's own tags, which hold UTF-16.
const XP_TITLE: u16 = 40_091;
const XP_COMMENT: u16 = 40_092;
const XP_AUTHOR: u16 = 40_093;

// IPTC datasets.
const OBJECT_NAME: u8 = 5;
const BYLINE: u8 = 80;
const HEADLINE: u8 = 105;
const CREDIT: u8 = 110;
const COPYRIGHT_NOTICE: u8 = 116;
const ABSTRACT: u8 = 120;

/// The words shown with a photo. Any of them may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caption {
    /// A heading.
    pub title: String,
    /// What the photo shows.
    pub text: String,
    /// Who made or owns it.
    pub credit: String,
}

impl Caption {
    /// How much of each part is shown: some 500 words.
    pub const MAX_CHARACTERS: usize = 3000;

    pub fn from_xmp(xmp: &str) -> Self {
        Self::from_tags(Some(xmp.as_bytes()), None, |_| None)
    }

    /// From the JSON file that Google Takeout puts beside a photo. Its `title` is only the file's name.
    pub fn from_takeout(json: &str) -> Self {
        let description =
            || Some(serde_json::from_str::<serde_json::Value>(json).ok()?["description"].as_str()?.to_owned());
        Self { text: first_meant([description()], &[]), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes from `other` each part that this lacks.
    pub fn or(self, other: Self) -> Self {
        let either = |own: String, other| if own.is_empty() { other } else { own };
        let (title, text) = (either(self.title, other.title), either(self.text, other.text));
        // Windows writes a title as the description too.
        Self {
            text: if text == title { String::new() } else { text },
            title,
            credit: either(self.credit, other.credit),
        }
    }

    pub(super) fn from_metadata(xmp: Option<&[u8]>, exif: Option<&[u8]>, iptc: Option<&[u8]>) -> Self {
        let exif = exif.and_then(|block| {
            let block = block.strip_prefix(b"Exif\0\0").unwrap_or(block).to_vec();
            // A broken maker's note must not cost the description.
            let parsed = exif::Reader::new().continue_on_error(true).read_raw(block);
            parsed.or_else(|error| error.distill_partial_result(drop)).ok()
        });
        Self::from_tags(xmp, iptc, |number| {
            match &exif.as_ref()?.get_field(exif::Tag(exif::Context::Tiff, number), In::PRIMARY)?.value {
                Value::Ascii(strings) => strings.first().cloned(),
                Value::Byte(bytes) => Some(bytes.clone()),
                _ => None,
            }
        })
    }

    /// XMP goes first, since editors keep it current and it holds any script.
    pub(super) fn from_tags(
        xmp: Option<&[u8]>,
        iptc: Option<&[u8]>,
        mut tag: impl FnMut(u16) -> Option<Vec<u8>>,
    ) -> Self {
        let xmp = xmp.and_then(|bytes| Document::parse(str::from_utf8(bytes).ok()?.trim_end_matches('\0')).ok());
        let [core, photoshop] = [DUBLIN_CORE, PHOTOSHOP].map(|space| {
            let xmp = &xmp;
            move |name| xmp_property(xmp.as_ref()?, (space, name))
        });
        let iptc = |dataset| iptc::text(iptc?, dataset);
        let mut exif = |number| {
            let encoding = if number >= XP_TITLE { encoding_rs::UTF_16LE } else { encoding_rs::UTF_8 };
            Some(encoding.decode_without_bom_handling_and_without_replacement(&tag(number)?)?.into_owned())
        };
        let camera = Vec::from_iter([exif(MAKE), exif(MODEL)].into_iter().flatten().map(tidy));
        let titles = [core("title"), iptc(OBJECT_NAME), exif(XP_TITLE), photoshop("Headline"), iptc(HEADLINE)];
        let texts = [core("description"), iptc(ABSTRACT), exif(XP_COMMENT), exif(IMAGE_DESCRIPTION)];
        let makers = [core("creator"), iptc(BYLINE), exif(XP_AUTHOR), exif(ARTIST), photoshop("Credit"), iptc(CREDIT)];
        let owners = [core("rights"), iptc(COPYRIGHT_NOTICE), exif(COPYRIGHT)];
        let credit = first_meant(makers.into_iter().chain(owners), &camera);
        Self::default().or(Self { title: first_meant(titles, &camera), text: first_meant(texts, &camera), credit })
    }
}

/// A property is plain text, a list of people, or one text in several languages.
fn xmp_property(xmp: &Document, name: (&str, &str)) -> Option<String> {
    let property = xmp.descendants().find(|node| node.has_tag_name(name) || node.has_attribute(name))?;
    if let Some(text) = property.attribute(name) {
        return Some(text.to_owned());
    }
    let Some(list) = property.first_element_child() else { return property.text().map(str::to_owned) };
    let items = list.children().filter(Node::is_element);
    if list.tag_name().name() == "Alt" {
        let chosen = items.min_by_key(|item| item.attribute((XML, "lang")) != Some("x-default"))?;
        return chosen.text().map(str::to_owned);
    }
    Some(items.filter_map(|item| item.text()).collect::<Vec<_>>().join(", "))
}

/// The first that a person wrote.
fn first_meant(candidates: impl IntoIterator<Item = Option<String>>, camera: &[String]) -> String {
    candidates.into_iter().flatten().map(tidy).find(|text| !is_machine_text(text, camera)).unwrap_or_default()
}

fn tidy(text: String) -> String {
    text.trim_matches(|c: char| c.is_whitespace() || c.is_control()).replace("\r\n", "\n").replace('\r', "\n")
}
