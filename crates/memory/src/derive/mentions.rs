//! Finds the paths and identifiers in prose, by their spelling alone.

use super::entity_kind::EntityKind;

/// A word that ends in one of these is a path.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    "astro", "c", "cc", "cjs", "cpp", "cs", "ex", "exs", "go", "h", "hpp", "html", "java", "js",
    "json", "jsx", "kt", "lua", "md", "mjs", "mts", "php", "py", "pyi", "rb", "rs", "sh", "sql",
    "svelte", "swift", "toml", "ts", "tsx", "vue", "yaml", "yml",
];
/// Shorter names, as in `e.g`, are too often prose.
const MIN_NAME_BYTES: usize = 3;

/// The words that are spelt as only code is, each as an [`EntityKind::File`] or an
/// [`EntityKind::Symbol`].
pub fn mentions(text: &str) -> impl Iterator<Item = (EntityKind, &str)> {
    let ends_token = |letter: char| !letter.is_ascii_alphanumeric() && !"_./-:`(".contains(letter);
    text.split(ends_token).filter_map(mention)
}

fn mention(token: &str) -> Option<(EntityKind, &str)> {
    let callee = token.find('(').filter(|&at| at > 0).map(|at| &token[..at]);
    let word = callee
        .unwrap_or(token)
        .trim_start_matches(['`', '('])
        .trim_start_matches("./")
        .trim_end_matches(['`', '.', ':']);

    // A path may have a line number after it.
    let path = word.split(':').next()?;
    if has_known_extension(path) {
        return Some((EntityKind::File, path));
    }

    let is_marked_as_code = callee.is_some() || token.starts_with('`');
    if could_be_name(word) && (is_marked_as_code || is_compound(word)) {
        return Some((EntityKind::Symbol, word));
    }
    None
}

fn has_known_extension(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(stem, extension)| !stem.is_empty() && EXTENSIONS.contains(&extension))
}

fn could_be_name(word: &str) -> bool {
    word.len() >= MIN_NAME_BYTES
        && !word.starts_with(|first: char| first.is_ascii_digit())
        && !word.contains(['/', '-', '`'])
}

/// `loadCart`, `load_cart`, `Cart::total` or `Cart.total`.
fn is_compound(word: &str) -> bool {
    let is_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    let is_camel_case = word.as_bytes().windows(2).any(is_hump);
    let is_dotted = word.contains('.') && word.split('.').all(|part| part.len() >= MIN_NAME_BYTES);
    is_camel_case || is_dotted || word.contains('_') || word.contains("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_told_from_prose() {
        let text = "See (shop/cart.py:12), e.g. Cart.total, `load`, save() or max_size. It's 3.14.";
        let names: Vec<_> = mentions(text).map(|(_, name)| name).collect();
        assert_eq!(
            names,
            ["shop/cart.py", "Cart.total", "load", "save", "max_size"]
        );
    }
}
