// The result type of `anyhow` and `eyre`, in the form that `std.rs` explains.

type Result<T, E> = Fallible<T, E>;
