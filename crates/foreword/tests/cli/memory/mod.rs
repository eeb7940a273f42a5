//! Memory on one machine, through the commands and the hook.

mod capture;
mod concurrency;
mod forget;
mod notes;
mod sessions;
mod transfer;
