//! The source of symbols with their callers and callees, so that nobody reads the whole file.

mod answer;

pub use answer::Excerpts;

use super::calls::CallOptions;
use super::context::Query;
use super::select::Subject;
use crate::answer::{Limited, SymbolInfo};
use crate::snapshot::{File, Symbol};
use crate::{EdgeKind, Kind};
use answer::Excerpt;
use foreword_base::text::is_unsafe;

/// A longer line of source is cut.
const MAX_LINE_BYTES: usize = 400;

/// Kept free for a line that says what was left out.
const NOTICE_BYTES: usize = 60;

/// The most callers, users, callees or alternatives that one excerpt lists.
const MAX_LISTED: usize = 10;

impl<'a> Query<'a> {
    /// The text form takes about `budget` bytes at most. `read` gives a file's indexed text.
    pub fn show<E>(
        &self,
        targets: &[Subject<'a>],
        budget: usize,
        mut read: impl FnMut(File) -> Result<String, E>,
    ) -> Result<Excerpts, E> {
        // The shortest go first, and leave what they do not need of their share to the others.
        let mut by_length: Vec<_> = targets.iter().enumerate().collect();
        by_length.sort_by_key(|(_, target)| {
            let symbol = target.main();
            symbol.last_line().saturating_sub(symbol.first_line())
        });

        let mut room = budget;
        let mut excerpts = Vec::new();
        for (index, target) in by_length {
            let share = room / (targets.len() - excerpts.len());
            let text = read(target.main().file())?;
            let excerpt = self.excerpt(target, &text, share);
            room = room.saturating_sub(excerpt.to_string().len() + "\n".len());
            excerpts.push((index, excerpt));
        }

        excerpts.sort_by_key(|&(index, _)| index);
        Ok(Excerpts {
            symbols: excerpts.into_iter().map(|(_, excerpt)| excerpt).collect(),
        })
    }

    fn excerpt(&self, target: &Subject<'a>, text: &str, budget: usize) -> Excerpt {
        // The lists take at most half of the budget.
        let mut excerpt = self.excerpt_without_source(target);
        excerpt.endpoints.keep_within(budget / 12);
        excerpt.callers.keep_within(budget / 6);
        excerpt.uses.keep_within(budget / 12);
        excerpt.callees.keep_within(budget / 6);

        let symbol = target.main();
        let room = budget.saturating_sub(excerpt.to_string().len() + NOTICE_BYTES);
        set_source(&mut excerpt, symbol, text, room);

        let members = listable_members(target);
        let hidden = hidden_members(&members, symbol, &excerpt);
        if hidden.is_empty() {
            return excerpt;
        }

        // The names of the parts are worth more than the first lines of the whole, so they may take
        // up to two thirds of the source's room.
        let wanted: usize = hidden
            .iter()
            .map(|member| member.to_string().len() + "\n".len())
            .sum();
        let used = set_source(&mut excerpt, symbol, text, room - wanted.min(room * 2 / 3));
        excerpt.members = Limited::whole(hidden_members(&members, symbol, &excerpt));
        excerpt
            .members
            .keep_within((room - used).saturating_sub(NOTICE_BYTES));
        excerpt
    }

    fn excerpt_without_source(&self, target: &Subject<'a>) -> Excerpt {
        let direct = |limit| CallOptions {
            depth: 1,
            limit,
            with_unresolved: false,
        };
        let callees = self.callees(target, direct(MAX_LISTED));

        // The uses are limited only once the imports are out.
        let mut callers = self.callers(target, direct(usize::MAX));
        callers.calls.items.truncate(MAX_LISTED);
        let mut uses = callers.uses.items;
        uses.retain(|user| user.edge != EdgeKind::Imports);

        let alternatives = target.symbols()[1..]
            .iter()
            .take(MAX_LISTED)
            .filter(|other| !other.is_overload())
            .map(|&other| SymbolInfo::of(other))
            .collect();
        Excerpt {
            symbol: SymbolInfo::of(target.main()),
            source_line: target.main().first_line(),
            source: String::new(),
            lines_left_out: 0,
            members: Limited::empty(),
            alternatives,
            endpoints: callers.endpoints,
            callers: callers.calls,
            uses: Limited::new(uses, MAX_LISTED),
            callees: callees.calls,
            unresolved: callers.unresolved.total,
        }
    }
}

/// Gives the excerpt as many of the symbol's lines from `text` as fit in `room` once they are
/// numbered. Returns the bytes that they take.
fn set_source(excerpt: &mut Excerpt, symbol: Symbol, text: &str, room: usize) -> usize {
    let lines_before = symbol.first_line().saturating_sub(1);
    let line_count = symbol.last_line().saturating_sub(lines_before);
    excerpt.source.clear();
    excerpt.lines_left_out = line_count;

    let margin = symbol.last_line().to_string().len() + "\t\n".len();
    let mut used = 0;
    for line in text
        .split('\n')
        .skip(lines_before as usize)
        .take(line_count as usize)
    {
        let line = printable_source_line(line);
        if used + line.len() + margin > room {
            break;
        }
        used += line.len() + margin;
        excerpt.source.push_str(&line);
        excerpt.source.push('\n');
        excerpt.lines_left_out -= 1;
    }
    used
}

/// The line cut to size, with each control character but the tab replaced.
fn printable_source_line(line: &str) -> String {
    let kept = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
    let mut printable = kept.replace(|letter| letter != '\t' && is_unsafe(letter), "\u{fffd}");
    if kept.len() < line.len() {
        printable.push('…');
    }
    printable
}

/// What the target holds, without variables, `impl` blocks, and what is local to its methods.
fn listable_members<'a>(target: &Subject<'a>) -> Vec<Symbol<'a>> {
    let is_inner_function =
        |owner: Symbol| owner.id != target.main().id && owner.kind().is_function();
    let mut members = target.with_members().split_off(target.symbols().len());
    members.retain(|member| {
        !matches!(member.kind(), Kind::Variable | Kind::Impl)
            && !member.parent().is_some_and(is_inner_function)
    });
    members
}

/// Those of the members of `symbol` that do not end within the excerpt's source.
fn hidden_members(members: &[Symbol], symbol: Symbol, excerpt: &Excerpt) -> Vec<SymbolInfo> {
    let shown_lines = symbol.first_line()..excerpt.first_line_left_out();
    let is_shown = |member: Symbol| {
        member.file().id == symbol.file().id && shown_lines.contains(&member.last_line())
    };
    members
        .iter()
        .copied()
        .filter(|&member| !is_shown(member))
        .map(SymbolInfo::of)
        .collect()
}
