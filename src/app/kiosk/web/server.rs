//! HTTP on one thread of low priority, with a bound on all that a client can take.

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::routes::respond;
use super::snapshot::{Shared, Snapshot};
use crate::app::kiosk::port::Bind;
use crate::core::background::lower_priority;

const MOST_CONNECTIONS: usize = 64;
/// So that one client cannot take them all.
pub(super) const MOST_CONNECTIONS_OF_ONE: usize = 16;
const HEADER_TIME: Duration = Duration::from_secs(5);
/// For the one request of a connection, and its answer.
const CONNECTION_TIME: Duration = Duration::from_secs(30);
const MAX_HEADER_BYTES: usize = 32 << 10;
/// Between two connections, which keeps a flood from taking a processor.
const PAUSE: Duration = Duration::from_millis(10);

/// Stops when it is dropped.
pub struct Server {
    shared: Arc<Shared>,
    _stop: oneshot::Sender<Infallible>,
}

impl Bind for Server {
    fn bind(address: SocketAddr) -> io::Result<(Self, SocketAddr)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(TcpListener::bind(address))?;
        let (bound, shared, (stop, stopped)) = (listener.local_addr()?, Arc::default(), oneshot::channel());
        runtime.spawn(accept(listener, Arc::clone(&shared)));
        thread::Builder::new().name("staff page".into()).spawn(move || {
            lower_priority();
            runtime.block_on(stopped).ok();
        })?;
        Ok((Self { shared, _stop: stop }, bound))
    }
}

impl Server {
    pub fn show(&self, snapshot: Snapshot) {
        self.shared.snapshot.send_replace(Some(Arc::new(snapshot)));
    }

    pub fn take_wish_for_picture(&self) -> bool {
        self.shared.is_picture_wanted.swap(false, Ordering::Relaxed)
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let mut open = Vec::<(IpAddr, JoinHandle<_>)>::new();
    loop {
        if let Ok((stream, client)) = listener.accept().await {
            open.retain(|(_, task)| !task.is_finished());
            let own = open.iter().filter(|(address, _)| *address == client.ip()).count();
            if open.len() < MOST_CONNECTIONS && own < MOST_CONNECTIONS_OF_ONE {
                open.push((client.ip(), tokio::spawn(timeout(CONNECTION_TIME, serve(stream, shared.clone())))));
            }
        }
        sleep(PAUSE).await;
    }
}

async fn serve(stream: TcpStream, shared: Arc<Shared>) {
    let Ok(own_address) = stream.local_addr() else { return };
    let shared = &shared;
    let service = service_fn(|request: hyper::Request<_>| async move {
        Ok::<_, Infallible>(respond(&request.into_parts().0, own_address.ip(), shared).await)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(MAX_HEADER_BYTES).keep_alive(false);
    // A client's faults are not logged, or it could flush the log.
    http.half_close(true).serve_connection(TokioIo::new(stream), service).await.ok();
}
