//! Accepts connections, and closes those that are idle.
//!
//! One thread serves all connections, so nothing on it may block: slow work goes to `jobs.rs`.

use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};

use super::response::to_http;
use super::routes::Router;

/// One more connection than this closes the one that has been idle longest.
const MAX_CONNECTIONS: usize = 128;
/// The limit on the request line and headers together.
const MAX_HEAD_BYTES: usize = 64_000;
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);
/// How often connections are checked against [`IDLE_TIMEOUT`] when no new one arrives.
const IDLE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

struct Connection {
    task: JoinHandle<()>,
    idle_timer: Arc<IdleTimer>,
}

/// The time at which a connection was accepted or last began a request or a response. It is `None`
/// while the connection waits for a job.
#[derive(Default)]
pub struct IdleTimer(Mutex<Option<Instant>>);

impl IdleTimer {
    fn idle_since(&self) -> Option<Instant> {
        *self.0.lock().expect("no holder of the lock can panic")
    }

    fn set_idle_since(&self, idle_since: Option<Instant>) {
        *self.0.lock().expect("no holder of the lock can panic") = idle_since;
    }

    fn mark_idle(&self) {
        self.set_idle_since(Some(Instant::now()));
    }

    /// Keeps the connection from counting as idle until its response is ready.
    pub fn mark_busy(&self) {
        self.set_idle_since(None);
    }
}

/// Serves connections until the process ends. It returns only if it cannot start.
pub fn run_server(listener: std::net::TcpListener, router: Router) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let (listener, router) = (TcpListener::from_std(listener)?, Arc::new(router));
        let mut connections = Vec::new();
        loop {
            match timeout(IDLE_CHECK_INTERVAL, listener.accept()).await {
                Ok(Ok((stream, _))) => {
                    let idle_timer = Arc::new(IdleTimer::default());
                    idle_timer.mark_idle();
                    let serving = serve_connection(stream, router.clone(), idle_timer.clone());
                    connections.push(Connection { task: tokio::spawn(serving), idle_timer });
                    // Lets the connection read its request before later ones can displace it.
                    tokio::task::yield_now().await;
                }
                // The process may be out of file descriptors until a connection closes.
                Ok(Err(_)) => sleep(Duration::from_millis(50)).await,
                Err(_) => {}
            }
            close_idle_connections(&mut connections);
        }
    })
}

/// Closes the connections that have timed out, and the longest idle one if there are too many.
fn close_idle_connections(connections: &mut Vec<Connection>) {
    connections.retain(|connection| !connection.task.is_finished());
    // There are fewer jobs than connections, so a full list always has an idle connection.
    while let Some((idle_since, index)) = find_longest_idle(connections)
        && (connections.len() > MAX_CONNECTIONS || idle_since.elapsed() >= IDLE_TIMEOUT)
    {
        connections.swap_remove(index).task.abort();
    }
}

/// Returns the earliest start of an idle period, and the index of its connection.
fn find_longest_idle(connections: &[Connection]) -> Option<(Instant, usize)> {
    let timers = connections.iter().map(|connection| &connection.idle_timer).enumerate();
    timers.filter_map(|(index, timer)| Some((timer.idle_since()?, index))).min()
}

/// Answers requests until the client disconnects, which drops and so cancels any pending job.
async fn serve_connection(stream: TcpStream, router: Arc<Router>, idle_timer: Arc<IdleTimer>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| async {
        idle_timer.mark_idle();
        let (Ok(response) | Err(response)) = router.handle_request(request, &idle_timer).await;
        idle_timer.mark_idle();
        Ok::<_, Infallible>(to_http(response))
    });
    let mut http = http1::Builder::new();
    http.header_read_timeout(None).max_header_size(MAX_HEAD_BYTES);
    // An I/O or protocol error concerns only this client.
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}
