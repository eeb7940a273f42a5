//! Finds the files that a command line shows to the agent, and which lines of them.

mod printers;
mod scripts;

use crate::file_read::FileRead;
use foreword_shell::{Dialect, SimpleCommand, parse_as};
use printers::Printed;
use std::path::Path;

/// A command that reads more files than this is a search, and gets no more maps.
const MAX_READS: usize = 4;

/// The files that `line` shows, if it is run in `folder`. Glances are left out, and so is what
/// goes into a search, a count or another file.
pub fn files_read(line: &str, folder: &Path) -> Vec<FileRead> {
    files_read_as(line, Dialect::guess(line), folder)
}

pub fn files_read_as(line: &str, dialect: Dialect, folder: &Path) -> Vec<FileRead> {
    let line = parse_as(line, dialect);
    let mut reads: Vec<_> = line
        .pipelines()
        .filter_map(|pipeline| reads_of(pipeline, folder))
        .flatten()
        .filter(|read| !read.is_glance())
        .take(MAX_READS)
        .collect();

    let others = line
        .commands
        .iter()
        .filter(|command| command.program() != "cd");
    if let [read] = &mut reads[..] {
        read.is_whole = read.cuts.is_empty() && others.count() == 1;
    }
    reads
}

fn reads_of(pipeline: &[SimpleCommand], folder: &Path) -> Option<Vec<FileRead>> {
    let (source, filters) = pipeline.split_first()?;
    if !pipeline.last()?.is_shown() || !source.outputs.is_empty() {
        return None;
    }

    let mut printed = Printed::by(source)?;
    for filter in filters {
        let picked = Printed::by(filter).filter(|picked| picked.files.is_empty())?;
        printed.cuts_each_file &= picked.cuts.is_empty();
        printed.cuts.extend(picked.cuts);
    }
    // Which lines of which file are picked from the joined files is not worked out.
    if printed.files.len() > 1 && !printed.cuts.is_empty() && !printed.cuts_each_file {
        return None;
    }

    let files = printed.files.iter().filter(|file| **file != "-");
    let paths = files.filter_map(|file| source.path_of(file, folder));
    let reads = paths.map(|path| FileRead {
        path,
        cuts: printed.cuts.clone(),
        is_whole: false,
    });
    Some(reads.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reads of files that have the 100 lines `line(1)` to `line(100)`.
    fn described(line: &str) -> String {
        let content: String = (1..=100)
            .map(|number| format!("line({number})\n"))
            .collect();
        let describe = |read: &FileRead| {
            let mut text = read.path.display().to_string().replace('\\', "/");
            match read.ranges_in(content.as_bytes()) {
                Some(ranges) if ranges.is_empty() => return String::new(),
                Some(ranges) => text.extend(
                    ranges
                        .iter()
                        .map(|lines| format!(" {}-{}", lines.start(), lines.end())),
                ),
                None => {}
            }
            text
        };
        Vec::from_iter(files_read(line, Path::new("")).iter().map(describe)).join("; ")
    }

    #[test]
    fn each_way_to_read_a_range_gives_its_lines() {
        for line in [
            "sed -n '21,40p' a.py",
            "sed -ne 21,+19p < a.py",
            "sed -n '21,40{=;p};41q' a.py",
            "sed '21,40!d' a.py",
            "sed -n '/^line(21)/,/(4[0-9])$/p' a.py",
            r"sed -En '/line\(21\)/,/40|50/p' a.py",
            "sed 40q a.py | tail -20",
            "f=a.py; s=21; sed -n \"$s,40p\" $f",
            "awk 'NR>=21 && NR<=40' a.py",
            "awk 'NR > 20 && 40 >= NR {print NR\": \"$0} NR>40 {exit}' a.py",
            "awk -v s=21 -v e=40 'NR==s,NR==e' a.py",
            "awk '{ if (NR>=21 && NR<41) print }' a.py",
            "awk '/21/,/40/' a.py",
            "bash -lc \"nl -ba a.py | sed -n '21,40p'\"",
            "cat -n a.py | head -40 | tail -n 20",
            "tail -n +21 a.py | head -n20 | cut -c1-120",
            "tail -80 a.py | head --lines=-60",
            "(cd x; ls); bat -r 21:40 a.py",
            "Get-Content a.py -TotalCount 40 | Select-Object -Last 20",
            "Get-Content -Path 'a.py' -Encoding utf8 | Select-Object -Skip 20 -First 20",
            "gc a.py -Tail 80 | select -First 20",
            "Get-Content a.py | Select-Object -Index (20..39)",
            "(Get-Content a.py)[20..39]",
            "powershell.exe -Command \"cat a.py -Head 40 | select -Skip 20\"",
        ] {
            assert_eq!(described(line), "a.py 21-40", "{line}");
        }
    }

    #[test]
    fn reads_are_found_with_their_files() {
        for (line, expected) in [
            ("cat a.py 'b c.py' 2>/dev/null", "a.py; b c.py"),
            ("cd x && head -n 30 a.py b.py", "x/a.py 1-30; x/b.py 1-30"),
            ("(cd sub && ls); cat a.py", "a.py"),
            ("(cd sub && cat a.py); cat b.py", "sub/a.py; b.py"),
            ("tail -20 a\\ b.py", "a b.py 81-100"),
            (
                "sed -n -e '3,5p;90,$p' -e 50p a.py",
                "a.py 3-5 50-50 90-100",
            ),
            ("awk '(NR>2&&NR<6)||NR==50' a.py", "a.py 3-5 50-50"),
            ("head -500 a.py; awk '{print NR, $0}' b.py", "a.py; b.py"),
            ("LC_ALL=C /bin/cat -n a.py # b.py", "a.py"),
            ("cat > a.py <<'EOF'\ncat b.py\nEOF\ncat c.py", "c.py"),
            (r"Get-Content .\src\_a.py, b.py", "./src/_a.py; b.py"),
            ("cat 'app/[id]/$page.py'", "app/[id]/$page.py"),
        ] {
            assert_eq!(described(line), expected, "{line}");
        }
    }

    #[test]
    fn a_glance_a_search_or_an_unknown_file_is_no_read() {
        for line in [
            "head -5 a.py",
            "tail -n 3 a.py",
            "cat a.py | head -1",
            "head -c 100 a.py",
            "sed -n 1,3p a.py",
            "cat a.py | grep x",
            "cat a.py | wc",
            "sed -n 1,50p a.py | grep x | head -20",
            "sed -n /line/p a.py",
            "awk '/line/' a.py",
            "awk '{print $1}' a.py",
            "cat a.py > b.py",
            "(cat a.py; ls) > b.py",
            "x=$(cat a.py)",
            "sed -i s/a/b/ a.py",
            "sed -ni 1,50p a.py",
            "echo 'cat a.py'",
            "cd $DIR && cat a.py",
            "cat *.py",
            "Get-Content a.py -TotalCount 5",
            "Get-Content a.py | Select-String x",
            "(Get-Content a.py).Count",
        ] {
            assert_eq!(described(line), "", "{line}");
        }
    }

    #[test]
    fn a_read_is_whole_only_if_nothing_else_happens() {
        let is_whole = |line| files_read(line, Path::new(""))[0].is_whole;
        assert!(is_whole("cd x && cat a.py"));
        for line in ["cat a.py b.py", "cat a.py; make", "head -20 a.py"] {
            assert!(!is_whole(line), "{line}");
        }
    }
}
