//! Listens to gix's progress reports, to learn how much has arrived and whether work goes on.

use gix::progress::{Count, Id, MessageLevel, NestedProgress, Progress, StepShared, UNKNOWN, Unit};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// One of the tasks of a fetch.
#[derive(Clone, Default)]
pub struct Pulse {
    /// The task's own count, which gix reads back and relies on.
    count: StepShared,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    counts: Mutex<Vec<(Id, StepShared)>>,
    messages: StepShared,
    stopped: AtomicBool,
}

impl Pulse {
    pub fn bytes(&self) -> usize {
        self.total(|id| id == Id::from(gix::odb::pack::bundle::write::ProgressId::ReadPackBytes))
    }

    /// Changes with every sign of life.
    pub fn beats(&self) -> usize {
        self.total(|_| true)
            .wrapping_add(self.shared.messages.load(Relaxed))
    }

    pub fn stopped(&self) -> &AtomicBool {
        &self.shared.stopped
    }

    pub fn stop(&self) {
        self.stopped().store(true, Relaxed);
    }

    fn total(&self, is_wanted: impl Fn(Id) -> bool) -> usize {
        let counts = self.shared.counts.lock().expect("no holder panics");
        let wanted = counts.iter().filter(|(id, _)| is_wanted(*id));
        wanted
            .map(|(_, count)| count.load(Relaxed))
            .fold(0, usize::wrapping_add)
    }

    fn beat(&self) {
        self.shared.messages.fetch_add(1, Relaxed);
    }
}

impl Count for Pulse {
    fn set(&self, step: usize) {
        self.count.store(step, Relaxed);
    }

    fn step(&self) -> usize {
        self.count.load(Relaxed)
    }

    fn inc_by(&self, step: usize) {
        self.count.fetch_add(step, Relaxed);
    }

    fn counter(&self) -> StepShared {
        self.count.clone()
    }
}

impl Progress for Pulse {
    fn init(&mut self, _: Option<usize>, _: Option<Unit>) {
        self.set(0);
        self.beat();
    }

    fn set_name(&mut self, _: String) {
        self.beat();
    }

    fn name(&self) -> Option<String> {
        None
    }

    fn id(&self) -> Id {
        UNKNOWN
    }

    fn message(&self, _: MessageLevel, _: String) {
        self.beat();
    }
}

impl NestedProgress for Pulse {
    type SubProgress = Self;

    fn add_child(&mut self, name: impl Into<String>) -> Self {
        self.add_child_with_id(name, UNKNOWN)
    }

    fn add_child_with_id(&mut self, _: impl Into<String>, id: Id) -> Self {
        let child = Self {
            count: StepShared::default(),
            shared: self.shared.clone(),
        };
        self.shared
            .counts
            .lock()
            .expect("no holder panics")
            .push((id, child.counter()));
        child
    }
}
