//! The faces that one text may use, and the order in which they are tried.

use std::collections::BTreeSet;

use anyhow::Result;
use cosmic_text::fontdb::{Database, FaceInfo, Language, Stretch, Style, Weight};
use cosmic_text::{Attrs, Fallback, Family, FontSystem, PlatformFallback};
use unicode_script::{Script, UnicodeScript};

use super::Typography;
use super::catalogue::{self, BOLD_FROM, BUILT_IN_CHINESE, family, lacking};
use super::language::HanForms;

// Faces are filed under their role, so that an installed family of the same name cannot stand in for them.
const CHOSEN: &str = "emberfield chosen";
const LATIN: &str = "emberfield latin";
const HAN: &str = "emberfield han";
const EMOJI: &str = "emberfield emoji";

/// Asks for the character before it as an emoji, even if the font has it as a plain symbol.
const EMOJI_SELECTOR: char = '\u{FE0F}';

/// These go before the platform's list, which has black-and-white emoji first.
const COLOUR_EMOJI: [&str; 4] = ["Apple Color Emoji", "Segoe UI Emoji", "Noto Color Emoji", "Twemoji"];

pub struct FontSet {
    chosen: FaceInfo,
    /// The one face for all Chinese characters, where the chosen face lacks any.
    han: Option<FaceInfo>,
    /// For characters with the emoji selector, unless the chosen face has colour itself.
    emoji: Option<&'static FaceInfo>,
    installed: Vec<&'static FaceInfo>,
    weight: u16,
    forms: HanForms,
}

impl FontSet {
    pub fn new(text: &str, typography: &Typography) -> Result<Self> {
        let forms = HanForms::choose(typography.language.as_deref(), text)?;
        let chosen = match &typography.font {
            Some(font) => catalogue::find(font, typography.weight, forms)?,
            None => catalogue::built_in_latin(typography.weight),
        };
        // Fallbacks match the weight on show, which for a font file is the file's own.
        let weight = catalogue::weight_given(&chosen, typography.weight);
        let characters: BTreeSet<_> = text.chars().filter(|&character| is_han(character)).collect();
        let lacked = lacking(&chosen, &characters);
        let han = lacked.first().and_then(|first| {
            let han = han_face(&characters, weight, forms)?;
            if lacked.len() < characters.len() {
                let (chosen, han) = (family(&chosen), family(&han));
                log::warn!("{chosen} has no {first}, so all the Chinese characters are set in {han}");
            }
            Some(han)
        });
        let emoji = (text.contains(EMOJI_SELECTOR) && !catalogue::has_colour(&chosen))
            .then(|| catalogue::installed(weight).into_iter().find(|face| COLOUR_EMOJI.contains(&family(face))))
            .flatten();
        Ok(Self { chosen, han, emoji, installed: Vec::new(), weight, forms })
    }

    /// Adds the installed faces that have something which the chosen face lacks.
    pub fn add_installed(&mut self, text: &str) {
        let wanted = lacking(&self.chosen, &text.chars().collect());
        self.installed = installed_for(self.forms, self.weight);
        self.installed.retain(|face| lacking(face, &wanted).len() < wanted.len());
    }

    pub fn system(&self) -> FontSystem {
        let latin = catalogue::built_in_latin(self.weight);
        let roles =
            [(CHOSEN, Some(&self.chosen)), (LATIN, Some(&latin)), (HAN, self.han.as_ref()), (EMOJI, self.emoji)];
        let roles = roles.into_iter().filter_map(|(role, face)| Some((role, face?)));
        let mut fonts = Database::new();
        for (name, face) in roles.chain(self.installed.iter().map(|&face| (family(face), face))) {
            // cosmic-text passes over a face unless its weight is exactly the one asked for.
            fonts.push_face_info(FaceInfo {
                families: vec![(name.into(), Language::English_UnitedStates)],
                weight: Weight(self.weight),
                style: Style::Normal,
                stretch: Stretch::Normal,
                ..face.clone()
            });
        }
        let order = Order([&[LATIN][..], &COLOUR_EMOJI, &[HAN], PlatformFallback.common_fallback()].concat());
        FontSystem::new_with_locale_and_db_and_fallback(self.forms.locale().into(), fonts, order)
    }

    /// The face to try first for the character that `rest` of the text starts with.
    pub fn attributes(&self, rest: &str) -> Attrs<'static> {
        let role = if self.emoji.is_some() && rest.chars().nth(1) == Some(EMOJI_SELECTOR) {
            EMOJI
        } else if self.han.is_some() && rest.starts_with(is_han) {
            HAN
        } else {
            CHOSEN
        };
        Attrs::new().family(Family::Name(role)).weight(Weight(self.weight))
    }
}

fn is_han(character: char) -> bool {
    character.script() == Script::Han
}

/// The installed faces that suit a language, best first.
fn installed_for(forms: HanForms, weight: u16) -> Vec<&'static FaceInfo> {
    let usual = PlatformFallback.script_fallback(Script::Han, forms.locale());
    let made_for_it = |face| usual.contains(&family(face)) || forms.named_in(family(face));
    let mut faces = catalogue::installed(weight);
    if forms == HanForms::Japanese {
        // Any other face with this character, which only China uses, has Chinese forms.
        faces.retain(|face| made_for_it(face) || !lacking(face, &['这'].into()).is_empty());
    }
    faces.sort_by_key(|&face| (!made_for_it(face), !usual.contains(&family(face)), !family(face).contains("Sans")));
    faces
}

/// The face with the most of these characters, and among equals the one made for the language.
fn han_face(characters: &BTreeSet<char>, weight: u16, forms: HanForms) -> Option<FaceInfo> {
    let built_in = Some(catalogue::built_in(BUILT_IN_CHINESE)).filter(|_| forms == HanForms::Simplified);
    if weight >= BOLD_FROM && built_in.as_ref().is_some_and(|face| lacking(face, characters).is_empty()) {
        return built_in;
    }
    let mut best = (characters.len(), None);
    for face in installed_for(forms, weight).into_iter().chain(&built_in) {
        let lacked = lacking(face, characters).len();
        if lacked < best.0 {
            best = (lacked, Some(face));
        }
        if lacked == 0 {
            break;
        }
    }
    best.1.cloned()
}

/// The platform's fallback, with another list for characters of no particular script.
struct Order(Vec<&'static str>);

impl Fallback for Order {
    fn common_fallback(&self) -> &[&'static str] {
        &self.0
    }

    fn forbidden_fallback(&self) -> &[&'static str] {
        PlatformFallback.forbidden_fallback()
    }

    fn script_fallback(&self, script: Script, locale: &str) -> &[&'static str] {
        match script {
            Script::Greek | Script::Cyrillic => &[LATIN],
            _ => PlatformFallback.script_fallback(script, locale),
        }
    }
}
