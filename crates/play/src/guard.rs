//! Which requests are heard. Any site that the user visits can make their browser call loopback.

use hyper::header::{HOST, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;

use crate::errors::Refusal;

/// No other site can point these names at its own server first, and then at this one.
const OWN_NAMES: [&str; 2] = ["127.0.0.1", "localhost"];

/// Sent with every response. The page runs its own script alone, calls no other server, and cannot be framed.
pub const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
         img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn admit(request: &Parts) -> Result<(), Refusal> {
    let header = |name: &str| Some(request.headers.get(name)?.to_str().unwrap_or_default());
    // The port is free, since a tunnel may change it.
    let is_own =
        |host: &&str| host.parse::<Authority>().is_ok_and(|it| OWN_NAMES.contains(&it.host()));
    let host = header(HOST.as_str()).filter(is_own).ok_or(Refusal::OtherHost)?;
    let is_foreign = header(ORIGIN.as_str()).is_some_and(|it| it != format!("http://{host}"));
    // A browser names no origin for a script or an image. A shared link is followed from anywhere.
    let is_embedded = header("sec-fetch-site").is_some_and(|it| it != "same-origin")
        && header("sec-fetch-dest") != Some("document");
    if is_foreign || is_embedded { Err(Refusal::OtherOrigin) } else { Ok(()) }
}
