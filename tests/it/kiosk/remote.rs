//! OSC, from another program. Every socket is on the loopback address, at a port that the system picks.

use std::net::UdpSocket;

use super::*;
use crate::gallery::with_photos;

/// The UDP sockets of a process, by their local addresses as Linux lists them.
fn udp_sockets(process: &Value) -> Vec<String> {
    let files = fs::read_dir(format!("/proc/{process}/fd")).unwrap().flatten();
    let open: Vec<_> = files.filter_map(|file| fs::read_link(file.path()).ok()).collect();
    let table = fs::read_to_string(format!("/proc/{process}/net/udp")).unwrap();
    let rows = table.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
    rows.filter(|row| open.contains(&format!("socket:[{}]", row[9]).into())).map(|row| row[1].to_owned()).collect()
}

#[test]
fn osc_is_off_until_asked_for_and_then_runs_the_show_through_malformed_packets() {
    let (sandbox, desktop) = (with_photos(2), Desktop::bare(SCREEN));
    let scenes = [title(RED), title(GREEN), GALLERY.into()].concat();
    save(&sandbox, &[&scenes]);
    let kiosk = Kiosk::start(&sandbox, &desktop, "--validate");
    let renderer = kiosk.plays()["renderer_pid"].take();
    assert_eq!(udp_sockets(&renderer), [""; 0]);
    save(&sandbox, &["osc = 0\n", &scenes]);
    let bound = wait_for("a socket", || udp_sockets(&renderer).pop());
    let port = u16::from_str_radix(bound.strip_prefix("0100007F:").expect("not the loopback address"), 16).unwrap();
    kiosk.logs(&format!("listening for OSC on 127.0.0.1:{port}"));

    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let send = |message: &str| sandbox.tool("oscsend", &format!("127.0.0.1 {port} /emberfield/{message}")).succeeds();
    send("set ss image teal.png");
    kiosk.logs("OSC: image names a file");
    let send_among_litter = |message: &str| {
        let malformed: [&[u8]; 5] =
            [b"", b"/emberfield/go\0\0,i\0\0", b"#bundle\0\xFF", b"\xFF\xFE\0\0", &[b'/'; 9000]];
        for packet in malformed {
            socket.send_to(packet, ("127.0.0.1", port)).unwrap();
        }
        send("go i 4");
        send("set ss color blurple");
        send(message);
    };
    send_among_litter("next");
    fills(&desktop, GREEN);
    let letters = desktop.screen().count([255; 4]);
    send_among_litter("title s I");
    wait_until("fewer letters", || (1..letters / 2).contains(&desktop.screen().count([255; 4])));
    send_among_litter("set iss 1 background #000080");
    send_among_litter("go f 1");
    fills(&desktop, [0, 0, 128, 255]);
    send_among_litter("screenshot");
    wait_until("a screenshot", || sandbox.path("state/emberfield/screenshot.png").exists());
    assert!(sandbox.picture("state/emberfield/screenshot.png").difference(&desktop.screen()) <= 1);
    assert_eq!(kiosk.status()["restarts"], 0);
    assert!(!kiosk.log().contains("error: "));
    kiosk.stop();
}
