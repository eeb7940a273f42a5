//! Streams an export, at the pace at which its client reads.

use crate::api;
use crate::failure::{Failure, Result};
use crate::http::app::App;
use crate::keys::Key;
use crate::team::Team;
use axum::body::Body;
use foreword_memory::Entry;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, Sender};
use tokio_stream::wrappers::ReceiverStream;

const CHUNK_BYTES: usize = 256 << 10;
const QUEUED_CHUNKS: usize = 4;
/// A client that reads nothing for this long gives up its turn.
const MAX_PAUSE: Duration = Duration::from_secs(300);
/// When a client should try again, if too many exports are running.
const RETRY_SECONDS: u64 = 5;

/// Gathers lines of JSON into chunks, and sends each that is full.
struct ChunkWriter {
    sender: Sender<Result<Vec<u8>, String>>,
    runtime: Handle,
    chunk: Vec<u8>,
    /// False once the client has left, or has paused for too long.
    is_client_reading: bool,
}

pub async fn stream(app: Arc<App>, key: &Key, dataset: &str, asked: &api::Export) -> Result<Body> {
    let partitions = Team::partitions_to_export(key, dataset, asked)?;
    let Ok(turn) = app.exports.clone().try_acquire_owned() else {
        return Err(Failure::TooMany(RETRY_SECONDS));
    };

    let (sender, chunks) = mpsc::channel(QUEUED_CHUNKS);
    // One place in the queue is kept for the last chunk, or for the error that stands in for it.
    let reserved = sender.clone().reserve_owned().await;
    let last_place = reserved.map_err(Failure::internal)?;
    let mut writer = ChunkWriter {
        sender,
        runtime: Handle::current(),
        chunk: Vec::new(),
        is_client_reading: true,
    };

    let write = move || {
        let scanned = partitions.iter().try_for_each(|partition| {
            app.team
                .backend
                .scan(partition, &mut |entry| writer.add(entry))
        });
        // An error breaks the connection, so that a part is not taken for the whole.
        let last = scanned.and_then(|()| writer.finish());
        last_place.send(last.map_err(|failure| failure.client_message()));
        drop(turn);
    };
    // A thread of its own, since a slow client would keep one that requests need.
    std::thread::Builder::new()
        .spawn(write)
        .map_err(Failure::internal)?;
    Ok(Body::from_stream(ReceiverStream::new(chunks)))
}

impl ChunkWriter {
    /// Returns whether the scan should go on.
    fn add(&mut self, entry: Entry) -> bool {
        let memory = api::Memory::from(entry);
        serde_json::to_writer(&mut self.chunk, &memory).expect("it is plain data");
        self.chunk.push(b'\n');

        if self.is_client_reading && self.chunk.len() >= CHUNK_BYTES {
            let chunk = std::mem::take(&mut self.chunk);
            let sending = self.sender.send_timeout(Ok(chunk), MAX_PAUSE);
            self.is_client_reading = self.runtime.block_on(sending).is_ok();
        }
        self.is_client_reading
    }

    /// The last chunk, which has not been sent.
    fn finish(self) -> Result<Vec<u8>> {
        if !self.is_client_reading {
            return Err(Failure::Slow);
        }
        Ok(self.chunk)
    }
}
