//! A gRPC proxy between two Unix sockets, such as the kubelet's and the engine's.
//!
//! The methods that its [`Hooks`] know are shown to them. Streams and unknown methods pass untouched.
//! It listens only while the server does, so a kubelet whose engine is down gets a real refusal.

mod authority;
mod forward;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::{UnixListener, UnixStream};
use tokio::task::JoinSet;

use crate::call::{Call, Outcome};
use crate::grpc::{self, Connection, Reply};
use crate::process::TICK;

/// What the proxy asks and tells about each call.
pub trait Hooks: Send + Sync {
    /// Whether this method has one request and one reply, and is of interest.
    fn knows(&self, method: &str) -> bool;
    fn read(&self, method: &str, request: &[u8]) -> Result<Call>;
    /// Decides what becomes of a call. It may block.
    fn offer(&self, call: &Call) -> Vec<Outcome>;
    /// Sees the server's reply before the client does. It may block.
    fn replied(&self, call: &Call, reply: &Reply) -> Result<()>;
    /// The call is over, be it that the client gave up. `ok` is whether it got a good reply.
    fn ended(&self, call: &Call, began: SystemTime, took: Duration, ok: bool);
}

/// Serves at `own` for as long as the node lives.
pub async fn serve(own: &Path, server: &Path, hooks: Arc<dyn Hooks>) -> Result<()> {
    loop {
        let Ok((server, ended)) = grpc::connect(server).await else {
            tokio::time::sleep(TICK).await;
            continue;
        };
        // The socket's file stays while the server is down, as a killed engine's does.
        std::fs::remove_file(own).ok();
        let listener = UnixListener::bind(own)?;
        tokio::select! {
            _ = ended => {}
            failed = accept(listener, &server, &hooks) => failed?,
        }
    }
}

async fn accept(listener: UnixListener, server: &Connection, hooks: &Arc<dyn Hooks>) -> Result<()> {
    // Dropping the set closes the clients' connections along with the listener.
    let mut connections: JoinSet<()> = JoinSet::new();
    loop {
        let (stream, _) = listener.accept().await?;
        while connections.try_join_next().is_some() {}
        connections.spawn(connection(stream, server.clone(), Arc::clone(hooks)));
    }
}

async fn connection(client: UnixStream, server: Connection, hooks: Arc<dyn Hooks>) {
    let (from_client, to_client) = client.into_split();
    let (mended_in, mended_out) = tokio::io::duplex(1 << 16);
    let service =
        service_fn(move |request| forward::forward(request, server.clone(), Arc::clone(&hooks)));
    let served = hyper::server::conn::http2::Builder::new(TokioExecutor::new())
        .max_concurrent_streams(None)
        // A fault that kills calls resets streams on purpose, however many.
        .max_local_error_reset_streams(None)
        .serve_connection(
            TokioIo::new(tokio::io::join(mended_out, to_client)),
            service,
        );
    // However either side ends, the client connects again.
    tokio::select! {
        _ = authority::mend(from_client, mended_in) => {}
        _ = served => {}
    }
}
