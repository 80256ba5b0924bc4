//! The order in which functions take in their callees.

use arclight_ir::*;
use cranelift_entity::{EntitySet, SecondaryMap};
use itertools::Itertools;

/// The functions of one batch do not see what the others spend of the inliner's budget, so it must not be too large.
const LARGEST_BATCH: usize = 256;

/// The reachable functions, each after those that it calls or makes closures of, as far as recursion allows. Those of
/// one batch need nothing of each other. In a small module each is a batch of its own.
pub(crate) fn callees_first(module: &Module) -> Vec<Vec<FuncId>> {
    let (order, heights) = postorder(module);
    if !module.is_large() {
        return order.into_iter().map(|id| vec![id]).collect();
    }
    let order = order.into_iter().sorted_by_key(|&id| heights[id]).collect_vec();
    let layers = order.chunk_by(|&a, &b| heights[a] == heights[b]);
    layers.flat_map(|layer| layer.chunks(LARGEST_BATCH)).map(Vec::from).collect()
}

/// Also gives each function a height, which is above that of all that it needs and that precede it.
fn postorder(module: &Module) -> (Vec<FuncId>, SecondaryMap<FuncId, u32>) {
    let (mut order, mut seen, mut heights) = (Vec::new(), EntitySet::new(), SecondaryMap::<FuncId, u32>::new());
    let mut pending: Vec<(FuncId, Option<Vec<FuncId>>)> = module.exports.iter().map(|&root| (root, None)).collect();
    let mut classes = EntitySet::new();
    while let Some((id, needs)) = pending.pop() {
        if let Some(needs) = needs {
            heights[id] = 1 + needs.iter().map(|&need| heights[need]).max().unwrap_or(0);
            order.push(id);
        } else if seen.insert(id) {
            let needs = needs_of(module, id, &mut classes);
            pending.push((id, Some(needs.clone())));
            pending.extend(needs.into_iter().map(|need| (need, None)));
        }
    }
    (order, heights)
}

/// A function's callees, and the methods of the classes that it is the first to instantiate.
fn needs_of(module: &Module, id: FuncId, classes: &mut EntitySet<ClassId>) -> Vec<FuncId> {
    let mut needs = Vec::new();
    for (_, data) in module.functions[id].body() {
        match data.op {
            Op::Apply(callee) => needs.push(callee),
            Op::AllocRef(class, _) | Op::StaticRef(class) => {
                for class in module.ancestry(class).take_while(|&class| classes.insert(class)) {
                    let Class { methods, deinit, .. } = &module.classes[class];
                    needs.extend(methods.iter().map(|method| method.1).chain(*deinit));
                }
            }
            _ => {}
        }
    }
    needs
}
