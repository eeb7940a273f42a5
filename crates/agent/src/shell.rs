//! Reads as much of a shell command as foreword needs: its simple commands and their words.
//!
//! Nothing is expanded or run. What is not understood yields nothing.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const MAX_COMMAND_BYTES: usize = 64 << 10;
/// A command that reads more files than this is a search, and gets no more maps.
const MAX_READS: usize = 4;

/// A program with its arguments.
#[derive(Debug, Default, PartialEq)]
pub struct Simple {
    pub words: Vec<String>,
    /// The files after `<`.
    inputs: Vec<String>,
    /// The files after `>`.
    pub outputs: Vec<String>,
    /// Its output goes to the next one.
    pub(crate) is_piped: bool,
}

/// A file that a command prints, and the lines of it if not all.
pub type Read = (PathBuf, Option<RangeInclusive<u32>>);

impl Simple {
    /// Without its folder and extension.
    pub fn program(&self) -> &str {
        let name = self
            .words
            .first()
            .and_then(|it| it.rsplit(['/', '\\']).next());
        name.unwrap_or_default().trim_end_matches(".exe")
    }

    /// Whether it only looks around, and so cannot have fixed anything.
    pub fn only_looks(&self) -> bool {
        const LOOKING: &str = " cat cd diff du echo file find grep head jq less ls nl printf ps pwd \
                               rg sleep sort stat tail tree true uniq wc which ";
        let argument = self.words.get(1).map_or("", String::as_str);
        self.outputs.is_empty()
            && match self.program() {
                "git" => [
                    "status", "diff", "log", "show", "blame", "grep", "add", "commit",
                ]
                .contains(&argument),
                "sed" | "awk" => !self.words.iter().any(|it| it.starts_with("-i")),
                program => LOOKING.contains(&format!(" {program} ")),
            }
    }
}

/// The simple commands in order, without leading assignments. `bash -c '…'` is looked into.
pub fn commands(line: &str) -> Vec<Simple> {
    let mut all = Vec::new();
    for simple in split(&line[..line.floor_char_boundary(MAX_COMMAND_BYTES)]) {
        match &simple.words[..] {
            [_, flag, script]
                if matches!(simple.program(), "sh" | "bash" | "zsh") && flag.ends_with('c') =>
            {
                all.extend(split(script));
            }
            _ => all.push(simple),
        }
    }
    all
}

fn split(line: &str) -> Vec<Simple> {
    let (mut all, mut simple, mut rest) = (Vec::new(), Simple::default(), line);
    let mut document = None;
    loop {
        rest = rest
            .trim_start_matches([' ', '\t', '\r'])
            .trim_start_matches("\\\n");
        let bare = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        if rest.starts_with([' ', '\t']) {
            continue;
        } else if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else if bare.starts_with(['<', '>']) || rest.starts_with("&>") {
            let after = bare.trim_start_matches(['<', '>', '&']);
            let (sign, is_other_stream) =
                (&bare[..bare.len() - after.len()], rest.starts_with('2'));
            let target;
            (target, rest) = word(after.trim_start_matches([' ', '-']));
            match sign {
                "<" => simple.inputs.push(target),
                "<<" => document = Some(target),
                ">" | ">>" | "&>" if !is_other_stream => simple.outputs.push(target),
                _ => {}
            }
        } else if rest.is_empty() || rest.starts_with(['|', '&', ';', '\n', '(', ')']) {
            simple.is_piped = rest.starts_with('|') && !rest.starts_with("||");
            let ended = std::mem::take(&mut simple);
            all.extend((!ended.words.is_empty()).then_some(ended));
            if let Some(end) = document.take_if(|_| rest.starts_with('\n')) {
                let lines = rest
                    .split_inclusive('\n')
                    .take_while(|it| it.trim() != end || end.is_empty());
                rest = rest[lines.map(str::len).sum::<usize>()..]
                    .split_once('\n')
                    .unwrap_or_default()
                    .1;
            } else if rest.is_empty() {
                return all;
            } else {
                rest = &rest[1..];
            }
        } else {
            let text;
            (text, rest) = word(rest);
            let is_assignment = text
                .split_once('=')
                .is_some_and(|(name, _)| !name.contains('/'));
            let is_prefix =
                is_assignment || ["env", "time", "sudo", "command", "{"].contains(&&*text);
            simple
                .words
                .extend((!simple.words.is_empty() || !is_prefix).then_some(text));
        }
    }
}

/// One word without its quotes, and what follows it.
fn word(text: &str) -> (String, &str) {
    let (mut word, mut quote, mut letters) = (String::new(), None, text.char_indices().peekable());
    while let Some((at, letter)) = letters.next() {
        match (quote, letter) {
            (None, ' ' | '\t' | '\r' | '\n' | '|' | '&' | ';' | '<' | '>' | '(' | ')') => {
                return (word, &text[at..]);
            }
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            // Before a letter it stays, for the sake of Windows paths.
            (None | Some('"'), '\\') => word.push(
                letters
                    .next_if(|it| !it.1.is_alphanumeric())
                    .map_or('\\', |it| it.1),
            ),
            _ => word.push(letter),
        }
    }
    (word, "")
}

/// Whether the command does nothing but print one whole file.
pub fn is_plain_read(line: &str) -> bool {
    let mut all = commands(line).into_iter().filter(|it| it.program() != "cd");
    let is_whole = |it: Simple| {
        matches!(it.program(), "cat" | "nl") && printed(&it).is_some_and(|it| it.0.len() == 1)
    };
    all.next().is_some_and(is_whole) && all.next().is_none()
}

