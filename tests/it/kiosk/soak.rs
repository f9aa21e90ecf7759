//! Days of a show on a fast clock, with visitors, changing photos, saves and staff who look at the page.
//! All that it uses must level off.

use std::thread::sleep;
use std::time::Duration;

use chrono::DateTime;
use image::{Rgb, RgbImage};

use super::hours::ZONE;
use super::room::touch;
use super::*;

const DAY_SECONDS: f64 = 86_400.0;
/// The month ends, and summer time begins, within 30 days.
const START: &str = "2027-03-15T06:00:00Z";
const PHOTOS: u32 = 12;
/// A software driver's memory is the process's, and large photos would hide a slow leak as they come and go.
const SMALL_PHOTOS: &str = "texture-size = 32\nparticles = 8000\nterrain-reach = 1800\nglow = false\n";
/// Each with the growth that is put down to chance: a share, and an amount.
const GAUGES: [(&str, f64, f64); 8] = [
    ("memory_bytes", 0.05, 0.0),
    // Three open photos.
    ("device_memory_bytes", 0.0, 1e6),
    ("vulkan_objects", 0.0, 30.0),
    ("open_files", 0.0, 3.0),
    ("cache_files", 0.0, 6.0),
    ("state_files", 0.0, 3.0),
    ("supervisor_bytes", 0.05, 5e5),
    ("supervisor_files", 0.0, 3.0),
];
/// One renderer then plays throughout, so that its smallest leak adds up.
const ALWAYS: &str = "24/7";
const DAILY: &str = "06:00-23:00";

#[test]
fn a_day_levels_off() {
    soak(1.0, 1200, ALWAYS);
}

#[test]
#[ignore = "takes minutes"]
fn thirty_days_level_off() {
    soak(30.0, 7200, ALWAYS);
}

#[test]
#[ignore = "takes minutes"]
fn thirty_days_and_nights_level_off() {
    soak(30.0, 7200, DAILY);
}

/// The fast clock leaves titles too little time to be stirred.
#[test]
fn stirring_on_and_on_takes_no_more_memory() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare("160x96"));
    save(&sandbox, &[&title(RED)]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "--fps 60");
    let stir_until = |frames: u64| {
        wait_for("stirred frames", || {
            desktop.xdotool("mousemove 30 48 sleep 0.1 mousemove 130 48 sleep 0.1");
            let renderer_status = kiosk.status()["renderer"].take();
            (renderer_status["in_use"] == true && renderer_status["frames"].as_u64() >= Some(frames))
                .then_some(renderer_status)
        })
    };
    let number = |renderer_status: &Value, name: &str| renderer_status[name].as_u64().unwrap();
    let warm = stir_until(number(&stir_until(0), "frames") + 30);
    let later = stir_until(number(&warm, "frames") + 120);
    assert!(number(&later, "memory_bytes") < number(&warm, "memory_bytes") + 5_000_000, "{warm} then {later}");
    kiosk.stop();
}

