use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};

use super::server::MOST_CONNECTIONS_OF_ONE;
use super::*;
use crate::app::kiosk::followed_settings::Outline;
use crate::app::kiosk::port::Bind;
use crate::app::kiosk::status::{State, Status};

fn snapshot(beat: Value) -> Snapshot {
    let mut status = Status::new();
    status.take_beat(beat);
    let outline = Arc::new(Outline { play: Default::default(), scenes: 1, photo_folders: Vec::new() });
    let (now, (show_error, disk_error, statistics, picture)) = (Instant::now(), Default::default());
    Snapshot { taken: now, progressed: now, status, outline, show_error, disk_error, statistics, picture }
}

fn serve(beat: Value) -> (Server, SocketAddr) {
    Server::bind((Ipv4Addr::LOCALHOST, 0).into()).inspect(|(server, _)| server.show(snapshot(beat))).unwrap()
}

/// Empty if the server hangs up.
fn ask(address: SocketAddr, request: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(address).unwrap(), String::new());
    write!(stream, "{request}\r\n\r\n").and_then(|()| stream.read_to_string(&mut answer)).ok();
    answer
}

fn health(address: SocketAddr) -> String {
    ask(address, "GET /healthz HTTP/1.1\r\nHost: localhost")
}

#[test]
fn only_this_machines_names_are_answered() {
    let is_ours = |host: &str| hosts::is_ours(host, [192, 0, 2, 7].into(), &["foyer.example".into()]);
    let local = format!("{}.local:80", hosts::machine_name());
    for host in ["localhost:8080", "127.0.0.1", "[::1]:8080", "192.0.2.7:8080", "Foyer.Example.", &local] {
        assert!(is_ours(host), "{host}");
    }
    for host in ["", "other.example", "localhost.other.example", "other.example@localhost", "192.0.2.8", "a b"] {
        assert!(!is_ours(host), "{host}");
    }
}

#[test]
fn it_is_read_only_and_serves_no_file() {
    let (_server, address) = serve(json!({}));
    for (request, status) in [
        ("GET /status.json HTTP/1.1\r\nHost: localhost", 200),
        ("GET /status.json HTTP/1.1\r\nHost: other.example", 403),
        ("GET /status.json HTTP/1.0", 403),
        ("POST /status.json HTTP/1.1\r\nHost: localhost", 405),
        ("GET /log.txt HTTP/1.1\r\nHost: localhost", 404),
        ("GET /../show.toml HTTP/1.1\r\nHost: localhost", 404),
    ] {
        assert!(ask(address, request).contains(&format!(" {status} ")), "{request}");
    }
}

#[test]
fn clients_that_never_finish_are_limited_and_then_dropped() {
    let (_server, address) = serve(json!({}));
    let idle = Vec::from_iter((0..MOST_CONNECTIONS_OF_ONE).map(|_| TcpStream::connect(address).unwrap()));
    assert_eq!(health(address), "");
    for mut stream in idle {
        stream.read_to_end(&mut Vec::new()).ok();
    }
    assert!(health(address).ends_with("ok\n"));
}

#[test]
fn a_display_error_is_a_fault_and_a_skipped_photo_is_not() {
    for (beat, state, ending) in [
        (json!({"skipped_count": 2, "display_error": null}), State::Playing, "ok\n"),
        (json!({"display_error": "DP-2 is off"}), State::DisplayFault, "A screen is not showing the picture\n"),
        (json!({"display_error": "none", "no_monitor": true}), State::NoMonitor, "No screen is showing the picture\n"),
    ] {
        assert_eq!(snapshot(beat.clone()).status.state, state);
        let (_server, address) = serve(beat);
        let answer = health(address);
        assert!(answer.ends_with(ending) && answer.contains(" 503 ") != (state == State::Playing), "{answer}");
    }
}

#[test]
fn every_text_stays_text() {
    let text = "\"><script>";
    let beat = json!({
        "scene": 1, "kind": text, "text": text, "device": text, "show_error": text, "captions_error": text,
        "display_error": text, "broken_scenes": [{"scene": 1, "error": text}], "skipped": [{"file": text, "reason": text}],
    });
    let page = page::page(&snapshot(beat), 30);
    assert_eq!((page.matches("&quot;&gt;&lt;script&gt;").count(), page.matches("<script").count()), (9, 0));
}
