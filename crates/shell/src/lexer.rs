//! Splits a command line into words and operators.

use crate::dialect::Dialect;

/// What is nested deeper than this is not read.
pub const MAX_DEPTH: usize = 16;
/// Each of these ends a word that is not quoted.
const WORD_ENDS: &str = " \t\r\n|&;()<>";
/// Longer ones come before those that they start with.
const OPERATORS: [(&str, Operator); 9] = [
    ("&&", Operator::And),
    ("||", Operator::Or),
    ("|&", Operator::Pipe),
    ("|", Operator::Pipe),
    ("&", Operator::Background),
    (";", Operator::End),
    ("\n", Operator::End),
    ("(", Operator::Open),
    (")", Operator::Close),
];
const REDIRECTIONS: [&str; 12] = [
    "<<<", "<<-", "&>>", "<<", "<&", "<>", ">>", ">&", ">|", "&>", "<", ">",
];

pub enum Token {
    Word(Word),
    /// With the word that follows its sign.
    Redirection(Redirection, Word),
    Operator(Operator),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Pipe,
    And,
    Or,
    Background,
    /// A semicolon or a line end.
    End,
    Open,
    Close,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Redirection {
    Input,
    Output,
    /// Of another stream, or of text that stands in the command line.
    Other,
}

#[derive(Default)]
pub struct Word {
    pub parts: Vec<Part>,
}

pub enum Part {
    Bare(String),
    Quoted(String),
    Variable {
        name: String,
        written: String,
    },
    /// Commands whose output the word takes in.
    Commands {
        tokens: Vec<Token>,
        written: String,
    },
    /// Any other expansion, such as arithmetic, as it is written.
    Opaque(String),
}

/// The tokens of a line, and whether it was read without a doubt.
pub fn tokens(line: &str, dialect: Dialect) -> (Vec<Token>, bool) {
    let mut lexer = Lexer::new(line, dialect, 0);
    let tokens = lexer.read_tokens(None);
    (tokens, lexer.is_sure)
}

impl Word {
    /// Its text, if it has no quotes or expansions, as a keyword must not.
    pub fn as_bare(&self) -> Option<&str> {
        match &self.parts[..] {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }

    fn push_bare(&mut self, letter: char) {
        match self.parts.last_mut() {
            Some(Part::Bare(text)) => text.push(letter),
            _ => self.parts.push(Part::Bare(letter.into())),
        }
    }

    fn push_quoted(&mut self, letter: char) {
        match self.parts.last_mut() {
            Some(Part::Quoted(text)) => text.push(letter),
            _ => self.parts.push(Part::Quoted(letter.into())),
        }
    }
}

impl Part {
    /// Without quotes, and with nothing expanded.
    pub fn text(&self) -> &str {
        match self {
            Self::Bare(text) | Self::Quoted(text) | Self::Opaque(text) => text,
            Self::Variable { written, .. } | Self::Commands { written, .. } => written,
        }
    }
}

struct Lexer<'a> {
    /// The text that is yet to be read.
    rest: &'a str,
    dialect: Dialect,
    depth: usize,
    is_sure: bool,
    /// Those that were announced on this line. They start on the next.
    here_documents: Vec<HereDocument>,
}

struct HereDocument {
    end: String,
    /// Whether substitutions in its text are run.
    is_expanded: bool,
    strips_tabs: bool,
}

impl<'a> Lexer<'a> {
    fn new(rest: &'a str, dialect: Dialect, depth: usize) -> Self {
        Self {
            rest,
            dialect,
            depth,
            is_sure: true,
            here_documents: Vec::new(),
        }
    }

    fn is_posix(&self) -> bool {
        self.dialect == Dialect::Posix
    }

    fn escape(&self) -> char {
        if self.is_posix() { '\\' } else { '`' }
    }

    fn next_letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    fn skip(&mut self, text: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// What has been read since the rest was `start`.
    fn since(&self, start: &str) -> String {
        start[..start.len() - self.rest.len()].to_owned()
    }

    /// Reads to the end, or up to and with the bracket `closer`.
    fn read_tokens(&mut self, closer: Option<&str>) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut open_brackets = 0usize;
        // Between `[[` and `]]`, operators are plain words.
        let mut is_in_test = false;
        loop {
            self.skip_blanks();
            if self.rest.is_empty() {
                self.is_sure &= closer.is_none() && self.here_documents.is_empty() && !is_in_test;
                return tokens;
            }
            if open_brackets == 0 && !is_in_test && closer.is_some_and(|text| self.skip(text)) {
                return tokens;
            }

            let token = self.read_token(tokens.last(), is_in_test);
            match &token {
                Token::Operator(Operator::Open) => open_brackets += 1,
                Token::Operator(Operator::Close) => open_brackets = open_brackets.saturating_sub(1),
                Token::Word(word) if word.as_bare() == Some("[[") => is_in_test = true,
                Token::Word(word) if word.as_bare() == Some("]]") => is_in_test = false,
                _ => {}
            }
            tokens.push(token);
        }
    }

