//! The state of one running copy of the server, which every handler is given.

use super::registry::Metrics;
use crate::failure::{Failure, Result};
use crate::keys::Key;
use crate::team::Team;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use std::num::NonZeroU32;
use std::sync::Arc;
use tokio::sync::Semaphore;

const EXPORTS_AT_ONCE: usize = 16;
/// A key may use this many seconds' worth of its requests at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(5).expect("it is not 0");

pub struct Limits {
    /// Requests per second for each key, on this copy. 0 is no limit.
    pub rate: u32,
    /// The largest snapshot that may be uploaded.
    pub snapshot_bytes: usize,
}

pub struct App {
    pub team: Team,
    /// Counts requests by the hash of their key. None if there is no limit.
    limiter: Option<DefaultKeyedRateLimiter<String>>,
    pub metrics: Metrics,
    /// One permit for each export that may be under way.
    pub exports: Arc<Semaphore>,
    pub snapshot_bytes: usize,
}

impl App {
    pub fn new(team: Team, limits: &Limits) -> Self {
        let limiter = NonZeroU32::new(limits.rate).map(|rate| {
            let burst = rate.saturating_mul(BURST_SECONDS);
            RateLimiter::keyed(Quota::per_second(rate).allow_burst(burst))
        });
        Self {
            team,
            limiter,
            metrics: Metrics::new(),
            exports: Arc::new(Semaphore::new(EXPORTS_AT_ONCE)),
            snapshot_bytes: limits.snapshot_bytes,
        }
    }

    /// Runs `work` on a thread that may block.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Team) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = self.clone();
        tokio::task::spawn_blocking(move || work(&app.team))
            .await
            .map_err(Failure::internal)?
    }

    /// Counts one request, and fails if the key has sent too many.
    pub fn check_rate(&self, key: &Key) -> Result<()> {
        let Some(limiter) = &self.limiter else {
            return Ok(());
        };
        limiter.check_key(&key.hash).map_err(|refusal| {
            let wait = refusal.wait_time_from(limiter.clock().now());
            Failure::TooMany(wait.as_secs() + 1)
        })
    }
}
