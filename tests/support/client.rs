//! Runs `puzzlebase serve`, and provides a minimal HTTP client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// A server process, which is killed on drop.
pub struct Server {
    process: Child,
    /// Its host and port.
    pub address: String,
}

impl Server {
    pub fn start(binary: &str, tables: &Path) -> Self {
        let mut command = Command::new(binary);
        command.args(["serve", "--port", "0", "--tables"]).arg(tables);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, address: url.trim_start_matches("http://").trim_end_matches('/').into() }
    }

    pub fn connect(&self) -> Client {
        Client::connect(&self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// One connection, which is kept open. Each request returns the status and the body.
pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn connect(address: &str) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    pub fn get(&mut self, path: &str) -> (u16, String) {
        self.send_request(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"))
    }

    pub fn post(&mut self, path: &str, body: &str) -> (u16, String) {
        let length = body.len();
        self.send_request(&format!(
            "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n{body}"
        ))
    }

    /// Sends a request, and does not wait for the response.
    pub fn write_request(&mut self, request: &str) {
        self.0.get_mut().write_all(request.as_bytes()).unwrap();
    }

    pub fn send_request(&mut self, request: &str) -> (u16, String) {
        self.write_request(request);
        self.read_response()
    }

    /// Shuts down the sending half of the connection.
    #[allow(dead_code, reason = "the benchmarks share this file")]
    pub fn half_close(&self) {
        self.0.get_ref().shutdown(Shutdown::Write).unwrap();
    }

    /// Blocks until the server closes the connection, and returns any bytes that it sent first.
    #[allow(dead_code, reason = "the benchmarks share this file")]
    pub fn read_until_closed(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes).unwrap();
        bytes
    }

    fn read_response(&mut self) -> (u16, String) {
        let lines = (&mut self.0).lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.unwrap().parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), String::from_utf8(body).unwrap())
    }
}
