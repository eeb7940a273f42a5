//! Secrets after the short flags of some commands, as in `curl -u me:secret` and `mysql -psecret`.
//!
//! A long flag that names its secret, such as `--token`, is an [assignment](super::assignments).

use super::scan::{look_back, unquoted_word};
use super::values::quoted;

/// The secret that `flag` is given. `from_flag_on` is the text that starts with it.
pub fn value<'a>(before: &str, flag: &str, from_flag_on: &'a str) -> Option<&'a str> {
    if !flag.starts_with('-') {
        return None;
    }
    let after = &from_flag_on[flag.len()..];
    let command_has = |word: &str| command_before(before).contains(word);
    match flag {
        "-u" | "--user" if command_has("curl") => {
            let (_user, password) =
                argument(after.trim_start_matches([' ', '='])).split_once(':')?;
            Some(password)
        }
        "-p" if command_has("sshpass") || command_has(" login") => {
            Some(argument(after.trim_start()))
        }
        "-a" if command_has("redis-cli") || command_has("valkey-cli") => {
            Some(argument(after.trim_start()))
        }
        _ if flag.starts_with("-p") && command_has("mysql") => {
            Some(argument(&from_flag_on["-p".len()..]))
        }
        _ => None,
    }
}

/// The simple command that the flag is part of, up to the flag.
fn command_before(before: &str) -> &str {
    look_back(before)
        .rsplit(['\n', ';', '|', '&'])
        .next()
        .unwrap_or_default()
}

fn argument(text: &str) -> &str {
    quoted(text).unwrap_or_else(|| unquoted_word(text))
}
