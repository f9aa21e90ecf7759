//! Whatever is typed or saved, a setting is in its range or there is a message.

use proptest::prelude::*;

use super::*;
use crate::core::testing::{Saving, damaged, seeded};

const SHOW: &str = "profile = 'mobile'\nfps = '30000/1001'\nsize = [640, 360]\n\n[[scene]]\nkind = 'title'\n\
    text = \"\"\"Café; crème\n记忆\"\"\"\ncolor = ['#22D3EE', 'rgb(1, 2, 3)']\nhold = 1.5 # seconds\nparticles = 20_000\n\n\
    [[scene]]\nkind = 'gallery'\nat = [-3.5, 8]\nzoom = 0.9\n";

fn typed() -> impl Strategy<Value = String> {
    prop_oneof![
        any::<f64>().prop_map(|number| number.to_string()),
        (-3.0..3.0f32).prop_map(|number| number.to_string()),
        "[0-9]{1,4}[x,/.e][0-9]{1,4}|-?[0-9]{1,22}|NaN|-?inf|(?i:auto|none|true|raster)",
        "\\PC{0,6}",
    ]
}

/// A value that is taken is in range, and means the same when it is written and read again.
fn check<T: Settings + PartialEq + std::fmt::Debug>(text: &str) {
    for setting in T::TABLE {
        match T::with([&Assignment::flag(&setting.name(), text)]) {
            Err(error) => assert!(error.to_string().starts_with(&format!("--{}: ", setting.name())), "{error}"),
            Ok(group) => {
                let Some(written) = (setting.written)(&group) else { continue };
                assert_eq!(T::with([&Assignment::flag(&setting.name(), &written)]).unwrap(), group, "{written}");
                if let Some(range) = &setting.range {
                    assert!(range.contains(&written.parse().unwrap()), "{} took {text}", setting.name());
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_value_is_in_range_or_refused_by_name(text in typed()) {
        check::<TitleSettings>(&text);
        check::<GallerySettings>(&text);
        check::<StageSettings>(&text);
        check::<PlaySettings>(&text);
        check::<Profile>(&text);
    }

    #[test]
    fn shows_and_profiles_read_the_same_however_they_are_saved(saving in Saving::any(), head in "(# \\PC{0,9}\n| *\n){0,3}") {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, saving.bytes(&format!("{head}{SHOW}"))).unwrap();
        let source = ShowSource::show(Some(file.path()), &[]);
let [saved, clean] = [source.read(), source.parse(SHOW)].map(Result::unwrap).map(|show| (settings_of::<TitleSettings>(&show, 0), settings_of::<GallerySettings>(&show, 1), show.stage, show.play));
prop_assert_eq!(saved, clean);
std::fs::write(&file, saving.bytes(&(head + Profile::built_in("mobile").unwrap()))).unwrap();
        let [saved, clean] = [NameOrFile::File(file.path().into()), NameOrFile::Name("mobile".into())];
        prop_assert_eq!(Profile::load(&saved).unwrap(), Profile::load(&clean).unwrap());
    }

    #[test]
    fn a_damaged_show_plays_or_is_refused_with_its_file(text in damaged(SHOW)) {
        if let Err(error) = ShowSource::show(Some("x.toml".as_ref()), &[]).parse(&text) {
            let message = format!("{error:#}");
            prop_assert!(message.starts_with("x.toml") || message.starts_with("cannot read"), "{message}");
        }
    }
}
