//! What each address answers. None of them names a file.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

use super::problems::{Problem, problems};
use super::snapshot::{Shared, Snapshot};
use super::{hosts, metrics, page, visits};
use crate::app::kiosk::statistics::{names_csv, visits_csv};

/// After this, the page goes out with the picture that there is.
const PICTURE_TIME: Duration = Duration::from_millis(1500);
const TEXT: &str = "text/plain; charset=utf-8";
const CSV: &str = "text/csv; charset=utf-8";
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

type Response = hyper::Response<Full<Bytes>>;

pub async fn respond(request: &Parts, own_address: IpAddr, shared: &Shared) -> Response {
    let Some(mut snapshot) = shared.snapshot.borrow().clone() else {
        return answer(StatusCode::SERVICE_UNAVAILABLE, TEXT, "starting\n");
    };
    let hosts = Vec::from_iter(request.headers.get_all(header::HOST).iter().map(|it| it.to_str().unwrap_or_default()));
    let is_ours = |host: &str| hosts::is_ours(host, own_address, &snapshot.outline.play.web_names);
    if !matches!(hosts[..], [host] if is_ours(host)) || request.uri.authority().is_some_and(|it| !is_ours(it.as_str()))
    {
        let words =
            "This page does not answer to that name. Use the machine's address, or add the name to web-names.\n";
        return answer(StatusCode::FORBIDDEN, TEXT, words);
    }
    if ![Method::GET, Method::HEAD].contains(&request.method) {
        let mut refusal = answer(StatusCode::METHOD_NOT_ALLOWED, TEXT, "This page is read-only.\n");
        refusal.headers_mut().insert(header::ALLOW, HeaderValue::from_static("GET, HEAD"));
        return refusal;
    }
    if request.uri.path() == "/" && !snapshot.has_current_picture() {
        snapshot = with_new_picture(shared).await.unwrap_or(snapshot);
    }
    route(request, &snapshot).unwrap_or_else(|error| answer(StatusCode::INTERNAL_SERVER_ERROR, TEXT, error.to_string()))
}

fn route(request: &Parts, snapshot: &Snapshot) -> Result<Response> {
    let statistics = &snapshot.statistics;
    let (kind, body) = match request.uri.path() {
        "/" => ("text/html; charset=utf-8", page::page(snapshot, visits::period(request.uri.query())).into()),
        "/status.json" => ("application/json", serde_json::to_vec_pretty(&snapshot.status)?),
        "/metrics" => ("text/plain; version=0.0.4; charset=utf-8", metrics::metrics(snapshot).into()),
        "/visits.csv" => (CSV, visits_csv(statistics)?),
        "/photos.csv" => (CSV, names_csv(statistics, ["photo", "opened"], |day| &day.photos)?),
        "/filters.csv" => (CSV, names_csv(statistics, ["filter", "chosen"], |day| &day.filters)?),
        "/healthz" => match problems(snapshot).into_iter().find(|problem| problem.is_fault) {
            Some(Problem { what, .. }) => return Ok(answer(StatusCode::SERVICE_UNAVAILABLE, TEXT, what + "\n")),
            None => (TEXT, "ok\n".into()),
        },
        _ => return Ok(answer(StatusCode::NOT_FOUND, TEXT, "There is no such page. The staff page is at /.\n")),
    };
    Ok(answer(StatusCode::OK, kind, body))
}

async fn with_new_picture(shared: &Shared) -> Option<Arc<Snapshot>> {
    shared.is_picture_wanted.store(true, Ordering::Relaxed);
    let mut snapshots = shared.snapshot.subscribe();
    let arrival = snapshots.wait_for(|snapshot| snapshot.as_deref().is_some_and(Snapshot::has_current_picture));
    tokio::time::timeout(PICTURE_TIME, arrival).await.ok()?.ok()?.clone()
}

fn answer(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
