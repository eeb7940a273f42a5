//! Matches a request's path to a route, in any framework's spelling of parameters.

use super::UNKNOWN_PART;

pub struct Pattern<'a> {
    segments: Vec<Segment<'a>>,
    /// Whether it starts with an unknown part, such as a base URL, which may hold a prefix.
    is_open: bool,
    /// Whether any part is unknown.
    is_vague: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Segment<'a> {
    Literal(&'a str),
    /// A parameter, with the text before and after it.
    One {
        prefix: &'a str,
        suffix: &'a str,
        is_optional: bool,
    },
    Rest,
}

/// The path of a URL, unless that names another host than this one or an unknown one.
pub fn path_of(url: &str) -> Option<&str> {
    let Some((_, rest)) = url.split_once("://") else {
        return Some(url);
    };
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    // A name with no dot is this machine, or a service beside it.
    (!host.contains('.') || host.starts_with("127.") || host.starts_with("0.0.0.0")).then_some(path)
}

impl<'a> Pattern<'a> {
    pub fn new(route: &'a str) -> Self {
        Self::with_marks(route, &['{', '<', ':', '[', '*', '('])
    }

    /// In a request such as `/orders:cancel`, a colon is a letter.
    pub fn of_request(path: &'a str) -> Self {
        Self::with_marks(path, &['{', '<', '[', '*', '('])
    }

    /// Each of `marks` starts a parameter.
    fn with_marks(path: &'a str, marks: &[char]) -> Self {
        let known = path.strip_prefix(UNKNOWN_PART);
        let segments = known
            .unwrap_or(path)
            .split('/')
            .filter(|segment| !segment.is_empty())
            .map(|segment| Segment::new(segment, marks));
        Self {
            segments: segments.collect(),
            is_open: known.is_some(),
            is_vague: path.contains(UNKNOWN_PART),
        }
    }

    /// How well a request fits this route, if it does: higher is better.
    pub fn fit(&self, request: &Pattern) -> Option<usize> {
        let (route, given) = (&self.segments[..], &request.segments[..]);
        // Segments that agree only because they are parameters prove nothing beside an unknown part.
        let proven = |score: &usize| *score >= LITERAL || !(self.is_vague || request.is_open);
        // An unknown base may be another server's, which a route for all paths proves nothing about.
        if request.is_open
            && route.contains(&Segment::Rest)
            && !given.iter().any(|it| matches!(it, Segment::One { .. }))
        {
            return None;
        }
        let whole = score(route, given, false)
            .filter(proven)
            .map(|score| 2 * score + 1);
        whole.or_else(|| {
            let tail = match route.len().checked_sub(given.len()) {
                // The base hides the route's start, so the rest must agree word for word.
                Some(extra) if request.is_open => score(&route[extra..], given, true),
                None if self.is_open => score(route, &given[given.len() - route.len()..], false),
                _ => None,
            };
            tail.filter(proven).map(|score| 2 * score)
        })
    }
}

/// What one equal segment counts, beside 1 for a parameter.
const LITERAL: usize = 1000;

/// With `is_exact`, a parameter takes only what the request does not spell out.
fn score(route: &[Segment], given: &[Segment], is_exact: bool) -> Option<usize> {
    let mut total = 0;
    for (index, &segment) in route.iter().enumerate() {
        total += match (segment, given.get(index)) {
            (Segment::Rest, _) if is_exact => return None,
            (Segment::Rest, _) if index + 1 == route.len() => return Some(total),
            (Segment::Rest, _) => {
                let after = &route[index + 1..];
                let start = given
                    .len()
                    .checked_sub(after.len())
                    .filter(|&start| start > index)?;
                return Some(total + score(after, &given[start..], is_exact)?);
            }
            (
                Segment::One {
                    is_optional: true, ..
                },
                None,
            ) => 0,
            (Segment::Literal(wanted), Some(&Segment::Literal(found))) if wanted == found => {
                LITERAL
            }
            (Segment::One { prefix, suffix, .. }, Some(&Segment::Literal(found))) if !is_exact => {
                found.strip_prefix(prefix)?.strip_suffix(suffix)?;
                1 + usize::from(prefix.len() + suffix.len() > 0)
            }
            (
                Segment::One { prefix, suffix, .. },
                Some(&Segment::One {
                    prefix: start,
                    suffix: end,
                    ..
                }),
            ) if (prefix.starts_with(start) || start.starts_with(prefix))
                && (suffix.ends_with(end) || end.ends_with(suffix)) =>
            {
                1 + usize::from((prefix, suffix) == (start, end) && prefix.len() + suffix.len() > 0)
            }
            _ => return None,
        };
    }
    (given.len() <= route.len()).then_some(total)
}

