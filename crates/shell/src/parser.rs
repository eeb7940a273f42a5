//! Joins tokens into simple commands, and follows where each one runs and where its output goes.

use crate::command::{CommandLine, Expansion, Sequel, SimpleCommand};
use crate::dialect::Dialect;
use crate::lexer::{self, MAX_DEPTH, Operator, Part, Redirection, Token, Word};
use crate::scope::Scope;
use crate::wrappers::{self, Script};
use std::mem::take;
use std::path::PathBuf;

/// What lies beyond one of these limits is not read, and the line counts as not understood.
const MAX_LINE_BYTES: usize = 64 << 10;
const MAX_COMMANDS: usize = 256;
const MAX_WORDS: usize = 1024;

/// Parses a line in the dialect that its own words suggest.
pub fn parse(line: &str) -> CommandLine {
    parse_as(line, Dialect::guess(line))
}

pub fn parse_as(line: &str, dialect: Dialect) -> CommandLine {
    let kept = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
    let scope = Scope::starting_in(Some(PathBuf::new()));
    let mut parser = Parser::new(dialect, scope, 0);
    parser.read_text(kept);
    parser.commands.append(&mut parser.substituted);
    CommandLine {
        commands: parser.commands,
        is_understood: parser.is_understood && kept.len() == line.len(),
    }
}

/// The commands of [`parse`].
pub fn simple_commands(line: &str) -> Vec<SimpleCommand> {
    parse(line).commands
}

struct Parser {
    dialect: Dialect,
    scope: Scope,
    /// How many scripts and substitutions stand around this one.
    depth: usize,
    commands: Vec<SimpleCommand>,
    /// Kept apart, so that the commands of a pipeline stay side by side.
    substituted: Vec<SimpleCommand>,
    is_understood: bool,
    groups: Vec<Group>,
    /// The command that is being read, and the assignments before its program.
    current: SimpleCommand,
    assignments: Vec<Word>,
    /// The first command of the group that has just ended, to which a pipe or redirection applies.
    ended_group: Option<usize>,
    /// What stands before the current command.
    operator: Operator,
}

struct Group {
    kind: GroupKind,
    first_command: usize,
    scope_before: Scope,
}

#[derive(Clone, Copy, PartialEq)]
enum GroupKind {
    Subshell,
    Braces,
    /// An `if` or a loop, whose commands may not run.
    Conditional,
}

impl Parser {
    fn new(dialect: Dialect, scope: Scope, depth: usize) -> Self {
        Self {
            dialect,
            scope,
            depth,
            commands: Vec::new(),
            substituted: Vec::new(),
            is_understood: true,
            groups: Vec::new(),
            current: SimpleCommand::default(),
            assignments: Vec::new(),
            ended_group: None,
            operator: Operator::End,
        }
    }

    fn read_text(&mut self, text: &str) {
        let (tokens, is_sure) = lexer::tokens(text, self.dialect);
        self.is_understood &= is_sure;
        self.read_tokens(tokens);
    }

    fn read_tokens(&mut self, tokens: Vec<Token>) {
        for token in tokens {
            if self.commands.len() + self.substituted.len() >= MAX_COMMANDS {
                self.is_understood = false;
                break;
            }
            match token {
                Token::Word(word) => self.read_word(word),
                Token::Redirection(redirection, word) => self.read_redirection(redirection, word),
                Token::Operator(Operator::Open) => self.open_bracket(),
                Token::Operator(Operator::Close) => self.close_bracket(),
                Token::Operator(operator) => self.end_command(operator),
            }
        }
        self.end_command(Operator::End);

        self.is_understood &= self.groups.is_empty();
        if let Some(last) = self.commands.last_mut().filter(|last| last.is_piped) {
            last.is_piped = false;
            last.is_captured = true;
            self.is_understood = false;
        }
    }

    fn read_word(&mut self, mut word: Word) {
        self.read_substitutions(&mut word);
        if self.current.words.is_empty() {
            let dialect = self.dialect;
            match dialect {
                Dialect::Posix if self.read_keyword(&word) => return,
                Dialect::Posix if is_assignment(&word) => return self.assignments.push(word),
                Dialect::PowerShell if self.ended_group.is_some() => self.start_selection(&word),
                Dialect::Posix | Dialect::PowerShell => {}
            }
        }
        let (text, expansion) = self.scope.expand(&word);
        self.push_word(text, expansion);
    }

