//! Real windows, driven by a pointer and keys.

use glam::UVec2;
use serde_json::Value;

use crate::gallery::{GALLERY, TEAL, central_node, nodes, screen, with_photos};
use crate::support::{Desktop, Run, Sandbox, wait_for, wait_until};

#[test]
fn a_title_draws_follows_the_size_of_its_window_and_closes() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    let title = "title EMBER --hold 600 --glow 0 --fps 10";
    let window = desktop.open(&mut sandbox.emberfield(&format!("{title} --size 320x180 --validate")));
    let [small, tall] = ["320x180", "201x333"].map(|size| sandbox.render(&format!("{title} --size {size}")));
    window.shows("the title", |shown| *shown == small);
    (1..20).for_each(|step| window.resize(step * 20, 400 - step * 20));
    window.resize(1, 400);
    wait_until("a word about the sliver", || window.notes().contains("too narrow"));
    window.resize(201, 333);

    window.shows("the title, set again for the new size", |shown| *shown == tall);
    window.ask_to_close();
    window.closes();
}

#[test]
fn the_preview_pauses_steps_and_scrubs_through_the_frames_of_the_export() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    let title = "title EMBER --size 320x180 --fps 10 --afterimage 0.9";
    sandbox.emberfield(&format!("{title} --out %d.png")).succeeds();
    let window = desktop.open(&mut sandbox.emberfield(&format!("{title} --validate")));
    let is_at = |frame: u32| {
        wait_until("the frame's number", || window.title().contains(&format!("frame {frame} of 39")));
        let exported = sandbox.picture(&format!("{frame}.png"));
        window.shows("the exported frame", |shown| shown.difference(&exported) <= 1);
    };
    window.press("space");
    wait_until("a pause", || window.title().contains("frame"));
    for (keys, frame) in [("Home", 0), ("Up Up Right", 21), ("Left Left", 19), ("End Right", 39)] {
        window.press(keys);
        is_at(frame);
    }
    window.point(123, 50);
    desktop.xdotool("click 1");
    is_at(15);
    window.press("l space");
    is_at(39);
    window.press("l space");
    wait_until("it to play on", || window.title() == "emberfield");
    window.press("Escape");
    window.closes();
}

#[test]
fn the_preview_follows_its_settings_file_and_outlives_a_broken_one() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::start());
    let save = |more: &str| sandbox.write("title.toml", format!("text = 'EMBER'\nhold = 600\nglow = 0\n{more}"));
    save("color = 'red'");
    let window =
        desktop.open(&mut sandbox.emberfield("title --settings title.toml --size 320x180 --fps 10 --validate"));
    window.shows("red letters", |shown| shown.count([255, 0, 0, 255]) > 500);
    save("colr = 'lime'");
    wait_until("an error", || window.notes().contains("title.toml:4: colr"));
    window.shows("red letters still", |shown| shown.count([255, 0, 0, 255]) > 500);
    save("color = 'lime'\nbackground = 'transparent'");
    window.shows("green letters on a checkerboard", |shown| {
        let [first, second, third] = [0, 16, 32].map(|x| shown.at(UVec2::new(x, 0)));
        shown.count([0, 255, 0, 255]) > 500 && first != second && first == third
    });
    window.press("Escape");
    window.closes();
}

#[test]
fn a_visitor_drags_zooms_hovers_opens_and_closes_and_it_replays() {
    let (sandbox, desktop) = (with_photos(3), Desktop::start());
    let window = desktop.open(&mut sandbox.emberfield(&format!("{GALLERY} --fps 15 --record visit --validate")));
    let frame_where =
        |what, test: &dyn Fn(&Value) -> bool| wait_for(what, || sandbox.json_lines("trace").pop().filter(test));
    let first = frame_where("a frame", &|_| true);

    window.point(300, 150);
    desktop.xdotool("mousedown 1 mousemove_relative 20 10 sleep 0.1 mousemove_relative 30 20 sleep 0.5 mouseup 1");
    frame_where("the ground to move", &|frame| frame["target"][0].as_f64() < first["target"][0].as_f64());
    desktop.xdotool("click 4");
    frame_where("a closer view", &|frame| frame["zoom"].as_f64() > Some(0.92));
    let resting = wait_for("the camera to rest", || match &sandbox.json_lines("trace")[..] {
        [.., before, _, last] if screen(central_node(before)).distance(screen(central_node(last))) < 0.1 => {
            Some(last.clone())
        }
        _ => None,
    });

    let node = central_node(&resting);
    window.point(screen(node).x as u32, screen(node).y as u32);
    window.shows("the photo in its node", |shown| (1000..10_000).contains(&shown.count(TEAL)));
    desktop.xdotool("click 1");
    window.shows("the whole photo", |shown| shown.count(TEAL) > 50_000);
    let open = frame_where("a selection", &|frame| frame["selected"] == node["photo"]);
    window.press("Escape");
    window.shows("paper again", |shown| shown.count(TEAL) == 0);
    window.press("Escape");
    window.closes();

    sandbox.render(&format!("{GALLERY} --replay visit --time {}", open["time"]));
    let replayed = sandbox.json_lines("trace").pop().unwrap();
    let [live, replayed] = [&open, &replayed].map(|frame| (&frame["selected"], nodes(frame).last().unwrap()));
    assert_eq!((live.0, &live.1["cell"]), (replayed.0, &replayed.1["cell"]));
    assert!(screen(live.1).distance(screen(replayed.1)) < 0.1);
}

#[test]
fn a_screen_with_ten_bits_a_channel_gets_a_window() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::with_depth("320x180", 30));
    let mut title = sandbox.emberfield("title EMBER --size 320x180 --duration 0.3 --loop=false --validate");
    let notes = title.env("DISPLAY", &desktop.display).succeeds().notes;
    assert!(!notes.contains("drawing failed"), "{notes}");
}
