//! The local MCP server.
//!
//! The server checks a tool's arguments, and sends them as a [`Call`] to a child process, which
//! answers with a [`Reply`]. Both are JSON. So each answer is as fresh as a command's, and this
//! long-lived process never holds a snapshot or a store.

mod call;
mod child;
mod project;
mod server;
mod tools;

pub use call::{Call, Forget, Recall, Remember, Reply, Request};
pub use server::{Host, Server};
