//! Touches from TUIO 1.1's cursors and TUIO 2.0's pointers.
//!
//! A tracker sends no events. It says where fingers are and which are still down, so a lost packet mends itself.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use glam::Vec2;
use rosc::{OscMessage, OscType};

use crate::core::input::Event;

const MOST_TRACKERS: usize = 16;
const MOST_FINGERS: usize = 32;
/// Trackers repeat themselves about every second, so one that is silent for this long has gone.
const LONGEST_SILENCE: Duration = Duration::from_secs(5);
/// A frame that is further back than this is not late: the tracker has restarted.
const LATEST_FRAMES: i32 = 100;
/// Keeps these fingers apart from the window's own.
const FIRST_ID: u64 = 1 << 48;

#[derive(Default)]
pub struct Tuio {
    trackers: Vec<Tracker>,
    touches: u64,
}

struct Tracker {
    /// Its address, and the name that it gives itself.
    identity: (IpAddr, String),
    heard: Instant,
    frame: i32,
    fingers: Vec<Finger>,
}

struct Finger {
    session: i32,
    id: u64,
    at: Vec2,
}

/// What one packet says.
#[derive(Default)]
struct Frame<'a> {
    source: &'a str,
    number: Option<i32>,
    alive: Option<Vec<i32>>,
    places: Vec<(i32, Vec2)>,
}

impl<'a> Frame<'a> {
    fn of(messages: &'a [OscMessage]) -> Self {
        use OscType::{Float, Int, String};
        let sessions = |values: &[OscType]| Some(values.iter().filter_map(|value| value.clone().int()).collect());
        let mut frame = Self::default();
        for OscMessage { addr, args } in messages {
            let (verb, values) = match &args[..] {
                [String(verb), values @ ..] => (&**verb, values),
                values => ("", values),
            };
            match (&**addr, verb, values) {
                ("/tuio/2Dcur", "source", [String(source)]) => frame.source = source,
                ("/tuio/2Dcur", "fseq", [Int(number)]) => frame.number = Some(*number),
                ("/tuio2/frm", "", [Int(number), rest @ ..]) => {
                    frame.number = Some(*number);
                    if let [_, _, String(source), ..] = rest {
                        frame.source = source;
                    }
                }
                ("/tuio/2Dcur", "alive", values) | ("/tuio2/alv", "", values) => frame.alive = sessions(values),
                ("/tuio/2Dcur", "set", [Int(session), Float(x), Float(y), ..])
                | ("/tuio2/ptr", "", [Int(session), _, _, Float(x), Float(y), ..])
                    if x.is_finite() && y.is_finite() =>
                {
                    frame.places.push((*session, Vec2::new(*x, *y).clamp(Vec2::ZERO, Vec2::ONE)));
                }
                _ => {}
            }
        }
        frame
    }
}

impl Tuio {
    /// Takes the messages of one packet.
    pub fn read(&mut self, sender: IpAddr, messages: &[OscMessage], now: Instant, events: &mut Vec<Event>) {
        let Frame { source, number, alive, places } = Frame::of(messages);
        if alive.is_none() && places.is_empty() {
            return;
        }
        let identity = (sender, source.to_owned());
        let tracker = match self.trackers.iter().position(|tracker| tracker.identity == identity) {
            Some(known) => &mut self.trackers[known],
            None if self.trackers.len() == MOST_TRACKERS => return,
            None => self.trackers.push_mut(Tracker { identity, heard: now, frame: 0, fingers: Vec::new() }),
        };
        // A frame that only repeats the state has no number above 0.
        if let Some(number) = number.filter(|&number| number > 0) {
            if (1..=LATEST_FRAMES).contains(&(tracker.frame - number)) {
                return;
            }
            tracker.frame = number;
        }
        tracker.heard = now;
        let is_alive = |session: i32| alive.as_ref().is_none_or(|alive| alive.contains(&session));
        let lifted = tracker.fingers.extract_if(.., |finger| !is_alive(finger.session));
        events.extend(lifted.map(|finger| Event::TouchEnd { id: finger.id }));
        for (session, at) in places.into_iter().filter(|&(session, _)| is_alive(session)) {
            if let Some(finger) = tracker.fingers.iter_mut().find(|finger| finger.session == session) {
                let has_moved = std::mem::replace(&mut finger.at, at) != at;
                events.extend(has_moved.then_some(Event::TouchMove { id: finger.id, at }));
            } else if tracker.fingers.len() < MOST_FINGERS {
                self.touches += 1;
                let id = FIRST_ID + self.touches;
                tracker.fingers.push(Finger { session, id, at });
                events.push(Event::TouchStart { id, at });
            }
        }
    }

