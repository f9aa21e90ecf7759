//! Text as it is searched: with no case and no accents.

use unicode_normalization::UnicodeNormalization;

pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for letter in text.nfkd().filter(|&letter| !is_accent(letter)).nfc().flat_map(char::to_lowercase) {
        match letter {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            // Katakana, as hiragana.
            'ァ'..='ヶ' => folded.extend(char::from_u32(letter as u32 - 0x60)),
            _ => folded.push(letter),
        }
    }
    folded
}

/// The marks of Latin, Greek, Cyrillic, Hebrew and Arabic that people leave out when they type. In other scripts a mark
/// makes another word.
fn is_accent(letter: char) -> bool {
    matches!(letter, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{640}' | '\u{64b}'..='\u{655}')
}
