//! Looks for the least error within a time, over settings that each go down a ladder of levels.
//!
//! It walks down from full quality, always by the step that saves the most time for its error. Once in budget it
//! takes back what it can, and then tries doing without some of each downgrade that it made.

use anyhow::Result;

use crate::core::math::statistics::greatest;

/// A step must save this share of the time, or its gain may be noise.
const LEAST_SAVING: f64 = 0.03;
/// A switch that makes frames take this many times as long is left alone from then on.
const HOPELESS: f64 = 2.0;
/// An error this small does not count against a step.
const LEAST_ERROR: f64 = 0.05;
/// No further alternative is begun once this many candidates have been tried.
const ENOUGH_TRIES: usize = 40;

/// A level for each setting. Zero is full quality.
pub type Levels = Vec<u8>;

#[derive(Clone, Copy)]
pub struct Ladder {
    pub last: u8,
    /// How many levels make a step that can be told from noise.
    pub stride: u8,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// Each scene's slowest frame.
    pub scene_ms: Vec<f64>,
    pub error: f64,
}

impl Outcome {
    pub fn ms(&self) -> f64 {
        greatest(self.scene_ms.iter().copied())
    }

    /// Unlike the slowest time, this falls when any scene that is too slow gets faster.
    fn excess_ms(&self, target_ms: f64) -> f64 {
        self.scene_ms.iter().map(|ms| (ms - target_ms).max(0.0)).sum()
    }
}

pub trait Probe {
    fn probe(&mut self, levels: &[u8]) -> Result<Outcome>;
}

pub struct Search<P> {
    pub prober: P,
    pub tried: Vec<(Levels, Outcome)>,
    ladders: Vec<Ladder>,
}

impl<P: Probe> Search<P> {
    pub fn new(ladders: Vec<Ladder>, prober: P) -> Self {
        Self { prober, tried: Vec::new(), ladders }
    }

    pub fn outcome(&mut self, levels: &[u8]) -> Result<Outcome> {
        if let Some((_, outcome)) = self.tried.iter().find(|(tried, _)| tried == levels) {
            return Ok(outcome.clone());
        }
        let outcome = self.prober.probe(levels)?;
        self.tried.push((levels.to_vec(), outcome.clone()));
        Ok(outcome)
    }

    /// The best levels within a time or, if there are none, the best that are about as fast as any.
    pub fn best_within(&mut self, mut target_ms: f64) -> Result<Levels> {
        let reached = self.descend(vec![0; self.ladders.len()], None, target_ms)?;
        if self.least_error(target_ms).is_none() {
            // Steps that are each lost in the noise may still add up.
            let lowest =
                self.ladders.iter().zip(&reached).map(|(it, &level)| if it.last > 1 { it.last } else { level });
            self.outcome(&Vec::from_iter(lowest))?;
            let fastest_ms = self.tried.iter().map(|(_, outcome)| outcome.ms()).fold(f64::INFINITY, f64::min);
            if fastest_ms > target_ms {
                target_ms = fastest_ms * (1.0 + LEAST_SAVING);
            }
        }
        let mut best = self.take_back(reached, target_ms)?;
        for knob in 0..self.ladders.len() {
            if best[knob] > 0 && self.tried.len() < ENOUGH_TRIES {
                let level = best[knob].saturating_sub(self.ladders[knob].stride);
                let reached = self.descend(with(&best, knob, level), Some(knob), target_ms)?;
                best = self.take_back(reached, target_ms)?;
            }
        }
        Ok(best)
    }

    /// The first of `count` ever faster candidates that is within a time, or else the last.
    pub fn first_within(&mut self, count: u8, target_ms: f64, candidate: impl Fn(u8) -> Levels) -> Result<Levels> {
        let (mut first, mut last) = (0, count - 1);
        while first < last {
            let middle = first.midpoint(last);
            if self.outcome(&candidate(middle))?.ms() <= target_ms { last = middle } else { first = middle + 1 }
        }
        self.outcome(&candidate(last)).map(|_| candidate(last))
    }

