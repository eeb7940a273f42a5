//! Names a file the way that code imports it.

use foreword_base::paths::split;

/// The path as code names it: no extension, and the folder alone for a file that stands for it.
pub(crate) fn module_path(path: &str) -> &str {
    let (folder, name) = split(path);
    let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
    match stem {
        "__init__" | "mod" | "index" | "lib" if !folder.is_empty() => {
            let folder = &folder[..folder.len() - 1];
            folder.strip_suffix("/src").unwrap_or(folder)
        }
        _ => &path[..folder.len() + stem.len()],
    }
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
