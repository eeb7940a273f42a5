//! Finds the other calls of a chain such as `router.Path("/carts").Methods("GET").Handler(list)`.

use foreword_graph::facts::{Expr, ExprId, Facts};

/// How many calls of a chain are looked at, in each direction.
const MAX_LINKS: usize = 16;

/// How many expressions after a call are searched for the next one of its chain.
const MAX_DISTANCE: usize = 64;

/// The calls whose result `call` is made on, the nearest first.
pub fn calls_before<'f>(facts: &'f Facts, call: ExprId) -> impl Iterator<Item = ExprId> + 'f {
    let before = std::iter::successors(Some(call), |&later| {
        let receiver = receiver_of(facts, later)?;
        matches!(facts.expr(receiver), Expr::Call { .. }).then_some(receiver)
    });
    before.skip(1).take(MAX_LINKS)
}

/// The calls that are made on the result of `call`, in order.
pub fn calls_after<'f>(facts: &'f Facts, call: ExprId) -> impl Iterator<Item = ExprId> + 'f {
    // A call is stored after its receiver.
    let after = std::iter::successors(Some(call), |&earlier| {
        let mut later = (earlier.index()..facts.expr_count())
            .take(MAX_DISTANCE)
            .map(ExprId::at);
        later.find(|&id| receiver_of(facts, id) == Some(earlier))
    });
    after.skip(1).take(MAX_LINKS)
}

fn receiver_of(facts: &Facts, call: ExprId) -> Option<ExprId> {
    let Expr::Call { callee, .. } = facts.expr(call) else {
        return None;
    };
    match facts.expr(callee) {
        Expr::Member { base, .. } => Some(base),
        _ => None,
    }
}
