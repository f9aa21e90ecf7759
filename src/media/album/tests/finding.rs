use super::*;
use crate::media::album::date::{Date, WrittenDate};

fn catalogue(table: &str) -> Catalogue {
    let library = PhotoLibrary::empty();
    library.pretend(0..table.lines().count() - 1, table, &[]);
    library.catalogue()
}

fn found(catalogue: &Catalogue, filter: &str) -> Vec<usize> {
    let matches = catalogue.matcher(&catalogue.query_of(filter));
    catalogue.photos().iter().filter(|photo| matches(photo)).map(|photo| photo.number).collect()
}

#[test]
fn dates_are_read_as_spreadsheets_and_curators_write_them() {
    let whole = "1954-06-12|1954/6/12|12.06.1954|12/06/1954|12 June 1954|June 12, 1954|12-Jun-1954|Saturday, June 12, 1954|\
        1954-06-12 00:00:00|1954-06-12T09:30:00Z|1954:06:12 09:30:00|19887|19887.5|19540612|1954年6月12日|１９５４/6/12|12 juin 1954";
    let cases = [
        (whole, (6, 12)),
        ("June 1954|06/1954|1954-06", (6, 0)),
        ("1954|c. 1954|1954?|1954-56|1954–1960|1954.0", (0, 0)),
    ];
    for (texts, (month, day)) in cases {
        for text in texts.split('|') {
            assert_eq!(WrittenDate::parse(text).unwrap().date(), Some(Date { year: 1954, month, day }), "{text}");
        }
    }
    assert_eq!(WrittenDate::parse("undated").unwrap().date(), None);
    assert_eq!(["19887", "c. 1954"].map(|text| WrittenDate::parse(text).unwrap().shown), ["1954-06-12", "c. 1954"]);
}

#[test]
fn a_table_is_month_first_if_any_of_its_dates_must_be() {
    for (other, expected) in [("6/30/1954", (6, 12)), ("30/6/1954", (12, 6))] {
        let date = catalogue(&format!("file,date\n00000,6/12/1954\n00001,{other}")).photos()[0].date.unwrap();
        assert_eq!((date.month, date.day), expected);
    }
}

#[test]
fn dates_that_read_both_ways_are_reported() {
    for (date, problems) in [("6/12/1954", 1), ("6/13/1954", 0), ("6/6/1954", 0)] {
        let folder =
            folder_with(&[("a.png", &png(0)), ("captions.csv", format!("file,date\na.png,{date}\n").as_bytes())]);
        assert_eq!(check(folder.path(), CaptionSource::Auto).unwrap().problems.len(), problems, "{date}");
    }
}

#[test]
fn a_year_of_two_digits_is_reported_and_costs_only_the_date() {
    let folder = folder_with(&[("a.png", &png(0)), ("captions.csv", b"file,title,date\na.png,Harbour,6/12/54\n")]);
    let report = check(folder.path(), CaptionSource::Auto).unwrap();
    assert_eq!(report.photos[0].caption, "Harbour");
    assert!(
        report.problems[0].contains("line 2") && report.problems[0].contains("four digits"),
        "{:?}",
        report.problems
    );
}

#[test]
fn a_filter_is_a_tag_a_period_or_words_in_any_script_whatever_their_case_and_accents() {
    let catalogue = catalogue(
        "file,title,date,tags,Title (fr),tags_fr\n\
         00000,Café on Straße 5,1954,\"Harbour, ships\",Au bistrot,\"Port, navires\"\n\
         00001,ΟΔΌΣ and Ёлка,1959,harbour,,\n\
         00002,東京タワー near the harbour,1960,,,\n\
         00003,مَدْرَسَة,,,,",
    );
    let cases: [(&str, &[usize]); 12] = [
        ("HARBOUR", &[0, 1]),
        ("port", &[0, 1]),
        ("1950s", &[0, 1]),
        ("1960", &[2]),
        ("cafe STRASSE", &[0]),
        ("bistrot 1950s", &[0]),
        ("bistrot 1960s", &[]),
        ("οδος елка", &[1]),
        ("たわー", &[2]),
        ("مدرسة", &[3]),
        ("harb", &[0, 1, 2]),
        ("", &[0, 1, 2, 3]),
    ];
    for (filter, expected) in cases {
        assert_eq!(found(&catalogue, filter), expected, "{filter}");
    }
}

#[test]
fn a_caption_is_translated_as_far_as_it_can_be_and_dated() {
    let album = catalogue("file,title,caption,credit,date,title_fr\n00000,Harbour,Low tide,Archive,c. 1954,Port").album;
    let words = |language| {
        let Caption { title, text, credit } = album.caption(0, None, language);
        [title, text, credit]
    };
    assert_eq!(words("fr-ca"), ["Port", "Low tide", "c. 1954 · Archive"]);
    assert_eq!(words("de")[0], "Harbour");
}

#[test]
fn a_photo_has_its_own_date_unless_the_table_speaks() {
    let field = exif::Field {
        tag: exif::Tag::DateTimeOriginal,
        ifd_num: exif::In::PRIMARY,
        value: exif::Value::Ascii(vec![b"2018:06:12 10:30:00".into()]),
    };
    let (mut writer, mut block, mut jpeg) =
        (exif::experimental::Writer::new(), std::io::Cursor::new(Vec::new()), Vec::new());
    writer.push_field(&field);
    writer.write(&mut block, true).unwrap();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    image::ImageEncoder::set_exif_metadata(&mut encoder, block.into_inner()).unwrap();
    encoder.encode_image(&RgbImage::new(8, 8)).unwrap();
    let table = b"file,date\nb.jpg,1954\nc.jpg,undated\n";
    let folder = folder_with(&[("a.jpg", &jpeg), ("b.jpg", &jpeg), ("c.jpg", &jpeg), ("captions.csv", table)]);
    let library = PhotoLibrary::open(folder.path(), CaptionSource::Auto, &Recovery::default(), None).unwrap();
    library.read_own_dates();
    let years = Vec::from_iter(library.catalogue().photos().iter().map(|photo| photo.date.map(|date| date.year)));
    assert_eq!(years, [Some(2018), Some(1954), None]);
}
