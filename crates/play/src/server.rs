//! HTTP on loopback: the page's files, the library of lessons and examples, and questions.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::CONTENT_TYPE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use rust_embed::Embed;

use crate::errors::Refusal;
use crate::lane::{Lanes, Workers};
use crate::question::Question;
use crate::{guard, library, limits};

const JSON: &str = "application/json";
const TEXT: &str = "text/plain; charset=utf-8";
/// Accepting fails when too many files are open, and would fail again at once.
const AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

const INDEX: &str = include_str!("../page/src/index.html");
const ICON: &str = include_str!("../page/src/icon.svg");

#[derive(Embed)]
#[folder = "page/dist"]
struct Bundle;

pub struct Server(TcpListener);

impl Server {
    /// Port 0 stands for any free one.
    pub fn bind(port: u16) -> io::Result<Server> {
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(Server)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// The process must ignore `SIGPIPE`, since a page or a worker can go at any time.
    pub fn run(self, workers: Workers) -> io::Result<Infallible> {
        self.0.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.0)?;
            let lanes = Arc::new(Lanes::new(workers));
            loop {
                let Ok((stream, _)) = listener.accept().await else {
                    tokio::time::sleep(AFTER_FAILED_ACCEPT).await;
                    continue;
                };
                _ = stream.set_nodelay(true);
                let lanes = lanes.clone();
                let service = service_fn(move |request| respond(lanes.clone(), request));
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        })
    }
}

/// If the page stops waiting, this future is dropped, and that stops the work.
async fn respond(
    lanes: Arc<Lanes>,
    request: Request<Incoming>,
) -> hyper::http::Result<Response<Full<Bytes>>> {
    let (status, (media_type, body)) = match route(&lanes, request).await {
        Ok(content) => (StatusCode::OK, content),
        Err(refusal) => (refusal.status(), (TEXT, refusal.to_string().into())),
    };
    let response = Response::builder().status(status).header(CONTENT_TYPE, media_type);
    let response = guard::HEADERS.iter().fold(response, |it, &(name, text)| it.header(name, text));
    response.body(body.into())
}

/// Gives a media type and a body.
async fn route(
    lanes: &Lanes,
    request: Request<Incoming>,
) -> Result<(&'static str, Vec<u8>), Refusal> {
    let (head, body) = request.into_parts();
    guard::admit(&head)?;
    let file = |name, media_type| {
        Ok((media_type, Bundle::get(name).ok_or(Refusal::NotFound)?.data.into_owned()))
    };
    match (&head.method, head.uri.path()) {
        (&Method::GET, "/") => Ok(("text/html; charset=utf-8", INDEX.into())),
        (&Method::GET, "/main.js") => file("main.js", "text/javascript; charset=utf-8"),
        (&Method::GET, "/main.css") => file("main.css", "text/css; charset=utf-8"),
        (&Method::GET, "/icon.svg") => Ok(("image/svg+xml", ICON.into())),
        (&Method::GET, "/licences.txt") => file("licences.txt", TEXT),
        (&Method::GET, "/library") => Ok((JSON, library::library().to_string().into())),
        // No form can send this type, and another site's script would have to ask first.
        (&Method::POST, "/ask") if head.headers.get(CONTENT_TYPE).is_some_and(|it| it == JSON) => {
            Ok((JSON, lanes.ask(&Question::parse(&read(body).await?)?).await?))
        }
        (&Method::POST, "/ask") => Err(Refusal::NotJson),
        _ => Err(Refusal::NotFound),
    }
}

async fn read(mut body: Incoming) -> Result<Bytes, Refusal> {
    if let Ok(whole) = Limited::new(&mut body, limits::SIZE).collect().await {
        return Ok(whole.to_bytes());
    }
    // A browser that cannot finish sending would not show the refusal.
    while let Some(Ok(_)) = body.frame().await {}
    Err(Refusal::TooLarge)
}
