//! Tells which operating systems a file is built for, from its name and its `//go:build` line.
//!
//! Any other tag, such as a processor or `cgo`, may be set or not.

/// The values of `GOOS`. Each has the bit of its position.
const SYSTEMS: [&str; 16] = [
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "illumos",
    "ios",
    "linux",
    "netbsd",
    "openbsd",
    "solaris",
    "js",
    "plan9",
    "wasip1",
    "windows",
    "zos",
];

/// The first so many of [`SYSTEMS`] have the tag `unix`.
const UNIX_COUNT: usize = 11;

/// How deeply a constraint may nest. A deeper part may hold or not.
const MAX_NESTING: usize = 32;

/// The systems that the `//go:build` line in `head` allows, between spaces. None if it allows all.
pub fn allowed_by_constraint(head: &str) -> Option<String> {
    let mut lines = head.lines();
    let line = lines.find_map(|line| line.strip_prefix("//go:build "))?;
    let may_hold = |system: &&str| {
        let mut constraint = Constraint {
            rest: line,
            system,
            nesting: 0,
        };
        constraint.any_of() != Truth::No
    };
    let allowed: Vec<_> = SYSTEMS.into_iter().filter(may_hold).collect();
    (allowed.len() < SYSTEMS.len()).then(|| allowed.join(" "))
}

/// The bits of the systems that a file is built for. `allowed` is what its constraint allows.
pub fn of_file(name: &str, allowed: Option<&str>) -> u32 {
    let stem = name.trim_end_matches(".go").trim_end_matches("_test");
    // The system is the last part of the name, or stands before a processor.
    let parts: Vec<_> = stem.split('_').skip(1).collect();
    let named = parts
        .iter()
        .rev()
        .take(2)
        .find(|part| SYSTEMS.contains(part));

    let mut bits = 0;
    for (position, system) in SYSTEMS.into_iter().enumerate() {
        let fits_name = named.is_none_or(|tag| has_tag(system, tag) == Truth::Yes);
        let is_allowed = allowed.is_none_or(|list| list.split(' ').any(|other| other == system));
        if fits_name && is_allowed {
            bits |= 1 << position;
        }
    }
    // A file that no system builds is still read as one of its package.
    if bits == 0 { u32::MAX } else { bits }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Truth {
    No,
    Maybe,
    Yes,
}

fn has_tag(system: &str, tag: &str) -> Truth {
    let holds = match (system, tag) {
        ("android", "linux") | ("ios", "darwin") | ("illumos", "solaris") => true,
        (_, "ignore") => false,
        (_, "unix") => SYSTEMS[..UNIX_COUNT].contains(&system),
        _ if SYSTEMS.contains(&tag) => system == tag,
        _ => return Truth::Maybe,
    };
    if holds { Truth::Yes } else { Truth::No }
}

/// Evaluates a constraint for one system while it reads it.
struct Constraint<'t> {
    rest: &'t str,
    system: &'t str,
    nesting: usize,
}

impl Constraint<'_> {
    fn any_of(&mut self) -> Truth {
        let mut truth = self.all_of();
        while self.take("||") {
            truth = truth.max(self.all_of());
        }
        truth
    }

    fn all_of(&mut self) -> Truth {
        let mut truth = self.term();
        while self.take("&&") {
            truth = truth.min(self.term());
        }
        truth
    }

    fn term(&mut self) -> Truth {
        if self.nesting == MAX_NESTING {
            return Truth::Maybe;
        }
        self.nesting += 1;
        let truth = if self.take("!") {
            match self.term() {
                Truth::No => Truth::Yes,
                Truth::Maybe => Truth::Maybe,
                Truth::Yes => Truth::No,
            }
        } else if self.take("(") {
            let inner = self.any_of();
            self.take(")");
            inner
        } else {
            let end = self.rest.find([' ', ')', '&', '|']);
            let (tag, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            self.rest = rest;
            has_tag(self.system, tag)
        };
        self.nesting -= 1;
        truth
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_rules_out_only_the_systems_that_it_must() {
        let allowed = |line: &str| allowed_by_constraint(&format!("//go:build {line}\n"));
        assert_eq!(allowed("windows || (js && wasm)").unwrap(), "js windows");
        assert_eq!(
            allowed("!unix && !js && !zos").unwrap(),
            "plan9 wasip1 windows"
        );
        assert_eq!(allowed("linux || cgo"), None);
        assert_eq!(allowed(&"(".repeat(100_000)), None);
    }

    #[test]
    fn a_name_tells_a_system_only_after_an_underscore() {
        assert_eq!(
            of_file("a_windows_amd64.go", None) & of_file("a_linux.go", None),
            0
        );
        assert_eq!(of_file("windows.go", None), of_file("a.go", None));
    }
}
