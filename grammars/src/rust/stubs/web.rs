// The extractors through which web frameworks hand a handler its state and input, in the form
// that `std.rs` explains.

struct State<T>(T);
impl<T> Deref for State<T> { type Target = T; }
impl<T> State<T> { fn inner(self) -> T; }
struct Data<T>(T);
impl<T> Deref for Data<T> { type Target = T; }
impl<T> Data<T> { fn get_ref(self) -> T; fn into_inner(self) -> Arc<T>; }
struct Extension<T>(T);
impl<T> Deref for Extension<T> { type Target = T; }
struct Json<T>(T);
impl<T> Deref for Json<T> { type Target = T; }
impl<T> Json<T> { fn into_inner(self) -> T; }
use Json as Form;
use Json as Path;
use Json as Query;
