//! Indexing makes millions of small allocations on all cores, most of them inside tree-sitter, so
//! it uses mimalloc. The hook makes few, and its time goes into the pages that it touches, of which
//! the system's allocator needs fewer.

use mimalloc::{MiMalloc, sys};
use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator {
    is_fast: AtomicBool::new(false),
};

struct Allocator {
    /// Whether new blocks come from mimalloc. It is set at most once, before any thread starts.
    /// Until then they come from the system, so that Rust's start-up does not wake mimalloc.
    is_fast: AtomicBool,
}

/// For every command but the hook. No other thread may exist yet.
pub fn be_fast() {
    ALLOCATOR.is_fast.store(true, Ordering::Relaxed);
}

/// For a process that ends within milliseconds. No other thread may exist yet.
#[allow(unsafe_code)]
pub fn be_frugal() {
    // SAFETY: it only sets an option: a second thread gets no heap of its own.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

#[allow(unsafe_code)]
impl Allocator {
    fn is_fast(&self) -> bool {
        self.is_fast.load(Ordering::Relaxed)
    }

    fn is_mimallocs(&self, block: *mut u8) -> bool {
        // SAFETY: it takes any address.
        self.is_fast() && unsafe { sys::mi_any_heap_contains(block.cast()) }
    }
}

// SAFETY: each block goes back to the allocator that made it.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if self.is_fast() {
                MiMalloc.alloc(layout)
            } else {
                System.alloc(layout)
            }
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match self.is_fast() {
            true => unsafe { MiMalloc.alloc_zeroed(layout) },
            false => unsafe { System.alloc_zeroed(layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match self.is_mimallocs(block) {
            true => unsafe { MiMalloc.realloc(block, layout, size) },
            false => unsafe { System.realloc(block, layout, size) },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match self.is_mimallocs(block) {
            true => unsafe { MiMalloc.dealloc(block, layout) },
            false => unsafe { System.dealloc(block, layout) },
        }
    }
}

/// Gives tree-sitter mimalloc. It must be the first thing that `main` does.
#[allow(unsafe_code)]
pub fn share_with_parser() {
    // Tree-sitter does not expect an allocation to fail.
    fn checked(block: *mut c_void) -> *mut c_void {
        if block.is_null() {
            std::process::abort()
        } else {
            block
        }
    }
    unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
        checked(unsafe { sys::mi_malloc(size) })
    }
    unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
        checked(unsafe { sys::mi_calloc(count, size) })
    }
    unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
        checked(unsafe { sys::mi_realloc(block, size) })
    }
    let allocator = tree_sitter::Allocator {
        malloc,
        calloc,
        realloc,
        free: sys::mi_free,
    };
    // SAFETY: the four are of one allocator, and no other thread or tree-sitter object exists yet.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}
