//! Converts the handler's responses to HTTP.

use bytes::Bytes;
use http_body_util::Full;
use hyper::StatusCode;
use hyper::header::{self, HeaderName, HeaderValue};

use crate::registry::api::Response;
use crate::registry::schema::ErrorJson;

/// The page may load only this server's files and API, and may not be framed.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// Creates the response for an error of the server itself, as opposed to one of a handler.
pub fn make_error(status: StatusCode, message: impl Into<String>) -> Response {
    Response::error(status.as_u16(), &ErrorJson::new(message))
}

/// Adds the headers that every response has, and omits any whose value HTTP cannot carry.
pub fn to_http(response: Response) -> hyper::Response<Full<Bytes>> {
    let mut http = hyper::Response::new(Full::from(response.body));
    *http.status_mut() = StatusCode::from_u16(response.status).expect("a status has three digits");
    let common_headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in common_headers {
        http.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    for (name, value) in response.headers {
        if let Ok(value) = HeaderValue::try_from(value) {
            http.headers_mut().insert(HeaderName::from_static(name), value);
        }
    }
    http
}
