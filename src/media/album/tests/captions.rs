use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::core::testing::{Saving, damaged, seeded};
use crate::media::album::captions::Captions;

const PHOTOS: [&str; 2] = ["cafe\u{301}.jpg", "trip/007.jpg"];

/// The title, text and credit of each of `PHOTOS`, and the problems.
fn read(tables: &[(&str, &[u8])]) -> ([String; 2], Vec<String>) {
    let folder = folder_with(&[tables, &PHOTOS.map(|name| (name, CAT))].concat());
    let scan = Captioner::default().scan(folder.path()).unwrap();
    let captions =
        [0, 1].map(|photo| scan.photos[photo].caption_or(Caption { text: "own".into(), ..Caption::default() }));
    (
        captions.map(|Caption { title, text, credit }| format!("{title}|{text}|{credit}")),
        [scan.table_errors, scan.problems].concat(),
    )
}

#[test]
fn spreadsheets_agree() {
    let clean =
        "file,title,caption,credit\ncafé.jpg,记忆,\"Salt, \"\"sea\"\"\nand; sky\",مرحبا\ntrip/007.jpg,1.50,=1+1,\n";
    let tabs = clean.replace(',', "\t").replace("Salt\t", "Salt,");
    let mut tables = [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.trim_end().replace("trip/", "trip\\"),
        format!("sep=;\n{}", tabs.replace('\t', ";")),
        format!("Spring show, room 2,,\n,,,\n\n{clean},,,\n\n"),
        ",Credit, File Name ,Notes,CAPTION,Title\n,,007,x,=1+1,1.50\n,مرحبا,CAFÉ.JPG,,\"Salt, \"\"sea\"\"\nand; sky\",记忆".into(),
    ]
    .map(String::into_bytes)
    .to_vec();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        tables.push(format!("\u{feff}{tabs}").encode_utf16().flat_map(to_bytes).collect());
    }
    for table in tables {
        let (captions, problems) = read(&[("Captions.CSV", &table)]);
        assert_eq!(captions, ["记忆|Salt, \"sea\"\nand; sky|مرحبا", "1.50|=1+1|"], "{problems:?}");
        assert_eq!(problems, [""; 0]);
    }
}

#[test]
fn a_subfolder_may_have_its_own_table() {
    let outer = b"file,caption\n007.jpg,outer\ncaf\xc3\xa9.jpg,\n";
    let (captions, problems) = read(&[("captions.csv", outer), ("trip/captions.csv", b"file,caption\n007.jpg,inner")]);
    assert_eq!((captions, problems), (["||", "|inner|"].map(String::from), vec![]));
}

#[test]
fn a_faulty_row_is_named_and_costs_only_itself() {
    for (row, problem) in [
        ("gone.jpg,Lost", "no photo is named \"gone.jpg\""),
        (",Orphan", "the row names no photo"),
        ("café.jpg,Salt, sea", "\"sea\" has no column"),
        ("café.jpg,\"Salt\nand sea", "a quotation mark opens here and never closes"),
        ("007.jpg,Again", "line 2 already captions \"007.jpg\""),
    ] {
        let (captions, problems) =
            read(&[("captions.csv", format!("file,caption\n007.jpg,Fine\n\n{row}\n").as_bytes())]);
        assert_eq!(captions, ["||", "|Fine|"]);
        assert!(
            problems.len() == 1 && problems[0].starts_with(&format!("captions.csv, line 4: {problem}")),
            "{problems:?}"
        );
    }
}

#[test]
fn an_unreadable_table_names_the_fix() {
    for (table, hint) in [
        (&b"file,caption\n007.jpg,caf\xe9"[..], "save it as \"CSV UTF-8\""),
        (b"007.jpg,Title,Caption", "put the row file,title,caption,credit above the captions"),
    ] {
        let (captions, problems) = read(&[("captions.csv", table)]);
        assert_eq!(captions, ["||", "||"]);
        assert!(problems.len() == 1 && problems[0].ends_with(hint), "{problems:?}");
    }
}

