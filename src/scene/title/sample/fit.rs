//! Searches for the step that fills a particle budget.

/// The search stops once it is short of the budget by no more than this share.
const TOLERANCE: f64 = 0.002;
const BISECTIONS: usize = 24;
/// Few points make the count jump up and down as rows meet strokes, so nearby steps are tried as well.
const JUMPY_BELOW: usize = 200_000;
const NEARBY_STEPS: i32 = 600;
const NEARBY_SPACING: f32 = 0.0002;

/// `extent` is the ink's length or area in pixels, `dimensions` is 1 or 2 to match, and `count_at` counts samples.
pub fn step(budget: usize, extent: f64, dimensions: f64, count_at: impl Fn(f32) -> usize) -> f32 {
    if extent == 0.0 {
        return 1.0;
    }
    let good_enough = budget - (budget as f64 * TOLERANCE) as usize;
    let aim = (budget.midpoint(good_enough) as f64).max(0.1);
    let mut step = (extent / aim).powf(dimensions.recip()) as f32;
    let (mut too_fine, mut coarse_enough) = (step / 4.0, f32::INFINITY);
    let mut best = (0, step);
    for tries in 1.. {
        let count = count_at(step);
        if count > budget {
            too_fine = step;
        } else {
            coarse_enough = step;
            best = if count >= best.0 { (count, step) } else { best };
        }
        if coarse_enough.is_finite() && (best.0 >= good_enough || tries >= BISECTIONS) {
            break;
        }
        let guess = step * (count as f64 / aim).powf(dimensions.recip()).clamp(0.5, 2.0) as f32;
        let in_bracket = too_fine < guess && guess < coarse_enough;
        step = if in_bracket { guess } else { too_fine.midpoint(coarse_enough.min(2.0 * too_fine)) };
    }
    let centre = best.1;
    for offset in (1..=NEARBY_STEPS / 2).flat_map(|offset| [offset, -offset]) {
        if best.0 >= good_enough || budget >= JUMPY_BELOW {
            break;
        }
        let step = centre * (1.0 + offset as f32 * NEARBY_SPACING);
        let count = count_at(step);
        if count > best.0 && count <= budget {
            best = (count, step);
        }
    }
    best.1
}
