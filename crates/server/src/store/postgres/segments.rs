//! Decides when segments of postings are merged.
//!
//! A write adds small segments, and segments of a like size are merged as they pile up. So a write
//! touches few rows, and a word's whole list is a few rows to read however many memories there are.

/// Once this many entries are outside any segment, they are given one.
pub const MIN_SEGMENT: i32 = 32;
/// The least number of segments in a merge. It is also the ratio between two classes of size.
const MERGE_FACTOR: usize = 8;
/// The partition's other writers wait during a merge, so none makes a larger segment than this.
const MAX_SEGMENT: i32 = 150_000;

/// The index of the first segment of a run at the end that is due for a merge, if there is one.
/// Such a run has enough segments, and none in a higher class of size than the last.
///
/// `starts` holds each segment's first position, and `end` is where the last one ends.
pub fn next_merge(starts: &[i32], end: i32) -> Option<usize> {
    let size_class = |index: usize| {
        let size = starts.get(index + 1).unwrap_or(&end) - starts[index];
        (size / MIN_SEGMENT).max(1).ilog(MERGE_FACTOR as i32)
    };
    let last_class = size_class(starts.len().checked_sub(1)?);

    let fits =
        |&index: &usize| size_class(index) <= last_class && end - starts[index] <= MAX_SEGMENT;
    let run_length = (0..starts.len()).rev().take_while(fits).count();
    if run_length < MERGE_FACTOR {
        return None;
    }
    Some(starts.len() - run_length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_memories_make_few_segments_whatever_the_batches() {
        for sizes in [&[32][..], &[1000], &[32, 1000], &[40, 33, 300, 32, 32, 999]] {
            let mut starts = Vec::new();
            let mut end = 0;
            let mut most_segments = 0;
            for size in sizes.iter().cycle() {
                starts.push(end);
                end += size;
                while let Some(first) = next_merge(&starts, end) {
                    starts.truncate(first + 1);
                }

                most_segments = most_segments.max(starts.len());
                if end > 1_000_000 {
                    break;
                }
            }
            assert!(most_segments < 70, "{sizes:?}: {most_segments}");
        }
    }
}