    fn least_error(&self, target_ms: f64) -> Option<Levels> {
        let within = || self.tried.iter().filter(|(_, outcome)| outcome.ms() <= target_ms);
        // Blur can score better than other particles in other places, but nothing is given up that saves no time.
        let is_outdone = |levels: &Levels| {
            within().any(|(other, _)| other != levels && other.iter().zip(levels).all(|(other, own)| other <= own))
        };
        let needed = within().filter(|(levels, _)| !is_outdone(levels));
        needed.min_by(|(_, a), (_, b)| a.error.total_cmp(&b.error)).map(|(levels, _)| levels.clone())
    }

    /// Raises each setting as high as the time allows, and gives the best so far.
    fn take_back(&mut self, mut here: Levels, target_ms: f64) -> Result<Levels> {
        if self.outcome(&here)?.ms() > target_ms {
            here = self.least_error(target_ms).unwrap_or(here);
        }
        for knob in 0..here.len() {
            // Most settings have no room at all, which one try shows.
            if here[knob] > 0 && self.outcome(&with(&here, knob, here[knob] - 1))?.ms() <= target_ms {
                here = self.first_within(here[knob], target_ms, |level| with(&here, knob, level))?;
            }
        }
        Ok(self.least_error(target_ms).unwrap_or(here))
    }

    /// Steps down until in budget, or until no step saves anything.
    fn descend(&mut self, mut here: Levels, held: Option<usize>, target_ms: f64) -> Result<Levels> {
        // What a step was last found to be worth. Only the most promising is tried again, until one keeps its promise.
        let mut worths = vec![f64::INFINITY; here.len()];
        for round in 1.. {
            if self.outcome(&here)?.ms() <= target_ms {
                break;
            }
            let mut steps = vec![None; here.len()];
            here = loop {
                let can_move = |&knob: &usize| Some(knob) != held && here[knob] < self.ladders[knob].last;
                let open = (0..here.len()).filter(can_move).filter(|&knob| steps[knob].is_none() || worths[knob] > 0.0);
                let Some(knob) = open.max_by(|&a, &b| worths[a].total_cmp(&worths[b])) else { return Ok(here) };
                match steps[knob].take() {
                    Some(step) => break step,
                    None => {
                        (worths[knob], steps[knob]) = self.step(&here, knob, target_ms).map(|(w, s)| (w, Some(s)))?
                    }
                }
            };
            // What saved nothing may do so once other costs have gone.
            worths.iter_mut().filter(|worth| **worth == 0.0 && round % 2 == 0).for_each(|worth| *worth = f64::INFINITY);
        }
        Ok(here)
    }

    /// A step down one ladder, and the milliseconds that it saves for each unit of error.
    fn step(&mut self, here: &[u8], knob: usize, target_ms: f64) -> Result<(f64, Levels)> {
        let (Ladder { last, stride }, before) = (self.ladders[knob], self.outcome(here)?);
        // A first step may cost more than it saves, as when it adds a pass that resamples.
        for strides in [1, 2] {
            let next = with(here, knob, (here[knob] + strides * stride).min(last));
            let after = self.outcome(&next)?;
            if after.ms() > HOPELESS * before.ms() && last == 1 {
                self.ladders[knob].last = 0;
            }
            if before.excess_ms(0.0) - after.excess_ms(0.0) > LEAST_SAVING * before.ms() {
                let saved_ms = (before.excess_ms(target_ms) - after.excess_ms(target_ms)).max(0.0);
                return Ok((saved_ms / (after.error - before.error).max(LEAST_ERROR), next));
            }
        }
        Ok((0.0, here.to_vec()))
    }
}

pub fn with(levels: &[u8], knob: usize, level: u8) -> Levels {
    let mut levels = levels.to_vec();
    levels[knob] = level;
    levels
}
