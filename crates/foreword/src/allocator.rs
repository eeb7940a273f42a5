//! Indexing makes millions of small allocations on all cores, most of them inside tree-sitter. So
//! both Rust and the parser use mimalloc.

use mimalloc::{MiMalloc, sys};
use std::ffi::c_void;

#[global_allocator]
static ALLOCATOR: MiMalloc = MiMalloc;

/// Gives tree-sitter mimalloc. It must be the first thing that `main` does.
#[allow(unsafe_code)]
pub fn share_with_parser() {
    unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
        abort_if_null(unsafe { sys::mi_malloc(size) })
    }
    unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
        abort_if_null(unsafe { sys::mi_calloc(count, size) })
    }
    unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
        abort_if_null(unsafe { sys::mi_realloc(block, size) })
    }
    let allocator = tree_sitter::Allocator {
        malloc,
        calloc,
        realloc,
        free: sys::mi_free,
    };
    // SAFETY: all four use mimalloc, and no other thread or tree-sitter object exists yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}

/// Tree-sitter does not expect an allocation to fail.
fn abort_if_null(block: *mut c_void) -> *mut c_void {
    if block.is_null() {
        std::process::abort();
    }
    block
}