    /// Takes at least one letter of the rest.
    fn read_token(&mut self, previous: Option<&Token>, is_in_test: bool) -> Token {
        let follows_word = matches!(previous, Some(Token::Word(_)));
        let bracket_starts_word = match self.dialect {
            Dialect::Posix => ["((", "<(", ">("]
                .iter()
                .any(|start| self.rest.starts_with(start)),
            Dialect::PowerShell => follows_word && self.rest.starts_with('('),
        };
        if !is_in_test && !bracket_starts_word {
            if let Some(token) = self.read_redirection() {
                return token;
            }
            if let Some(operator) = self.read_operator() {
                return Token::Operator(operator);
            }
        }

        let mut word = self.read_word();
        if word.parts.is_empty()
            && let Some(letter) = self.next_letter()
        {
            self.is_sure &= is_in_test;
            word.push_quoted(letter);
        }
        Token::Word(word)
    }

    /// Skips spaces, escaped line ends and a comment.
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            let escaped = self.rest.strip_prefix(self.escape());
            match escaped.and_then(|rest| rest.trim_start_matches('\r').strip_prefix('\n')) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        if self.rest.starts_with('#') {
            self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..];
        }
    }

    fn read_operator(&mut self) -> Option<Operator> {
        let (text, operator) = OPERATORS.into_iter().find(|(text, _)| self.skip(text))?;
        if text == "\n" {
            for document in std::mem::take(&mut self.here_documents) {
                self.skip_here_document(&document);
            }
        }
        Some(operator)
    }

    fn read_redirection(&mut self) -> Option<Token> {
        let after_stream = self
            .rest
            .trim_start_matches(|letter: char| letter.is_ascii_digit());
        let stream = &self.rest[..self.rest.len() - after_stream.len()];
        let sign = REDIRECTIONS
            .into_iter()
            .find(|sign| after_stream.starts_with(sign))?;
        self.rest = &after_stream[sign.len()..];
        self.skip_blanks();
        let target = self.read_word();
        self.is_sure &= !target.parts.is_empty();

        let names_stream = target
            .as_bare()
            .is_some_and(|text| text == "-" || text.parse::<u8>().is_ok());
        let redirection = match sign {
            "<<" | "<<-" => {
                self.here_documents.push(HereDocument {
                    end: target.parts.iter().map(Part::text).collect(),
                    is_expanded: target.as_bare().is_some(),
                    strips_tabs: sign == "<<-",
                });
                Redirection::Other
            }
            "<" | "<>" => Redirection::Input,
            "<<<" | "<&" => Redirection::Other,
            ">&" if names_stream => Redirection::Other,
            _ if matches!(stream, "" | "1") => Redirection::Output,
            _ => Redirection::Other,
        };
        Some(Token::Redirection(redirection, target))
    }

    fn skip_here_document(&mut self, document: &HereDocument) {
        while !self.rest.is_empty() {
            let (mut line, after) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
            self.rest = after;
            if document.strips_tabs {
                line = line.trim_start_matches('\t');
            }
            if line.trim_end_matches('\r') == document.end {
                return;
            }
            self.is_sure &= !(document.is_expanded && has_substitution(line));
        }
        self.is_sure = false;
    }

    fn read_word(&mut self) -> Word {
        let mut word = Word::default();
        loop {
            if let Some(part) = self.read_brackets(word.parts.is_empty()) {
                word.parts.push(part);
                continue;
            }
            let start = self.rest;
            let Some(letter) = self.next_letter() else {
                return word;
            };
            match letter {
                _ if WORD_ENDS.contains(letter) || (letter == '}' && !self.is_posix()) => {
                    self.rest = start;
                    return word;
                }
                '\'' => self.read_single_quoted(&mut word),
                '"' => self.read_double_quoted(&mut word),
                '$' if self.is_posix() && self.skip("'") => self.read_c_string(&mut word),
                '$' => word.parts.push(self.read_expansion(start)),
                _ if letter == self.escape() => self.read_escaped(&mut word),
                '`' => word.parts.push(self.read_backquoted(start)),
                _ => word.push_bare(letter),
            }
        }
    }

    /// Reads brackets that belong to a word, and are no operators.
    fn read_brackets(&mut self, starts_word: bool) -> Option<Part> {
        let start = self.rest;
        let dialect = self.dialect;
        match dialect {
            Dialect::Posix if !starts_word => None,
            Dialect::Posix if self.rest.starts_with("((") => {
                Some(self.read_opaque(start, '(', ')'))
            }
            Dialect::Posix if self.skip("<(") || self.skip(">(") => {
                Some(self.read_commands(start, ")"))
            }
            Dialect::PowerShell if self.skip("(") => Some(self.read_commands(start, ")")),
            Dialect::PowerShell if self.skip("{") => Some(self.read_commands(start, "}")),
            Dialect::Posix | Dialect::PowerShell => None,
        }
    }

    fn read_escaped(&mut self, word: &mut Word) {
        match self.next_letter() {
            Some('\n') => {}
            // The shell would drop this backslash, but more likely it is that of a Windows path.
            Some(letter) if self.is_posix() && letter.is_alphanumeric() => {
                self.is_sure = false;
                word.push_quoted('\\');
                word.push_quoted(letter);
            }
            Some(letter) => word.push_quoted(letter),
            None => word.push_quoted(self.escape()),
        }
    }

    fn read_single_quoted(&mut self, word: &mut Word) {
        let quoted = self.rest.split_once('\'');
        self.is_sure &= quoted.is_some();
        let (text, rest) = quoted.unwrap_or((self.rest, ""));
        word.parts.push(Part::Quoted(text.to_owned()));
        self.rest = rest;
    }

    fn read_double_quoted(&mut self, word: &mut Word) {
        word.parts.push(Part::Quoted(String::new()));
        loop {
            let start = self.rest;
            match self.next_letter() {
                Some('"') => return,
                Some('$') => word.parts.push(self.read_expansion(start)),
                Some('\\')
                    if self.is_posix() && self.rest.starts_with(['$', '`', '"', '\\', '\n']) =>
                {
                    self.read_escaped(word);
                }
                Some('`') if self.is_posix() => word.parts.push(self.read_backquoted(start)),
                Some('`') => self.read_escaped(word),
                Some(letter) => word.push_quoted(letter),
                None => break,
            }
        }
        self.is_sure = false;
    }

    /// Reads the rest of `$'…'`. A letter that is given by its number is not worked out.
    fn read_c_string(&mut self, word: &mut Word) {
        word.parts.push(Part::Quoted(String::new()));
        while let Some(letter) = self.next_letter() {
            if letter == '\'' {
                return;
            }
            if letter != '\\' {
                word.push_quoted(letter);
                continue;
            }
            match self.next_letter() {
                Some('n') => word.push_quoted('\n'),
                Some('r') => word.push_quoted('\r'),
                Some('t') => word.push_quoted('\t'),
                Some(other) if other.is_alphanumeric() => {
                    word.parts.push(Part::Opaque(format!("\\{other}")))
                }
                Some(other) => word.push_quoted(other),
                None => {}
            }
        }
        self.is_sure = false;
    }

    /// Reads what follows the `$` at `start`.
    fn read_expansion(&mut self, start: &str) -> Part {
        if self.is_posix() && self.rest.starts_with("((") {
            return self.read_opaque(start, '(', ')');
        }
        if self.skip("(") {
            return self.read_commands(start, ")");
        }

        let is_braced = self.rest.starts_with('{');
        let from_name = &self.rest[usize::from(is_braced)..];
        let after_name = from_name
            .trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        let name = &from_name[..from_name.len() - after_name.len()];
        if is_braced && !after_name.starts_with('}') {
            return self.read_opaque(start, '{', '}');
        }
        if name.is_empty() && !is_braced {
            if !self.rest.starts_with(['?', '@', '*', '#', '!', '$', '-']) {
                return Part::Quoted("$".to_owned());
            }
            self.next_letter();
            return Part::Opaque(self.since(start));
        }

        self.rest = &after_name[usize::from(is_braced)..];
        Part::Variable {
            name: name.to_owned(),
            written: self.since(start),
        }
    }

    /// Reads from an opening bracket to the one that closes it.
    fn read_opaque(&mut self, start: &str, opener: char, closer: char) -> Part {
        let inside = self.rest;
        let mut open = 0usize;
        while let Some(letter) = self.next_letter() {
            if letter == opener {
                open += 1;
            } else if letter == closer {
                open -= 1;
            }
            if open == 0 {
                break;
            }
        }
        // Two brackets that do not close together open two subshells.
        let text = self.since(inside);
        let is_closed = open == 0 && (opener == '{' || text.ends_with("))"));
        self.is_sure &= is_closed && !has_substitution(&text);
        Part::Opaque(self.since(start))
    }

    fn read_commands(&mut self, start: &str, closer: &str) -> Part {
        if self.depth == MAX_DEPTH {
            self.is_sure = false;
            self.rest = "";
            return Part::Opaque(String::new());
        }
        self.depth += 1;
        let tokens = self.read_tokens(Some(closer));
        self.depth -= 1;
        Part::Commands {
            tokens,
            written: self.since(start),
        }
    }

    fn read_backquoted(&mut self, start: &str) -> Part {
        let quoted = self.rest.split_once('`');
        let (script, rest) = quoted.unwrap_or((self.rest, ""));
        self.rest = rest;

        let mut inner = Lexer::new(script, self.dialect, self.depth);
        let tokens = inner.read_tokens(None);
        // Within backquotes, backslashes have rules of their own.
        self.is_sure &= quoted.is_some() && inner.is_sure && !script.contains('\\');
        Part::Commands {
            tokens,
            written: self.since(start),
        }
    }
}

fn has_substitution(text: &str) -> bool {
    text.contains("$(") || text.contains('`')
}
