//! What a caption table says of a photo, besides its caption.

use super::Caption;
use super::date::WrittenDate;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub date: Option<WrittenDate>,
    pub tags: Vec<String>,
    pub translations: Vec<Translation>,
}

/// The columns of one language, such as `title_fr`.
#[derive(Clone, Debug, PartialEq)]
pub struct Translation {
    /// In lower case, such as `fr` or `zh-tw`.
    pub language: String,
    pub caption: Caption,
    /// In the order of [`Facts::tags`].
    pub tags: Vec<String>,
}

impl Facts {
    /// `fr-ca` takes `fr` where that is all there is, and the other way round.
    pub fn translation(&self, language: &str) -> Option<&Translation> {
        let exact = self.translations.iter().find(|it| it.language == language);
        exact
            .or_else(|| self.translations.iter().find(|it| it.language.split('-').next() == language.split('-').next()))
    }

    /// A caption as it is shown: translated as far as it can be, and dated.
    pub fn complete(&self, caption: Caption, language: &str) -> Caption {
        // A table may have no columns without a language.
        let first = self.translations.first().filter(|_| caption.title.is_empty() && caption.text.is_empty());
        let mut caption = match self.translation(language).or(first) {
            Some(translation) => translation.caption.clone().or(caption),
            None => caption,
        };
        if let Some(date) = &self.date {
            let separator = if caption.credit.is_empty() { "" } else { " · " };
            caption.credit = format!("{}{separator}{}", date.shown, caption.credit);
        }
        caption
    }
}
