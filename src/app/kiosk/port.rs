//! A socket that follows a setting. The show goes on without it: at boot, the network may not have its address yet.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const RETRY_INTERVAL: Duration = Duration::from_secs(1);

pub trait Bind: Sized {
    /// Also gives the address that it got, since port 0 stands for any.
    fn bind(address: SocketAddr) -> io::Result<(Self, SocketAddr)>;
}

pub struct Port<S> {
    purpose: &'static str,
    is_quiet: bool,
    address: Option<SocketAddr>,
    socket: Option<S>,
    next_try: Instant,
    /// What has come of the latest address, for a quiet port's owner to log.
    pub news: Option<String>,
}

impl<S: Bind> Port<S> {
    pub fn new(purpose: &'static str) -> Self {
        Self { purpose, is_quiet: false, address: None, socket: None, next_try: Instant::now(), news: None }
    }

    /// For the supervisor, whose log is not the `log` crate's.
    pub fn quiet(purpose: &'static str) -> Self {
        Self { is_quiet: true, ..Self::new(purpose) }
    }

    /// The socket at this address, if it can be had.
    pub fn follow(&mut self, address: Option<SocketAddr>) -> Option<&S> {
        let is_new = std::mem::replace(&mut self.address, address) != address;
        if is_new || (self.socket.is_none() && Instant::now() >= self.next_try) {
            // The old socket goes first, since the new one may want its port.
            (self.socket, self.next_try) = (None, Instant::now() + RETRY_INTERVAL);
            let (purpose, address) = (self.purpose, address?);
            match S::bind(address) {
                Ok((socket, bound)) => {
                    self.socket = Some(socket);
                    self.note(log::Level::Info, format!("listening for {purpose} on {bound}"));
                }
                Err(error) if is_new => self.note(
                    log::Level::Warn,
                    format!("cannot listen for {purpose} on {address}: {error}; trying again every second"),
                ),
                Err(_) => {}
            }
        }
        self.socket.as_ref()
    }

    fn note(&mut self, level: log::Level, line: String) {
        match (self.is_quiet, level) {
            (true, log::Level::Warn) => self.news = Some(format!("warning: {line}")),
            (true, _) => self.news = Some(line),
            (false, _) => log::log!(level, "{line}"),
        }
    }
}
