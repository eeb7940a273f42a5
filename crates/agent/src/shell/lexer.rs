//! Splits a command line into simple commands, and those into words.

use super::command::SimpleCommand;

/// The rest of a longer command line is not read.
const MAX_COMMAND_BYTES: usize = 64 << 10;
/// Each of these ends a simple command.
const SEPARATORS: [char; 6] = ['|', '&', ';', '\n', '(', ')'];
/// Besides the separators, each of these ends a word that is not quoted.
const WORD_ENDS: [char; 5] = [' ', '\t', '\r', '<', '>'];
/// Words that may stand before the program, and are left out.
const PREFIXES: [&str; 5] = ["env", "time", "sudo", "command", "{"];

/// The simple commands in order, without leading assignments. The script of `bash -c '…'` takes the
/// place of that command.
pub fn simple_commands(line: &str) -> Vec<SimpleCommand> {
    let line = &line[..line.floor_char_boundary(MAX_COMMAND_BYTES)];
    let mut commands = Vec::new();
    for command in split(line) {
        match inline_script(&command) {
            Some(script) => commands.extend(split(script)),
            None => commands.push(command),
        }
    }
    commands
}

/// The script, if the command is a shell with `-c`, `-lc` or the like.
fn inline_script(command: &SimpleCommand) -> Option<&str> {
    let is_shell = matches!(command.program(), "sh" | "bash" | "zsh");
    match command.arguments() {
        [flag, script] if is_shell && flag.ends_with('c') => Some(script),
        _ => None,
    }
}

fn split(line: &str) -> Vec<SimpleCommand> {
    let mut lexer = Lexer {
        rest: line,
        ..Lexer::default()
    };
    loop {
        lexer.skip_blanks();
        if lexer.rest.is_empty() {
            lexer.end_command();
            return lexer.commands;
        }

        if lexer.rest.starts_with('#') {
            lexer.skip_comment();
        } else if lexer.is_at_redirection() {
            lexer.read_redirection();
        } else if lexer.rest.starts_with(SEPARATORS) {
            lexer.read_separator();
        } else {
            lexer.read_argument();
        }
    }
}

#[derive(Default)]
struct Lexer<'a> {
    /// The text that is yet to be read.
    rest: &'a str,
    commands: Vec<SimpleCommand>,
    current: SimpleCommand,
    /// The word after a `<<` on this line. The document starts on the next line.
    here_document_end: Option<String>,
}

impl<'a> Lexer<'a> {
    /// Skips spaces, and line ends that a backslash escapes.
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            self.rest = self.rest.trim_start_matches("\\\n");
            if !self.rest.starts_with([' ', '\t']) {
                return;
            }
        }
    }

    fn skip_comment(&mut self) {
        let line_end = self.rest.find('\n').unwrap_or(self.rest.len());
        self.rest = &self.rest[line_end..];
    }

    /// The rest, without the number of a stream such as the `2` of `2>`.
    fn after_stream_number(&self) -> &'a str {
        self.rest
            .trim_start_matches(|letter: char| letter.is_ascii_digit())
    }

    fn is_at_redirection(&self) -> bool {
        self.after_stream_number().starts_with(['<', '>']) || self.rest.starts_with("&>")
    }

    fn read_redirection(&mut self) {
        let is_stderr = self.rest.starts_with('2');
        let start = self.after_stream_number();
        let after_operator = start.trim_start_matches(['<', '>', '&']);
        let operator = &start[..start.len() - after_operator.len()];

        // The dash is that of `<<-` or `>&-`.
        self.rest = after_operator.trim_start_matches([' ', '-']);
        let target = self.read_word();
        match operator {
            "<" => self.current.inputs.push(target),
            "<<" => self.here_document_end = Some(target),
            ">" | ">>" | "&>" if !is_stderr => self.current.outputs.push(target),
            _ => {}
        }
    }

    fn read_separator(&mut self) {
        self.current.is_piped = self.rest.starts_with('|') && !self.rest.starts_with("||");
        self.end_command();

        if self.rest.starts_with('\n')
            && let Some(end) = self.here_document_end.take()
        {
            self.skip_here_document(&end);
        } else {
            self.rest = &self.rest[1..];
        }
    }

    fn end_command(&mut self) {
        let command = std::mem::take(&mut self.current);
        if !command.words.is_empty() {
            self.commands.push(command);
        }
    }

    /// Skips lines up to and with the line `end`. Without such a line, nothing is left.
    fn skip_here_document(&mut self, end: &str) {
        while let Some((line, after)) = self.rest.split_once('\n') {
            self.rest = after;
            if !end.is_empty() && line.trim() == end {
                return;
            }
        }
        self.rest = "";
    }

    fn read_argument(&mut self) {
        let word = self.read_word();
        let is_before_program = self.current.words.is_empty()
            && (is_assignment(&word) || PREFIXES.contains(&word.as_str()));
        if !is_before_program {
            self.current.words.push(word);
        }
    }

    /// Reads one word, and gives it without its quotes.
    fn read_word(&mut self) -> String {
        let text = self.rest;
        let mut letters = text.char_indices().peekable();
        let mut word = String::new();
        let mut open_quote = None;
        while let Some((at, letter)) = letters.next() {
            match (open_quote, letter) {
                (None, _) if WORD_ENDS.contains(&letter) || SEPARATORS.contains(&letter) => {
                    self.rest = &text[at..];
                    return word;
                }
                (None, '\'' | '"') => open_quote = Some(letter),
                (Some(quote), _) if quote == letter => open_quote = None,
                (None | Some('"'), '\\') => {
                    // Before a letter or digit the backslash stays, for the sake of Windows paths.
                    let escaped = letters.next_if(|(_, next)| !next.is_alphanumeric());
                    word.push(escaped.map_or('\\', |(_, next)| next));
                }
                _ => word.push(letter),
            }
        }
        self.rest = "";
        word
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| !name.contains('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lexer_ends_on_any_mix_of_four_tokens() {
        let tokens = [
            "cat", " ", "<<", ">", "&", "|", "\n", "\\", "'", "#", "2", "é", "(",
        ];
        for mix in 0..tokens.len().pow(4) {
            let line: String = (0..4)
                .map(|digit| tokens[mix / tokens.len().pow(digit) % tokens.len()])
                .collect();
            assert!(simple_commands(&line).len() <= 2, "{line:?}");
        }
    }
}
