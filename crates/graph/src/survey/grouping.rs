//! Divides the files of a repository among a few main folders.

use crate::snapshot::File;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Beyond this many folders in all, the smallest parts of a folder stay in it.
const MAX_FOLDERS: usize = 32;

/// Files by the folder that they count for, which is empty for the root.
pub(super) type Groups<'a> = BTreeMap<&'a str, Vec<File<'a>>>;

/// Groups files by their folder, up to `depth` steps inside `top`.
pub(super) fn group_by_depth<'a>(files: &[File<'a>], top: &str, depth: usize) -> Groups<'a> {
    let mut groups = Groups::new();
    for &file in files {
        let path = file.path();
        let slashes = path.match_indices('/').map(|(slash, _)| slash);
        let end = slashes
            .filter(|&slash| slash > top.len())
            .take(depth)
            .last();
        let folder = path.get(..end.unwrap_or(top.len())).unwrap_or_default();
        groups.entry(folder).or_default().push(file);
    }
    groups
}

/// Groups files by the folders directly inside `top`. Then divides, again and again, the largest
/// folder that holds more than a third of the product's code.
pub(super) fn group_by_size<'a>(files: &[File<'a>], top: &'a str) -> Groups<'a> {
    let all_lines = product_lines(files);
    let mut groups = group_by_depth(files, top, 1);
    let mut divided = FxHashSet::from_iter([top]);
    loop {
        let largest = groups
            .iter()
            .filter(|(folder, _)| !divided.contains(*folder))
            .map(|(&folder, files)| (product_lines(files), folder))
            .max();
        match largest {
            Some((lines, folder)) if lines * 3 > all_lines => {
                divide(&mut groups, folder);
                divided.insert(folder);
            }
            _ => return groups,
        }
    }
}

/// Makes groups of the largest folders directly inside `folder`, as far as there is room.
fn divide<'a>(groups: &mut Groups<'a>, folder: &'a str) {
    let files = groups.remove(folder).unwrap_or_default();
    let mut parts: Vec<_> = group_by_depth(&files, folder, 1).into_iter().collect();
    parts.sort_by_cached_key(|(_, files)| Reverse(product_lines(files)));

    // If not all parts fit, one place goes to the folder itself, which keeps the rest.
    let room = MAX_FOLDERS.saturating_sub(groups.len()).max(2);
    let separate = if parts.len() <= room { room } else { room - 1 };
    for (rank, (part, files)) in parts.into_iter().enumerate() {
        let group = if rank < separate { part } else { folder };
        groups.entry(group).or_default().extend(files);
    }
}

fn product_lines(files: &[File]) -> u64 {
    let product = files.iter().filter(|file| file.is_product_code());
    product.map(|file| u64::from(file.lines())).sum()
}
