//! Cuts a command line down to what is known to be harmless, before it is uploaded: programs,
//! subcommands, the names of flags, and paths. Any other word may be text for a file.

use foreword_shell::simple_commands;
use foreword_shell::{SimpleCommand, last_part};

/// Stands for what is left out.
const HIDDEN: &str = "…";
const MAX_NAME_BYTES: usize = 40;
/// In a longer word after one dash, as in `-pSECRET`, all but the first letter may be a value.
const MAX_SHORT_FLAGS: usize = 3;

/// Programs whose first argument is a subcommand or a task.
#[rustfmt::skip]
const WITH_SUBCOMMANDS: &[&str] = &[
    "apt", "apt-get", "brew", "bun", "bundle", "cargo", "composer", "conda", "deno", "docker",
    "dotnet", "gem", "gh", "git", "go", "gradle", "gradlew", "hatch", "helm", "just", "kubectl",
    "make", "mix", "mvn", "mvnw", "npm", "pdm", "pip", "pip3", "pnpm", "podman", "poetry", "rails",
    "rake", "ruff", "rustup", "swift", "systemctl", "terraform", "uv", "yarn",
];
/// The usual names of their inner subcommands and of scripts, as in `npm run build`.
#[rustfmt::skip]
const INNER_SUBCOMMANDS: &[&str] = &[
    "add", "build", "check", "clean", "create", "dev", "down", "exec", "format", "install", "lint",
    "list", "logs", "pop", "remove", "run", "start", "status", "stop", "sync", "test", "tidy",
    "typecheck", "up", "update", "view",
];
/// Programs that start the program that an argument names.
#[rustfmt::skip]
const LAUNCHERS: &[&str] = &["bunx", "node", "npx", "py", "python", "python3", "uvx"];
/// Programs whose operands are paths, also of files that are gone by the time of capture.
#[rustfmt::skip]
const TAKING_PATHS: &[&str] = &[
    "black", "cat", "cd", "cp", "eslint", "head", "jest", "ls", "mkdir", "mv", "mypy", "prettier",
    "pyright", "pytest", "rm", "rspec", "tail", "touch", "tox", "tsc", "unittest", "vitest", "wc",
];
/// Programs that print their arguments, so that even a flag is text.
#[rustfmt::skip]
const PRINTERS: &[&str] = &["echo", "printf", "write", "write-host", "write-output", "yes"];

/// What may be uploaded of the command's first line, with `…` for the rest. `paths` are those of
/// its words that named a file or folder when it ran.
pub fn without_content(line: &str, paths: &[String]) -> String {
    let joined = line.replace("\\\n", " ");
    let joined = joined.trim();
    let (plain, rest) = plain_start(joined);

    let mut text = String::new();
    for command in simple_commands(&plain) {
        text += &harmless_words(&command, paths).join(" ");
        for file in &command.outputs {
            text += " > ";
            text += if is_path_shaped(file) { file } else { HIDDEN };
        }
        text += if command.is_piped { " | " } else { " && " };
    }

    let mut text = text.trim_end_matches([' ', '&', '|']).to_owned();
    if !rest.is_empty() && !text.ends_with(HIDDEN) {
        text = format!("{text} {HIDDEN}").trim_start().to_owned();
    }
    text
}

/// Splits the line where shells begin to differ on what is text and what is a command. In the
/// start, `…` takes the place of each quoted text.
fn plain_start(line: &str) -> (String, &str) {
    let mut plain = String::new();
    let mut rest = line;
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        let is_escape = letter == '\\' && !after.starts_with(char::is_alphanumeric);
        if "\n\r`$^(){}#".contains(letter) || rest.starts_with("<<") || is_escape {
            break;
        }
        if letter != '\'' && letter != '"' {
            plain.push(letter);
            rest = after;
            continue;
        }

        match after.split_once(letter) {
            // After an escape or a substitution, this quote may not be the closing one.
            Some((quoted, after)) if !quoted.contains(['\\', '`', '$', '\n']) => {
                plain += HIDDEN;
                rest = after;
            }
            _ => break,
        }
    }
    (plain, rest)
}

/// The command's words, with one `…` for each run of those that are not known to be harmless.
fn harmless_words(command: &SimpleCommand, paths: &[String]) -> Vec<String> {
    if !is_name(command.program()) {
        return vec![HIDDEN.to_owned()];
    }
    let mut shown = vec![command.program().to_owned()];
    let mut program = Program::named(command.program());
    for word in command.arguments() {
        let word = program.next_argument(word, paths);
        if word != HIDDEN || shown.last().is_none_or(|last| last != HIDDEN) {
            shown.push(word);
        }
    }
    shown
}

/// The program that the next word goes to.
struct Program {
    /// In small letters.
    name: String,
    arguments_read: usize,
    /// Whether a word that is neither a flag nor a subcommand has come.
    has_operand: bool,
}

impl Program {
    fn named(name: &str) -> Self {
        Self {
            name: name.to_lowercase(),
            arguments_read: 0,
            has_operand: false,
        }
    }

    fn is_among(&self, programs: &[&str]) -> bool {
        programs.contains(&self.name.as_str())
    }

