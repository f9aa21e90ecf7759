//! Settings are declared once, in a table. Flags, files, OSC, the panel, the library and the manual all read that table.

mod assignment;
mod colours;
mod control;
mod document;
mod table;
mod value;

pub use assignment::{Assignment, Origin, suggestion};
pub use colours::{Background, Colour, Gradient, MAX_GRADIENT_STOPS, opaque_colour};
pub use control::Control;
pub use document::{Document, SceneTable};
pub(crate) use table::settings;
pub use table::{Setting, SettingInfo, Settings, Update, Values};
pub(crate) use value::choices;
pub use value::{MAX_FRAME_SIDE, NameOrFile, Value, choice, default_of};
