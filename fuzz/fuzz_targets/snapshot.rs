//! Reads a snapshot as the hook does, without verifying it.
#![no_main]

use foreword_base::sections::Aligned;
use foreword_graph::map::{Outline, View};
use foreword_graph::snapshot::Snapshot;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = Aligned::copy(input);
    // With the right length in the header, a longer or shorter input gets past it.
    let length = (bytes.bytes().len() as u64).to_ne_bytes();
    bytes
        .bytes_mut()
        .get_mut(16..24)
        .into_iter()
        .for_each(|it| it.copy_from_slice(&length));
    let Ok(snapshot) = Snapshot::read(bytes.bytes()) else {
        return;
    };
    for file in snapshot.files().take(8) {
        snapshot.file_at(file.path());
        for budget in [None, Some(200)] {
            Outline::of_indexed(file).render(&View {
                lines: Some(2..=6),
                budget,
                ..View::default()
            });
        }
    }
    std::hint::black_box((snapshot.edges().count(), snapshot.unresolved().count()));
});