fn parsed(table: &[u8]) -> Captions {
    let (photos, mut captions) = (PHOTOS.map(|name| Entry::new(name, PhotoSource::BuiltIn(&[]))), Captions::default());
    captions
        .add("captions.csv", table, &Names::new(&photos))
        .unwrap_or_else(|error| captions.problems.push(error.to_string()));
    captions
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_words_come_back_from_any_spreadsheet(
        [title, text, credit] in prop::array::uniform3("[a记é=\"',;][a记é\"',;\t\n ]{0,8}[a记é\"',;]"),
        (delimiter, saving) in (prop::sample::select(b",;\t"), Saving::any()),
        rows_above in prop::sample::subsequence(vec![["Spring show; room 2, east", "", "", ""], [""; 4]], 0..=2),
        order in Just([0, 1, 2, 3]).prop_shuffle(),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        let rows = [["File", "Title", "Caption", "Credit"], [""; 4], ["café.jpg", &title, &text, &credit]];
        for row in rows_above.iter().chain(&rows) {
            writer.write_record(order.map(|column| row[column])).unwrap();
        }
        let captions = parsed(&saving.bytes(&String::from_utf8(writer.into_inner().unwrap()).unwrap()));
        prop_assert_eq!(captions.problems, [""; 0]);
        let read = HashMap::<_, _>::from_iter(captions.by_photo.into_iter().map(|(photo, row)| (photo, row.caption)));
prop_assert_eq!(read, HashMap::from([(0, Caption { title, text, credit })]));
    }

    #[test]
    fn no_row_is_lost_in_silence(rows in damaged("café.jpg,\"Salt, and sea\"\ntrip/007.jpg,Evening light\n")) {
        let captions = parsed(format!("file,caption\n{rows}").as_bytes());
        let kept = String::from_iter(captions.by_photo.values().map(|row| &*row.caption.text));
        let is_lost = |words| rows.lines().any(|row| row.contains(',') && row.ends_with(words)) && !kept.contains(words);
        prop_assert!(!captions.problems.is_empty() || !is_lost("Evening light"), "{kept}");
    }
}

#[test]
fn a_quotation_that_is_left_open_spares_the_rows_below() {
    for below in ["007.jpg,Fine", "007.jpg,\"Fine\""] {
        let table = format!("file,caption\n\ncafé.jpg,\"Oops\n\n{below}\ngone.jpg,Lost\n");
        let (captions, problems) = read(&[("captions.csv", table.as_bytes())]);
        assert_eq!(captions, ["||", "|Fine|"]);
        let starts = ["captions.csv, line 3: a quotation mark opens", "captions.csv, line 6: no photo"];
        assert!(
            problems.len() == 2 && problems.iter().zip(starts).all(|(problem, start)| problem.starts_with(start)),
            "{problems:?}"
        );
    }
}

#[test]
fn a_misspelt_column_is_named_and_an_unrelated_one_is_not() {
    let (captions, problems) = read(&[("captions.csv", b"file,title,Captoin,notes,edited\n007.jpg,T,C,N,E")]);
    assert_eq!(captions[1], "T||");
    assert_eq!(problems, ["captions.csv: the column \"Captoin\" is not read; did you mean caption?"]);
}

#[test]
fn a_photos_own_text_shows_only_where_it_is_asked_for_or_no_table_is_near() {
    let shown = |source, table: (&str, &[u8])| {
        let folder = folder_with(&[("a.jpg", CAT), ("trip/b.jpg", CAT), ("trip/c.jpg", CAT), table]);
        let scan = Captioner::new(source, None).scan(folder.path()).unwrap();
        Vec::from_iter(
            scan.photos.iter().map(|photo| photo.caption_or(Caption { text: "own".into(), ..Caption::default() }).text),
        )
    };
    let (blank_row, unreadable) =
        (("trip/captions.csv", &b"file,caption\nb.jpg,"[..]), ("trip/captions.csv", &b"\xe9"[..]));
    assert_eq!(shown(CaptionSource::Auto, blank_row), ["own", "", ""]);
    assert_eq!(shown(CaptionSource::Auto, ("trip/captions.xlsx", b"PK")), ["own", "", ""]);
    assert_eq!(shown(CaptionSource::Table, blank_row), ["", "", ""]);
    assert_eq!(shown(CaptionSource::Embedded, blank_row), ["own", "", "own"]);
    assert_eq!(shown(CaptionSource::Embedded, unreadable), ["own", "", ""]);
    assert_eq!(shown(CaptionSource::None, ("captions.csv", b"file,caption\na.jpg,Words")), ["", "", ""]);
}

#[test]
fn a_table_that_goes_missing_leaves_no_caption() {
    let (folder, mut captioner) =
        (folder_with(&[("a.jpg", CAT), ("captions.csv", b"file,title\na.jpg,Cat")]), Captioner::default());
    captioner.scan(folder.path()).unwrap();
    fs::remove_file(folder.path().join("captions.csv")).unwrap();
    assert_eq!(captioner.scan(folder.path()).unwrap().photos[0].caption, Some(Caption::default()));
}

#[test]
fn takeout_sidecars_are_found_under_each_of_their_names() {
    let long = "a very long name that a phone has given a photo of the quay.jpg";
    for (photo, sidecar) in [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.JPG.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.supplemental-me.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
        (long, &format!("{}.json", &long[..46])),
    ] {
        let folder = folder_with(&[
            (photo, &png(1)),
            (sidecar, br#"{"title": "a.jpg", "description": "The quay"}"#),
            ("metadata.json", b"{}"),
        ]);
        let report = check(folder.path(), CaptionSource::Auto).unwrap();
        assert_eq!((&*report.photos[0].caption, report.skipped), ("The quay", vec![]), "{sidecar}");
    }
}
