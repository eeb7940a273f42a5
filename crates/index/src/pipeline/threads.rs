//! The thread pool that the pipeline runs on.

use crate::error::Result;
use std::error::Error as _;

/// No more threads are started than this, unless the machine has more cores.
const MAX_JOBS: usize = 256;

/// Starts the threads that indexing and exporting run on; 0 is one for each core. A second call
/// does nothing.
pub fn start_threads(jobs: usize) -> Result<()> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if jobs == 0 {
        cores
    } else {
        jobs.min(MAX_JOBS.max(cores))
    };

    let started = rayon::ThreadPoolBuilder::new()
        .stack_size(foreword_grammars::STACK_BYTES)
        .num_threads(threads)
        .build_global();
    match started {
        // Only a failure to start a thread has a cause. Otherwise they are running already.
        Err(error) if error.source().is_some() => Err(error.into()),
        _ => Ok(()),
    }
}
