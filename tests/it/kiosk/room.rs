//! Stand-ins for the room's equipment and the staff's browser. All are on the loopback address, at ports that the system picks.

use std::io::{Read, Write};
use std::net::{TcpStream, UdpSocket};

use rosc::{OscBundle, OscMessage, OscPacket, OscType};

use super::*;

/// A lighting desk.
pub struct Listener(UdpSocket);

impl Listener {
    pub fn new() -> Self {
        Self(UdpSocket::bind("127.0.0.1:0").inspect(|socket| socket.set_nonblocking(true).unwrap()).unwrap())
    }

    pub fn port(&self) -> u16 {
        self.0.local_addr().unwrap().port()
    }

    /// The next message, as its name and its values.
    pub fn next(&self) -> Option<String> {
        let mut packet = [0; 4096];
        let bytes = self.0.recv(&mut packet).ok()?;
        let (_, OscPacket::Message(message)) = rosc::decoder::decode_udp(&packet[..bytes]).unwrap() else { panic!() };
        let word = |value: OscType| value.clone().string().unwrap_or_else(|| value.int().unwrap().to_string());
        let words = String::from_iter(message.args.into_iter().map(|value| format!(" {}", word(value))));
        Some(message.addr.strip_prefix("/emberfield/").unwrap().to_owned() + &words)
    }

    /// Passes over messages until one starts with these words.
    #[track_caller]
    pub fn hears(&self, words: &str) -> String {
        wait_for(words, || std::iter::from_fn(|| self.next()).find(|message| message.starts_with(words)))
    }
}

/// One frame of TUIO 1.1, with one finger or none.
pub fn touch(port: u16, finger: Option<[f32; 2]>) {
    let cursor = |args: Vec<OscType>| OscPacket::Message(OscMessage { addr: "/tuio/2Dcur".into(), args });
    let alive = cursor(["alive".into()].into_iter().chain(finger.map(|_| 1.into())).collect());
    let set = finger.map(|[x, y]| [x, y, 0.0, 0.0, 0.0].map(OscType::from).to_vec());
    let set = set.map(|values| cursor([vec!["set".into(), 1.into()], values].concat()));
    let content = [alive].into_iter().chain(set).chain([cursor(vec!["fseq".into(), (-1).into()])]).collect();
    let packet = rosc::encoder::encode(&OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content })).unwrap();
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&packet, ("127.0.0.1", port)).unwrap();
}

impl Kiosk<'_> {
    /// The port that it got when it listened for something, after so many earlier times.
    #[track_caller]
    pub fn port(&self, purpose: &str, earlier: usize) -> u16 {
        wait_for(purpose, || self.ports(purpose).get(earlier).copied())
    }

    pub fn ports(&self, purpose: &str) -> Vec<u16> {
        let (log, words) = (self.log(), format!("listening for {purpose} on 127.0.0.1:"));
        log.split(&words).skip(1).filter_map(|rest| rest.split_once('\n')?.0.parse().ok()).collect()
    }

    /// `message` is as `oscsend` takes it.
    #[track_caller]
    pub fn send(&self, port: u16, message: &str) {
        self.sandbox.tool("oscsend", &format!("127.0.0.1 {port} /emberfield/{message}")).succeeds();
    }

    /// The status and the body.
    #[track_caller]
    pub fn get(&self, path: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port("the staff page", 0))).unwrap();
        let mut answer = String::new();
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }
}
