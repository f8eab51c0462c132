//! Rejects requests from other web sites. Only this machine can connect, but its browser runs the
//! scripts of any site.

use hyper::header::{HOST, HeaderValue, ORIGIN};
use hyper::{HeaderMap, StatusCode};

use super::response::make_error;
use crate::registry::api::Response;

const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

/// Fails unless `Host` is a loopback name, which prevents DNS rebinding. Any port is accepted, so
/// that a tunnel can forward another port.
pub fn check_host(headers: &HeaderMap) -> Result<(), Response> {
    let host = get_host(headers);
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    let is_loopback = LOOPBACK_NAMES.iter().any(|loopback| loopback.eq_ignore_ascii_case(name));
    forbid_unless(is_loopback, "the host must be 127.0.0.1 or localhost")
}

/// Fails if a page of another origin sent the request. Clients other than browsers send neither
/// `Origin` nor `Sec-Fetch-Site`.
pub fn check_origin(headers: &HeaderMap) -> Result<(), Response> {
    let matches_host = |origin: &HeaderValue| {
        origin.as_bytes().strip_prefix(b"http://") == Some(get_host(headers).as_bytes())
    };
    // A browser sends no `Origin` when it fetches an image, but it does send `Sec-Fetch-Site`.
    let is_same_origin = |site: &HeaderValue| site == "same-origin" || site == "none";
    let is_allowed = headers.get_all(ORIGIN).iter().all(matches_host)
        && headers.get_all("sec-fetch-site").iter().all(is_same_origin);
    forbid_unless(is_allowed, "pages from other origins may not use this API")
}

fn get_host(headers: &HeaderMap) -> &str {
    headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default()
}

fn forbid_unless(is_allowed: bool, message: &str) -> Result<(), Response> {
    if is_allowed { Ok(()) } else { Err(make_error(StatusCode::FORBIDDEN, message)) }
}