    /// Takes away the fingers of trackers that have gone.
    pub fn forget_silent(&mut self, now: Instant, events: &mut Vec<Event>) {
        let gone = self.trackers.extract_if(.., |tracker| now - tracker.heard > LONGEST_SILENCE);
        events.extend(gone.flat_map(|tracker| tracker.fingers).map(|finger| Event::TouchCancel { id: finger.id }));
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use super::*;

    fn message(addr: &str, args: impl IntoIterator<Item = OscType>) -> OscMessage {
        OscMessage { addr: addr.into(), args: args.into_iter().collect() }
    }

    /// A frame of TUIO 1.1, with fingers along the middle of the screen.
    fn cursors(source: &str, number: i32, fingers: &[(i32, f32)]) -> Vec<OscMessage> {
        let cursor = |verb: &str, values: Vec<OscType>| message("/tuio/2Dcur", [vec![verb.into()], values].concat());
        let sets = fingers.iter().map(|&(session, x)| cursor("set", vec![session.into(), x.into(), 0.5f32.into()]));
        let alive = cursor("alive", fingers.iter().map(|finger| finger.0.into()).collect());
        let head = [cursor("source", vec![source.into()]), alive];
        head.into_iter().chain(sets).chain([cursor("fseq", vec![number.into()])]).collect()
    }

    fn touches(packets: &[Vec<OscMessage>]) -> Vec<String> {
        let (mut tuio, mut events, now) = (Tuio::default(), Vec::new(), Instant::now());
        packets.iter().for_each(|packet| tuio.read(Ipv4Addr::LOCALHOST.into(), packet, now, &mut events));
        tuio.forget_silent(now + 2 * LONGEST_SILENCE, &mut events);
        Vec::from_iter(events.into_iter().map(|event| match event {
            Event::TouchStart { id, at } => format!("down {} {}", id - FIRST_ID, at.x),
            Event::TouchMove { id, at } => format!("move {} {}", id - FIRST_ID, at.x),
            Event::TouchEnd { id } => format!("up {}", id - FIRST_ID),
            Event::TouchCancel { id } => format!("cancel {}", id - FIRST_ID),
            other => panic!("{other:?}"),
        }))
    }

    #[test]
    fn late_and_repeated_frames_change_nothing_and_a_restart_is_followed() {
        let frames = [(500, &[(7, 0.25)][..]), (502, &[(7, 0.5)]), (501, &[]), (-1, &[(7, 0.5)]), (1, &[(0, 1.5)])];
        let packets = frames.map(|(number, fingers)| cursors("frame", number, fingers));
        assert_eq!(touches(&packets), ["down 1 0.25", "move 1 0.5", "up 1", "down 2 1", "cancel 2"]);
    }

    #[test]
    fn two_trackers_of_either_version_keep_their_own_fingers() {
        let head = message("/tuio2/frm", [1.into(), OscType::Nil, 0.into(), "right".into()]);
        let pointer = message("/tuio2/ptr", [7.into(), 0.into(), 0.into(), 0.75f32.into(), 0.5f32.into()]);
        let second = vec![head, pointer, message("/tuio2/alv", [7.into()])];
        let packets = [cursors("left", 9, &[(7, 0.25), (8, f32::NAN)]), second, cursors("left", 10, &[])];
        assert_eq!(touches(&packets), ["down 1 0.25", "down 2 0.75", "up 1", "cancel 2"]);
    }

    #[test]
    fn trackers_and_fingers_are_bounded() {
        let fingers = Vec::from_iter((0..100).map(|session| (session, 0.5)));
        let packets = Vec::from_iter((0..100).map(|source| cursors(&source.to_string(), 1, &fingers)));
        assert_eq!(touches(&packets).len(), 2 * MOST_TRACKERS * MOST_FINGERS);
    }
}