    fn push_word(&mut self, text: String, expansion: Expansion) {
        if self.current.words.len() == MAX_WORDS {
            self.is_understood = false;
            return;
        }
        self.current.words.push(text);
        self.current.expansions.push(expansion);
    }

    /// Reads PowerShell's `(…)[2..5]` and `(…).Count` as the pipelines that they stand for.
    fn start_selection(&mut self, word: &Word) {
        self.end_command(Operator::Pipe);
        let is_index = word
            .parts
            .first()
            .is_some_and(|part| part.text().starts_with('['));
        let start = if is_index {
            "Select-Object -Index"
        } else {
            "ForEach-Object"
        };
        for text in start.split(' ') {
            self.push_word(text.to_owned(), Expansion::Literal);
        }
    }

    /// Whether the word is a keyword, and no part of a command.
    fn read_keyword(&mut self, word: &Word) -> bool {
        match word.as_bare().unwrap_or_default() {
            "!" | "then" | "do" => {}
            "{" => self.open_group(GroupKind::Braces),
            "}" => self.close_group(GroupKind::Braces),
            "if" => self.open_group(GroupKind::Conditional),
            "fi" | "done" => self.close_group(GroupKind::Conditional),
            "else" | "elif" => {
                if let Some(group) = self.groups.last() {
                    self.scope.keep_common(&group.scope_before);
                }
            }
            keyword @ ("for" | "while" | "until") => {
                // A later command of a loop may set a variable for an earlier one.
                self.scope.forget_variables();
                self.open_group(GroupKind::Conditional);
                return keyword != "for";
            }
            "case" | "coproc" | "function" => {
                self.is_understood = false;
                return false;
            }
            _ => return false,
        }
        true
    }

    fn read_redirection(&mut self, redirection: Redirection, mut target: Word) {
        self.read_substitutions(&mut target);
        let (file, _) = self.scope.expand(&target);
        match redirection {
            Redirection::Input => self.current.inputs.push(file),
            Redirection::Output => self.current.outputs.push(file),
            Redirection::Other => {}
        }
    }

    fn read_substitutions(&mut self, word: &mut Word) {
        for part in &mut word.parts {
            let Part::Commands { tokens, .. } = part else {
                continue;
            };
            let mut inner = Self::new(self.dialect, self.scope.clone(), self.depth + 1);
            inner.read_tokens(take(tokens));
            for command in &mut inner.commands {
                command.is_captured |= !command.is_piped;
            }
            self.substituted.append(&mut inner.commands);
            self.substituted.append(&mut inner.substituted);
            self.is_understood &= inner.is_understood;
        }
    }

    fn bracket_kind(&self) -> GroupKind {
        match self.dialect {
            Dialect::Posix => GroupKind::Subshell,
            Dialect::PowerShell => GroupKind::Braces,
        }
    }

    fn open_bracket(&mut self) {
        // After a word, the bracket belongs to a function or an array.
        if !self.current.words.is_empty() || !self.assignments.is_empty() {
            self.is_understood = false;
            self.end_command(Operator::End);
        }
        self.open_group(self.bracket_kind());
    }

    fn close_bracket(&mut self) {
        self.end_command(Operator::End);
        self.close_group(self.bracket_kind());
    }

    fn open_group(&mut self, kind: GroupKind) {
        if self.groups.len() == MAX_DEPTH {
            self.is_understood = false;
            return;
        }
        self.groups.push(Group {
            kind,
            first_command: self.commands.len(),
            scope_before: self.scope.clone(),
        });
        self.operator = Operator::End;
    }

    fn close_group(&mut self, kind: GroupKind) {
        let Some(group) = self.groups.pop_if(|group| group.kind == kind) else {
            self.is_understood = false;
            return;
        };
        self.ended_group = Some(group.first_command);
        match kind {
            GroupKind::Subshell => self.scope = group.scope_before,
            GroupKind::Conditional => self.scope.keep_common(&group.scope_before),
            GroupKind::Braces => {}
        }
    }

