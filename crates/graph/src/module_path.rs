//! Names a file the way that code imports it.

use foreword_base::paths;

/// The stems of the files that stand for their folder.
const INDEX_STEMS: [&str; 4] = ["__init__", "mod", "index", "lib"];

/// The path as code names it: no extension, and the folder alone for a file that stands for it.
pub(crate) fn module_path(path: &str) -> &str {
    let (prefix, name) = paths::split(path);
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    if INDEX_STEMS.contains(&stem) && !prefix.is_empty() {
        let folder = paths::folder(path);
        return folder.strip_suffix("/src").unwrap_or(folder);
    }
    &path[..prefix.len() + stem.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_stands_for_its_folder_takes_its_name() {
        assert_eq!(module_path("shop/cart.test.ts"), "shop/cart");
        assert_eq!(module_path("shop/__init__.py"), "shop");
        assert_eq!(module_path("crates/shop/src/lib.rs"), "crates/shop");
        assert_eq!(module_path("index.js"), "index");
    }
}
