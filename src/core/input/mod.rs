//! What a visitor does, apart from any window, so that it can be recorded, scripted and replayed.

mod presence;
mod recording;
#[cfg(test)]
mod tests;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use presence::Presence;
pub use recording::{Recording, TimedEvent};

/// One action of a visitor. Positions are fractions of the frame from its top left, so they suit any size.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Event {
    /// The pointer moved.
    PointerMove {
        /// Where it is now.
        at: Vec2,
    },
    /// The pointer left the frame.
    PointerLeave,
    /// A button went down where the pointer is.
    Press {
        /// Which one.
        #[serde(default)]
        button: Button,
    },
    /// A button came up.
    Release {
        /// Which one.
        #[serde(default)]
        button: Button,
    },
    /// The wheel turned.
    Wheel {
        /// Positive away from the visitor, which zooms in.
        lines: f32,
    },
    /// Fingers slid up or down a trackpad.
    Scroll {
        /// Signed like the lines of a wheel.
        pixels: f32,
    },
    /// Fingers spread or closed on a trackpad.
    Pinch {
        /// Their distance over what it was at the last event: above 1 zooms in.
        scale: f32,
    },
    /// Fingers turned on a trackpad.
    Rotate {
        /// Anticlockwise, since the last event.
        degrees: f32,
    },
    /// A finger landed on the screen.
    TouchStart {
        /// Names the finger until it lifts.
        id: u64,
        /// Where it landed.
        at: Vec2,
    },
    /// A finger moved.
    TouchMove {
        /// Which one.
        id: u64,
        /// Where it is now.
        at: Vec2,
    },
    /// A finger lifted.
    TouchEnd {
        /// Which one.
        id: u64,
    },
    /// The system took a finger away; this is never a tap.
    TouchCancel {
        /// Which one.
        id: u64,
    },
    /// A key went down. The keyboard's automatic repeats should not be sent.
    KeyDown {
        /// Which one.
        key: Key,
    },
    /// A key came up.
    KeyUp {
        /// Which one.
        key: Key,
    },
    /// A character was typed, while the scene takes text.
    Text {
        /// Which one.
        character: char,
    },
    /// The window lost the focus, so whatever is held will never be released.
    FocusLost,
    /// A sensor has seen someone, who counts as a visitor without touching anything.
    Sensed,
}

impl Event {
    /// Whether this is the pointer's move that X11 makes up just before each event of the first finger.
    pub fn is_echo_of(&self, next: &Self) -> bool {
        match (self, next) {
            (Self::PointerMove { at }, Self::TouchStart { at: finger, .. } | Self::TouchMove { at: finger, .. }) => {
                at == finger
            }
            (Self::PointerMove { .. }, Self::TouchEnd { .. } | Self::TouchCancel { .. }) => true,
            _ => false,
        }
    }

    /// Whether every number in it is finite. Trackpad drivers are known to report NaN.
    pub fn is_finite(&self) -> bool {
        match *self {
            Self::PointerMove { at } | Self::TouchStart { at, .. } | Self::TouchMove { at, .. } => at.is_finite(),
            Self::Wheel { lines: amount }
            | Self::Scroll { pixels: amount }
            | Self::Pinch { scale: amount }
            | Self::Rotate { degrees: amount } => amount.is_finite(),
            _ => true,
        }
    }
}

/// A mouse button.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Button {
    /// Drags and clicks.
    #[default]
    Left,
    /// Turns.
    Right,
}

/// A key, by what it does. The window decides which keys of the keyboard these are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Key {
    /// Travels left; in the detail view, goes to the previous photo.
    Left,
    /// Travels right; in the detail view, goes to the next photo.
    Right,
    /// Travels forward.
    Up,
    /// Travels back.
    Down,
    /// Comes closer.
    ZoomIn,
    /// Draws away.
    ZoomOut,
    /// Looks further left.
    TurnLeft,
    /// Looks further right.
    TurnRight,
    /// Chooses the next photo on screen, from left to right.
    Next,
    /// Chooses the previous photo on screen.
    Previous,
    /// Opens the chosen photo, or closes the open one.
    Open,
    /// Closes the open photo or the finder, or else forgets the choice.
    Escape,
    /// Opens the finder, to type in.
    Find,
    /// Takes back the last character that was typed.
    Erase,
}
