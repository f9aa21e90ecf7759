//! The staff page, and what monitoring reads. It only ever sees a snapshot, so no client can reach the show.

mod hosts;
mod metrics;
mod page;
mod problems;
mod routes;
mod server;
mod snapshot;
#[cfg(test)]
mod tests;
mod visits;

pub use self::server::Server;
pub use self::snapshot::{Picture, Snapshot};
