//! Ends that control must not reach: that of a body with a result, that of a `guard`'s `else`, and that of a
//! coroutine that has not yielded exactly once.

use arclight_syntax::Diagnostic;
use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;

use super::Function;
use super::graph::{Event, Graph, Unit};
use crate::{ClosureKind, FuncKind, Type};

pub(super) fn check(function: &Function<'_>, graph: &Graph<'_>) {
    let mut reachable = EntitySet::new();
    reachable.extend(graph.reverse_postorder());
    for &(_, span) in graph.guard_ends.iter().filter(|&&(end, _)| reachable.contains(end)) {
        let error = Diagnostic::error(span.last_byte(), "'guard' body must not fall through");
        function.report(error.with_hint("end it with 'return', 'throw', 'break', 'continue' or 'fatalError()'"));
    }
    if graph.unit == Unit::Function && function.program.is_coroutine(function.id) {
        check_yields(function, graph);
    } else if reachable.contains(graph.end)
        && let Some((what, result)) = expected_result(function, graph.unit)
        && result != Type::VOID
    {
        let message = match result {
            Type::NEVER => format!("{what} that returns 'Never' can reach its end"),
            _ => format!("missing return in {what} expected to return '{}'", function.program.display_type(result)),
        };
        function.report(Diagnostic::error(graph.block.span.last_byte(), message).with_label("some path gets here"));
    }
}

fn check_yields(function: &Function<'_>, graph: &Graph<'_>) {
    let (mut pending, mut seen) = (vec![(Graph::ENTRY, false)], FxHashSet::default());
    while let Some((node, mut has_yielded)) = pending.pop() {
        for (event, span) in &graph.nodes[node].events {
            let problem = match event {
                Event::Yield if std::mem::replace(&mut has_yielded, true) => "the accessor may yield more than once",
                Event::Return if !has_yielded => "the accessor may end without a 'yield'",
                _ => continue,
            };
            return function.report(Diagnostic::error(*span, problem));
        }
        let next = graph.nodes[node].successors.iter().map(|&successor| (successor, has_yielded));
        pending.extend(next.filter(|&state| seen.insert(state)));
    }
}

fn expected_result(function: &Function<'_>, unit: Unit) -> Option<(&'static str, Type)> {
    match unit {
        Unit::Defer => None,
        Unit::Closure(id) => {
            let is_named = matches!(function.body.closures[id].kind, ClosureKind::Function(_));
            Some((if is_named { "a function" } else { "a closure" }, function.closure_type(id)?.result))
        }
        Unit::Function => {
            let what = match function.decl.kind {
                FuncKind::Function => "a function",
                FuncKind::Accessor(..) => "a getter",
                _ => return None,
            };
            Some((what, function.program.signature(function.id).result))
        }
    }
}
