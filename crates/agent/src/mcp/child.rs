//! Runs the child that answers one call.

use super::call::{Call, Reply};
use std::io;
use std::process::Stdio;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

/// Sends `call` to a child of `command`. What the child says on stderr, its warnings or the cause
/// of its failure, is appended to the reply's text. Dropping the future kills the child.
pub async fn ask_child(mut command: Command, call: &Call) -> io::Result<Reply> {
    let input = serde_json::to_vec(call)?;
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // A child that fails before it reads says why on stderr.
        let _ = stdin.write_all(&input).await;
    }
    let output = child.wait_with_output().await?;

    let mut reply = if output.status.success() {
        serde_json::from_slice(&output.stdout)?
    } else {
        Reply {
            is_error: true,
            ..Reply::of("")
        }
    };
    if !reply.text.is_empty() && !reply.text.ends_with('\n') {
        reply.text.push('\n');
    }
    reply.text += &String::from_utf8_lossy(&output.stderr);
    reply.text.truncate(reply.text.trim_end().len());
    Ok(reply)
}
