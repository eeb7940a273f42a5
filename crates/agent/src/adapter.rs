//! The seam between foreword and one coding agent.

use crate::config::auto_memory::AutoMemorySetting;
use crate::config::managed::{Location, ManagedFile};
use crate::event::{BadEvent, Event};
use crate::reply::Reply;
use crate::transcript::TranscriptFormat;
use std::path::{Path, PathBuf};

/// All that foreword knows about one agent: the format of its hooks, the names of its tools, and
/// the files that set it up. No other code asks which agent it has.
///
/// No method has a default, so that the compiler lists what a new agent must decide.
pub trait Adapter {
    /// The agent's name as people write it.
    fn title(&self) -> &'static str;

    fn variables(&self) -> Variables;

    /// Translates what the agent sends to a hook. An unknown field is ignored, and an unknown
    /// event is [`EventKind::Other`](crate::EventKind::Other).
    fn parse_event(&self, input: &[u8]) -> Result<Event, BadEvent>;

    /// What the hook prints in answer to `event`, unless there is nothing to say.
    fn render_reply(&self, event: &Event, reply: &Reply) -> Option<String>;

    /// The event that asks for the line map of `file`, with no session. `doctor` plays it.
    fn sample_read(&self, file: &Path) -> String;

    /// The folder of the agent's settings. Where it exists, the agent counts as in use.
    fn settings_folder(&self, location: &Location) -> PathBuf;

    /// The files that `install` adds to, with entries that start `program`.
    fn managed_files(&self, location: &Location, program: &Path) -> Vec<ManagedFile>;

    /// What the user is told after `install`, a line each.
    fn install_notes(&self, location: &Location) -> Vec<&'static str>;

    /// The program that foreword's hook runs for the event of this [name](Event::name), if the
    /// settings at `location` have such a hook.
    fn hook_program(&self, location: &Location, event_name: &str) -> Option<String>;

    /// What `doctor` checks in the settings at `location`.
    fn hook_setup(&self, location: &Location) -> HookSetup;

    /// How the agent records its sessions on the disk, if foreword can read that.
    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat>;

    /// The setting for a memory of the agent's own, if it has one that foreword can replace.
    fn auto_memory(&self) -> Option<&'static AutoMemorySetting>;
}

/// The environment variables that an agent sets for the processes that it starts.
pub struct Variables {
    /// Holds the session's id, in shell commands.
    pub session: &'static str,
    /// Others that show that the agent started this process.
    pub markers: &'static [&'static str],
    /// Holds the folder whose project settings the agent loaded, in hooks.
    pub project_folder: Option<&'static str>,
}

/// What an agent's settings say about foreword's hooks.
pub struct HookSetup {
    /// The program of the hook that serves line maps, if there is one.
    pub program: Option<String>,
    /// Whether foreword's plugin is enabled, which brings hooks of its own.
    pub has_plugin: bool,
    /// The setting that switches all hooks off, if the user has set it.
    pub disabled_by: Option<&'static str>,
}
