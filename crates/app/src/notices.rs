//! What an operation has to say beside its result, such as a failure that it got past.
//!
//! Notices go to a sink that the caller passes in, and are not part of the result, because an
//! operation may warn and then fail.

use std::fmt;

/// Takes an operation's notices. The command line prints each at once, and a `Vec` collects them.
pub trait Notices {
    fn tell(&mut self, notice: Notice);

    fn warn(&mut self, text: String) {
        self.tell(Notice::Warning(text));
    }
}

#[derive(Debug, PartialEq)]
pub enum Notice {
    /// Something went wrong, and the operation went on.
    Warning(String),
    /// Nothing went wrong, but the user should know this.
    Remark(String),
}

impl Notices for Vec<Notice> {
    fn tell(&mut self, notice: Notice) {
        self.push(notice);
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Warning(text) => write!(f, "foreword: warning: {text}"),
            Self::Remark(text) => f.write_str(text),
        }
    }
}
