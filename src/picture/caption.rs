//! The words that a photo carries in its XMP and Exif.

use exif::{In, Value};
use roxmltree::{Document, Node};

const DUBLIN_CORE: &str = "http://purl.org/dc/elements/1.1/";
const XML: &str = "http://www.w3.org/XML/1998/namespace";

const IMAGE_DESCRIPTION: u16 = 270;
const ARTIST: u16 = 315;
const COPYRIGHT: u16 = 33_432;
/// Windows Explorer's own tags, which hold UTF-16.
const XP_TITLE: u16 = 40_091;
const XP_COMMENT: u16 = 40_092;
const XP_AUTHOR: u16 = 40_093;

/// What cameras and programs write when nobody has described a photo, in lower case.
const BOILERPLATE: &str = "default|untitled|unknown|none|screenshot|digital camera|olympus digital camera|\
    minolta digital camera|konica minolta digital camera|sanyo digital camera|samsung digital camera|\
    kodak digital still camera|sony dsc|samsung|samsung csc|exif_jpeg_picture|exif_jpeg_420|created with gimp|picasa|\
    cof|dav|hdr|ptr|rbt|sdr";
const BOILERPLATE_STARTS: [&str; 8] =
    ["file written by adobe", "imagej=", "dcim\\", "dcim/", "<samsung ", "<kenox ", "<digimax ", "processed with vsco"];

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
    pub(super) fn from_metadata(xmp: Option<&[u8]>, exif: Option<&[u8]>) -> Self {
        let exif = exif.and_then(|block| {
            let block = block.strip_prefix(b"Exif\0\0").unwrap_or(block).to_vec();
            // A broken maker's note must not cost the description.
            let parsed = exif::Reader::new().continue_on_error(true).read_raw(block);
            parsed.or_else(|error| error.distill_partial_result(drop)).ok()
        });
        Self::from_tags(xmp, |number| {
            match &exif.as_ref()?.get_field(exif::Tag(exif::Context::Tiff, number), In::PRIMARY)?.value {
                Value::Ascii(strings) => strings.first().cloned(),
                Value::Byte(bytes) => Some(bytes.clone()),
                _ => None,
            }
        })
    }

    /// XMP goes first, since editors keep it current and it holds any script.
    pub(super) fn from_tags(xmp: Option<&[u8]>, mut tag: impl FnMut(u16) -> Option<Vec<u8>>) -> Self {
        let xmp = xmp.and_then(|bytes| Document::parse(str::from_utf8(bytes).ok()?.trim_end_matches('\0')).ok());
        let property = |name| dublin_core(xmp.as_ref()?, name);
        let mut exif = |number| {
            let encoding = if number >= XP_TITLE { encoding_rs::UTF_16LE } else { encoding_rs::UTF_8 };
            Some(encoding.decode_without_bom_handling_and_without_replacement(&tag(number)?)?.into_owned())
        };
        let title = first_meant([property("title"), exif(XP_TITLE)]);
        let text = first_meant([property("description"), exif(XP_COMMENT), exif(IMAGE_DESCRIPTION)]);
        let credit =
            first_meant([property("creator"), exif(XP_AUTHOR), exif(ARTIST), property("rights"), exif(COPYRIGHT)]);
        // Windows writes a title as the description too.
        Self { text: if text == title { String::new() } else { text }, title, credit }
    }
}

/// A property is plain text, a list of people, or one text in several languages.
fn dublin_core(xmp: &Document, name: &str) -> Option<String> {
    let name = (DUBLIN_CORE, name);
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

fn first_meant(candidates: impl IntoIterator<Item = Option<String>>) -> String {
    let tidy = |text: String| text.trim_matches(|c: char| c.is_whitespace() || c.is_control()).replace("\r\n", "\n");
    candidates.into_iter().flatten().map(tidy).find(|text| !is_boilerplate(text)).unwrap_or_default()
}

fn is_boilerplate(text: &str) -> bool {
    let text = text.to_lowercase();
    text.is_empty()
        || BOILERPLATE.split('|').any(|phrase| phrase == text)
        || BOILERPLATE_STARTS.iter().any(|start| text.starts_with(start))
}