    /// Ends the current command or group, which `operator` follows.
    fn end_command(&mut self, operator: Operator) {
        let mut command = take(&mut self.current);
        let assignments = take(&mut self.assignments);
        let ended_group = self.ended_group.take();
        let inputs = take(&mut command.inputs);
        let outputs = take(&mut command.outputs);
        let is_empty = command.words.is_empty() && assignments.is_empty() && ended_group.is_none();

        let first = ended_group.unwrap_or(self.commands.len());
        if !is_empty {
            command.folder = self.scope.folder.clone();
            for word in &assignments {
                command.assignments.push(self.scope.expand(word).0);
            }
            wrappers::unwrap(&mut command);
            self.follow(&command, &assignments, operator);
            self.add(command);
            self.operator = operator;
        }

        let commands = &mut self.commands[first..];
        match commands.first_mut() {
            Some(command) => command.inputs.extend(inputs),
            // As in `$(< file)`, which reads with no program.
            None => self.is_understood &= inputs.is_empty(),
        }
        for command in commands.iter_mut().filter(|command| command.is_shown()) {
            command.outputs.clone_from(&outputs);
        }
        if let Some(last) = commands.last_mut() {
            last.sequel = match operator {
                Operator::And => Sequel::IfPassed,
                Operator::Or => Sequel::IfFailed,
                Operator::Background => Sequel::AtOnce,
                _ => last.sequel,
            };
        }
        if operator == Operator::Pipe
            && let Some((last, others)) = commands.split_last_mut()
        {
            last.is_piped = true;
            for command in others {
                command.is_captured |= !command.is_piped;
            }
        }
    }

    /// Follows what a command does to the shell. `next` is the operator after it.
    fn follow(&mut self, command: &SimpleCommand, assignments: &[Word], next: Operator) {
        let has_own_process = self.operator == Operator::Pipe
            || matches!(next, Operator::Pipe | Operator::Background);
        if has_own_process {
            return;
        }
        // What follows `&&` is taken to run, since an agent expects its commands to succeed.
        let before = (self.operator == Operator::Or).then(|| self.scope.clone());
        if command.words.is_empty() {
            for word in assignments {
                self.scope.assign(word);
            }
        }
        self.scope.run(command);
        if let Some(before) = before {
            self.scope.keep_common(&before);
        }
    }

    fn add(&mut self, command: SimpleCommand) {
        if command.words.is_empty() || self.sets_powershell_variable(&command) {
            return;
        }
        match wrappers::script_of(&command) {
            Script::Inline(dialect, words) if self.depth < MAX_DEPTH => {
                let is_spelled_out = words
                    .iter()
                    .all(|word| command.expansion_of(word) == Expansion::Literal);
                self.is_understood &= is_spelled_out;
                return self.read_script(dialect, &words.join(" "));
            }
            Script::Inline(..) | Script::Hidden => self.is_understood = false,
            Script::None => {}
        }
        self.commands.push(command);
    }

    /// Whether the command is `$env:NAME='text'`, with or without spaces around the sign.
    fn sets_powershell_variable(&self, command: &SimpleCommand) -> bool {
        let is_one_assignment = match &command.words[..] {
            [word] => word.contains('='),
            [_, sign, _] => sign == "=",
            _ => false,
        };
        self.dialect == Dialect::PowerShell
            && is_one_assignment
            && command.words[0].starts_with("$env:")
    }

    fn read_script(&mut self, dialect: Dialect, script: &str) {
        let scope = Scope::starting_in(self.scope.folder.clone());
        let mut inner = Self::new(dialect, scope, self.depth + 1);
        inner.read_text(script);
        self.commands.append(&mut inner.commands);
        self.substituted.append(&mut inner.substituted);
        self.is_understood &= inner.is_understood;
    }
}

