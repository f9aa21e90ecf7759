use std::ops::Range;

use super::*;

const BUDGET: f64 = 1.0 / 60.0;
const HOUR: f64 = 3600.0;

#[derive(Clone, Copy, Debug)]
struct Device {
    /// Whether a late frame waits for the display's next refresh.
    has_vsync: bool,
    has_timestamps: bool,
    /// How far each frame's time strays, either way.
    noise: f64,
    /// The budgets that a frame takes whatever its quality.
    overhead: f64,
}

const PLAIN: Device = Device { has_vsync: false, has_timestamps: true, noise: 0.05, overhead: 0.1 };
const DEVICES: [Device; 5] = [
    PLAIN,
    Device { has_vsync: true, ..PLAIN },
    Device { has_timestamps: false, ..PLAIN },
    Device { has_vsync: true, has_timestamps: false, ..PLAIN },
    Device { noise: 0.25, overhead: 0.3, ..PLAIN },
];

/// Each frame's time, interval and level.
struct Run(Vec<[f64; 3]>);

impl Run {
    /// `work` gives the budgets that a frame takes at full quality, at each time.
    fn new(device: Device, seconds: f64, work: impl Fn(f64) -> f64) -> Self {
        let (mut governor, mut random) = (Governor::default(), fastrand::Rng::with_seed(1));
        let (mut time, mut frames) = (0.0, Vec::new());
        while time < seconds {
            let budgets = device.overhead + work(time) * f64::from(governor.quality().density());
            let budgets = budgets * (1.0 + device.noise * (2.0 * random.f64() - 1.0));
            let interval = BUDGET * if device.has_vsync { budgets.ceil() } else { budgets.max(1.0) };
            governor.observe(FrameTime { interval, busy: device.has_timestamps.then_some(BUDGET * budgets) }, BUDGET);
            time += interval;
            frames.push([time, interval, governor.level]);
        }
        Self(frames)
    }

    fn during(&self, times: Range<f64>) -> impl Iterator<Item = &[f64; 3]> {
        self.0.iter().filter(move |[time, ..]| times.contains(time))
    }

    fn rate(&self, times: Range<f64>) -> f64 {
        self.during(times.clone()).count() as f64 / (times.end - times.start)
    }

    fn level_at(&self, time: f64) -> f64 {
        self.during(time..f64::MAX).next().unwrap()[2]
    }

    /// How often the quality fell after it had risen.
    fn relapses(&self, times: Range<f64>) -> usize {
        let levels: Vec<_> = self.during(times).map(|frame| frame[2]).collect();
        let falls: Vec<_> = levels.windows(2).filter(|two| two[0] != two[1]).map(|two| two[1] > two[0]).collect();
        falls.windows(2).filter(|two| two == &[false, true]).count()
    }
}

#[test]
fn a_slow_device_reaches_its_rate_in_seconds_gives_up_little_and_stays_there() {
    for (device, work) in DEVICES.into_iter().flat_map(|device| [1.1, 2.0, 4.0].map(|work| (device, work))) {
        let run = Run::new(device, HOUR, |_| work);
        let needed = levels(work / (1.0 - device.overhead));
        assert!(run.rate(6.0..10.0) > 57.0 && run.rate(6.0..HOUR) > 57.0, "{device:?} at {work}");
        assert!(run.level_at(HOUR / 2.0) < needed + 2.5, "{device:?} at {work}: {}", run.level_at(HOUR / 2.0));
        // Only trying tells whether a clock could rise. With no timestamps, it is the only way to find any room.
        let most = if device.has_timestamps && device.noise < 0.1 { 3 } else { 7 };
        assert!(run.relapses(200.0..HOUR) <= most, "{device:?} at {work}: {}", run.relapses(200.0..HOUR));
        assert!(run.0.windows(2).all(|two| (two[1][2] - two[0][2]).abs() <= 6.001 * two[1][1]));
    }
}

#[test]
fn a_fast_device_keeps_full_quality_through_hitches_and_short_bursts() {
    let work = |time: f64| {
        if time % 0.7 < 0.017 {
            12.0
        } else if time % 10.0 < 0.3 {
            1.5
        } else {
            0.4
        }
    };
    for device in DEVICES {
        assert!(Run::new(device, 600.0, work).0.iter().all(|frame| frame[2] == 0.0), "{device:?}");
    }
}

#[test]
fn a_title_that_is_heavy_for_half_of_each_loop_is_not_chased() {
    for device in DEVICES {
        let run = Run::new(device, HOUR, |time| if time % 4.0 < 2.0 { 0.2 } else { 2.5 });
        assert!(run.rate(30.0..HOUR) > 58.0, "{device:?}");
        assert!(run.relapses(200.0..HOUR) <= 7, "{device:?}: {}", run.relapses(200.0..HOUR));
    }
}

#[test]
fn quality_follows_a_device_that_throttles_and_returns_when_it_cools() {
    for device in DEVICES {
        let run = Run::new(device, 1500.0, |time| if time < 600.0 { 0.5 + time / 240.0 } else { 0.5 });
        assert!(run.rate(0.0..600.0) > 57.0 && run.level_at(599.0) >= 7.0, "{device:?}");
        assert_eq!(run.level_at(if device.has_timestamps { 800.0 } else { 1200.0 }), 0.0, "{device:?}");
    }
}

#[test]
fn quality_is_not_given_up_for_nothing_but_is_where_it_helps() {
    let held_up = Run::new(Device { overhead: 2.0, ..PLAIN }, 400.0, |_| 0.1);
    assert!(held_up.during(20.0..400.0).all(|frame| frame[2] == 0.0));
    let hopeless = Run::new(PLAIN, 400.0, |_| 20.0);
    assert!(hopeless.during(20.0..400.0).all(|frame| frame[2] == 12.0));
}

#[test]
fn quality_returns_on_a_gpu_whose_clock_follows_its_load() {
    let (mut governor, mut lowest) = (Governor::default(), 0.0f64);
    for frame in 0..60 * 900 {
        let needed = if frame < 600 { 3.0 } else { 0.5 } * f64::from(governor.quality().density());
        // The clock slows until the GPU is busy for four fifths of each frame.
        governor
            .observe(FrameTime { interval: BUDGET * needed.max(1.0), busy: Some(BUDGET * needed.max(0.8)) }, BUDGET);
        lowest = lowest.max(governor.level);
    }
    assert!(lowest >= 6.0 && governor.level == 0.0, "{lowest}, then {}", governor.level);
}
