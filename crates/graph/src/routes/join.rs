//! Follows mounts from each route up to an application, and matches requests to routes.

use super::{EndpointFlags, Node, Pattern, Sort, Step, StepFlags, UNKNOWN_PART, path_of};
use crate::snapshot::Entry;
use crate::{FileFlags, FileId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// How many routers deep a route may stand.
const MAX_DEPTH: usize = 16;

/// How many mounts are followed from one router.
const MAX_MOUNTS: usize = 256;

pub struct Joined<'a> {
    pub file: FileId,
    pub step: &'a Step,
    pub framework: &'a str,
    pub method: &'a str,
    pub path: String,
    pub flags: EndpointFlags,
    /// For a request, the place in the list of the route that it matches.
    pub route: Option<usize>,
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    file: FileId,
    step: &'a Step,
    framework: &'a str,
    path: &'a str,
}

#[derive(Default)]
struct Routers<'a> {
    made: FxHashMap<Node, Placed<'a>>,
    /// What each parameter is given.
    flows: FxHashMap<Node, Vec<Node>>,
    /// By child, each with its parent.
    mounts: FxHashMap<Node, Vec<(Node, Placed<'a>)>>,
}

/// A full prefix, and whether it starts at an application.
type Prefix = (String, bool);

pub fn join<'a>(entries: &'a [Entry]) -> Vec<Joined<'a>> {
    let steps = entries.iter().enumerate().flat_map(|(index, entry)| {
        let links = entry.links;
        links.steps.iter().map(move |step| Placed {
            file: FileId::at(index),
            step,
            framework: links.text(step.framework),
            path: links.text(step.path),
        })
    });
    let steps: Vec<_> = steps.collect();
    let is_test = |file: FileId| (entries[file.index()].links.flags).contains(FileFlags::TEST);
    let routers = Routers::new(&steps, is_test);
    let bases: Vec<_> = steps
        .iter()
        .filter(|placed| placed.step.sort == Sort::Base && !is_test(placed.file))
        .collect();
    let (mut all, mut known) = (Vec::<Joined>::new(), FxHashMap::default());
    let mut seen = FxHashSet::default();
    for &Placed {
        file,
        step,
        framework,
        path,
    } in &steps
    {
        let method = entries[file.index()].links.text(step.method);
        let mut add = |path: String, flags| {
            if seen.insert((
                file,
                step.source,
                step.reference,
                method,
                path.clone(),
                step.other,
            )) {
                all.push(Joined {
                    file,
                    step,
                    framework,
                    method,
                    path,
                    flags,
                    route: None,
                });
            }
        };
        if step.sort == Sort::Request {
            add(path.to_owned(), EndpointFlags::CLIENT);
        }
        if step.sort != Sort::Route {
            continue;
        }
        let covers = |base: &&&Placed| {
            let folder = entries[base.file.index()]
                .path
                .trim_end_matches(|c| c != '/');
            base.framework == framework && entries[file.index()].path.starts_with(folder)
        };
        let base = bases
            .iter()
            .filter(covers)
            .min_by_key(|base| Reverse(entries[base.file.index()].path.rfind('/')));
        let base = base.map_or("", |base| base.path);
        for router in routers
            .behind(step.node)
            .into_iter()
            .filter(|router| routers.made[router].framework == framework)
        {
            let prefixes = known
                .entry(router)
                .or_insert_with(|| routers.prefixes(router, &mut Vec::new(), &mut { MAX_MOUNTS }));
            for (prefix, is_mounted) in prefixes {
                let full = append(
                    &append(&append("", base, false), prefix, true),
                    path,
                    step.flags.contains(StepFlags::KEEPS_SLASH),
                );
                add(
                    if full.is_empty() {
                        "/".to_owned()
                    } else {
                        full
                    },
                    if *is_mounted {
                        EndpointFlags::empty()
                    } else {
                        EndpointFlags::UNMOUNTED
                    },
                );
            }
        }
    }
    drop_respelt_requests(&mut all);
    link_requests(&mut all, is_test);
    all
}

/// `path` under `prefix`, with one slash between them.
pub fn append(prefix: &str, path: &str, keeps_slash: bool) -> String {
    match path {
        "" => prefix.to_owned(),
        "/" if !keeps_slash && !prefix.is_empty() => prefix.to_owned(),
        _ if prefix.is_empty() && path.starts_with(UNKNOWN_PART) => path.to_owned(),
        _ => format!(
            "{}/{}",
            prefix.trim_end_matches('/'),
            path.trim_start_matches('/')
        ),
    }
}

