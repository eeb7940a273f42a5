//! The HTTP service: starting it, the work beside it, and stopping it.

mod gate;
mod mcp;
mod metrics;
mod routes;

pub use routes::openapi;

use crate::failure::{Failure, Result};
use crate::team::Team;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use std::io::Write;
use std::net::TcpListener;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Requests that are under way get this long to finish.
const GRACE: Duration = Duration::from_secs(25);
const UPKEEP_EVERY: Duration = Duration::from_secs(1);
const THREADS: usize = 64;
const EXPORTS_AT_ONCE: usize = 16;
/// A key may use this many seconds' worth of its requests at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(5).expect("it is not 0");

pub struct Limits {
    /// Requests per second for each key, on this copy. 0 is no limit.
    pub rate: u32,
    pub snapshot_bytes: usize,
}

struct App {
    team: Team,
    limiter: Option<DefaultKeyedRateLimiter<String>>,
    metrics: metrics::Metrics,
    exports: Arc<tokio::sync::Semaphore>,
    snapshot_bytes: usize,
}

/// Serves until the process is interrupted or terminated. `started` is called once it would stop
/// gracefully.
pub fn serve(
    team: Team,
    listener: TcpListener,
    limits: &Limits,
    started: impl FnOnce(),
) -> std::io::Result<()> {
    let quota = |rate| Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
    let limiter = NonZeroU32::new(limits.rate)
        .map(quota)
        .map(RateLimiter::keyed);
    // It outlives the runtime, inside which a database connection cannot be closed.
    let app = Arc::new(App {
        team,
        limiter,
        metrics: metrics::Metrics::new(),
        exports: tokio::sync::Semaphore::new(EXPORTS_AT_ONCE).into(),
        snapshot_bytes: limits.snapshot_bytes,
    });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .max_blocking_threads(THREADS)
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let is_running = AtomicBool::new(true);
    let goes_on = || is_running.load(Ordering::SeqCst);
    let repeat = |work: &dyn Fn() -> Result<()>| {
        while goes_on() {
            work().unwrap_or_else(|failure| log(&failure));
            std::thread::park_timeout(UPKEEP_EVERY);
        }
    };
    let served = std::thread::scope(|scope| {
        let workers = [
            scope.spawn(|| repeat(&|| app.team.backend.tidy())),
            scope.spawn(|| repeat(&|| app.team.embed_missing(&goes_on))),
        ];
        let served = runtime.block_on(run(app.clone(), listener, started));
        is_running.store(false, Ordering::SeqCst);
        workers.iter().for_each(|worker| worker.thread().unpark());
        served
    });
    runtime.shutdown_timeout(UPKEEP_EVERY);
    app.team
        .backend
        .tidy()
        .unwrap_or_else(|failure| log(&failure));
    served
}

async fn run(app: Arc<App>, listener: TcpListener, started: impl FnOnce()) -> std::io::Result<()> {
    use axum::serve::ListenerExt;
    let listener =
        tokio::net::TcpListener::from_std(listener)?.tap_io(|it| drop(it.set_nodelay(true)));
    let signalled = stop_signal()?;
    let (stop, stopped) = tokio::sync::oneshot::channel();
    let serving = axum::serve(listener, routes::router(&app));
    let serving = serving.with_graceful_shutdown(async { drop(stopped.await) });
    let overdue = async {
        signalled.await;
        let _ = stop.send(());
        tokio::time::sleep(GRACE).await;
    };
    started();
    tokio::select! {
        served = serving => served,
        () = overdue => Ok(()),
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
    );
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

impl App {
    /// Runs `work` where it may block.
    async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Team) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let app = self.clone();
        tokio::task::spawn_blocking(move || work(&app.team))
            .await
            .map_err(Failure::internal)?
    }
}

fn log(failure: &Failure) {
    let _ = writeln!(
        std::io::stderr(),
        "{} {failure}",
        foreword_memory::Time::now()
    );
}
