use exif::experimental::Writer;
use exif::{Context, Field, In, Tag, Value};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::*;

const XMP: &str = r#"<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" dc:title="记忆">
<dc:description><rdf:Alt>
<rdf:li xml:lang="de">Salz und Meer</rdf:li><rdf:li xml:lang="x-default">Salt &amp; sea</rdf:li>
</rdf:Alt></dc:description>
<dc:creator><rdf:Seq><rdf:li>The archive</rdf:li><rdf:li>the museum</rdf:li></rdf:Seq></dc:creator>
</rdf:Description></rdf:RDF></x:xmpmeta><?xpacket end="w"?>"#;

fn exif(fields: &[(Tag, Value)]) -> Vec<u8> {
    let fields: Vec<_> =
        fields.iter().cloned().map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value }).collect();
    let (mut writer, mut block) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut block, false).unwrap();
    block.into_inner()
}

fn text(text: &str) -> Value {
    Value::Ascii(vec![text.into()])
}

fn with_exif(mut encoder: impl ImageEncoder, exif: &[u8]) {
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.write_image(&[0; 3], 1, 1, ExtendedColorType::Rgb8).unwrap();
}

fn words(bytes: &[u8]) -> [String; 3] {
    let Caption { title, text, credit } = Encoded::borrow(bytes).decode(WHOLE).unwrap().caption;
    [title, text, credit]
}

fn jpeg(fields: &[(Tag, Value)]) -> Vec<u8> {
    let mut jpeg = Vec::new();
    with_exif(JpegEncoder::new(&mut jpeg), &exif(fields));
    jpeg
}

#[test]
fn exif_is_read_from_each_container() {
    let fields = [(Tag::ImageDescription, text("Café at dawn  ")), (Tag::Artist, text("The archive"))];
    let (mut png, mut webp) = (Vec::new(), Vec::new());
    with_exif(PngEncoder::new(&mut png), &exif(&fields));
    with_exif(WebPEncoder::new_lossless(&mut webp), &exif(&fields));
    for bytes in [jpeg(&fields), png, webp] {
        assert_eq!(words(&bytes), ["", "Café at dawn", "The archive"]);
    }
    let tiff = run(&card(), "convert in -set comment Café -define tiff:artist=Archive out.tif");
    assert_eq!(words(&tiff), ["", "Café", "Archive"]);
}

#[test]
fn xmp_comes_before_exif() {
    let plain = jpeg(&[(Tag::ImageDescription, text("An older description"))]);
    let packet = format!("http://ns.adobe.com/xap/1.0/\0{XMP}");
    let length = (packet.len() as u16 + 2).to_be_bytes();
    let bytes = [&plain[..2], &[0xff, 0xe1], &length, packet.as_bytes(), &plain[2..]].concat();
    assert_eq!(words(&bytes), ["记忆", "Salt & sea", "The archive, the museum"]);
}

#[test]
fn a_title_from_windows_is_shown_once() {
    let utf16 = Value::Byte("海辺\0".encode_utf16().flat_map(u16::to_le_bytes).collect());
    let fields = [(Tag::ImageDescription, text("海辺")), (Tag(Context::Tiff, 40_091), utf16)];
    assert_eq!(words(&jpeg(&fields)), ["海辺", "", ""]);
}

#[test]
fn what_cameras_write_is_no_caption() {
    let described = |description| words(&jpeg(&[(Tag::ImageDescription, text(description))]))[1].clone();
    for boilerplate in ["OLYMPUS DIGITAL CAMERA         ", "SONY DSC", "   ", "DCIM\\100GOPRO\\GOPR0001.JPG", "default"]
    {
        assert_eq!(described(boilerplate), "");
    }
    assert_eq!(described("My first digital camera"), "My first digital camera");
}

#[test]
fn what_machines_write_is_no_caption_and_what_people_write_is() {
    let described = |words_of: &str| {
        words(&jpeg(&[(Tag::ImageDescription, text(words_of)), (Tag::Model, text("FinePix F30"))]))[1].clone()
    };
    for code in [
        "_cuva",
        "oplus_1048576",
        "IMG_0042",
        "DSC01234",
        "fbt",
        "Type=N, Mode=P, DE=None",
        "FinePix F30",
        "PENTAX DIGITAL CAMERA",
        "{\"iso\": 100}",
        "filter: 0; module: photo; touch: 1; scene: 2;",
        "DCIM\\100GOPRO",
    ] {
        assert_eq!(described(code), "");
    }
    for words in [
        "Harbour",
        "cat",
        "1952",
        "1950s",
        "Route66",
        "E=mc2, in chalk",
        "Left: the mayor; right: the pilot",
        "A stall that sells a digital camera",
        "港",
    ] {
        assert_eq!(described(words), words);
    }
}
