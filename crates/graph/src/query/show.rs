//! The source of symbols with their callers and callees, so that nobody reads the whole file.

use super::calls::Call;
use super::{Limited, Place, Query, Reach, Route, Target};
use crate::snapshot::{File, Symbol};
use crate::{DefFlags, EdgeKind, Kind};
use foreword_base::text::{counted, is_unsafe, line_range};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};

/// A longer line of source is cut.
const MAX_LINE_BYTES: usize = 400;
/// Kept free for the lines that say what was cut.
const NOTICE_BYTES: usize = 60;
const MAX_CALLS: usize = 10;

#[derive(Serialize)]
pub struct Shown {
    symbols: Vec<Excerpt>,
}

#[derive(Serialize)]
struct Excerpt {
    #[serde(flatten)]
    symbol: Place,
    /// The line that `source` starts on, which is before `line` if there are decorators.
    source_line: u32,
    source: String,
    /// How many of its last lines did not fit.
    lines_left_out: u32,
    /// What is defined in those lines, or in its `impl` blocks.
    members: Limited<Place>,
    /// Its other definitions, such as those for another platform.
    alternatives: Vec<Place>,
    endpoints: Limited<Route>,
    callers: Limited<Call>,
    /// What names it without calling it.
    uses: Limited<Call>,
    callees: Limited<Call>,
    /// How many calls with this name have no known target.
    unresolved: usize,
}

impl<'a> Query<'a> {
    /// The text form takes about `budget` bytes at most. `read` gives a file's indexed text.
    pub fn show<E>(
        &self,
        targets: &[Target<'a>],
        budget: usize,
        mut read: impl FnMut(File) -> Result<String, E>,
    ) -> Result<Shown, E> {
        // The shortest go first, and leave what they do not need to the others.
        let mut order: Vec<_> = targets.iter().enumerate().collect();
        order.sort_by_key(|(_, it)| it.main().last_line().saturating_sub(it.main().first_line()));
        let (mut room, mut excerpts) = (budget, Vec::new());
        for (done, (place, target)) in order.into_iter().enumerate() {
            let text = read(target.main().file())?;
            let excerpt = self.excerpt(target, &text, room / (targets.len() - done));
            room = room.saturating_sub(excerpt.to_string().len() + 1);
            excerpts.push((place, excerpt));
        }
        excerpts.sort_by_key(|(place, _)| *place);
        Ok(Shown {
            symbols: excerpts.into_iter().map(|(_, excerpt)| excerpt).collect(),
        })
    }

    fn excerpt(&self, target: &Target<'a>, text: &str, budget: usize) -> Excerpt {
        let symbol = target.main();
        let reach = Reach {
            depth: 1,
            limit: MAX_CALLS,
            with_unresolved: false,
        };
        let mut callers = self.callers(
            target,
            Reach {
                limit: usize::MAX,
                ..reach
            },
        );
        callers.calls.items.truncate(MAX_CALLS);
        callers.uses.items.retain(|it| it.edge != EdgeKind::Imports);
        let callees = self.callees(target, reach);
        let others = target.symbols.iter().skip(1).take(MAX_CALLS);
        let others = others.filter(|other| !other.flags().contains(DefFlags::OVERLOAD));
        let mut excerpt = Excerpt {
            symbol: Place::of(symbol),
            source_line: symbol.first_line(),
            source: String::new(),
            lines_left_out: 0,
            members: Limited {
                total: 0,
                items: Vec::new(),
            },
            alternatives: others.map(|other| Place::of(*other)).collect(),
            endpoints: callers.endpoints,
            callers: callers.calls,
            uses: Limited::new(callers.uses.items, MAX_CALLS, |it| it),
            callees: callees.calls,
            unresolved: callers.unresolved.total,
        };
        keep_within(&mut excerpt.endpoints, budget / 12);
        keep_within(&mut excerpt.callers, budget / 6);
        keep_within(&mut excerpt.uses, budget / 12);
        keep_within(&mut excerpt.callees, budget / 6);
        let room = budget.saturating_sub(excerpt.to_string().len() + NOTICE_BYTES);
        excerpt.fill(symbol, text, room);
        let mut all = target.with_members().split_off(target.symbols.len());
        all.retain(|it| {
            let is_local = it
                .parent()
                .is_some_and(|at| at.id != symbol.id && at.kind().is_function());
            !is_local && !matches!(it.kind(), Kind::Variable | Kind::Impl)
        });
        let members = |from: u32| {
            let is_shown = |it: &Symbol| {
                it.file().id == symbol.file().id
                    && (symbol.first_line()..from).contains(&it.last_line())
            };
            all.iter().copied().filter(|it| !is_shown(it)).collect()
        };
        let hidden: Vec<_> = members(excerpt.next_line());
        if !hidden.is_empty() {
            // The names of the parts are worth more than the first lines of the whole.
            let wanted: usize = hidden
                .iter()
                .map(|it| Place::of(*it).to_string().len() + 1)
                .sum();
            let used = excerpt.fill(symbol, text, room - wanted.min(room * 2 / 3));
            excerpt.members = Limited::new(members(excerpt.next_line()), usize::MAX, Place::of);
            keep_within(
                &mut excerpt.members,
                (room - used).saturating_sub(NOTICE_BYTES),
            );
        }
        excerpt
    }
}

fn keep_within<T: Display>(list: &mut Limited<T>, mut room: usize) {
    let fits = |item: &&T| {
        room.checked_sub(item.to_string().len() + 3)
            .inspect(|left| room = *left)
            .is_some()
    };
    let count = list.items.iter().take_while(fits).count();
    list.items.truncate(count);
}

impl Excerpt {
    /// Takes as many lines as fit in `room` once they are numbered, and gives the bytes used.
    fn fill(&mut self, symbol: Symbol, text: &str, room: usize) -> usize {
        let skipped = symbol.first_line().saturating_sub(1);
        self.lines_left_out = symbol.last_line().saturating_sub(skipped);
        self.source.clear();
        let (mut used, margin) = (0, symbol.last_line().to_string().len() + 2);
        for line in text
            .split('\n')
            .skip(skipped as usize)
            .take(self.lines_left_out as usize)
        {
            let kept = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
            let end = if kept.len() < line.len() { "…" } else { "" };
            let line = kept.replace(|letter| letter != '\t' && is_unsafe(letter), "\u{fffd}") + end;
            if used + line.len() + margin > room {
                break;
            }
            used += line.len() + margin;
            self.source.extend([&line, "\n"]);
            self.lines_left_out -= 1;
        }
        used
    }

