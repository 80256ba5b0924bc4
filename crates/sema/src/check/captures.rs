//! Works out which closure owns each local, and what each closure captures.

use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::model::visit::{Rewriter, walk_expr};
use crate::*;

#[derive(Clone, Copy, PartialEq)]
enum Mention {
    Local(LocalId),
    Closure(ClosureId),
}

/// What one block says, leaving out the bodies of the closures in it.
#[derive(Default)]
struct Scan {
    mentions: Vec<Mention>,
    declared: Vec<LocalId>,
    listed: Vec<(ClosureId, LocalId)>,
}

impl Scan {
    fn of(block: &mut Block) -> Scan {
        let mut scan = Scan::default();
        scan.block(block);
        scan
    }
}

impl Rewriter for Scan {
    fn expr(&mut self, expr: &mut Expr) {
        if let ExprKind::Call(call) = &expr.kind
            && let Callee::Nested(closure, _) = call.callee
        {
            self.mentions.push(Mention::Closure(closure));
        }
        walk_expr(self, expr);
        match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) | ExprKind::Consume(local) => {
                self.mentions.push(Mention::Local(*local))
            }
            ExprKind::LocalAccessor { getter, setter } => {
                self.mentions.extend(setter.iter().chain([getter]).map(|&it| Mention::Closure(it)))
            }
            ExprKind::Closure { closure, capture_list } => {
                self.mentions.push(Mention::Closure(*closure));
                self.listed.extend(capture_list.iter().map(|&(local, _)| (*closure, local)));
            }
            _ => {}
        }
    }

    fn declare(&mut self, local: LocalId) {
        self.declared.push(local);
    }
}

pub(super) fn find_captures(body: &mut Body) {
    if body.closures.is_empty() {
        return;
    }
    let mut listed = Scan::of(&mut body.block).listed;
    let mut mentions: SecondaryMap<ClosureId, Vec<Mention>> = SecondaryMap::new();
    for (id, closure) in body.closures.iter_mut() {
        let scan = Scan::of(&mut closure.block);
        scan.declared.iter().chain(&closure.params).for_each(|&local| body.locals[local].owner = Some(id));
        listed.extend(scan.listed);
        mentions[id] = scan.mentions;
    }
    for (closure, local) in listed {
        mentions[closure].push(Mention::Local(local));
    }
    // Nested functions may call each other in any order, so the lists grow until none changes.
    let mut order: Vec<_> = body.closures.keys().collect();
    loop {
        let mut has_grown = false;
        for &id in &order {
            let mut captures = IndexSet::<LocalId, FxBuildHasher>::default();
            for mention in &mentions[id] {
                let locals = match mention {
                    Mention::Local(local) => std::slice::from_ref(local),
                    Mention::Closure(inner) => &body.closures[*inner].captures,
                };
                captures.extend(locals.iter().filter(|&&local| body.locals[local].owner != Some(id)));
            }
            has_grown |= captures.len() != body.closures[id].captures.len();
            body.closures[id].captures = captures.into_iter().collect();
        }
        if !has_grown {
            break;
        }
        order.reverse();
    }
    for &local in body.closures.values().flat_map(|closure| &closure.captures) {
        body.locals[local].is_captured = true;
    }
}

pub(super) fn mentions(block: &mut Block, local: LocalId) -> bool {
    Scan::of(block).mentions.contains(&Mention::Local(local))
}

/// Whether a finished body uses its parameter number `index`.
pub(super) fn is_mentioned(body: &mut Body, index: usize) -> bool {
    let param = body.params[index];
    body.locals[param].is_captured || mentions(&mut body.block, param)
}
