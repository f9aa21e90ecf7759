//! Open Sound Control over UDP, which carries both commands and TUIO.

use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};

use anyhow::{Result, anyhow};
use rosc::{OscMessage, OscPacket};

use super::port::Bind;

/// The rest of a longer packet is lost, which makes it malformed. This also bounds how deeply bundles nest.
const MAX_PACKET_BYTES: usize = 4096;
/// So that a flood cannot hold up a frame.
const MOST_PACKETS_AT_ONCE: usize = 64;

pub struct OscSocket(UdpSocket);

impl Bind for OscSocket {
    fn bind(address: SocketAddr) -> io::Result<(Self, SocketAddr)> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        socket.local_addr().map(|bound| (Self(socket), bound))
    }
}

impl OscSocket {
    /// The sender and the messages of each packet that has arrived since it was last asked.
    pub fn packets(&self) -> impl Iterator<Item = (IpAddr, Result<Vec<OscMessage>>)> {
        let mut packet = [0; MAX_PACKET_BYTES];
        (0..MOST_PACKETS_AT_ONCE).map_while(move |_| {
            let (bytes, sender) = self.0.recv_from(&mut packet).ok()?;
            Some((sender.ip(), unpack(&packet[..bytes])))
        })
    }
}

/// A packet's messages in order, however they are bundled.
pub fn unpack(bytes: &[u8]) -> Result<Vec<OscMessage>> {
    let (_, packet) = rosc::decoder::decode_udp(bytes)
        .map_err(|_| anyhow!("a packet is malformed, or longer than {MAX_PACKET_BYTES} bytes"))?;
    let (mut left, mut messages) = (vec![packet], Vec::new());
    while let Some(packet) = left.pop() {
        match packet {
            OscPacket::Message(message) => messages.push(message),
            OscPacket::Bundle(bundle) => left.extend(bundle.content.into_iter().rev()),
        }
    }
    Ok(messages)
}
