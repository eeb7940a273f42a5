//! Memory on one machine, through the commands and the hook.

mod capture;
mod concurrency;
mod episodes;
mod fixes;
mod forget;
mod long_prompts;
mod lost;
mod notes;
mod projects;
mod repository;
mod rules;
mod sessions;
mod shared_notes;
mod shells;
mod transcripts;
mod transfer;