fn is_assignment(word: &Word) -> bool {
    let Some(Part::Bare(text)) = word.parts.first() else {
        return false;
    };
    let after_name =
        text.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    after_name.len() < text.len() && (after_name.starts_with('=') || after_name.starts_with("+="))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    /// Each command as its words between commas, with `|` if it is piped and `$` if captured.
    fn described(line: &str) -> String {
        let describe = |command: &SimpleCommand| {
            let mut text = command.words.join(",");
            text.extend(command.inputs.iter().map(|file| format!("<{file}")));
            text.extend(command.outputs.iter().map(|file| format!(">{file}")));
            text.extend(command.is_piped.then_some('|'));
            text.extend(command.is_captured.then_some('$'));
            text
        };
        let parsed = parse(line);
        assert!(parsed.is_understood, "{line}");
        Vec::from_iter(parsed.commands.iter().map(describe)).join(" ")
    }

    #[test]
    fn words_are_what_the_program_gets() {
        for (line, expected) in [
            (
                r#"grep "a\|b\$" a\ b '' $'it\'s' "x$""#,
                r"grep,a\|b$,a b,,it's,x$",
            ),
            ("A=1 env -u B C=2 timeout -s 9 5 make 2>&1 >log", "make>log"),
            ("env | sort", "env| sort"),
            ("f=a.py; n=5; head -$n \"${f}\" $g", "head,-5,a.py,$g"),
            ("f=a; read f; cat $f", "read,f cat,$f"),
            ("cat a \\\n  b # c\nls |\n wc", "cat,a,b ls| wc"),
            (
                "cat $(ls | head) | wc `pwd`",
                "cat,$(ls | head)| wc,`pwd` ls| head$ pwd$",
            ),
            ("diff <(cat a) b", "diff,<(cat a),b cat,a$"),
            ("(ls; cat a) | wc; { cat b; } > c", "ls$ cat,a| wc cat,b>c"),
            ("while read l; do echo; done < a", "read,l<a echo"),
            ("for f in a b; do cat $f; done", "for,f,in,a,b cat,$f"),
            (
                "if [[ -f a && a < b ]]; then ls; fi",
                "[[,-f,a,&,&,a,<,b,]] ls",
            ),
            ("bash -euo pipefail -c 'sh -c \"cat a\"' | wc", "cat,a| wc"),
            ("cat <<A <<-'B'\nls\nA\n\t$(ls)\n\tB\npwd", "cat pwd"),
            (
                "echo \"$(cat <<'E'\n) \"\nE\n)\"",
                "echo,$(cat <<'E'\n) \"\nE\n) cat$",
            ),
            (r"$env:A='1'; Get-Content .\_a.py", r"Get-Content,.\_a.py"),
            (
                "pwsh -NoProfile -Command \"(gc a)[1..2]\"",
                "gc,a| Select-Object,-Index,[1..2]",
            ),
        ] {
            assert_eq!(described(line), expected, "{line}");
        }
    }

    #[test]
    fn each_command_has_its_folder() {
        for (line, expected) in [
            ("cd a && cd -P b; ls", Some("start/a/b")),
            ("(cd a && ls); ls", Some("start")),
            ("{ cd a; }; ls", Some("start/a")),
            ("cd a | cat; cd b & ls", Some("start")),
            ("pushd a; pushd b; popd; ls", Some("start/a")),
            ("cd a; cd /b; cd -; ls", Some("start/a")),
            ("cd a || exit 1; bash -c 'cd b; ls'", Some("start/a/b")),
            ("cd a; git -c x=y -C b grep -C 3 x", Some("start/a/b")),
            ("Set-Location -Path a; ls", Some("start/a")),
            ("cd $A; cd /b; ls", Some("/b")),
            ("cd $A; ls", None),
            ("cd a || cd b; ls", None),
            ("if true; then cd a; fi; ls", None),
        ] {
            let commands = simple_commands(line);
            let folder = commands.last().unwrap().folder(Path::new("start"));
            assert_eq!(folder.as_deref(), expected.map(Path::new), "{line}");
        }
    }

    #[test]
    fn a_line_that_may_run_more_than_it_shows_is_not_understood() {
        let deep = "$(".repeat(10_000);
        let long = "ls;".repeat(MAX_COMMANDS + 1);
        for line in [
            "cat 'a",
            "cat \"a",
            "cat a |",
            "(ls",
            "ls)",
            "echo $(ls",
            "cat <<E\nx",
            "cat <<E\n$(ls)\nE",
            "eval ls",
            "$PAGER a",
            "curl x | sh",
            "bash -c \"$X\"",
            "f() { ls; }",
            "case a in a) ls;; esac",
            "echo $(<a)",
            "echo ${a:-$(ls)}",
            r"cat .e\nv",
            &deep,
            &long,
        ] {
            assert!(!parse(line).is_understood, "{line}");
        }
    }

    #[test]
    fn any_mix_of_four_tokens_is_parsed_to_its_end() {
        let tokens = [
            "cat", " ", "<<", ">", "&", "|", "\n", "\\", "'", "\"", "#", "2", "é", "(", ")", "$",
            "`", "{", "}",
        ];
        for mix in 0..tokens.len().pow(4) {
            let line: String = (0..4)
                .map(|digit| tokens[mix / tokens.len().pow(digit) % tokens.len()])
                .collect();
            for dialect in [Dialect::Posix, Dialect::PowerShell] {
                for command in parse_as(&line, dialect).commands {
                    assert!(!command.words.is_empty(), "{line:?}");
                }
            }
        }
    }
}
