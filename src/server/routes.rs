//! Checks an HTTP request, and passes it to the page's files or to the API.

use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode};
use tokio::time::timeout;

use super::connection::IdleTimer;
use super::jobs::JobRunner;
use super::response::make_error;
use super::{files, origin_check};
use crate::registry::api::{Api, Parameters, Response, Routed};
use crate::util::humanize;

const MAX_BODY_BYTES: usize = 256_000;
const BODY_TIMEOUT: Duration = Duration::from_secs(20);

/// The state that all connections share.
pub struct Router {
    api: Api,
    jobs: JobRunner,
}

impl Router {
    pub fn new(api: Api) -> Self {
        Self { api, jobs: JobRunner::default() }
    }

    /// Returns the response to `request`, as `Err` if it was rejected before reaching a handler.
    /// The connection's `idle_timer` is paused while a job runs.
    pub async fn handle_request(
        &self,
        request: Request<Incoming>,
        idle_timer: &IdleTimer,
    ) -> Result<Response, Response> {
        let (head, body) = request.into_parts();
        origin_check::check_host(&head.headers)?;
        if ![Method::GET, Method::HEAD, Method::POST].contains(&head.method) {
            return Err(make_error(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST"));
        }
        let Some(path) = head.uri.path().strip_prefix("/api/") else {
            return files::find_file(head.uri.path()).ok_or_else(Response::not_found);
        };
        origin_check::check_origin(&head.headers)?;
        let mut parameters = Parameters::from_query_string(head.uri.query().unwrap_or_default())?;
        if head.method == Method::POST {
            parameters = parameters.with_json(&read_body(body).await?)?;
        }
        if path == "progress" {
            return Ok(Response::new_json(&self.jobs.list_progress()));
        }
        Ok(match self.api.route(path, parameters) {
            Routed::Done(response) => response,
            Routed::Pending(job) => {
                idle_timer.mark_busy();
                self.jobs.run_job(job).await
            }
        })
    }
}

async fn read_body(body: Incoming) -> Result<Bytes, Response> {
    match timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(collected)) => Ok(collected.to_bytes()),
        Ok(Err(cause)) if cause.is::<LengthLimitError>() => {
            let limit = humanize::format_bytes(MAX_BODY_BYTES as u64);
            Err(make_error(StatusCode::PAYLOAD_TOO_LARGE, format!("the body is over {limit}")))
        }
        _ => Err(make_error(StatusCode::BAD_REQUEST, "the body is incomplete")),
    }
}
