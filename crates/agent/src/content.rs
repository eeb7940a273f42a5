//! Tells a shell command from the file content that it may carry.

use crate::shell::{Simple, commands};

/// Programs that write what their arguments say.
const WRITING: &str = " apply_patch awk bash echo ed eval ex gawk gsed jq patch perl powershell \
                       printf pwsh sd sed sh tee xargs yq zsh add-content out-file set-content ";
const SCRIPTED: [&str; 9] = [
    "python", "node", "ruby", "php", "deno", "bun", "lua", "tsx", "ts-node",
];

/// The command's first line. If that may carry text for a file, in a here-document, an inline
/// script or an argument, only its programs and the files that they write are left.
pub fn without_content(line: &str) -> String {
    let joined = line.replace("\\\n", " ");
    let (first, rest) = joined
        .trim()
        .split_once('\n')
        .unwrap_or((joined.trim(), ""));
    // The parser does not know where `$'…'` ends.
    let read = first.split("$'").next().unwrap_or_default();
    let all = commands(read);
    let is_plain = read == first && !first.contains("<<") && !first.contains("$(");
    let shown = match is_plain && !all.iter().any(carries_text) {
        true => first.to_owned(),
        false => all
            .iter()
            .map(outline)
            .collect::<String>()
            .trim_end_matches([' ', '&', '|'])
            .into(),
    };
    format!(
        "{shown}{}",
        if rest.is_empty() || shown.ends_with('…') {
            ""
        } else {
            " …"
        }
    )
}

fn carries_text(simple: &Simple) -> bool {
    // The program may stand behind another, as in `uv run python -c`.
    simple.words.iter().enumerate().any(|(at, word)| {
        let name = word
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let is_script = |it: &&String| *it == "-m" || it.contains('.');
        let mut options = simple.words[at + 1..]
            .iter()
            .take_while(|it| !is_script(it));
        let is_inline = |it: &String| {
            it.contains("eval")
                || it.starts_with('-') && !it.starts_with("--") && it.contains(['c', 'e', 'p', 'r'])
        };
        word.contains(['(', '{', ';'])
            || WRITING.contains(&format!(" {name} "))
            || SCRIPTED.iter().any(|it| name.starts_with(it)) && options.any(is_inline)
    })
}

fn outline(simple: &Simple) -> String {
    let more = if simple.words.len() > 1 { " …" } else { "" };
    let outputs: String = simple
        .outputs
        .iter()
        .flat_map(|file| [" > ", file])
        .collect();
    format!(
        "{}{more}{outputs}{}",
        simple.program(),
        if simple.is_piped { " | " } else { " && " }
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_commands_stay_whole() {
        for line in [
            "cd a && cargo test -p x | tail -5",
            "python -m pytest -k 'a or b'",
            "node a.js -c b",
        ] {
            assert_eq!(without_content(line), line);
        }
    }

    #[test]
    fn no_way_of_writing_a_file_keeps_its_text() {
        assert_eq!(without_content("cd a; echo MARK > b"), "cd … && echo … > b");
        for line in [
            "python3 -u -W ignore -c 'import MARK'",
            "python -Bc 'import MARK'",
            "ruby -i -pe MARK a",
            "npx tsx -e MARK",
            "Rscript -e 'write(MARK)'",
            "for l in 'MARK'; do echo \"$l\" >> f; done",
            "export B='MARK'; echo \"$B\" > f",
            r"echo $'it\'s; MARK' > f",
            "cat > f <<< MARK",
            "git commit -m \"$(cat <<END\nsay \"MARK\"\nEND\n)\"",
            "tee f \\\n <<END\nMARK\nEND",
        ] {
            assert!(
                !without_content(line).contains("MARK"),
                "{}",
                without_content(line)
            );
        }
    }
}
