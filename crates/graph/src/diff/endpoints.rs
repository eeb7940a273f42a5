//! The routes that two snapshots do not share.

use super::Changes;
use crate::snapshot::{Endpoint, Snapshot};
use std::collections::BTreeMap;

impl<'a> Changes<'a> {
    /// The routes that are added and those that are removed, outside tests. A client sees neither
    /// the handler nor the names of parameters, so they play no part.
    pub(crate) fn endpoints(&self) -> [Vec<Endpoint<'a>>; 2] {
        let served = |snapshot: &'a Snapshot<'a>| -> BTreeMap<_, _> {
            let routes = snapshot
                .endpoints()
                .filter(|it| !it.is_request() && !it.source().is_test());
            routes
                .map(|route| ((shape(route.path()), route.method()), route))
                .collect()
        };
        let (old, new) = (served(self.old), served(self.new));
        let [added, mut removed] = [(&new, &old), (&old, &new)].map(|(these, others)| -> Vec<_> {
            these
                .iter()
                .filter(|(key, _)| !others.contains_key(key))
                .map(|it| *it.1)
                .collect()
        });
        removed.retain(|route| !self.is_obscured(route.source().file().path()));
        [added, removed]
    }
}

/// The path with the same spelling for every parameter that fills a segment.
fn shape(path: &str) -> String {
    let is_name = |name: &str| {
        name.chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let plain = |segment: &str| {
        let inside = |open, close| segment.strip_prefix(open)?.strip_suffix(close);
        let (name, kind) = match (inside('{', '}').or(inside('[', ']')), inside('<', '>')) {
            (Some(inner), _) => inner.split_once(':').unwrap_or((inner, "")),
            (_, Some(inner)) => inner
                .rsplit_once(':')
                .map_or((inner, ""), |(kind, name)| (name, kind)),
            _ => (segment.strip_prefix(':')?, ""),
        };
        is_name(name).then(|| format!("{{:{kind}}}"))
    };
    let segments = path
        .split('/')
        .map(|segment| plain(segment).unwrap_or(segment.to_owned()));
    segments.collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::shape;

    #[test]
    fn a_parameter_keeps_its_type_and_loses_its_name() {
        for path in ["/a/{id}", "/a/<key>", "/a/:id", "/a/[id]"] {
            assert_eq!(shape(path), "/a/{:}");
        }
        assert_eq!(shape("/a/<int:id>/"), shape("/a/{key:int}/"));
        assert_eq!(shape("/a/{?}/[...rest]/:id?"), "/a/{?}/[...rest]/:id?");
    }
}