impl<'a> Routers<'a> {
    fn new(steps: &[Placed<'a>], is_test: impl Fn(FileId) -> bool) -> Self {
        let mut routers = Self::default();
        // What a test does with the product's routers is no part of the product.
        let counts = |placed: &&Placed| !is_test(placed.file) || is_test(placed.step.other.file);
        for placed in steps
            .iter()
            .filter(|placed| placed.step.sort == Sort::Router)
        {
            routers.made.entry(placed.step.node).or_insert(*placed);
        }
        for placed in steps
            .iter()
            .filter(|placed| placed.step.sort == Sort::Flow)
            .filter(counts)
        {
            routers
                .flows
                .entry(placed.step.other)
                .or_default()
                .push(placed.step.node);
        }
        for placed in steps
            .iter()
            .filter(|placed| placed.step.sort == Sort::Mount)
            .filter(counts)
        {
            for parent in routers.behind(placed.step.node) {
                for child in routers.behind(placed.step.other) {
                    routers
                        .mounts
                        .entry(child)
                        .or_default()
                        .push((parent, *placed));
                }
            }
        }
        for mounts in routers.mounts.values_mut() {
            if mounts
                .iter()
                .any(|(_, mount)| !mount.step.flags.contains(StepFlags::WEAK))
            {
                mounts.retain(|(_, mount)| !mount.step.flags.contains(StepFlags::WEAK));
            }
            // Beside a prefix that is spelt out, one that is wholly unknown tells nothing more.
            let spelt: FxHashSet<_> = mounts
                .iter()
                .filter(|(_, mount)| mount.path != UNKNOWN_PART)
                .map(|(parent, _)| *parent)
                .collect();
            mounts.retain(|(parent, mount)| mount.path != UNKNOWN_PART || !spelt.contains(parent));
        }
        routers
    }

    /// The routers that `node` stands for: itself, or those that a parameter is given.
    fn behind(&self, node: Node) -> Vec<Node> {
        let (mut nodes, mut found, mut next) = (vec![node], Vec::new(), 0);
        while let Some(&node) = nodes.get(next).filter(|_| next < MAX_MOUNTS) {
            match self.flows.get(&node) {
                Some(given) => given
                    .iter()
                    .for_each(|node| nodes.extend((!nodes.contains(node)).then_some(*node))),
                None => found.extend(self.made.contains_key(&node).then_some(node)),
            }
            next += 1;
        }
        if found.is_empty() && self.made.contains_key(&node) {
            vec![node]
        } else {
            found
        }
    }

    fn prefixes(
        &self,
        router: Node,
        below: &mut Vec<Node>,
        mounts_left: &mut usize,
    ) -> Vec<Prefix> {
        let (made, mut prefixes) = (self.made[&router], Vec::new());
        below.push(router);
        for (parent, mount) in self.mounts.get(&router).into_iter().flatten() {
            if below.contains(parent) || below.len() > MAX_DEPTH || *mounts_left == 0 {
                continue;
            }
            *mounts_left -= 1;
            let own = if mount.step.flags.contains(StepFlags::REPLACES) {
                ""
            } else {
                made.path
            };
            let keeps_slash = mount.step.flags.contains(StepFlags::KEEPS_SLASH);
            for (above, is_mounted) in self.prefixes(*parent, below, mounts_left) {
                let prefix = (
                    append(&append(&above, mount.path, keeps_slash), own, keeps_slash),
                    is_mounted,
                );
                prefixes.extend((!prefixes.contains(&prefix)).then_some(prefix));
            }
        }
        below.pop();
        if prefixes.is_empty() {
            prefixes.push((
                append("", made.path, false),
                made.step.flags.contains(StepFlags::APP),
            ));
        }
        prefixes
    }
}

/// A base that differs between development and production gives one request several spellings.
fn drop_respelt_requests(all: &mut Vec<Joined>) {
    let key = |it: &Joined| {
        let path = path_of(&it.path).filter(|_| it.flags.contains(EndpointFlags::CLIENT))?;
        Some((
            it.file,
            it.step.reference,
            it.method.to_owned(),
            path.to_owned(),
        ))
    };
    let mut shortest = FxHashMap::default();
    for (key, length) in all.iter().filter_map(|it| Some((key(it)?, it.path.len()))) {
        shortest
            .entry(key)
            .and_modify(|it| *it = length.min(*it))
            .or_insert(length);
    }
    all.retain(|it| key(it).is_none_or(|key| shortest[&key] == it.path.len()));
}

/// Gives each request the route that fits it best, unless two fit equally well.
fn link_requests(all: &mut [Joined], is_test: impl Fn(FileId) -> bool) {
    let is_request = |endpoint: &Joined| endpoint.flags.contains(EndpointFlags::CLIENT);
    let routes = all
        .iter()
        .enumerate()
        .filter(|(_, route)| !is_request(route));
    let routes: Vec<_> = routes
        .map(|(index, route)| (index, route, Pattern::new(&route.path)))
        .collect();
    let best = |request: &Joined| {
        let path = Pattern::of_request(path_of(&request.path).filter(|_| is_request(request))?);
        let seen = routes
            .iter()
            .filter(|(_, route, _)| route.file == request.file || !is_test(route.file));
        let serving = seen.filter(|(_, route, _)| {
            route.method == request.method || route.method == "*" || request.method == "*"
        });
        let fits: Vec<_> = serving
            .filter_map(|(index, route, pattern)| {
                Some((pattern.fit(&path)?, *index, route.step.other))
            })
            .collect();
        let top = fits.iter().map(|fit| fit.0).max()?;
        let mut tied = fits.iter().filter(|fit| fit.0 == top);
        let first = tied.next()?;
        tied.all(|other| other.2 == first.2).then_some(first.1)
    };
    let targets: Vec<_> = all.iter().map(best).collect();
    all.iter_mut()
        .zip(targets)
        .for_each(|(endpoint, route)| endpoint.route = route);
}
