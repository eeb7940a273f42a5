//! What foreword needs to sit inside a coding agent: a neutral hook event and reply, an [`Adapter`]
//! for each agent's own formats, install, and the small state files that hooks share. It knows no
//! parser, and nothing of how memory is stored.
//!
//! This crate is internal to foreword, and its interface changes freely.

mod active_window;
mod adapter;
mod adapters;
mod agent;
mod code_search;
mod command_content;
mod config;
mod event;
mod file_read;
mod flatten;
mod guard;
pub mod install;
mod json;
mod log;
pub mod mcp;
mod reply;
mod savings;
mod search_command;
mod served_maps;
mod shell_reads;
mod status_file;
mod told;
mod tool;
mod tool_list;
mod transcript;

pub use active_window::attribute_compaction;
pub use adapter::{Adapter, HookSetup, Variables};
pub use adapters::StatusLineRequest;
pub use agent::{AGENT_VARIABLE, Agent};
pub use code_search::CodeSearch;
pub use command_content::without_content;
pub use event::{BadEvent, ContextWindow, Event, EventKind, LookUp, SessionStart};
pub use file_read::FileRead;
pub use guard::{Aborted, guarded};
pub use log::append_to_log;
pub use reply::Reply;
pub use savings::{Amount, ContextKind, Savings};
pub use served_maps::{ServedMap, ServedMaps};
pub use shell_reads::files_read;
pub use status_file::{Job, Lag, ServedCounts, ServerFault, StatusFile, Tally};
pub use told::Told;
pub use tool::{OwnCall, TextChange, ToolCall, ToolKind, ToolOutcome};
pub use tool_list::{BadTool, ToolList};
pub use transcript::{RecordedEvent, Skipped, Transcript, TranscriptFormat};
