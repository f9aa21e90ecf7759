//! An album, ready to be searched.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::date::{Date, years_in};
use super::words::fold;
use super::{Album, Entry};

#[derive(Default)]
pub struct Catalogue {
    pub album: Album,
    /// In the order of their names.
    photos: Vec<Listed>,
    /// By folded name. Spellings that differ in case or accents are one tag.
    tags: Vec<Tag>,
    /// Those of the table's columns.
    pub languages: Vec<String>,
    /// Whether any title or caption is in a column with no language.
    pub has_plain_captions: bool,
}

pub struct Listed {
    pub number: usize,
    pub date: Option<Date>,
    /// Indices of the catalogue's tags, rising.
    pub tags: Vec<usize>,
    /// Its name, tags and captions in every language, folded.
    words: String,
}

#[derive(Default)]
struct Tag {
    folded: String,
    name: String,
    translations: BTreeMap<String, String>,
}

/// What photos must match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Its name in the table's first language.
    pub tag: Option<String>,
    pub years: Option<RangeInclusive<u16>>,
    /// Each must be somewhere in a photo's text, or be its year or decade.
    pub words: String,
}

impl Catalogue {
    /// `own_date` is asked for the photos that the table does not date.
    pub(super) fn new(album: Album, own_date: impl Fn(&Entry) -> Option<Date>) -> Self {
        let mut entries = Vec::from_iter(album.photos.iter());
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let (mut tags, mut languages) = (BTreeMap::new(), BTreeSet::new());
        for facts in entries.iter().map(|entry| &entry.facts) {
            languages.extend(facts.translations.iter().map(|it| &it.language));
            for (place, name) in facts.tags.iter().enumerate() {
                let new = |folded: &String| Tag { folded: folded.clone(), name: name.clone(), ..Tag::default() };
                let tag = tags.entry(fold(name)).or_insert_with_key(new);
                for translation in facts.translations.iter().filter(|it| it.tags.len() == facts.tags.len()) {
                    let name = || translation.tags[place].clone();
                    tag.translations.entry(translation.language.clone()).or_insert_with(name);
                }
            }
        }
        let tags = Vec::from_iter(tags.into_values());
        let indices = HashMap::<_, _>::from_iter(tags.iter().map(|tag| &tag.folded).zip(0..));
        let list = |entry: &Entry| Listed {
            number: entry.number,
            date: entry.facts.date.as_ref().map_or_else(|| own_date(entry), |written| written.date()),
            tags: Vec::from_iter(BTreeSet::from_iter(entry.facts.tags.iter().map(|tag| indices[&fold(tag)]))),
            words: searchable_text(entry),
        };
        let (photos, languages) = (entries.into_iter().map(list).collect(), languages.into_iter().cloned().collect());
        let mut plain = album.photos.iter().filter_map(|entry| entry.caption.as_ref());
        let has_plain_captions = plain.any(|it| !it.title.is_empty() || !it.text.is_empty());
        Self { album, photos, tags, languages, has_plain_captions }
    }

    /// Reads the setting `filter`: a tag, a year or decade, or else words.
    pub fn query_of(&self, filter: &str) -> Query {
        let folded = fold(filter.trim());
        let is_named = |tag: &&Tag| tag.folded == folded || tag.translations.values().any(|name| fold(name) == folded);
        match (self.tags.iter().find(is_named), years_in(&folded)) {
            (Some(tag), None) => Query { tag: Some(tag.name.clone()), ..Query::default() },
            (None, years @ Some(_)) => Query { years, ..Query::default() },
            _ => Query { words: folded, ..Query::default() },
        }
    }

    pub fn photos(&self) -> &[Listed] {
        &self.photos
    }

    pub fn matcher(&self, query: &Query) -> impl Fn(&Listed) -> bool + use<> {
        let tag = query.tag.as_deref().map(fold).map(|name| self.tags.iter().position(|tag| tag.folded == name));
        let (years, folded) = (query.years.clone(), fold(&query.words));
        let words = Vec::from_iter(folded.split_whitespace().map(|word| (word.to_owned(), years_in(word))));
        move |photo| {
            let is_within = |years: &RangeInclusive<u16>| photo.date.is_some_and(|date| years.contains(&date.year));
            tag.is_none_or(|tag| tag.is_some_and(|tag| photo.tags.contains(&tag)))
                && years.as_ref().is_none_or(is_within)
                && words.iter().all(|(word, years)| years.as_ref().is_some_and(is_within) || photo.words.contains(word))
        }
    }

    /// Its name in the table's first language, unless it has one in this.
    pub fn tag_name(&self, tag: usize, language: &str) -> &str {
        self.tags[tag].translations.get(language).unwrap_or(&self.tags[tag].name)
    }
}

fn searchable_text(Entry { name, caption, facts, .. }: &Entry) -> String {
    let captions = caption.iter().chain(facts.translations.iter().map(|it| &it.caption));
    let tags = facts.tags.iter().chain(facts.translations.iter().flat_map(|it| &it.tags));
    let texts = captions.flat_map(|it| [&it.title, &it.text, &it.credit]).chain(tags).map(String::as_str);
    fold(&Vec::from_iter(texts.chain([name.rsplit_once('.').map_or(&**name, |(stem, _)| stem)])).join("\n"))
}
