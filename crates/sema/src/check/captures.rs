//! Works out which closure owns each local, and what each closure captures.

use arclight_syntax::Span;
use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::visit::read::{Visitor, walk_expr};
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
    /// Each use of a closure or nested function, with the number of locals declared by then.
    uses: Vec<(ClosureId, Span, usize)>,
}

impl Scan {
    fn of(block: &Block) -> Scan {
        let mut scan = Scan::default();
        scan.block(block);
        scan
    }
}

impl Visitor<'_> for Scan {
    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Call(call) = &expr.kind
            && let Callee::Nested(closure, ..) = call.callee
        {
            self.mentions.push(Mention::Closure(closure));
            self.uses.push((closure, expr.span, self.declared.len()));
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
                self.uses.push((*closure, expr.span, self.declared.len()));
                self.listed.extend(capture_list.iter().map(|&(local, _)| (*closure, local)));
            }
            _ => {}
        }
    }

    fn declare(&mut self, local: LocalId) {
        self.declared.push(local);
    }
}

/// Returns the places that would capture a local before it is declared.
pub(super) fn find_captures(body: &mut Body) -> Vec<(Span, LocalId)> {
    if body.closures.is_empty() {
        return Vec::new();
    }
    let mut scans = vec![Scan::of(&body.block)];
    let mut mentions: SecondaryMap<ClosureId, Vec<Mention>> = SecondaryMap::new();
    for (id, closure) in body.closures.iter() {
        let mut scan = Scan::of(&closure.block);
        scan.declared.iter().chain(&closure.params).for_each(|&local| body.locals[local].owner = Some(id));
        mentions[id] = std::mem::take(&mut scan.mentions);
        scans.push(scan);
    }
    for &(closure, local) in scans.iter().flat_map(|scan| &scan.listed) {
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
    scans.iter().flat_map(|scan| early_uses(body, scan)).collect()
}

fn early_uses(body: &Body, scan: &Scan) -> Vec<(Span, LocalId)> {
    let positions: FxHashMap<LocalId, usize> =
        scan.declared.iter().copied().zip(0..scan.declared.len()).rev().collect();
    let early = |&(closure, span, declared): &(ClosureId, Span, usize)| {
        let is_later = |local: &&LocalId| positions.get(local).is_some_and(|&position| position >= declared);
        Some((span, *body.closures[closure].captures.iter().find(is_later)?))
    };
    scan.uses.iter().filter_map(early).collect()
}

pub(super) fn mentions(block: &Block, local: LocalId) -> bool {
    Scan::of(block).mentions.contains(&Mention::Local(local))
}

/// Whether a finished body uses its parameter number `index`.
pub(super) fn is_mentioned(body: &Body, index: usize) -> bool {
    let param = body.params[index];
    body.locals[param].is_captured || mentions(&body.block, param)
}
