//! The flags that send a show to a file, and the choice between that and a window.

use super::options::PlayOptions;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::ProgressBar;
use strum::VariantNames;

use super::report::progress;
use super::screen;
use super::signals::cancel_on_signal;
use super::usage_hints;
use crate::app::export::Export;
use crate::core::error::UsageError;
use crate::core::math::{FrameRange, checked_seconds};
use crate::media::encode::{Alpha, Destination};
use crate::show::ShowSource;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Renders to a file in place of a window: x.png, frames/%04d.png, .mp4, .mov, .webm or .gif
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: Option<PathBuf>,
    /// The moment that one PNG shows, or that a window starts at; by default, 0
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_hyphen_values = true)]
    time: Option<f64>,
    /// Renders only frames A to B - 1, with the numbers and pixels that a full render gives them
    #[arg(long, value_name = "A..B", requires = "out")]
    range: Option<FrameRange>,
    /// How a transparent file stores its colours: straight or premultiplied
    #[arg(long, value_name = "KIND", default_value_t, value_parser = PossibleValuesParser::new(Alpha::VARIANTS).try_map(|name| name.parse::<Alpha>()))]
    alpha: Alpha,
}

impl Output {
    /// The time that a window starts at; none if the show goes to a file.
    pub fn window_start(&self) -> Option<f64> {
        self.out.is_none().then_some(self.time.unwrap_or(0.0))
    }

    pub fn export_or_play(self, source: ShowSource, options: PlayOptions) -> Result<()> {
        let Self { out, time, range, alpha } = self;
        usage_hints::ensure_distinct([&out, &options.trace, &options.record].map(Option::as_deref))?;
        let destination = out.map(Destination::new).transpose().map_err(|error| UsageError(format!("{error:#}")))?;

        let Some(destination) = destination else {
            return screen::play_scene(source, &options, time.unwrap_or(0.0));
        };
        let show = source.read()?;
        let (duration, cancel) = (options.duration, cancel_on_signal()?);
        let bar = || progress("{wide_bar} {pos}/{len} frames, {eta} left");
        let bar = if destination.is_still() { ProgressBar::hidden() } else { bar()? };
        let count = |done, total| {
            bar.set_length(total);
            bar.set_position(done);
            if done == total {
                bar.finish_and_clear();
            }
            ControlFlow::Continue(())
        };
        Export { destination, time, duration, range, alpha, cancel }.run(show, |inputs| options.journal(inputs), count)
    }
}

pub fn seconds(text: &str) -> Result<f64> {
    checked_seconds(text.parse().unwrap_or(f64::NAN))
}
