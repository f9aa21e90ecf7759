//! Visit statistics: counts for each day, with nothing about any one visit or person.

mod counts;
mod spreadsheet;
mod store;
#[cfg(test)]
mod tests;

pub use self::counts::{Counts, LENGTHS, Statistics, Tally};
pub use self::spreadsheet::{names_csv, visits_csv};
pub use self::store::Store;
