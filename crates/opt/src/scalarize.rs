//! Replaces an object that never leaves its function by one variable for each field.
//!
//! ```text
//! %box = alloc_ref $Box                    %slot = alloc_stack : *$Node?
//! %slot = ref_element_addr %box, $Box.x    store [init] %node, %slot
//! store [init] %node, %slot           =>   %held = load [take] %slot
//! end_lifetime %box                        end_lifetime %held
//! ```
//!
//! The object may only be used to reach its fields, and has no deinit. One value is then its only reference, so it dies
//! exactly where that value does, and its fields are released there in their order.

use arclight_ir::analysis::{Cfg, Liveness};
use arclight_ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::body;

/// The most slots that a replaced object may have.
const MOST_SLOTS: usize = 32;

/// Each replaced object's fields, in the order of their release, with the variables that stand for them.
type Variables = FxHashMap<Value, Vec<(FieldId, Value)>>;

/// Tells whether any object was replaced.
pub(crate) fn scalarize(module: &Module, function: &mut Function) -> bool {
    let objects = local_objects(module, function);
    if objects.is_empty() {
        return false;
    }
    let mut variables = Variables::default();
    for (&object, &class) in objects.iter().sorted() {
        let fields = module.all_fields(class).into_iter();
        variables.insert(object, fields.map(|field| (field, make_variable(module, function, object, field))).collect());
    }
    release_fields(module, function, &variables);
    redirect_addresses(function, &variables);
    true
}

fn local_objects(module: &Module, function: &Function) -> FxHashMap<Value, ClassId> {
    let is_plain = |class: ClassId| {
        let slots = module.all_fields(class).into_iter().map(|field| module.leaves(module.fields[field].layout).len());
        !module.has_deinit(class) && slots.sum::<usize>() <= MOST_SLOTS
    };
    let allocations = function.body().filter_map(|(_, data)| match data.op {
        Op::AllocRef(class, _) if data.args.is_empty() => Some((data.results[0], class)),
        _ => None,
    });
    let mut objects: FxHashMap<_, _> = allocations.collect();
    if objects.is_empty() {
        return objects;
    }
    for (_, data) in function.body() {
        let stays_local = match data.op {
            Op::EndLifetime | Op::Trap(..) => true,
            // Code behind a cast that never succeeds may name the field of another class.
            Op::RefElementAddr(field, _) => objects
                .get(&data.args[0])
                .is_some_and(|&class| module.ancestry(class).contains(&module.fields[field].class)),
            _ => false,
        };
        data.operands().filter(|_| !stays_local).for_each(|operand| _ = objects.remove(&operand));
    }
    objects.retain(|_, &mut class| is_plain(class));
    objects
}

/// The variable's instruction is in no block yet.
fn make_variable(module: &Module, function: &mut Function, object: Value, field: FieldId) -> Value {
    let Field { class, ref name, layout } = module.fields[field];
    let span = function.def_inst(object).map_or(function.span, |data| data.span);
    let inst = function.make_inst(Op::AllocStack, &[], &[Type::Addr(layout)], span);
    let variable = function.result(inst);
    function.values[variable].name = match (module.classes[class].kind, &function.values[object].name) {
        (ClassKind::Closure, _) => Some(name.clone()),
        (ClassKind::Instance, Some(object)) => Some(format!("{object}.{name}").into()),
        (_, object) => object.clone(),
    };
    variable
}

/// Empties an object's variables wherever it dies, except on the way to a trap.
fn release_fields(module: &Module, function: &mut Function, variables: &Variables) {
    let cfg = Cfg::new(function);
    let uses = |function: &Function, inst| -> Values {
        function.references_used_by(inst).filter(|value| variables.contains_key(value)).collect()
    };
    let liveness = Liveness::of_uses(function, &cfg, |inst| uses(function, inst));
    let returning = cfg.reaching(function, |op| op == Op::Return);
    let release = |function: &mut Function, objects: &[Value], span| {
        let mut insts = Vec::new();
        for &(_, variable) in objects.iter().flat_map(|object| &variables[object]) {
            let slots = body::slots(module, function, variable, span, &mut insts);
            for (slot, ty) in slots.into_iter().filter(|(_, ty)| ty.is_counted()) {
                let take = function.make_inst(Op::Take, &[slot], &[ty], span);
                insts.extend([take, function.make_inst(Op::EndLifetime, &[function.result(take)], &[], span)]);
            }
        }
        insts
    };

    let mut on_edges = Vec::new();
    for &block in &cfg.order {
        let mut live = liveness.live_out(function, block);
        for (index, edge) in function.edges(block).iter().enumerate() {
            if returning.contains(edge.target) {
                let dying = live.iter().copied().filter(|&object| !liveness.is_live_in(object, edge.target));
                on_edges.push((block, index, dying.sorted().rev().collect_vec()));
            }
        }
        let mut reversed = Vec::new();
        for inst in std::mem::take(&mut function.blocks[block].insts).into_iter().rev() {
            let mut dying = uses(function, inst);
            dying.retain(|&mut object| live.insert(object));
            let InstData { op, span, ref results, .. } = function.insts[inst];
            results.iter().for_each(|result| _ = live.remove(result));
            if !op.is_terminator() {
                reversed.extend(release(function, &dying, span).into_iter().rev());
            }
            reversed.push(inst);
        }
        reversed.reverse();
        function.blocks[block].insts = reversed;
    }
    for (block, index, dying) in on_edges {
        let insts = release(function, &dying, function.insts[function.terminator(block)].span);
        function.insert_on_edge(&cfg, block, index, insts);
    }
}

fn redirect_addresses(function: &mut Function, variables: &Variables) {
    let mut replacements = FxHashMap::default();
    for &block in &function.order {
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            let data = &mut function.insts[inst];
            let fields = |values: &[Value]| variables.get(values.first()?);
            match data.op {
                Op::AllocRef(..) if let Some(fields) = fields(&data.results) => {
                    for &(_, variable) in fields {
                        if let Def::Result(definition) = function.values[variable].def {
                            function.blocks[block].insts.push(definition);
                        }
                    }
                }
                Op::RefElementAddr(field, _) if let Some(fields) = fields(&data.args) => {
                    replacements.extend(fields.iter().find(|entry| entry.0 == field).map(|e| (data.results[0], e.1)));
                }
                Op::EndLifetime if fields(&data.args).is_some() => {}
                _ => {
                    data.args.retain(|arg| !variables.contains_key(arg));
                    function.blocks[block].insts.push(inst);
                }
            }
        }
    }
    function.replace_values(&replacements);
}