    fn next_line(&self) -> u32 {
        self.symbol
            .end_line
            .saturating_sub(self.lines_left_out)
            .saturating_add(1)
    }
}

impl Display for Excerpt {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}", self.symbol)?;
        for (number, line) in (u64::from(self.source_line)..).zip(self.source.lines()) {
            writeln!(out, "{number}\t{line}")?;
        }
        if self.lines_left_out > 0 {
            let lines = line_range(self.next_line(), self.symbol.end_line);
            writeln!(
                out,
                "… lines {lines} left out; raise the budget to see them"
            )?;
        }
        write_list(out, "further members", &self.members)?;
        self.alternatives
            .iter()
            .try_for_each(|other| writeln!(out, "also defined: {other}"))?;
        write_list(out, "handles", &self.endpoints)?;
        write_list(out, "called by", &self.callers)?;
        if self.unresolved > 0 {
            writeln!(
                out,
                "{} with this name",
                counted(self.unresolved, "unresolved call")
            )?;
        }
        write_list(out, "used by", &self.uses)?;
        write_list(out, "calls", &self.callees)
    }
}

fn write_list<T: Display>(out: &mut Formatter, title: &str, list: &Limited<T>) -> fmt::Result {
    match (list.total, list.left_out()) {
        (0, _) => Ok(()),
        (total, _) if list.items.is_empty() => writeln!(out, "{title}: {total}"),
        (_, 0) => writeln!(out, "{title}:"),
        (total, _) => writeln!(out, "{title} ({} of {total}):", list.items.len()),
    }?;
    list.items
        .iter()
        .try_for_each(|item| writeln!(out, "  {item}"))
}

impl Display for Shown {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let texts: Vec<_> = self.symbols.iter().map(Excerpt::to_string).collect();
        out.write_str(&texts.join("\n"))
    }
}
