//! Takes each file of each case away and puts it back, and checks that an update reuses only links
//! that still hold. So whatever a case shows, its look-ups must be recorded.

use crate::case::{Case, check_folder};
use crate::project::Project;
use foreword_base::sections::Aligned;
use foreword_grammars::family::Source;
use foreword_grammars::{Manifest, extract};
use foreword_graph::FileId;
use foreword_resolve::{Baseline, Program, ResolvedFile, Update};

/// A first build of some files.
struct Build<'a> {
    sources: &'a [Source<'a>],
    program: Program<'a>,
    files: Vec<ResolvedFile>,
    stored: Vec<Aligned>,
    baseline: Baseline,
}

impl<'a> Build<'a> {
    fn new(sources: &'a [Source<'a>], manifests: &'a [Manifest<'a>]) -> Self {
        let program = Program::new(sources, manifests);
        let ids = (0..sources.len()).map(FileId::at);
        let files: Vec<_> = ids.map(|file| program.resolve(file)).collect();
        let baseline = Update::new(&program, &Baseline::default(), &|_, _| false).into_baseline();
        Self {
            sources,
            stored: files.iter().map(ResolvedFile::to_bytes).collect(),
            program,
            files,
            baseline,
        }
    }

    /// The paths of the files for which an update from `last` would keep something else.
    fn stale_after(&self, last: &Build) -> Vec<&'a str> {
        let update = Update::new(&self.program, &last.baseline, &|previous, file| {
            let facts = &self.sources[file.index()].facts;
            facts.same_shape(&last.sources[previous.index()].facts)
        });
        let stored = |previous: FileId| Some(last.stored[previous.index()].bytes());

        let mut stale = Vec::new();
        for (index, fresh) in self.files.iter().enumerate() {
            let reused = update.reuse(FileId::at(index), &stored);
            if reused.is_some_and(|reused| reused != *fresh) {
                stale.push(self.sources[index].path);
            }
        }
        stale
    }
}

fn stale_links(case: &Case) -> Vec<String> {
    let project = Project::extract(case);
    let sources = project.sources();
    let whole = Build::new(&sources, &project.manifests);

    let mut report = Vec::new();
    let mut compare = |path: &str, change: &str, changed: &Build| {
        for stale in changed.stale_after(&whole) {
            report.push(format!("{stale} is stale once {path} is {change}"));
        }
        for stale in whole.stale_after(changed) {
            report.push(format!(
                "{stale} is stale once {path} is no longer {change}"
            ));
        }
    };

    for (index, source) in sources.iter().enumerate() {
        let mut others = sources.clone();
        others.remove(index);
        let removed = Build::new(&others, &project.manifests);
        compare(source.path, "gone", &removed);

        let no_facts = extract(source.language, b"");
        let mut with_empty = sources.clone();
        with_empty[index].facts = no_facts.view();
        let emptied = Build::new(&with_empty, &project.manifests);
        compare(source.path, "empty", &emptied);
    }
    for (index, manifest) in project.manifests.iter().enumerate() {
        let mut others = project.manifests.clone();
        others.remove(index);
        compare(manifest.path, "gone", &Build::new(&sources, &others));
    }
    report
}

#[test]
fn python() {
    check_folder("resolution/python", stale_links);
}

#[test]
fn rust() {
    check_folder("resolution/rust", stale_links);
}

#[test]
fn typescript() {
    check_folder("resolution/typescript", stale_links);
}

#[test]
fn go() {
    check_folder("resolution/go", stale_links);
}

#[test]
fn java() {
    check_folder("resolution/java", stale_links);
}

#[test]
fn csharp() {
    check_folder("resolution/csharp", stale_links);
}

#[test]
fn query_based() {
    check_folder("languages", stale_links);
}

#[test]
fn endpoints() {
    check_folder("endpoints", stale_links);
}
