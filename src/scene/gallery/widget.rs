//! The pieces that the interface is drawn from.

use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use crate::core::math::Rect;

#[derive(Clone, Debug, PartialEq)]
pub struct Widget {
    /// In pixels.
    pub rect: Rect,
    pub plate: Plate,
    pub icon: Option<Icon>,
    /// It is set smaller if it does not fit.
    pub text: Option<Arc<str>>,
    pub text_px: f32,
    pub opacity: f32,
    pub action: Option<Action>,
}

/// What lies behind the icon and the text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plate {
    /// It has no outline, and is only as wide as its text.
    Label,
    Button,
    /// A button that is switched on.
    Chosen,
    Panel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Previous,
    Next,
    Cross,
    Tick,
    Magnifier,
    /// A node, which pulses.
    Light,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    Close,
    Previous,
    Next,
    /// Opens or closes the finder.
    Find,
    /// Forgets the choice.
    Clear,
    /// Turns the finder's page.
    More,
    /// Switches one of the finder's chips.
    Choose(usize),
}

/// About how wide a text is, in ems. Layout cannot wait for shaping, and must not depend on which fonts there are.
pub fn width_em(text: &str) -> f32 {
    0.56 * text.width() as f32
}
