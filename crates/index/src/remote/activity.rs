//! Listens to gix's progress reports, to learn how much has arrived and whether work goes on.

use gix::odb::pack::bundle::write::ProgressId;
use gix::progress::{Count, Id, MessageLevel, NestedProgress, Progress, StepShared, UNKNOWN, Unit};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// Takes the reports of one task of a fetch, and tells of all its tasks together.
#[derive(Clone, Default)]
pub struct Activity {
    /// The task's own count, which gix reads back and relies on.
    count: StepShared,
    all_tasks: Arc<AllTasks>,
}

#[derive(Default)]
struct AllTasks {
    /// The count of each subtask, with the id that says what it counts.
    counts: Mutex<Vec<(Id, StepShared)>>,
    /// How many reports came that changed no count.
    other_reports: AtomicUsize,
    should_stop: AtomicBool,
}

impl Activity {
    pub fn bytes_received(&self) -> usize {
        let pack_bytes = Id::from(ProgressId::ReadPackBytes);
        self.sum_of_counts(|id| id == pack_bytes)
    }

    /// A number that changes with every report of any task, and means nothing else.
    pub fn heartbeat(&self) -> usize {
        let other_reports = self.all_tasks.other_reports.load(Relaxed);
        self.sum_of_counts(|_id| true).wrapping_add(other_reports)
    }

    /// The flag that gix polls to learn that it should stop.
    pub fn stop_flag(&self) -> &AtomicBool {
        &self.all_tasks.should_stop
    }

    pub fn stop(&self) {
        self.stop_flag().store(true, Relaxed);
    }

    fn sum_of_counts(&self, is_wanted: impl Fn(Id) -> bool) -> usize {
        let counts = self.all_tasks.counts.lock().expect("no holder panics");
        counts
            .iter()
            .filter(|(id, _)| is_wanted(*id))
            .map(|(_, count)| count.load(Relaxed))
            .fold(0, usize::wrapping_add)
    }

    fn note_report(&self) {
        self.all_tasks.other_reports.fetch_add(1, Relaxed);
    }
}

impl Count for Activity {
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

impl Progress for Activity {
    fn init(&mut self, _: Option<usize>, _: Option<Unit>) {
        self.set(0);
        self.note_report();
    }

    fn set_name(&mut self, _: String) {
        self.note_report();
    }

    fn name(&self) -> Option<String> {
        None
    }

    fn id(&self) -> Id {
        UNKNOWN
    }

    fn message(&self, _: MessageLevel, _: String) {
        self.note_report();
    }
}

impl NestedProgress for Activity {
    type SubProgress = Self;

    fn add_child(&mut self, name: impl Into<String>) -> Self {
        self.add_child_with_id(name, UNKNOWN)
    }

    fn add_child_with_id(&mut self, _: impl Into<String>, id: Id) -> Self {
        let child = Self {
            count: StepShared::default(),
            all_tasks: Arc::clone(&self.all_tasks),
        };
        let mut counts = self.all_tasks.counts.lock().expect("no holder panics");
        counts.push((id, child.counter()));
        child
    }
}
