//! The settings of a show that a lone title or gallery has no use for.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use strum::{Display, EnumString, VariantNames};

use crate::scene::{Kind, gallery, title};
use crate::settings::{Value, choices, settings};

settings! {
    pub struct PlaySettings {
        /// How one scene gives way to the next; titles on one background follow each other without any, and under fall a title falls into the gallery after it.
        live transition: Transition = "fade";
        /// How long that takes: half at the end of one scene, and half at the start of the next.
        live transition_duration: f64 = "1", "SECONDS", 0.1..=60.0;
        /// A UDP port for commands over OSC from this machine; ADDRESS:PORT lets in all who can reach that address.
        live osc: Option<SocketAddr> = "none", "PORT|ADDRESS:PORT";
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
    /// A title falls into the gallery after it. Other scenes fade.
    Fall,
}
choices!(Transition);

impl Transition {
    pub fn falls(self, from: &Kind, to: &Kind) -> bool {
        self == Self::Fall && (from.name, to.name) == (title::KIND.name, gallery::KIND.name)
    }
}

/// Names are not looked up, so that reading a show never waits for the network.
impl Value for SocketAddr {
    const JSON_TYPES: &'static [&'static str] = &["integer", "string"];

    fn parse(text: &str, _: &Path) -> Result<Self, String> {
        let address = text.trim().parse().map(|port| Self::from((Ipv4Addr::LOCALHOST, port))).or(text.trim().parse());
        address.map_err(|_| format!("'{text}' is neither a port such as 9000 nor an address such as 0.0.0.0:9000"))
    }
}
