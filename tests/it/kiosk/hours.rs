//! Opening hours, on a fast clock and on an X server whose monitors can sleep.

use super::*;
use crate::support::XORG;

/// Central Europe, whose clocks go forward on 28 March 2027 and back on 31 October.
pub const ZONE: &str = "CET-1CEST,M3.5.0,M10.5.0/3";

/// Neither Xvfb nor Xorg's dummy driver offers DPMS. In a copy of that driver, one call of its set-up is renamed, and
/// the function that takes its place asks Xorg for DPMS as real drivers do.
fn desktop_with_dpms(sandbox: &Sandbox) -> Desktop {
    let modules = "/usr/lib/xorg/modules";
    fs::create_dir(sandbox.path("drivers")).unwrap();
    let rename = format!("sed s/xf86SetBackingStore/initPowerManagement/ {modules}/drivers/dummy_drv.so");
    sandbox.tool("sh", "-c").arg(rename + " > drivers/dummy_drv.so").env("LC_ALL", "C").succeeds();
    let code = "void xf86DPMSInit(void *, void (*)(), int); static void set() {}\n\
        void initPowerManagement(void *screen) { xf86DPMSInit(screen, set, 0); }";
    sandbox.write("dpms.c", code);
    sandbox.tool("gcc", "-shared -fPIC -Wl,-z,lazy -o dpms.so dpms.c").succeeds();
    let mut server = Command::new(XORG);
    server.arg("-modulepath").arg(format!("{},{modules}", sandbox.path("").display()));
    Desktop::of_xorg(server.env("LD_PRELOAD", sandbox.path("dpms.so")))
}

/// The log's first lines about opening and closing, without the minutes of the time at which each was noticed.
fn changes(hours: &str, start: &str, count: usize) -> Vec<String> {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::bare("160x96"));
    save(&sandbox, &[hours, &title(RED)]);
    // One step of this clock is under an hour.
    let mut command = Kiosk::command(&sandbox, &format!("--drill-speed 17000 --drill-clock {start}"));
    let kiosk = Kiosk::spawn(&sandbox, command.env("DISPLAY", &desktop.display).env("TZ", ZONE));
    let pattern = regex::Regex::new(r"Z (\w+ at \w+) \d+-(\S+ \d+):\d+ (\S+), until \w+ \d+-(.*)").unwrap();
    let changes = || {
        let log = kiosk.log();
        Vec::from_iter(pattern.captures_iter(&log).take(count).map(|found| found.extract::<4>().1.join(" ")))
    };
    (1..=count).for_each(|count| wait_until("the next change", || changes().len() >= count));
    let changes = changes();
    assert_eq!(kiosk.status()["restarts"], 0);
    kiosk.stop();
    changes
}

#[test]
fn a_week_keeps_to_the_wall_clock_through_a_holiday_and_the_start_of_summer_time() {
    let expected = [
        "closed at Wed 03-24 08 +01:00 03-24 10:00 +01:00",
        "open at Wed 03-24 10 +01:00 03-24 18:00 +01:00",
        "closed at Wed 03-24 18 +01:00 03-25 10:00 +01:00",
        "open at Thu 03-25 10 +01:00 03-25 21:00 +01:00",
        // Good Friday.
        "closed at Thu 03-25 21 +01:00 03-27 10:00 +01:00",
        "open at Sat 03-27 10 +01:00 03-27 18:00 +01:00",
        "closed at Sat 03-27 18 +01:00 03-28 10:00 +02:00",
        "open at Sun 03-28 10 +02:00 03-28 18:00 +02:00",
        "closed at Sun 03-28 18 +02:00 03-30 10:00 +02:00",
        "open at Tue 03-30 10 +02:00 03-30 18:00 +02:00",
        "closed at Tue 03-30 18 +02:00 03-31 10:00 +02:00",
        "open at Wed 03-31 10 +02:00 03-31 18:00 +02:00",
    ];
    let hours = "hours = 'Tu-Su 10:00-18:00; Th 10:00-21:00; PH off'\nholidays = 'DE'\n";
    assert_eq!(changes(hours, "2027-03-24T07:00:00Z", expected.len()), expected);
}

#[test]
fn an_hour_that_is_skipped_or_repeated_opens_once() {
    let hours = "hours = '02:00-05:00'\n";
    let spring = ["closed at Sun 03-28 00 +01:00 03-28 03:00 +02:00", "open at Sun 03-28 03 +02:00 03-28 05:00 +02:00"];
    assert_eq!(changes(hours, "2027-03-27T23:00:00Z", 2), spring);
    let autumn = ["open at Sun 10-31 02 +02:00 10-31 05:00 +01:00", "closed at Sun 10-31 05 +01:00 11-01 02:00 +01:00"];
    assert_eq!(changes(hours, "2027-10-30T22:00:00Z", 3)[1..], autumn);
}

#[test]
fn while_closed_the_monitor_is_off_and_osc_or_a_save_wakes_it() {
    let (sandbox, listener) = (Sandbox::new(), Listener::new());
    let desktop = desktop_with_dpms(&sandbox);
    let monitor_is = |state: &str| {
        let wanted = format!("Monitor is {state}");
        wait_until(&wanted, || desktop.tool("xset", "q").succeeds().out.contains(&wanted));
    };
    let save_hours = |hours: &str| save(&sandbox, &[&format!("hours = '{hours}'\n"), &title(RED)]);
    save_hours("off");
    let kiosk = Kiosk::start(&sandbox, &desktop, &format!("--osc 0 --osc-out {}", listener.port()));
    assert!(kiosk.status_where("closing", |status| status["state"] == "closed")["renderer_pid"].is_null());
    listener.hears("awake 0");
    monitor_is("Off");
    desktop.tool("xset", "dpms force on").succeeds();
    monitor_is("Off");

    kiosk.send(kiosk.port("OSC", 0), "wake");
    listener.hears("awake 1");
    let status = kiosk.plays();
    assert_eq!(status["hours"]["by_osc"], true);
    monitor_is("On");

    kiosk.send(kiosk.port("OSC", 1), "sleep");
    monitor_is("Off");
    assert!(is_gone(&status["renderer_pid"]));
    save_hours("24/7");
    assert_eq!(kiosk.plays()["restarts"], 0);
    monitor_is("On");
    kiosk.stop();
}
