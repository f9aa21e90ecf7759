//! Where one visit ends and the next begins. A screen cannot tell people apart, so a pause does.

use crate::app::kiosk::happening::Happening;

const PAUSE_SECONDS: f64 = 30.0;

/// The times of the first and the latest sign of the visit that is going on.
#[derive(Default)]
pub struct Visit(Option<(f64, f64)>);

impl Visit {
    pub fn follow(&mut self, seconds: f64, is_anyone_there: bool) -> Option<Happening> {
        match (&mut self.0, is_anyone_there) {
            (Some((_, latest)), true) => *latest = seconds,
            (Some((_, latest)), false) if seconds - *latest >= PAUSE_SECONDS => return self.end(),
            (None, true) => {
                self.0 = Some((seconds, seconds));
                return Some(Happening::VisitBegan);
            }
            (_, false) => {}
        }
        None
    }

    pub fn end(&mut self) -> Option<Happening> {
        self.0.take().map(|(first, latest)| Happening::VisitEnded { seconds: latest - first })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_pause_is_part_of_a_visit_and_the_last_is_not() {
        let mut visit = Visit::default();
        let is_there = |second| matches!(second, 10..=20 | 45..=50 | 100);
        let told = (0..200).filter_map(|second| Some((second, visit.follow(second.into(), is_there(second))?)));
        let (began, ended) = (Happening::VisitBegan, |seconds| Happening::VisitEnded { seconds });
        assert_eq!(Vec::from_iter(told), [(10, began.clone()), (80, ended(40.0)), (100, began), (130, ended(0.0))]);
    }
}
