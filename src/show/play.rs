//! The settings of a show that a lone title or gallery has no use for.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;

use anyhow::Result;
use strum::{Display, EnumString, VariantNames};

use super::hours::{Holidays, Hours};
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
        /// Where to send OSC about scenes, visitors and opened photos, so that sound and light can follow.
        live osc_out: Option<SocketAddr> = "none", "PORT|ADDRESS:PORT";
        /// A UDP port for touches over TUIO from this machine, usually 3333; ADDRESS:PORT as for osc.
        live tuio: Option<SocketAddr> = "none", "PORT|ADDRESS:PORT";
        /// When a kiosk plays, in local time and OpenStreetMap's opening_hours syntax, such as "Tu-Su 10:00-18:00".
        live hours: Option<Hours> = "none";
        /// The country whose public holidays PH stands for in hours, as a code such as FR.
        live holidays: Option<Holidays> = "none";
        /// A port for a kiosk's staff page on this machine; ADDRESS:PORT lets in all who can reach that address.
        live web: Option<SocketAddr> = "none", "PORT|ADDRESS:PORT";
        /// Further host names that the staff page answers to, besides this machine's own name and address.
        live web_names: Vec<String> = "", "NAME";
        /// Whether a kiosk counts visits, opened photos and chosen filters.
        live statistics: bool = "true";
    }
}

impl PlaySettings {
    /// Gives the hours their holidays.
    pub(super) fn resolved(self) -> Result<Self> {
        Ok(Self { hours: self.hours.as_ref().map(|hours| hours.with(self.holidays)).transpose()?, ..self })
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
