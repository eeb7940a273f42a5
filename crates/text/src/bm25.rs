//! The BM25 ranking formula, in parts, so that a caller can weight terms and mix fields itself.
//!
//! A document's score is the sum, over the query's terms, of
//! `idf(..) * saturate(frequency(..))`.

use crate::postings::Posting;

/// The two parameters of BM25.
#[derive(Clone, Copy, Debug)]
pub struct Bm25 {
    /// How much a repeat of a term adds. Near 0, only the first occurrence counts.
    pub k1: f32,
    /// How much a long document is held back, from 0 (not at all) to 1 (in proportion).
    pub b: f32,
}

/// The inverse document frequency of a term that `holding` of all `documents` hold. Unlike the
/// classic form, it stays positive for a term that most of them hold.
pub fn idf(documents: f32, holding: f32) -> f32 {
    (1.0 + documents / (holding + 0.5)).ln()
}

impl Bm25 {
    /// A term's count in a document, scaled for that document's length in terms.
    #[inline]
    pub fn frequency(self, count: f32, length: f32, average_length: f32) -> f32 {
        let relative_length = length / average_length.max(1.0);
        count / (1.0 - self.b + self.b * relative_length)
    }

    /// Maps a frequency of 0 to 0, of 1 to 1, and greater ones towards `k1 + 1`.
    #[inline]
    pub fn saturate(self, frequency: f32) -> f32 {
        frequency * (self.k1 + 1.0) / (frequency + self.k1)
    }

    /// Adds one term's share to `scores`, which has a slot for each document. `weight` is the
    /// term's [`idf`], times any factor of the caller's.
    ///
    /// Lengths are left out, so that no document has to be read. A posting that has no slot, as in
    /// a damaged index, is skipped.
    pub fn add_scores(self, scores: &mut [f32], postings: &[Posting], weight: f32) {
        let by_count: [f32; Posting::MAX_COUNT as usize + 1] =
            std::array::from_fn(|count| weight * self.saturate(count as f32));
        for posting in postings {
            if let Some(score) = scores.get_mut(posting.doc() as usize) {
                *score += by_count[usize::from(posting.count())];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BM25: Bm25 = Bm25 { k1: 1.0, b: 0.5 };

    #[test]
    fn a_rare_term_weighs_more_and_none_weighs_nothing() {
        assert!(idf(100.0, 1.0) > idf(100.0, 10.0));
        assert!(idf(100.0, 100.0) > 0.0);
    }

    #[test]
    fn repeats_add_less_and_less() {
        let scores = [0.0, 1.0, 3.0, 7.0].map(|frequency| BM25.saturate(frequency));
        assert_eq!(scores, [0.0, 1.0, 1.5, 1.75]);
    }

    #[test]
    fn a_count_is_worth_less_in_a_long_document() {
        assert_eq!(BM25.frequency(2.0, 10.0, 10.0), 2.0);
        assert_eq!(BM25.frequency(2.0, 30.0, 10.0), 1.0);
        assert!(BM25.frequency(2.0, 0.0, 0.0).is_finite());
    }

    #[test]
    fn scores_add_up_and_an_unknown_document_is_skipped() {
        let mut scores = [1.0, 0.0, 0.0];
        let postings = [Posting::new(0, 1), Posting::new(2, 3), Posting::new(9, 1)];
        BM25.add_scores(&mut scores, &postings, 2.0);
        assert_eq!(scores, [3.0, 0.0, 3.0]);
    }
}
