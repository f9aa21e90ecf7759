//! What a visitor has chosen to see, and the chips that they choose it with.

use std::sync::Arc;

use super::arrangement::{Arrangement, Group};
use super::phrases::{language_name, name_of, phrases};
use crate::media::album::Query;

const MOST_TYPED_CHARACTERS: usize = 60;
/// The rarest tags past this many are left to typing.
const MOST_CHIPS: usize = 200;

#[derive(Default)]
pub struct Finder {
    pub is_open: bool,
    pub page: usize,
    pub choice: Query,
    /// The setting, and the visitor's own choice.
    first_language: Arc<str>,
    chosen_language: Option<Arc<str>>,
    /// Languages, then periods, then tags.
    pub chips: Vec<Chip>,
    /// The choice in words, or else what the finder is for.
    pub summary: Arc<str>,
    pub count: Arc<str>,
    pub has_keyboard: bool,
}

pub struct Chip {
    pub text: Arc<str>,
    pub subject: Subject,
    pub is_chosen: bool,
    /// Whether any photo would be left with it and the rest of the choice.
    pub leaves_any: bool,
}

#[derive(Clone, PartialEq)]
pub enum Subject {
    Language(Arc<str>),
    Group(Group),
}

impl Subject {
    /// Each section starts a row.
    pub fn section(&self) -> u8 {
        match self {
            Self::Language(_) => 0,
            Self::Group(Group::Years(_)) => 1,
            Self::Group(_) => 2,
        }
    }
}

impl Finder {
    pub fn language(&self) -> &Arc<str> {
        self.chosen_language.as_ref().unwrap_or(&self.first_language)
    }

    pub fn set_first_language(&mut self, language: &str) {
        self.first_language = language.trim().to_lowercase().replace('_', "-").into();
    }

    pub fn has_choice(&self) -> bool {
        self.choice != Query::default()
    }

    /// Forgets the visitor. Returns whether there was anything to forget.
    pub fn reset(&mut self) -> bool {
        let was_used = self.is_open || self.has_choice() || self.chosen_language.is_some();
        (self.is_open, self.page, self.choice, self.chosen_language) = Default::default();
        was_used
    }

    pub fn type_in(&mut self, character: char) {
        if !character.is_control() && self.choice.words.chars().count() < MOST_TYPED_CHARACTERS {
            self.choice.words.push(character);
        }
    }

    /// A chip's name, which is the same in every language.
    pub fn name_if_unchosen(&self, chip: usize, arrangement: &Arrangement) -> Option<String> {
        self.chips.get(chip).filter(|chip| !chip.is_chosen).map(|chip| match chip.subject {
            Subject::Language(_) => chip.text.to_string(),
            Subject::Group(group) => name_of(group, &arrangement.catalogue, ""),
        })
    }

    /// Switches a chip on or off. One that would leave no photo replaces the rest of the choice.
    pub fn switch(&mut self, chip: usize, arrangement: &Arrangement) {
        let Some(&Chip { ref subject, is_chosen, leaves_any, .. }) = self.chips.get(chip) else { return };
        if !leaves_any && !is_chosen {
            self.choice = Query::default();
        }
        match *subject {
            Subject::Language(ref language) => self.chosen_language = Some(language.clone()),
            Subject::Group(Group::Years(period)) => self.choice.years = (!is_chosen).then(|| period.years()),
            Subject::Group(Group::Tag(tag)) => {
                self.choice.tag = (!is_chosen).then(|| arrangement.catalogue.tag_name(tag, "").into())
            }
            Subject::Group(Group::Rest) => {}
        }
    }

    /// Brings the chips and the words up to date.
    pub fn refresh(&mut self, arrangement: &Arrangement) {
        let (catalogue, language) = (&arrangement.catalogue, self.language().clone());
        let languages = self.languages(arrangement).into_iter().map(|(tag, name)| Chip {
            text: name.into(),
            is_chosen: tag == language,
            subject: Subject::Language(tag),
            leaves_any: true,
        });
        let groups = arrangement.choices.iter().take(MOST_CHIPS).map(|&(group, leaves_any)| Chip {
            text: name_of(group, catalogue, &language).into(),
            subject: Subject::Group(group),
            is_chosen: match group {
                Group::Years(period) => self.choice.years == Some(period.years()),
                Group::Tag(tag) => self.choice.tag.as_deref() == Some(catalogue.tag_name(tag, "")),
                Group::Rest => false,
            },
            leaves_any,
        });
        self.chips = languages.chain(groups).collect();
        let chosen =
            self.chips.iter().filter(|chip| chip.is_chosen && chip.subject.section() > 0).map(|chip| &*chip.text);
        let parts = Vec::from_iter(chosen.chain(Some(&*self.choice.words).filter(|words| !words.is_empty())));
        self.summary = match (&parts[..], self.is_open && self.has_keyboard) {
            ([], true) => phrases(&language).search.into(),
            ([], false) => phrases(&language).find.into(),
            _ => parts.join(" · ").into(),
        };
        self.count = arrangement.order.len().to_string().into();
    }

    /// The tag and name of each language on offer; none if there is only one.
    pub fn languages(&self, arrangement: &Arrangement) -> Vec<(Arc<str>, String)> {
        let catalogue = &arrangement.catalogue;
        let has = |tag: &str| catalogue.languages.iter().any(|it| it == tag);
        // Columns with no language are in the setting's, unless that has columns of its own.
        let plain = match &*self.first_language {
            _ if !catalogue.has_plain_captions => None,
            own if !own.is_empty() && !has(own) => Some((own, language_name(own))),
            _ if has("en") => Some(("", "Original".into())),
            _ => Some(("", language_name("en"))),
        };
        let all = plain.into_iter().chain(catalogue.languages.iter().map(|tag| (&**tag, language_name(tag))));
        Some(Vec::from_iter(all.map(|(tag, name)| (tag.into(), name)))).filter(|all| all.len() > 1).unwrap_or_default()
    }
}
