//! What the room's equipment is told of, and the statistics count.

use serde::{Deserialize, Serialize};

use crate::scene::Notice;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Happening {
    /// The kiosk has woken, or gone to sleep.
    Awake(bool),
    /// Numbered from 1.
    Scene {
        number: usize,
        kind: String,
    },
    VisitBegan,
    VisitEnded {
        seconds: f64,
    },
    PhotoOpened {
        photo: String,
        by_visitor: bool,
    },
    PhotoClosed,
    Chose(String),
}

impl Happening {
    /// Whether it is a visitor's doing, which the statistics want.
    pub fn is_counted(&self) -> bool {
        matches!(
            self,
            Self::VisitBegan | Self::VisitEnded { .. } | Self::PhotoOpened { by_visitor: true, .. } | Self::Chose(_)
        )
    }
}

impl From<Notice> for Happening {
    fn from(notice: Notice) -> Self {
        match notice {
            Notice::Opened { photo, by_visitor } => Self::PhotoOpened { photo, by_visitor },
            Notice::Closed => Self::PhotoClosed,
            Notice::Chose(name) => Self::Chose(name),
        }
    }
}