/// The files that a command prints with `cat`, `head`, `tail`, `sed -n` or `nl`.
pub fn reads(line: &str, folder: &Path) -> Vec<Read> {
    let (all, mut folder, mut reads) = (commands(line), Some(folder.to_owned()), Vec::new());
    let path = |folder: &Option<PathBuf>, word: &str| match word.strip_prefix("~/") {
        _ if word.contains(['$', '`', '*']) || word == "-" => None,
        Some(rest) => Some(std::env::home_dir()?.join(rest)),
        None if Path::new(word).is_absolute() => Some(word.into()),
        None => Some(folder.as_ref()?.join(word)),
    };
    for (place, simple) in all.iter().enumerate() {
        if matches!(simple.program(), "cd" | "pushd" | "popd") {
            folder = simple.words.get(1).and_then(|word| path(&folder, word));
        }
        let Some((files, lines)) = printed(simple).filter(|_| simple.outputs.is_empty()) else {
            continue;
        };
        // In `nl -ba a.py | sed -n '10,40p'` the second command picks the lines.
        let next = all
            .get(place + 1)
            .filter(|_| simple.is_piped && matches!(simple.program(), "cat" | "nl"));
        let lines = lines.or_else(|| printed(next?)?.1);
        reads.extend(
            files
                .iter()
                .filter_map(|file| Some((path(&folder, file)?, lines.clone()))),
        );
    }
    reads.truncate(MAX_READS);
    reads
}

fn printed(simple: &Simple) -> Option<(Vec<&String>, Option<RangeInclusive<u32>>)> {
    let program = simple.program();
    let with_value: &[&str] = match program {
        "cat" => &[],
        "head" | "tail" => &["-n", "-c", "--lines", "--bytes"],
        "nl" => &["-b", "-n", "-s", "-w", "-v"],
        "sed" if simple.words.iter().any(|it| it == "-n" || it == "-ne") => &["-e", "-ne"],
        _ => return None,
    };
    let (mut words, mut files, mut value) = (simple.words[1..].iter(), Vec::new(), None);
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            Some(flag) if flag.starts_with('i') && program == "sed" => return None,
            Some(_) if with_value.contains(&&**word) => {
                value = words.next().filter(|_| word != "-c").map(String::as_str)
            }
            Some(flag) if program != "sed" => {
                value = Some(flag.trim_start_matches("-lines=").trim_start_matches('n'))
            }
            Some(_) => {}
            None if program == "sed" && value.is_none() => value = Some(word),
            None => files.push(word),
        }
    }
    files.extend(&simple.inputs);
    let number = |text: &str| {
        if text == "$" {
            Some(u32::MAX)
        } else {
            text.trim().parse::<u32>().ok()
        }
    };
    let lines = match program {
        "head" => value.map_or(Some(10), number).map(|last| 1..=last.max(1)),
        "tail" => value
            .and_then(|it| number(it.strip_prefix('+')?))
            .map(|first| first.max(1)..=u32::MAX),
        "sed" => value.and_then(|script| {
            let range = script.split(';').next()?.trim().strip_suffix('p')?;
            let (first, last) = range.split_once(',').unwrap_or((range, range));
            let (first, count) = (number(first)?.max(1), number(last)?);
            Some(
                first..=if last.starts_with('+') {
                    first.saturating_add(count)
                } else {
                    count.max(first)
                },
            )
        }),
        _ => None,
    };
    Some((files, lines))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_are_found_with_their_lines() {
        for (line, expected) in [
            ("cat a.py 'b c.py' 2>/dev/null", "a.py; b c.py"),
            ("cd x && head -n 30 a.py", "x/a.py 1-30"),
            (
                "head -5 a.py; tail -n +7 b.py | grep x",
                "a.py 1-5; b.py 7-4294967295",
            ),
            ("tail -20 a\\ b.py", "a b.py"),
            ("sed -n '10,40p' a.py", "a.py 10-40"),
            ("sed -n -e 3,+2p < a.py", "a.py 3-5"),
            ("bash -lc \"nl -ba a.py | sed -n '5,9p'\"", "a.py 5-9"),
            ("LC_ALL=C /bin/cat -n a.py # b.py", "a.py"),
            ("cat > a.py <<'EOF'\ncat b.py\nEOF\ncat c.py", "c.py"),
            ("cat a.py > b.py; sed -i s/a/b/ a.py; echo 'cat a.py'", ""),
            ("cd $DIR && cat a.py", ""),
            ("cat 'unclosed", "unclosed"),
        ] {
            let shown = |(path, lines): Read| {
                let lines = lines.map(|it| format!(" {}-{}", it.start(), it.end()));
                path.display().to_string().replace('\\', "/") + &lines.unwrap_or_default()
            };
            let found: Vec<_> = reads(line, Path::new("")).into_iter().map(shown).collect();
            assert_eq!(found.join("; "), expected, "{line}");
        }
    }

    #[test]
    fn any_mix_of_signs_ends() {
        let signs = [
            "cat", " ", "<<", ">", "&", "|", "\n", "\\", "'", "#", "2", "é", "(",
        ];
        for number in 0..signs.len().pow(4) {
            let line: String = (0..4)
                .map(|at| signs[number / signs.len().pow(at) % signs.len()])
                .collect();
            assert!(commands(&line).len() <= 2, "{line:?}");
        }
    }
}
