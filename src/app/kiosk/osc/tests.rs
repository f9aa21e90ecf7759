use rosc::{OscBundle, OscPacket};

use super::*;
use crate::app::kiosk::osc_socket::unpack;

fn message(name: &str, args: &[OscType]) -> OscPacket {
    OscPacket::Message(OscMessage { addr: format!("/emberfield/{name}"), args: args.to_vec() })
}

fn bundle(content: Vec<OscPacket>) -> OscPacket {
    OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content })
}

/// The commands and errors of a packet, in short.
fn read(packet: &OscPacket) -> String {
    let commands = read_packet(unpack(&rosc::encoder::encode(packet).unwrap()));
    let described = commands.into_iter().map(|order| match order {
        Ok(OscCommand::Title(scene, text)) => format!("title {scene:?} {:?}", text.values),
        Ok(OscCommand::Set(scene, given)) => format!("set {scene:?} {} {:?}", given.name, given.values),
        Ok(order) => format!("{order:?}"),
        Err(error) => format!("error: {error}"),
    });
    described.collect::<Vec<_>>().join("; ")
}

#[test]
fn controllers_may_send_floats_buttons_and_bundles() {
    for (packet, meaning) in [
        (message("next", &[]), "Next"),
        (message("next", &[OscType::Inf]), "Next"),
        (message("set", &["crisp".into(), 1.0f32.into()]), r#"set None crisp ["true"]"#),
        (message("set", &["attract".into(), 0.into()]), r#"set None attract ["false"]"#),
        (message("set", &["font-weight".into(), 412.5f32.into()]), r#"set None font-weight ["413"]"#),
        (bundle(vec![message("next", &[1.0f32.into()]), bundle(vec![message("next", &[0.0f32.into()])])]), "Next"),
        (message("go", &[2.0f32.into()]), "GoTo(1)"),
        (message("title", &[2027.into()]), r#"title None ["2027"]"#),
        (message("title", &[3.into(), "none".into()]), r#"title Some(2) ["none"]"#),
        (message("set", &["position".into(), 0.1f32.into(), 0.5f64.into()]), r#"set None position ["0.1", "0.5"]"#),
        (message("set", &[1.into(), "crisp".into(), true.into()]), r#"set Some(0) crisp ["true"]"#),
        (message("screenshot", &[true.into()]), "Screenshot"),
        (bundle(vec![message("sleep", &[1.into()]), message("wake", &[0.into()])]), "Awake(false)"),
        (message("presence", &[]), "Presence(None)"),
        (message("presence", &[3.into()]), "Presence(Some(true))"),
        (message("presence", &[false.into()]), "Presence(Some(false))"),
    ] {
        assert_eq!(read(&packet), meaning);
    }
}

#[test]
fn what_makes_no_sense_is_refused() {
    for (packet, words) in [
        (message("go", &[0.into()]), "the first is 1"),
        (message("go", &[1.5f32.into()]), "the first is 1"),
        (message("go", &[]), "go SCENE"),
        (message("set", &[1.into(), "glow".into()]), "NAME VALUE"),
        (message("title", &[OscType::Blob(vec![1])]), "only texts"),
        (message("quit", &[]), "means nothing"),
    ] {
        assert!(read(&packet).contains(words), "{}", read(&packet));
    }
}

#[test]
fn no_message_names_a_file() {
    for name in ["image", "baked", "font", "photos", "replay", "open"] {
        assert!(read(&message("set", &[name.into(), "a.png".into()])).contains("names a file"), "{name}");
        assert!(read(&message("set", &[1.into(), name.into(), "a.png".into()])).contains("names a file"), "{name}");
    }
    assert!(read(&message("screenshot", &["a.png".into()])).starts_with("error"));
}

#[test]
fn damaged_packets_give_errors_or_commands_and_nothing_worse() {
    let deepest = (0..200).fold(message("next", &[]), |inner, _| bundle(vec![inner]));
    assert_eq!(read(&deepest), "Next");
    let whole =
        rosc::encoder::encode(&bundle(vec![message("set", &[1.into(), "glow".into(), 0.5f32.into()])])).unwrap();
    let (mut random, mut commands) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..20_000 {
        let mut packet = whole[..random.usize(whole.len() - 2..=whole.len())].to_vec();
        packet[random.usize(..whole.len() - 2)] = random.u8(..);
        commands.extend(read_packet(unpack(&packet)));
    }
    assert!(commands.iter().any(Result::is_ok) && commands.iter().any(Result::is_err));
}