    /// What may be shown of the word.
    fn next_argument(&mut self, word: &str, paths: &[String]) -> String {
        self.arguments_read += 1;
        if self.is_among(PRINTERS) {
            return HIDDEN.to_owned();
        }
        if word.starts_with('-') {
            return flag_name(word);
        }
        if self.starts(word) {
            *self = Self::named(word);
            return word.to_owned();
        }
        if self.has_subcommand(word) {
            return word.to_owned();
        }

        self.has_operand = true;
        // A test's name may follow its file.
        let path = word.split("::").next().unwrap_or_default();
        let is_operand_path = self.is_among(TAKING_PATHS)
            && is_path_shaped(path)
            && (path.contains('/') || last_part(path).contains('.'));
        if !is_operand_path && !paths.iter().any(|known| known == path) {
            return HIDDEN.to_owned();
        }
        if path == word {
            word.to_owned()
        } else {
            format!("{path}::{HIDDEN}")
        }
    }

    /// Whether the word is a known program that this one starts, as in `uv run pytest`.
    fn starts(&self, word: &str) -> bool {
        let may_start = self.is_among(LAUNCHERS) || self.is_among(WITH_SUBCOMMANDS);
        let lists = [WITH_SUBCOMMANDS, LAUNCHERS, TAKING_PATHS, PRINTERS];
        may_start && !self.has_operand && lists.iter().any(|programs| programs.contains(&word))
    }

    fn has_subcommand(&self, word: &str) -> bool {
        if !self.is_among(WITH_SUBCOMMANDS) || self.has_operand {
            return false;
        }
        let is_small = |letter: char| letter.is_ascii_lowercase() || "-:".contains(letter);
        let is_first = self.arguments_read == 1 && word.len() <= MAX_NAME_BYTES;
        (is_first && word.chars().all(is_small)) || INNER_SUBCOMMANDS.contains(&word)
    }
}

/// The flag without a value that is joined to it.
fn flag_name(word: &str) -> String {
    if let Some(long) = word.strip_prefix("--") {
        let name = long.split('=').next().unwrap_or_default();
        let is_small = |letter: char| letter.is_ascii_lowercase() || letter == '-';
        if name.len() > MAX_NAME_BYTES || !name.chars().all(is_small) {
            return HIDDEN.to_owned();
        }
        if name == long {
            return word.to_owned();
        }
        return format!("--{name}={HIDDEN}");
    }

    let letters = &word[1..];
    if letters.len() <= MAX_SHORT_FLAGS && letters.chars().all(|one| one.is_ascii_alphanumeric()) {
        return word.to_owned();
    }
    match letters.chars().next() {
        Some(first) if first.is_ascii_alphabetic() => format!("-{first}{HIDDEN}"),
        _ => HIDDEN.to_owned(),
    }
}

fn is_name(word: &str) -> bool {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.+".contains(letter);
    !word.is_empty() && word.len() <= MAX_NAME_BYTES && word.chars().all(is_allowed)
}

fn is_path_shaped(word: &str) -> bool {
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_./\\~*".contains(letter);
    !word.is_empty() && word.chars().all(is_allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stripped(line: &str) -> String {
        without_content(line, &["tests".to_owned(), "a.js".to_owned()])
    }

    #[test]
    fn programs_subcommands_flags_and_paths_stay() {
        for line in [
            "cd tests && cargo test --locked | tail -5",
            "uv run python -m pytest -q tests",
            "npm run build > out/log.txt",
            "node a.js --watch",
            "rm -rf gone/old.py",
        ] {
            assert_eq!(stripped(line), line);
        }
    }

    #[test]
    fn each_other_word_gives_way_to_a_mark() {
        for (line, expected) in [
            ("cd tests; echo a b > c", "cd tests && echo … > c"),
            (
                "git commit -m 'a b' --author=ada",
                "git commit -m … --author=…",
            ),
            ("pytest t/a.py::test_b -k slow", "pytest t/a.py::… -k …"),
            ("mysql -uadmin shop", "mysql -u… …"),
            ("make\nmake test", "make …"),
        ] {
            assert_eq!(stripped(line), expected);
        }
    }

    #[test]
    fn no_way_of_writing_a_file_keeps_its_text() {
        for line in [
            "python3 -u -W ignore -c 'import mark'",
            "ruby -i -pe mark a",
            "npx tsx -e mark",
            "Rscript -e 'write(mark)'",
            "for l in mark; do echo \"$l\" >> f; done",
            "export B=mark; echo \"$B\" > f",
            r"echo $'it\'s; mark' > f",
            r#"echo "a\"; mark" > f"#,
            "echo a`; mark > f",
            "echo --mark > f",
            "'mark' | Out-File f",
            "cat > f <<< mark",
            "git commit -m \"$(cat <<END\nsay \"mark\"\nEND\n)\"",
            "tee f \\\n <<END\nmark\nEND",
            "./put.sh f mark/more.txt",
            "npm pkg set description=mark",
            "git config user.name mark",
            "redis-cli set greeting mark",
            "curl -dmark --data=mark https://example.invalid/mark",
        ] {
            let stripped = stripped(line);
            assert!(!stripped.contains("mark"), "{stripped}");
        }
    }
}
