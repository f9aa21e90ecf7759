//! The terrain on the GPU against that on the CPU, and how nodes cover each other.

use glam::UVec2;
use glam::{DVec2, IVec2, Vec3Swizzles};

use super::*;
use crate::core::layout::{CHUNK_CELLS, CHUNK_SIDE, Cell};
use crate::media::album::{Loader, PhotoLibrary};
use crate::scene::Profile;
use crate::scene::gallery::GalleryDrawable;
use crate::scene::gallery::tests::{NEAR, NodeView, Setup};
use crate::scene::gallery::{Exhibits, GallerySettings, GalleryView, Photos, Terrain, TerrainLod, terrain};

const PLACES: [DVec2; 3] = [DVec2::ZERO, DVec2::new(1e6, -1e6), DVec2::new(-9e8, 9e8)];

fn view(at: DVec2, frame: UVec2) -> GalleryView {
    Setup { photos: 1, at: Some(at), frame, nodes: 60, ..NEAR }.start().view()
}

fn drawable(harness: &mut Harness, view: GalleryView) -> GalleryDrawable {
    let lod = TerrainLod::endless(
        &Profile { terrain_grains: 1, terrain_reach: 1000.0, ..Profile::default() },
        None,
        view.frame,
    );
    harness.run(|commands| {
        let library = PhotoLibrary::demo(Default::default());
        let (album, photos) = (library.album(), Photos::new(commands, Loader::new(library, 32, 32), true)?);
        let exhibits = Some(Exhibits::new(commands, album, photos, GallerySettings::default().lettering(), 1)?);
        Ok(GalleryDrawable {
            exhibits,
            has_afterimage: false,
            ..GalleryDrawable::of_terrain(view, Terrain::new(commands, lod)?)
        })
    })
}

#[test]
fn the_gpu_and_the_cpu_agree_on_the_terrain_at_the_origin_and_far_out() {
    let mut harness = Harness::new(true);
    for at in PLACES {
        let mut drawable = drawable(&mut harness, view(at, FULL_HD));
        drawable.terrain.chunks.cull(&drawable.view);
        let fills = drawable.terrain.chunks.fills.clone();
        harness.run(|commands| drawable.prepare(commands));
        let cells: Vec<Cell> = harness.read(&drawable.terrain.cells);
        assert!(fills.len() >= 4);
        for fill in fills {
            let (first, slot) = (fill.chunk * CHUNK_SIDE as i32, fill.slot * CHUNK_CELLS);
            for index in 0..CHUNK_CELLS {
                let cell = first + IVec2::new((index % CHUNK_SIDE) as i32, (index / CHUNK_SIDE) as i32);
                let world = terrain::position(cell);
                let ground = (world.xz() - first.as_dvec2() * terrain::CELL_SIZE).as_vec2();
                let expected = ground.extend(world.y as f32).extend(terrain::density(cell));
                let density = |own: &Cell| 2.0 * crate::core::math::packing::unpack_snorm_2x16(own.density_and_seed).x;
                let agrees = |own: &Cell| {
                    own.ground.extend(own.height).extend(density(own)).abs_diff_eq(expected, 1e-3)
                        && own.density_and_seed >> 16 == u32::from(terrain::seed(cell))
                };
                assert!(cells[slot as usize..][..CHUNK_CELLS as usize].iter().any(agrees), "{cell}: {expected}");
            }
        }
    }
}

#[test]
fn every_node_sits_on_a_particle() {
    let mut harness = Harness::new(true);
    for at in PLACES {
        let mut drawable = drawable(&mut harness, view(at, FULL_HD));
        harness.run(|commands| drawable.prepare(commands));
        let sprites = harness.sprites(&drawable);
        let is_framed = |node: &&NodeView| node.screen.min(FULL_HD.as_vec2() - node.screen).min_element() > 0.0;
        assert!(drawable.view.nodes.iter().filter(is_framed).count() >= 3);
        for node in drawable.view.nodes.iter().filter(is_framed) {
            assert!(sprites.iter().any(|sprite| sprite.centre.distance(node.screen) < 0.05), "{node:?}");
        }
    }
}

#[test]
fn an_overlap_of_nodes_is_never_darker_than_the_darker_one() {
    let (mut harness, size) = (Harness::new(false), UVec2::new(160, 90));
    let mut drawable = drawable(&mut harness, view(DVec2::ZERO, size));
    let mut renderer = Renderer::new(size, 1.0, RenderPath::Compute);
    let model = NodeView { radius_px: 35.0, unrevealed_radius_px: 35.0, ..drawable.view.nodes[0] };
    // Paper and paper, a fogged one over a near one, and half a photo over paper.
    for (visibility, hover) in [(1.0, 0.0), (0.3, 0.0), (1.0, 0.5)] {
        let behind = NodeView { screen: Vec2::new(65.0, 45.0), ..model };
        let before = NodeView { screen: Vec2::new(95.0, 45.0), visibility, hover, ..model };
        let [first, second, both] = [&[behind][..], &[before], &[behind, before]].map(|nodes| {
            drawable.view.nodes = nodes.to_vec();
            harness.run(|commands| drawable.prepare(commands));
            harness.draw(&mut renderer, &drawable, 0.0)
        });
        assert!(both.difference(&first) > 50.0 && both.difference(&second) > 50.0);
        let light = |pixel: &Vec4| pixel.truncate().element_sum() / 3.0;
        for ((first, second), both) in first.pixels.iter().zip(&second.pixels).zip(&both.pixels) {
            assert!(light(both) >= light(first).min(light(second)) - 1.0, "{first} and {second} give {both}");
        }
    }
}
