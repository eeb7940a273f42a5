//! From what the user names to an up-to-date snapshot. Every query starts here.

use crate::artifact::{self, Artifact};
use crate::home::Home;
use crate::output;
use crate::progress::Bar;
use crate::settings::Settings;
use anyhow::{Context, Result, bail};
use foreword_graph::snapshot::Snapshot;
use foreword_index::{
    Cache, Fetch, Filter, Index, Options, Remote, SETTINGS_FILE, Source, WorkTree,
};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

// The flags that point a query at something other than the current work tree. As a doc comment,
// this would replace the help of the commands that take them.
#[derive(clap::Args, Clone, Default)]
pub struct Target {
    /// Ask about a folder, a git URL, or a folder written by `index --out`
    #[arg(long, value_name = "URL|PATH")]
    pub repo: Option<OsString>,
    /// Ask about a branch, tag or commit instead of the files on disk
    #[arg(long)]
    pub rev: Option<String>,
}

/// Files to index, with the settings that hold for them.
pub struct Project {
    pub home: Home,
    pub source: Source,
    pub settings: Settings,
    filter: Filter,
    cache: Cache,
    /// Where the source was fetched from.
    remote: Option<Remote>,
}

/// A snapshot that matches its files.
pub enum Opened {
    Project(Box<(Project, Index)>),
    Artifact(Artifact),
}

impl Target {
    /// Updates the snapshot if any file has changed, and opens it.
    pub fn open(&self) -> Result<Opened> {
        if let Some(folder) = self
            .repo
            .as_ref()
            .map(Path::new)
            .filter(|it| Artifact::is_at(it))
        {
            if self.rev.is_some() {
                bail!(
                    "{} holds one snapshot and no revisions; drop --rev",
                    folder.display()
                );
            }
            return Artifact::open(folder).map(Opened::Artifact);
        }
        let project = Project::find(self.repo.as_deref(), self.rev.as_deref(), None, false)?;
        if let Some(tree) = project.source.work_tree()
            && self.repo.is_none()
            && !tree.was_indexed()
            && tree.git_common_dir().is_none()
        {
            let root = tree.root().display();
            bail!("{root} is not a git repository; run `foreword index` to index it all the same");
        }
        project.open()
    }
}

impl Project {
    /// `place` is a path or a URL, by default the current folder. A URL is fetched if it never
    /// was, or if `refresh` is set.
    pub fn find(
        place: Option<&OsStr>,
        revision: Option<&str>,
        jobs: Option<usize>,
        refresh: bool,
    ) -> Result<Self> {
        let Some(remote) = place.map(Remote::parse).transpose()?.flatten() else {
            return Self::on_disk(place.map(Path::new), revision, jobs);
        };
        Self::fetched(Home::find()?, remote, revision.unwrap_or("HEAD"), refresh)?.started(jobs)
    }

    /// As [`Self::find`], for what cannot be a URL.
    pub fn on_disk(
        path: Option<&Path>,
        revision: Option<&str>,
        jobs: Option<usize>,
    ) -> Result<Self> {
        let source = Source::at(path.unwrap_or(".".as_ref()), revision)?;
        if let Some(tree) = source.work_tree().filter(|_| path.is_none()) {
            refuse_if_vast(tree)?;
        }
        Self::of(Home::find()?, source)?.started(jobs)
    }

    fn fetched(home: Home, remote: Remote, revision: &str, refresh: bool) -> Result<Self> {
        let (settings, bar) = (Settings::of_user(&home)?, Bar::new());
        let fetch = Fetch {
            cache: &settings.cache(&home),
            refresh,
            timeout: Duration::from_secs(settings.fetch_timeout.clamp(1, 86_400)),
            progress: &|step, done, total| bar.show(step, done, total),
        };
        let project = Self::of(home, remote.revision(revision, fetch)?.into())?;
        Ok(Self {
            remote: Some(remote),
            ..project
        })
    }

    fn started(self, jobs: Option<usize>) -> Result<Self> {
        foreword_index::start_threads(jobs.unwrap_or(self.settings.jobs))?;
        Ok(self)
    }

    /// A revision is indexed with the settings that were committed in it.
    pub fn of(home: Home, source: Source) -> Result<Self> {
        let settings = match &source {
            Source::Tree(tree) => Settings::of(&home, tree)?,
            Source::Revision(revision) => {
                let name = format!("{SETTINGS_FILE} of commit {:.12}", revision.commit());
                let bytes = revision.read(SETTINGS_FILE)?;
                Settings::load(&home, bytes.as_deref().map(|bytes| (name.as_str(), bytes)))?
            }
        };
        let (filter, cache) = (settings.filter()?, settings.cache(&home));
        Ok(Self {
            home,
            source,
            settings,
            filter,
            cache,
            remote: None,
        })
    }

