//! A report as CSV: a row for each run.

use anyhow::Result;

use super::report::{Report, Run};

impl Report {
    pub fn to_csv(&self) -> Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for (index, run) in self.runs.iter().enumerate() {
            let (names, values): (Vec<_>, Vec<_>) = self.cells(run).into_iter().unzip();
            if index == 0 {
                writer.write_record(names)?;
            }
            writer.write_record(values)?;
        }
        Ok(writer.into_inner()?)
    }

    fn cells(&self, run: &Run) -> Vec<(String, String)> {
        let (ms, work) = (|ms: f64| format!("{ms:.3}"), run.work);
        let fixed = [
            ("scene", inert(&run.label())),
            ("profile", inert(&run.profile)),
            ("path", run.path.to_string()),
            ("size", run.size_text()),
            ("particles", run.particles.to_string()),
            ("device", inert(&self.device.name)),
            ("driver", inert(&self.device.driver)),
            ("software", self.device.software.to_string()),
            ("source", run.source.to_string()),
            ("p50_ms", ms(run.frame_ms.p50)),
            ("p95_ms", ms(run.frame_ms.p95)),
            ("p99_ms", ms(run.frame_ms.p99)),
            ("spread_ms", ms(run.frame_ms.spread)),
            ("cpu_ms", ms(run.cpu_ms.p50)),
            ("gpu_ms", ms(run.gpu_ms.p50)),
            ("simulated", work.simulated.to_string()),
            ("drawn", work.drawn.to_string()),
            ("overdraw", format!("{:.2}", work.overdraw)),
            ("vertices", work.vertices.to_string()),
            ("fragments", work.fragments.to_string()),
            ("moved_bytes", work.moved_bytes.to_string()),
            ("memory_bytes", work.memory_bytes.to_string()),
            ("budget_ms", ms(run.budget_ms)),
            ("budgets", run.verdict()),
        ];
        let pass = |name: &str| (format!("{}_ms", name.replace(' ', "_")), run.pass_ms(name).map_or_default(ms));
        let fixed = fixed.into_iter().map(|(name, value)| (name.to_owned(), value));
        // After the passes, so that the columns before keep their places.
        let later = [
            ("pipelined_p50_ms", Some(run.pipelined_ms.p50)),
            ("pipelined_p95_ms", Some(run.pipelined_ms.p95)),
            ("floor_p95_ms", run.floor_ms.map(|floor| floor.p95)),
        ];
        let later = later.map(|(name, value)| (name.to_owned(), value.map_or_default(ms)));
        fixed.chain(self.pass_names().into_iter().map(pass)).chain(later).collect()
    }
}

/// Text that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}
