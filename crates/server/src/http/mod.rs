//! The HTTP service: its routes, MCP over HTTP, and what every request passes through.

mod app;
mod gate;
mod log;
mod mcp;
mod metrics;
mod registry;
mod response;
mod routes;
mod serve;

pub use app::Limits;
pub use routes::openapi;
pub use serve::serve;