impl<'a> Segment<'a> {
    fn new(text: &'a str, marks: &[char]) -> Self {
        let Some(start) = text.find(marks) else {
            return Self::Literal(text);
        };
        let parameter = &text[start..];
        let marks = ["{*", ":path}", "<path:", "..", ".*", ".+"];
        if parameter.starts_with('*') || marks.iter().any(|mark| parameter.contains(mark)) {
            return Self::Rest;
        }
        let suffix = parameter
            .rsplit_once(['}', '>', ']'])
            .map_or("", |(_, suffix)| suffix);
        let is_plain =
            !parameter.starts_with([':', '(']) && !suffix.contains(['?', '*', '+', ')', '$', '\\']);
        let suffix = if is_plain { suffix } else { "" };
        Self::One {
            prefix: &text[..start],
            suffix,
            is_optional: parameter.ends_with('?'),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(route: &str, request: &str) -> Option<usize> {
        Pattern::new(route).fit(&Pattern::of_request(request))
    }

    #[test]
    fn every_spelling_of_a_parameter_takes_one_segment() {
        for route in [
            "/carts/{id}",
            "/carts/<int:id>/",
            "/carts/:id",
            "/carts/[id]",
        ] {
            assert!(
                fit(route, "/carts/42").is_some() && fit(route, "/carts/{?}").is_some(),
                "{route}"
            );
            assert_eq!(
                fit(route, "/carts/42/items").or(fit(route, "/carts")),
                None,
                "{route}"
            );
        }
    }

    #[test]
    fn every_spelling_of_a_wildcard_takes_the_rest() {
        for route in [
            "/f/*",
            "/f/{*rest}",
            "/f/{p:path}",
            "/f/<path:p>",
            "/f/<p..>",
            "/f/[...p]",
            "/f/{p:.*}",
        ] {
            assert!(fit(route, "/f/a/b").is_some(), "{route}");
        }
    }

    #[test]
    fn a_literal_beats_a_parameter() {
        assert!(fit("/carts/new", "/carts/new") > fit("/carts/{id}", "/carts/new"));
        assert_eq!(fit("/carts/new", "/carts/{?}"), None);
    }

    #[test]
    fn an_unknown_base_may_hold_a_prefix_but_proves_nothing() {
        assert!(fit("/api/carts", "{?}/carts").is_some());
        assert_eq!(fit("/api/carts", "/carts"), None);
        assert_eq!(fit("/{name}", "{?}/carts"), None);
        assert_eq!(fit("/{?}/{?}", "/any/thing"), None);
    }

    #[test]
    fn what_stands_around_a_parameter_counts() {
        for (route, fitting, other) in [
            ("/orders:cancel", "/orders:cancel", "/users:search"),
            ("/v:version/ping", "/v2/ping", "/w2/ping"),
            ("/f/{name}.json", "/f/x.json", "/f/x.xml"),
            ("/m/{id:path}/chats", "/m/a/b/chats", "/m/a/overview"),
            ("/m/{id:path}/chats", "/m/{?}/chats", "/m"),
            (
                "/api/chats/{id}/archive",
                "{?}/chats/{?}/archive",
                "{?}/files/archive",
            ),
            ("/proxy/{rest:path}", "/proxy/a", "{?}/proxy/a"),
        ] {
            assert!(
                fit(route, fitting).is_some() && fit(route, other).is_none(),
                "{route}"
            );
        }
    }

    #[test]
    fn a_request_to_another_host_has_no_path_here() {
        assert_eq!(path_of("http://localhost:8000/carts"), Some("/carts"));
        assert_eq!(path_of("https://example.com/carts"), None);
    }
}