    pub fn options(&self) -> Options<'_> {
        Options {
            filter: &self.filter,
            cache: &self.cache,
            state: &self.home.state,
            force: false,
            facts_in: None,
            facts_out: None,
            progress: &|_, _, _| {},
        }
    }

    /// Shows progress and warnings.
    pub fn update(&self, options: Options) -> Result<Index> {
        let warm = Some(&self.settings.warm_cache).filter(|folder| !folder.is_empty());
        let warm = warm.map(|folder| Path::new(folder).join(artifact::FACT_CACHE));
        let bar = Bar::new();
        let options = Options {
            facts_in: options.facts_in.or(warm.as_deref()),
            progress: &|step, done, total| bar.show(step, done, total),
            ..options
        };
        let index = foreword_index::update(&self.source, options)?;
        drop(bar);
        index.warnings.iter().for_each(output::warning);
        if let Some(tree) = self
            .source
            .work_tree()
            .filter(|_| index.unpublished.is_none())
        {
            foreword_agent::StatusFile::of(&self.home.state, tree.root()).clear_lag();
        }
        Ok(index)
    }

    fn open(self) -> Result<Opened> {
        let mut index = self.update(self.options())?;
        // The answer is right all the same, so a read-only tree can be asked about.
        if let Some(error) = index.unpublished.take() {
            output::warning(format_args!(
                "the snapshot is not saved: {:#}",
                anyhow::anyhow!(error)
            ));
        }
        Ok(Opened::Project(Box::new((self, index))))
    }

    /// Whether the source files in `snapshot` are those of the last commit. Inner repositories have
    /// histories of their own, and are left out.
    pub fn is_committed(&self, snapshot: &Snapshot) -> Result<bool> {
        let last = self.source.repository()?.revision("HEAD")?.into();
        let changes = foreword_index::freshness(&last, snapshot, self.options())?.changes;
        let tree = self.source.work_tree();
        Ok(changes
            .iter()
            .all(|it| tree.is_some_and(|tree| tree.is_in_inner_repository(&it.path))))
    }
}

impl Opened {
    pub fn snapshot(&self) -> Snapshot<'_> {
        match self {
            Self::Project(opened) => opened.1.snapshot(),
            Self::Artifact(artifact) => artifact.snapshot(),
        }
    }

    /// An error for an artifact, which has no files, settings or history.
    pub fn project(&self) -> Result<&Project> {
        match self {
            Self::Project(opened) => Ok(&opened.0),
            Self::Artifact(artifact) => bail!(
                "{} holds a snapshot, but no source text or history; name the repository instead",
                artifact.folder.display()
            ),
        }
    }

    /// Turns the paths that a user types into the snapshot's. None for a revision or an artifact.
    pub fn work_tree(&self) -> Option<&WorkTree> {
        self.project().ok()?.source.work_tree()
    }

    /// The content of a file, named from the root, if there is one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.project()?.source.read(name)?)
    }

    /// The paths of `Cargo.toml`, `package.json` and their like. An artifact has none.
    pub fn manifests(&self) -> &[String] {
        match self {
            Self::Project(opened) => &opened.1.manifests,
            Self::Artifact(_) => &[],
        }
    }

    /// The snapshot of an earlier revision of the same repository, to compare with.
    pub fn at(&self, revision: &str) -> Result<Self> {
        let project = self.project()?;
        if let Some(remote) = project.remote.clone() {
            return Project::fetched(project.home.clone(), remote, revision, false)?.open();
        }
        let revision = project.source.repository()?.base(revision)?;
        Project::of(project.home.clone(), revision.into())?.open()
    }

    /// The id of the commit at which this source left `base`. An error names the fetch to run.
    pub fn merge_base(&self, base: &str) -> Result<String> {
        let Project { source, remote, .. } = self.project()?;
        if let Some(remote) = remote {
            bail!(
                "{} is fetched without history; clone it with git to use a base",
                remote.url()
            );
        }
        let head = match source {
            Source::Tree(_) => "HEAD".to_owned(),
            Source::Revision(revision) => revision.commit(),
        };
        Ok(source.repository()?.merge_base(base, &head)?.commit())
    }
}

/// Whether it is the home folder or the root of the file system.
pub fn is_vast(tree: &WorkTree) -> bool {
    let is_home = |home: std::path::PathBuf| tree.relative(&home).as_deref() == Some("");
    tree.root().parent().is_none() || std::env::home_dir().is_some_and(is_home)
}

/// A shell that starts in the home folder must not set off the indexing of all that is in it.
fn refuse_if_vast(tree: &WorkTree) -> Result<()> {
    (tree.was_indexed() || !is_vast(tree))
        .then_some(())
        .with_context(|| {
            let root = tree.root().display();
            format!(
                "{root} is your home or the root folder; go to a project, or insist with \
             `foreword index {root}`"
            )
        })
}
