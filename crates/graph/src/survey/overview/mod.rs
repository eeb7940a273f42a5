//! A short tour of a repository, within a budget.

mod answer;
mod budget;
mod entry_points;
mod mermaid;
mod most_used;

pub use answer::Overview;

use super::folders::MainFolders;
use super::manifests::Manifests;
use super::packages::packages;
use crate::answer::{Limited, RouteInfo};
use crate::query::Query;
use crate::snapshot::{Endpoint, File};
use answer::{ImportedPackage, LanguageSize, MainFolder, RouteFile};
use budget::fit_into;
use entry_points::entry_points;
use foreword_base::paths::{self, is_under};
use most_used::most_used;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Paths and names take more tokens than prose does.
const BYTES_PER_TOKEN: usize = 3;

/// With more routes than this, their files are listed instead.
const MAX_ROUTES: usize = 15;

impl Query<'_> {
    /// A tour of the repository `name`, or of its folder `within`. The text form takes about
    /// `tokens` at most.
    pub fn overview(
        &self,
        name: &str,
        manifests: &Manifests,
        within: &str,
        tokens: usize,
    ) -> Overview {
        let files: Vec<_> = self.snapshot.files_under(within).collect();
        let product: Vec<_> = files
            .iter()
            .copied()
            .filter(|file| file.is_product_code())
            .collect();
        let folders = MainFolders::new(self.snapshot, within, None).folders;
        let title = if within.is_empty() { name } else { within };

        let mut overview = Overview {
            name: title.to_owned(),
            files: files.len(),
            lines: files.iter().map(|file| u64::from(file.lines())).sum(),
            languages: language_sizes(&files),
            folders: Limited::describing(folders, usize::MAX, MainFolder),
            entry_points: Limited::whole(entry_points(manifests, within, &product)),
            endpoints: Limited::empty(),
            endpoint_files: Limited::empty(),
            most_used: most_used(&product),
            packages: Limited::whole(self.imported_packages(manifests, within)),
        };
        add_routes(&mut overview, &product);
        fit_into(&mut overview, tokens.saturating_mul(BYTES_PER_TOKEN));
        overview
    }

    fn imported_packages(&self, manifests: &Manifests, within: &str) -> Vec<ImportedPackage> {
        packages(self.snapshot, manifests, within, 0)
            .into_iter()
            .filter(|package| !package.files.is_empty())
            .map(|package| ImportedPackage {
                name: package.name,
                files: package.files.total,
            })
            .collect()
    }
}

/// The language with the most lines first.
fn language_sizes(files: &[File]) -> Vec<LanguageSize> {
    let mut sizes = BTreeMap::new();
    for file in files {
        let size = sizes
            .entry(file.language())
            .or_insert_with(|| LanguageSize {
                name: file.language().to_owned(),
                files: 0,
                lines: 0,
            });
        size.files += 1;
        size.lines += u64::from(file.lines());
    }
    let mut sizes: Vec<_> = sizes.into_values().collect();
    sizes.sort_by_key(|size| Reverse(size.lines));
    sizes
}

/// Lists the routes that `files` handle, or if those are many, counts them and lists the files.
fn add_routes(overview: &mut Overview, files: &[File]) {
    let mut routes = Vec::new();
    let mut route_files = Vec::new();
    for &file in files {
        let handled: Vec<_> = file
            .routes()
            .filter(|route| !route.source().is_test())
            .collect();
        if !handled.is_empty() {
            route_files.push(RouteFile {
                path: file.path().to_owned(),
                prefix: common_prefix(&handled),
                routes: handled.len(),
            });
        }
        routes.extend(handled);
    }

    if routes.len() <= MAX_ROUTES {
        routes.sort_by_key(|route| route.path());
        overview.endpoints = Limited::describing(routes, MAX_ROUTES, RouteInfo::of);
    } else {
        route_files.sort_by_key(|file| Reverse(file.routes));
        overview.endpoints.total = routes.len();
        overview.endpoint_files = Limited::whole(route_files);
    }
}

/// The whole segments that the paths of some routes start with, and a closing slash.
fn common_prefix(routes: &[Endpoint]) -> String {
    let mut prefix = routes[0].path().trim_end_matches('/');
    while !routes.iter().all(|route| is_under(route.path(), prefix)) {
        prefix = paths::folder(prefix);
    }
    format!("{prefix}/")
}
