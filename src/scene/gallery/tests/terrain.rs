use glam::{dvec2, dvec3, ivec2};

use super::super::terrain::{LAYERS, cell_at, density, fog, position, smooth_height};
use super::*;

/// Simplex noise as it is usually written, in floats throughout.
fn simplex(p: DVec2) -> f64 {
    let (skew, unskew) = ((3f64.sqrt() - 1.0) / 2.0, (3.0 - 3f64.sqrt()) / 6.0);
    let permute = |v: f64| (v * (34.0 * v + 1.0)).rem_euclid(289.0);
    let cell = (p + p.element_sum() * skew).floor();
    let offset = p - cell + cell.element_sum() * unskew;
    let middle = if offset.x >= offset.y { DVec2::X } else { DVec2::Y };
    let corners = [DVec2::ZERO, middle, DVec2::ONE].map(|step| {
        let from_corner = offset - step + step.element_sum() * unskew;
        let lattice = (cell + step).rem_euclid(DVec2::splat(289.0));
        let ring = 2.0 * (permute(permute(lattice.y) + lattice.x) / 41.0).fract() - 1.0;
        let gradient = dvec2(ring - (ring + 0.5).floor(), ring.abs() - 0.5);
        let norm = 1.792_842_914_001_59 - 0.853_734_720_953_14 * gradient.length_squared();
        (0.5 - from_corner.length_squared()).max(0.0).powi(4) * norm * gradient.dot(from_corner)
    });
    130.0 * corners.iter().sum::<f64>()
}

fn hills(p: DVec2) -> f64 {
    -40.0 * simplex(p * 0.0013 + 4.0) - 90.0 * simplex(p * 0.0006 + 32.0)
}

fn cells_around(centre: IVec2, stride: i32) -> impl Iterator<Item = IVec2> {
    (-50..50).flat_map(move |z| (-50..50).map(move |x| centre + ivec2(x, z) * stride))
}

#[test]
fn agrees_with_the_formulas_at_the_origin_and_a_million_units_out() {
    for centre in [IVec2::ZERO, ivec2(100_000, -100_000), ivec2(-100_000, 70_000)] {
        for cell in cells_around(centre, 3) {
            let p = cell.as_dvec2() * 10.0;
            let n = |frequency: f64, offset: f64| simplex(p * frequency + offset);
            let dense =
                0.12 + 0.85 * n(0.0028, 7.0) + 0.5 * n(0.0011, 19.0) + 0.45 * n(0.027, 3.0) + 0.55 * n(0.23, 11.0);
            assert_near(density(cell), dense, 1e-5);

            let height = hills(p) + 10.0 * n(200.0, 12.0);
            let particle = dvec3(p.x + 8.0 * (n(0.3, 0.0) - 0.5), height, p.y + 8.0 * (n(0.4, 0.0) - 0.5));
            assert_near(position(cell).distance(particle), 0.0, 2e-4);

            let between = p + dvec2(3.7, 9.9);
            assert_near(smooth_height(between), hills(between), 2e-4);
        }
    }
}

#[test]
fn holes_and_dense_cells_have_their_shares() {
    let share =
        |keep: fn(f32) -> bool| cells_around(IVec2::ZERO, 37).filter(|&c| keep(density(c))).count() as f64 / 1e4;
    assert_near(share(|density| density < 0.0), 0.42, 0.015);
    assert_near(share(|density| density > 0.75), 0.14, 0.015);
}

#[test]
fn the_cell_at_the_origin_is_as_wide_as_any() {
    assert_eq!(cell_at(dvec2(-0.1, 9.9)), ivec2(-1, 0));
}

#[test]
fn fog_leaves_one_part_in_e_at_its_own_depth() {
    assert_near(fog(1.0 / 0.0006, 1.0), (-1f64).exp(), 1e-6);
}

#[test]
fn a_layer_is_eight_words_that_end_in_weight_and_bias() {
    let words: &[f32] = bytemuck::cast_slice(&LAYERS);
    assert_eq!(words.len(), 9 * 8);
    assert_eq!((&words[6..8], &words[70..]), (&[0.85, 0.12][..], &[8.0, -4.0][..]));
}
