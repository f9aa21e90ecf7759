//! OSC out. Nothing waits for it, and nobody has to listen.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

use rosc::{OscMessage, OscPacket, OscType};

use crate::app::kiosk::happening::Happening;

#[derive(Default)]
pub struct Announcer {
    target: Option<SocketAddr>,
    socket: Option<UdpSocket>,
    /// The first failure at this target, until it has been told; then none, for good.
    trouble: Option<Option<String>>,
}

impl Announcer {
    /// Returns, once for each target, why messages do not get out.
    pub fn aim_at(&mut self, target: Option<SocketAddr>) -> Option<String> {
        if self.target != target {
            *self = Self { target, ..Self::default() };
        }
        self.trouble.as_mut()?.take()
    }

    pub fn announce(&mut self, happening: &Happening) {
        let Some(target) = self.target else { return };
        if let Err(error) = self.send(target, happening) {
            self.trouble.get_or_insert_with(|| Some(format!("cannot send OSC to {target}: {error}")));
        }
    }

    fn send(&mut self, target: SocketAddr, happening: &Happening) -> io::Result<()> {
        let packet = rosc::encoder::encode(&OscPacket::Message(message(happening))).map_err(io::Error::other)?;
        let socket = self.socket.take().map_or_else(|| open_towards(target.ip()), Ok)?;
        self.socket.insert(socket).send_to(&packet, target).map(drop)
    }
}

/// For a target on this machine, no port is opened to the network.
fn open_towards(target: IpAddr) -> io::Result<UdpSocket> {
    let any = if target.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
    let socket = UdpSocket::bind((if target.is_loopback() { target } else { any }, 0))?;
    socket.set_nonblocking(true)?;
    socket.set_broadcast(target.is_ipv4())?;
    Ok(socket)
}

/// No name is also a command's, so one show can never steer another by mistake. Switches are 0 and 1, which all desks read.
fn message(happening: &Happening) -> OscMessage {
    let switch = |is_on: bool| OscType::Int(is_on.into());
    // A zero byte would end the text early.
    let text = |text: &str| OscType::String(text.replace('\0', ""));
    let (name, args) = match happening {
        Happening::Awake(is_awake) => ("awake", vec![switch(*is_awake)]),
        Happening::Scene { number, kind } => ("scene", vec![OscType::Int(*number as i32), text(kind)]),
        Happening::VisitBegan => ("visitor", vec![switch(true)]),
        Happening::VisitEnded { .. } => ("visitor", vec![switch(false)]),
        Happening::PhotoOpened { photo, by_visitor } => ("photo/opened", vec![text(photo), switch(*by_visitor)]),
        Happening::PhotoClosed => ("photo/closed", vec![]),
        Happening::Chose(name) => ("chose", vec![text(name)]),
    };
    OscMessage { addr: format!("/emberfield/{name}"), args }
}
