//! Takes tagged spans, such as `<private>…</private>`, out of text.

use super::scan::starts_with_any_case;

/// Replaces each `<tag>…</tag>`, in any case. Spans nest, and one that is not closed runs to the
/// end.
pub fn replace_spans(text: &str, tag: &str, replacement: &str) -> String {
    let opening = format!("<{tag}>");
    let closing = format!("</{tag}>");
    let mut kept = String::with_capacity(text.len());
    let mut done = 0;
    let mut depth = 0usize;
    for at in memchr::memchr_iter(b'<', text.as_bytes()) {
        if starts_with_any_case(&text[at..], &opening) {
            if depth == 0 {
                kept.extend([&text[done..at], replacement]);
            }
            depth += 1;
        } else if depth > 0 && starts_with_any_case(&text[at..], &closing) {
            depth -= 1;
            done = at + closing.len();
        }
    }
    if depth == 0 {
        kept.push_str(&text[done..]);
    }
    kept
}
