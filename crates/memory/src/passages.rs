//! Splits a document into passages that can be found and read alone.

/// The most that a passage holds besides its headings.
pub const PASSAGE_BYTES: usize = 900;
/// A long section is not cut so early that a passage is shorter than this.
const MIN_PASSAGE_BYTES: usize = PASSAGE_BYTES / 4;
/// What a long section is cut after, the best first.
const BREAKS: [&str; 5] = ["\n\n", "\n", ". ", "。", " "];
/// How many headings with nothing between them may start one section.
const MAX_HEADINGS: usize = 3;
const MAX_HEADING_BYTES: usize = 200;

/// Splits text at Markdown headings, and then between paragraphs. Each passage starts with its
/// heading.
pub fn split_into_passages(text: &str) -> Vec<String> {
    let mut passages = Vec::new();
    let mut section = Section::default();
    let mut is_in_fence = false;
    for line in text.lines() {
        if line.starts_with("```") || line.starts_with("~~~") {
            is_in_fence = !is_in_fence;
        }
        if is_in_fence || !is_heading(line) {
            section.body.extend([line, "\n"]);
            continue;
        }
        if !section.body.trim().is_empty() || section.headings.len() == MAX_HEADINGS {
            section.split_into(&mut passages);
            section = Section::default();
        }
        section.headings.push(line);
    }
    section.split_into(&mut passages);
    passages
}

#[derive(Default)]
struct Section<'a> {
    headings: Vec<&'a str>,
    body: String,
}

impl Section<'_> {
    /// The first passage gets all headings, and each other one the last.
    fn split_into(&self, passages: &mut Vec<String>) {
        let all_headings = self.headings.join("\n");
        let last_heading = self.headings.last().copied().unwrap_or_default();
        let mut rest = self.body.trim();
        if rest.is_empty() && !all_headings.is_empty() {
            passages.push(all_headings);
            return;
        }

        let mut heading = all_headings.as_str();
        while !rest.is_empty() {
            let (body, after) = rest.split_at(passage_length(rest));
            let passage = format!("{heading}\n{}", body.trim_end());
            passages.push(passage.trim_start().to_owned());
            rest = after.trim_start();
            heading = last_heading;
        }
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#')
        && line.trim_start_matches('#').starts_with(' ')
        && line.len() < MAX_HEADING_BYTES
}

/// How many bytes at the start of `text` make its first passage.
fn passage_length(text: &str) -> usize {
    if text.len() <= PASSAGE_BYTES {
        return text.len();
    }
    let head = &text[..text.floor_char_boundary(PASSAGE_BYTES)];
    for mark in BREAKS {
        if let Some(at) = head.rfind(mark)
            && at > MIN_PASSAGE_BYTES
        {
            return at + mark.len();
        }
    }
    head.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_follow_headings_and_lose_no_word() {
        let long = "word ".repeat(500);
        let passages = split_into_passages(&format!(
            "# Guide\r\n## Build\r\n```\n# comment\n```\n## Long\n{long}\n# End"
        ));
        assert_eq!(passages[0], "# Guide\n## Build\n```\n# comment\n```");
        for passage in &passages[1..4] {
            assert!(passage.starts_with("## Long\nword") && passage.len() < 1000);
        }
        assert_eq!(passages.concat().matches("word").count(), 500);
        assert_eq!(passages[4], "# End");
    }
}
