//! The interface's few words. A language that is not here gets the English ones.

use super::arrangement::{Group, Period};
use crate::media::album::Catalogue;

pub struct Phrases {
    language: &'static str,
    pub invitation: &'static str,
    pub find: &'static str,
    pub search: &'static str,
}

macro_rules! phrases {
    ($($language:literal $invitation:literal $find:literal $search:literal)*) => {
        &[$(Phrases { language: $language, invitation: $invitation, find: $find, search: $search }),*]
    };
}

const PHRASES: &[Phrases] = phrases! {
    "en" "Touch a light, or drag to explore" "Find" "Type to search"
    "de" "Berühren Sie ein Licht oder ziehen Sie zum Erkunden" "Finden" "Suchbegriff eingeben"
    "es" "Toca una luz o arrastra para explorar" "Buscar" "Escribe para buscar"
    "fr" "Touchez une lumière, ou faites glisser pour explorer" "Chercher" "Tapez pour chercher"
    "it" "Tocca una luce o trascina per esplorare" "Cerca" "Scrivi per cercare"
    "ja" "光に触れるか、ドラッグして探索" "さがす" "入力して検索"
    "nl" "Raak een licht aan, of sleep om te verkennen" "Zoeken" "Typ om te zoeken"
    "pt" "Toque numa luz ou arraste para explorar" "Procurar" "Escreva para procurar"
    "zh" "轻触光点，或拖动探索" "查找" "输入以搜索"
};

/// Languages as they name themselves.
const NAMES: &str = "ar العربية,ca Català,cs Čeština,cy Cymraeg,da Dansk,de Deutsch,el Ελληνικά,en English,es Español,\
    fi Suomi,fr Français,ga Gaeilge,he עברית,hi हिन्दी,hu Magyar,it Italiano,ja 日本語,ko 한국어,nl Nederlands,no Norsk,\
    pl Polski,pt Português,ro Română,ru Русский,sv Svenska,th ไทย,tr Türkçe,uk Українська,vi Tiếng Việt,zh 中文,\
    zh-cn 简体中文,zh-hans 简体中文,zh-hant 繁體中文,zh-tw 繁體中文";

pub fn phrases(language: &str) -> &'static Phrases {
    PHRASES.iter().find(|it| Some(it.language) == language.split('-').next()).unwrap_or(&PHRASES[0])
}

/// Its tag in capitals, if its name is not known.
pub fn language_name(language: &str) -> String {
    let known = NAMES.split(',').filter_map(|entry| entry.split_once(' ')).find(|&(tag, _)| tag == language);
    known.map_or_else(|| language.to_uppercase(), |(_, name)| name.into())
}

pub fn name_of(group: Group, catalogue: &Catalogue, language: &str) -> String {
    match group {
        Group::Years(Period { first, last }) if first == last => first.to_string(),
        Group::Years(Period { first, .. }) if language.is_empty() || language.starts_with("en") => format!("{first}s"),
        Group::Years(Period { first, last }) => format!("{first}–{:02}", last % 100),
        Group::Tag(tag) => catalogue.tag_name(tag, language).into(),
        Group::Rest => String::new(),
    }
}