fn soak(days: f64, speed: u32, hours: &str) {
    let (sandbox, desktop, desk) = (Sandbox::new(), Desktop::bare("160x96"), Listener::new());
    let room = format!("hours = '{hours}'\nweb = 0\nosc = 0\ntuio = 0\nosc-out = {}\n", desk.port());
    // In seconds of the show: a title lasts a quarter of a real second, and a gallery one or more.
    let (title, gallery) = (speed / 4, speed);
    let save_show = |text: u32| {
        let title = format!("[[scene]]\nkind = 'title'\ntext = '{}'\nduration = {title}\n", text % 10);
        save(&sandbox, &[&room, &title, GALLERY, &format!("duration = {gallery}\nquiet = {}\n", speed / 4)]);
    };
    let photo = |number: u32| sandbox.path(&format!("photos/{number}.png"));
    let add_photo = |number| RgbImage::from_pixel(64, 48, Rgb([number as u8, 90, 200])).save(photo(number)).unwrap();
    fs::create_dir(sandbox.path("photos")).unwrap();
    (0..PHOTOS).for_each(add_photo);
    save_show(0);
    sandbox.write("small.toml", SMALL_PHOTOS);
    let mut command = Kiosk::command(&sandbox, &format!("--profile small.toml --fps 30 --drill-speed {speed}"));
    command.args(["--drill-clock", START]).env("TZ", ZONE);
    command.env("DISPLAY", &desktop.display).env("XDG_CACHE_HOME", sandbox.path("cache"));
    let kiosk = Kiosk::spawn(&sandbox, command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR")));
    kiosk.plays();

    let count = |folder: &str| fs::read_dir(sandbox.path(folder)).map_or(0, Iterator::count);
    let (mut samples, mut random) = (Vec::<Value>::new(), fastrand::Rng::with_seed(1));
    let mut announced = 0;
    for round in 0u32.. {
        let status = kiosk.status();
        assert_eq!(status["restarts"], 0);
        let time = |text: &str| DateTime::parse_from_rfc3339(text).unwrap();
        if (time(status["local_time"].as_str().unwrap()) - time(START)).as_seconds_f64() >= days * DAY_SECONDS {
            break;
        }
        kiosk.get(["/metrics", "/healthz", "/visits.csv", "/status.json", "/"][round as usize % 5]);
        announced += std::iter::from_fn(|| desk.next()).count();
        let mut sample = status["renderer"].clone();
        let supervisor = format!("/proc/{}", kiosk.supervisor.0.id());
        let about = fs::read_to_string(format!("{supervisor}/status")).unwrap();
        let kibibytes = about.split_once("VmRSS:").unwrap().1.split_whitespace().next().unwrap();
        sample["supervisor_bytes"] = (kibibytes.parse::<u64>().unwrap() << 10).into();
        sample["supervisor_files"] = count(&format!("{supervisor}/fd")).into();
        sample["cache_files"] = count("cache/emberfield/thumbnails").into();
        sample["state_files"] = (count("state/emberfield") + count("state/emberfield/decoding")).into();
        samples.push(sample);
        if round % 4 == 0 {
            let (x, y) = (random.u32(20..140), random.u32(20..80));
            desktop.xdotool(&format!("mousemove 80 50 mousedown 1 mousemove {x} {y} mouseup 1 key Tab Return"));
            fs::remove_file(photo(round / 4)).unwrap();
            add_photo(round / 4 + PHOTOS);
        }
        if round % 8 == 2
            && let Some((&osc, &tuio)) = kiosk.ports("OSC").last().zip(kiosk.ports("TUIO").last())
        {
            kiosk.send(osc, "presence");
            [Some([0.5, 0.5]), Some([random.f32(), random.f32()]), None].into_iter().for_each(|at| touch(tuio, at));
        }
        if round % 16 == 0 {
            save_show(round / 16);
        }
        sleep(Duration::from_millis(300));
    }

    let (frames, log) = (samples.iter().filter_map(|sample| sample["frames"].as_u64()).max().unwrap(), kiosk.log());
    let (nights, visits) = (log.matches("Z closed at").count(), kiosk.get("/visits.csv").1.lines().count() - 1);
    println!(
        "{days} days of {hours}: {nights} nights, at most {frames} frames to a renderer, {} bytes of log",
        log.len()
    );
    println!("{announced} messages over OSC, and visits on {visits} days");
    assert!(announced > 0 && visits > 0 && (nights > 0) == (hours != ALWAYS));
    for (gauge, share, amount) in GAUGES {
        let peak = |part: &[Value]| part.iter().filter_map(|sample| sample[gauge].as_f64()).fold(0.0, f64::max);
        let peaks: Vec<_> = samples.chunks(samples.len().div_ceil(4)).map(peak).collect();
        println!("{gauge}, most in each quarter: {peaks:?}");
        let first_half = peaks[0].max(peaks[1]);
        assert!(first_half > 0.0 && peaks[3] <= first_half * (1.0 + share) + amount, "{gauge} grows");
    }
    assert!(samples.iter().any(|sample| sample["in_use"] == true) && kiosk.log().contains("playing the saved show"));
    kiosk.stop();
}
