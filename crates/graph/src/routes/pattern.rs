//! Matches a request's path to a route, in any framework's spelling of parameters.

use super::path::UNKNOWN_PART;

/// The characters that start a parameter in a route.
const ROUTE_MARKS: [char; 6] = ['{', '<', ':', '[', '*', '('];
/// The same for a request, where a colon is plain text, as in `/orders:cancel`.
const REQUEST_MARKS: [char; 5] = ['{', '<', '[', '*', '('];
/// A parameter that holds one of these takes several segments.
const WILDCARD_MARKS: [&str; 6] = ["{*", ":path}", "<path:", "..", ".*", ".+"];

/// The frameworks that match a path in either case.
const CASELESS_FRAMEWORKS: [&str; 1] = ["asp.net"];

/// Those in which even the regular expression of `{name:.+}` takes just one segment.
const SEGMENTING_FRAMEWORKS: [&str; 1] = ["spring"];

/// What a segment adds to a score. One equal literal outweighs any number of parameters.
const LITERAL_SCORE: usize = 1000;
const AFFIXED_PARAMETER_SCORE: usize = 2;
const PARAMETER_SCORE: usize = 1;

/// The path of a route or of a request, in segments.
pub(crate) struct Pattern<'a> {
    segments: Vec<Segment<'a>>,
    /// Whether it starts with an unknown part, such as a base URL, which may hold a prefix.
    has_unknown_start: bool,
    has_unknown_part: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Segment<'a> {
    Literal(&'a str),
    /// A literal of a route that a request may spell in either case.
    Caseless(&'a str),
    /// Takes one segment.
    Parameter(Parameter<'a>),
    /// Takes several segments.
    Wildcard {
        is_regex: bool,
    },
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Parameter<'a> {
    /// The literal text before it in its segment, such as `v` in `v:version`.
    prefix: &'a str,
    /// The literal text after it, such as `.json` in `{name}.json`.
    suffix: &'a str,
    is_optional: bool,
}

/// What a route's parameters may take.
#[derive(Clone, Copy, PartialEq)]
enum Matching {
    /// Any segment of the request.
    Loose,
    /// Only what the request does not spell out. A wildcard takes nothing.
    Strict,
}

impl<'a> Pattern<'a> {
    pub fn of_route(path: &'a str) -> Self {
        Self::parse(path, &ROUTE_MARKS)
    }

    /// That of a route whose router is mounted out of sight, under any prefix.
    pub fn of_unmounted_route(path: &'a str) -> Self {
        Self {
            has_unknown_start: true,
            ..Self::of_route(path)
        }
    }

    /// Makes a route match as it does in the framework of this name.
    pub fn in_framework(mut self, framework: &str) -> Self {
        for segment in &mut self.segments {
            *segment = match *segment {
                Segment::Literal(text) if CASELESS_FRAMEWORKS.contains(&framework) => {
                    Segment::Caseless(text)
                }
                Segment::Wildcard { is_regex: true }
                    if SEGMENTING_FRAMEWORKS.contains(&framework) =>
                {
                    Segment::Parameter(Parameter::default())
                }
                other => other,
            };
        }
        self
    }

    pub fn of_request(path: &'a str) -> Self {
        let mut request = Self::parse(path, &REQUEST_MARKS);
        // Spring's clients take a route's template as it is, and fill in one value.
        for segment in &mut request.segments {
            if *segment == (Segment::Wildcard { is_regex: true }) {
                *segment = Segment::Parameter(Parameter::default());
            }
        }
        request
    }

    fn parse(path: &'a str, parameter_marks: &[char]) -> Self {
        let after_unknown = path.strip_prefix(UNKNOWN_PART);
        let mut segments = Vec::new();
        // In Express, `/users{/:id}` may end after `users`.
        let mut is_optional = false;
        for mut text in after_unknown.unwrap_or(path).split('/') {
            let opens_option = text.ends_with('{');
            let closes_option = is_optional && text.ends_with('}');
            if opens_option || closes_option {
                text = &text[..text.len() - 1];
            }
            if !text.is_empty() {
                let segment = Segment::parse(text, parameter_marks);
                segments.push(if is_optional {
                    segment.optional()
                } else {
                    segment
                });
            }
            is_optional = opens_option || (is_optional && !closes_option);
        }
        Self {
            segments,
            has_unknown_start: after_unknown.is_some(),
            has_unknown_part: path.contains(UNKNOWN_PART),
        }
    }

    /// How well a request fits this route, if it does: higher is better. Of two equal scores, that
    /// of the whole path beats that of its end.
    pub fn fit(&self, request: &Pattern) -> Option<usize> {
        // An unknown base may be another server's, and a wildcard would fit whatever follows it.
        if request.has_unknown_start
            && self
                .segments
                .iter()
                .any(|segment| matches!(segment, Segment::Wildcard { .. }))
            && !request.has_parameter()
        {
            return None;
        }

        // Beside an unknown part, only an equal literal is evidence of a match.
        let needs_literal = self.has_unknown_part || request.has_unknown_start;
        let is_evidence = |score: &usize| !needs_literal || *score >= LITERAL_SCORE;

        let whole = score(&self.segments, &request.segments, Matching::Loose);
        if let Some(whole) = whole.filter(is_evidence) {
            return Some(2 * whole + 1);
        }
        let end = self
            .score_end(request)
            .filter(|&end| end >= LITERAL_SCORE)?;
        Some(2 * end)
    }

    /// Scores the end of the longer path, if the shorter one has an unknown start.
    fn score_end(&self, request: &Pattern) -> Option<usize> {
        let route = &self.segments[..];
        let given = &request.segments[..];
        if route.len() >= given.len() && request.has_unknown_start {
            // The base hides the route's start, so the rest must agree word for word.
            let (hidden, end) = route.split_at(route.len() - given.len());
            // One word is too little to go by, unless what it follows looks like a base.
            if given.len() == 1 && hidden.last().is_some_and(|last| !last.may_end_base()) {
                return None;
            }
            score(end, given, Matching::Strict)
        } else if route.len() < given.len() && self.has_unknown_start {
            score(route, &given[given.len() - route.len()..], Matching::Loose)
        } else {
            None
        }
    }

    /// The segments that are spelt out, in order.
    pub fn literals(&self) -> impl Iterator<Item = &'a str> {
        self.segments.iter().filter_map(|segment| match *segment {
            Segment::Literal(text) | Segment::Caseless(text) => Some(text),
            _ => None,
        })
    }

    fn has_parameter(&self) -> bool {
        self.segments
            .iter()
            .any(|segment| matches!(segment, Segment::Parameter(_)))
    }
}

/// The sum of the segments' scores, if all of them match.
fn score(route: &[Segment], request: &[Segment], matching: Matching) -> Option<usize> {
    let mut total = 0;
    for (index, &segment) in route.iter().enumerate() {
        let given = request.get(index).copied();
        total += match segment {
            Segment::Literal(_) if given == Some(segment) => LITERAL_SCORE,
            Segment::Literal(_) => return None,
            Segment::Caseless(text) => match given? {
                Segment::Literal(given) if given.eq_ignore_ascii_case(text) => LITERAL_SCORE,
                _ => return None,
            },
            Segment::Parameter(parameter) => parameter.score(given, matching)?,
            Segment::Wildcard { .. } if matching == Matching::Strict => return None,
            Segment::Wildcard { .. } => {
                let after = &route[index + 1..];
                if after.is_empty() {
                    return Some(total);
                }
                // In the middle of a route, a wildcard takes at least one segment.
                let resume = request.len().checked_sub(after.len())?;
                if resume <= index {
                    return None;
                }
                return Some(total + score(after, &request[resume..], matching)?);
            }
        };
    }
    (request.len() <= route.len()).then_some(total)
}

impl<'a> Segment<'a> {
    /// As in `/api`, `/v2` or `/{tenant}`.
    fn may_end_base(self) -> bool {
        let (Self::Literal(text) | Self::Caseless(text)) = self else {
            return true;
        };
        let number = text.strip_prefix('v').unwrap_or(text);
        text.to_ascii_lowercase().contains("api")
            || number.starts_with(|first: char| first.is_ascii_digit())
    }

    fn optional(self) -> Self {
        match self {
            Self::Literal(text) | Self::Caseless(text) => Self::Parameter(Parameter {
                prefix: text,
                suffix: "",
                is_optional: true,
            }),
            Self::Parameter(parameter) => Self::Parameter(Parameter {
                is_optional: true,
                ..parameter
            }),
            Self::Wildcard { .. } => self,
        }
    }

    fn parse(text: &'a str, parameter_marks: &[char]) -> Self {
        let Some(start) = text.find(parameter_marks) else {
            return Self::Literal(text);
        };
        let (prefix, parameter) = text.split_at(start);
        if parameter.starts_with('*') || WILDCARD_MARKS.iter().any(|mark| parameter.contains(mark))
        {
            let is_regex = parameter.contains(":.");
            return Self::Wildcard { is_regex };
        }
        Self::Parameter(Parameter {
            prefix,
            suffix: literal_suffix(parameter),
            is_optional: parameter.ends_with('?')
                || (parameter.ends_with("?}") && !parameter.ends_with(UNKNOWN_PART)),
        })
    }
}

/// The text after a parameter's closing bracket, unless that is part of a regular expression.
fn literal_suffix(parameter: &str) -> &str {
    let Some((_, suffix)) = parameter.rsplit_once(['}', '>', ']']) else {
        return "";
    };
    if parameter.starts_with([':', '(']) || suffix.contains(['?', '*', '+', ')', '$', '\\']) {
        return "";
    }
    suffix
}

impl Parameter<'_> {
    /// The score for the request's segment, or for the lack of one, if this parameter takes it.
    fn score(self, given: Option<Segment>, matching: Matching) -> Option<usize> {
        let Some(given) = given else {
            return self.is_optional.then_some(0);
        };
        let has_same_affixes = match given {
            Segment::Literal(text) if matching == Matching::Loose => {
                text.strip_prefix(self.prefix)?.strip_suffix(self.suffix)?;
                true
            }
            Segment::Parameter(other) if self.can_overlap(other) => {
                self.prefix == other.prefix && self.suffix == other.suffix
            }
            _ => return None,
        };

        let has_affix = !self.prefix.is_empty() || !self.suffix.is_empty();
        if has_affix && has_same_affixes {
            Some(AFFIXED_PARAMETER_SCORE)
        } else {
            Some(PARAMETER_SCORE)
        }
    }

    /// Whether some text would fit both.
    fn can_overlap(self, other: Parameter) -> bool {
        (self.prefix.starts_with(other.prefix) || other.prefix.starts_with(self.prefix))
            && (self.suffix.ends_with(other.suffix) || other.suffix.ends_with(self.suffix))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(route: &str, request: &str) -> Option<usize> {
        Pattern::of_route(route).fit(&Pattern::of_request(request))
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
    fn a_part_in_braces_may_be_left_out() {
        for request in ["/users", "/users/7"] {
            assert!(fit("/users{/:id}", request).is_some(), "{request}");
        }
        assert_eq!(fit("/users{/:id}", "/users/7/posts"), None);
        assert_eq!(fit("/users{/all}", "/users/7"), None);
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
        assert_eq!(fit("/system/health", "{?}/health"), None);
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
}
