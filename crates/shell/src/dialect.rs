//! The two languages that an agent's command lines are in.

/// How the names of PowerShell's usual commands start, in small letters.
const CMDLET_VERBS: [&str; 12] = [
    "add-", "foreach-", "get-", "measure-", "new-", "out-", "pop-", "push-", "remove-", "select-",
    "set-", "where-",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// That of sh, bash and zsh.
    Posix,
    PowerShell,
}

impl Dialect {
    /// Judges by the line's own words, since some agents give their shell tool one name on every
    /// system.
    pub fn guess(line: &str) -> Self {
        // Quoted text and here-documents may be in any language.
        let head = line.split(['\'', '"', '\n']).next().unwrap_or_default();
        let mut commands = head.split(['|', ';', '&', '(']).map(str::trim_start);
        if commands.any(starts_like_powershell) || head.split(' ').any(is_windows_path) {
            return Self::PowerShell;
        }
        Self::Posix
    }
}

fn starts_like_powershell(command: &str) -> bool {
    let starts_with = |prefix: &str| {
        let start = command.get(..prefix.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    // Programs such as `add-apt-repository` and `get-pip.py` are not spelled with a capital.
    let is_cmdlet =
        command.starts_with(char::is_uppercase) && CMDLET_VERBS.into_iter().any(starts_with);
    is_cmdlet || starts_with("get-content ") || starts_with("gc ") || starts_with("$env:")
}

fn is_windows_path(word: &str) -> bool {
    let has_drive = word.starts_with(char::is_alphabetic) && word.get(1..3) == Some(":\\");
    has_drive || word.starts_with(".\\") || word.starts_with("..\\")
}
