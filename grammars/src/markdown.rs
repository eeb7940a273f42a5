//! The headings of a Markdown file, each as a section that runs to the next heading of
//! its level or a higher one.

use crate::lower::Lower;
use foreword_graph::facts::FileFacts;
use foreword_graph::{Kind, Visibility};
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use std::ops::Range;

struct Heading {
    level: HeadingLevel,
    title: String,
    range: Range<usize>,
}

pub fn extract(text: &str) -> FileFacts {
    let headings = headings(text);
    let mut out = Lower::with_problems(text, None, None);
    // The level of each section around the current heading, and the scope outside it.
    let mut open = Vec::new();

    for (index, heading) in headings.iter().enumerate() {
        while let Some((_, outside)) = open.pop_if(|(level, _)| *level >= heading.level) {
            out.leave(outside);
        }

        let next = headings[index + 1..]
            .iter()
            .find(|next| next.level <= heading.level);
        let section = heading.range.start..next.map_or(text.len(), |next| next.range.start);
        let mut def = out.describe_symbol(
            Kind::Section,
            heading.title.trim(),
            heading.range.clone(),
            section,
        );
        def.visibility = Visibility::Public;
        let id = out.define(def);
        open.push((heading.level, out.enter(id)));
    }
    out.finish()
}

fn headings(text: &str) -> Vec<Heading> {
    let options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut headings = Vec::new();
    let mut open = None;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                open = Some(Heading {
                    level,
                    title: String::new(),
                    range,
                });
            }
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.title += &words,
            (Event::SoftBreak, Some(heading)) => heading.title.push(' '),
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            _ => {}
        }
    }
    headings.retain(|heading| !heading.title.trim().is_empty());
    headings
}
