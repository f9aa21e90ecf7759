//! SVG error messages.

pub const INVALID: &str = "it is not valid SVG: export it again as plain SVG";

pub const UNSUPPORTED_HINT: &str = "flatten or outline that part, or export the logo as a PNG";
