//! The HTTP server of the explorer: the page's files, and the [JSON API](crate::api) behind them.
//!
//! `docs/explorer.md` and `docs/http-api.md` describe the two. The page holds no rule of any
//! puzzle, so another program can do anything that it does through the API.

mod connection;
mod files;
mod jobs;
mod origin_check;
mod response;
mod routes;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;

use crate::registry::PUZZLES;
use crate::registry::api::Api;

/// A server for the explorer, on this machine's loopback address.
///
/// ```
/// use std::io::{Read, Write};
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let explorer = puzzlebase::server::Explorer::bind(directory, 0)?;
/// let address = explorer.address();
/// std::thread::spawn(|| explorer.run());
///
/// let (mut stream, mut reply) = (std::net::TcpStream::connect(address)?, String::new());
/// write!(stream, "GET /api/bloxorz/distance?position=SooT HTTP/1.0\r\nHost: {address}\r\n\r\n")?;
/// stream.read_to_string(&mut reply)?;
/// assert!(reply.ends_with(r#"{"distance":2}"#));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Explorer {
    listener: TcpListener,
    address: SocketAddr,
    directory: PathBuf,
}

impl Explorer {
    /// Listens on `port`, or on any free port if it is 0, to answer from the tables in `directory`.
    pub fn bind(directory: impl Into<PathBuf>, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { address: listener.local_addr()?, listener, directory: directory.into() })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until the process ends. It returns only if it cannot start.
    pub fn run(self) -> io::Result<()> {
        let tablebases = PUZZLES.iter().map(|puzzle| (puzzle.open)(Some(self.directory.clone())));
        connection::run_server(self.listener, routes::Router::new(Api::new(tablebases.collect())))
    }
}
