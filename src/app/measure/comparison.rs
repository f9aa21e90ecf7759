//! How this build's times compare with a baseline's.

use serde::Serialize;

use super::table::Table;

#[derive(Serialize)]
pub struct Comparison {
    pub against: String,
    pub changes: Vec<Change>,
}

impl Comparison {
    pub(super) fn table(&self) -> Table {
        let columns = ["scene", "verdict", "baseline ms", "ms", "change", "98% interval", "turns"];
        let mut table = Table::new(format!("Against {} (measured)", self.against), &columns, 2);
        let percent = |ratio: f64| format!("{:+.1}%", (ratio - 1.0) * 100.0);
        for Change { scene, baseline_ms, ms, ratio, interval, turns, slower } in &self.changes {
            let interval = interval.map_or_else(|| "-".into(), |ends| ends.map(percent).join(" to "));
            table.push(
                [scene.clone(), if *slower { "slower" } else { "no slowdown beyond noise" }.into()],
                [format!("{baseline_ms:.2}"), format!("{ms:.2}"), percent(*ratio), interval, turns.to_string()],
            );
        }
        table
    }
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub scene: String,
    pub baseline_ms: f64,
    pub ms: f64,
    /// The median of this build's time over the baseline's.
    pub ratio: f64,
    /// Where the true ratio lies, if the turns were enough to tell.
    pub interval: Option<[f64; 2]>,
    pub turns: usize,
    pub slower: bool,
}
