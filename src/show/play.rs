//! The settings of a show that a lone title or gallery has no use for.

use strum::{Display, EnumString, VariantNames};

use super::setting::settings;
use super::value::choices;

settings! {
    pub struct PlaySettings {
        /// How one scene gives way to the next; titles on one background follow each other without any.
        transition: Transition = "fade";
        /// How long that takes: half at the end of one scene, and half at the start of the next.
        transition_duration: f64 = "1", "SECONDS", 0.1..=60.0;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Transition {
    /// Through black.
    Fade,
    /// Through black, a speck at a time.
    Crumble,
    Cut,
}
choices!(Transition);
