//! Moves what a function still needs into a frame when it waits, and back when it is resumed.

use std::collections::{BTreeMap, BTreeSet};

use arclight_ir::analysis::{Cfg, Dominators, SsaUpdater};
use arclight_ir::{
    Block, Builder, ClassId, ClassKind, Edge, FieldId, Function, Module, Op, Ownership, Type, Value, Values,
};
use itertools::Itertools;

use super::addresses::liveness;
use super::points::Point;
use super::variables::{Slot, counted_slots, filled_slots};
use crate::context::{Lowering, Namespace};

/// What one frame holds.
struct Contents {
    class: ClassId,
    /// The fields of every frame: that of the function which this one has called, the point's number, and its line.
    header: [FieldId; 3],
    /// Values, and the addresses of variables.
    kept: Vec<(Value, FieldId)>,
    filled: BTreeSet<Slot>,
    /// The slots of `inout` parameters that are empty for now. The caller moves those too, so they get nil.
    holes: Vec<Slot>,
}

pub fn save_and_restore(cx: &mut Lowering, function: &mut Function, points: &[Point]) {
    if points.is_empty() {
        return;
    }
    let cfg = Cfg::new(function);
    let (liveness, mut filled) = (liveness(function, &cfg), filled_slots(&cx.module, function, &cfg));
    let mut describe = |point: &Point| {
        let filled = filled[point.reentry].take().unwrap_or_default();
        Contents::new(cx, function, point, liveness.live_in(point.reentry), filled)
    };
    let frames = points.iter().map(&mut describe).collect_vec();
    declare_variables_on_entry(function, &frames);

    let (module, frame) = (&cx.module, *function.params().last().expect("the frame"));
    let (mut restored, mut resumptions) = (BTreeMap::<Value, Vec<(Block, Value)>>::new(), Vec::new());
    for (number, (point, contents)) in points.iter().zip(&frames).enumerate() {
        function.blocks[point.exit].insts.clear();
        Builder::extend(function, point.exit, point.span, |b| contents.save(module, b, point, number));
        let block = function.add_block();
        for (old, new) in Builder::extend(function, block, point.span, |b| contents.restore(module, b, point, frame)) {
            restored.entry(old).or_default().push((block, new));
        }
        resumptions.push(Edge::from(block));
    }
    dispatch(module, function, frame, frames[0].header[1], resumptions);
    rename(function, restored);
}

impl Contents {
    fn new(cx: &mut Lowering, function: &Function, point: &Point, live: &[Value], filled: BTreeSet<Slot>) -> Self {
        let header = cx.own_fields(cx.prelude_type("_Frame")).into_iter().map(|field| field.id).collect_array();
        let header: [FieldId; 3] = header.expect("a frame starts with three fields");
        let class = cx.add_class(&format!("frame of {}", function.name), ClassKind::Closure);
        let superclass = Some(cx.module.fields[header[0]].class);
        (cx.module.classes[class].superclass, cx.module.classes[class].span) = (superclass, point.span);

        let is_passed_again =
            |value: &Value| function.params().contains(value) && function.ownership(*value) != Ownership::Owned;
        let needed = live.iter().copied().chain(filled.iter().map(|slot| slot.0)).filter(|it| !is_passed_again(it));
        // Variables go first, so that they get their own names and the temporaries that copy them are numbered.
        let needed = needed.sorted_by_key(|&value| (function.ty(value).pointee().is_none(), value)).dedup();
        let add_field = |value: Value| {
            let (ty, name) = (function.ty(value), function.values[value].name.as_deref().unwrap_or("temporary"));
            let (name, layout) = (cx.unique_name(Namespace::Field(class), name), ty.pointee());
            let layout = layout.unwrap_or_else(|| cx.module.slot(ty));
            (value, cx.module.add_field(class, name, layout))
        };
        let kept = needed.map(add_field).collect();
        let inout = function.params().iter().filter(|&&param| function.ty(param).pointee().is_some());
        let holes = inout.flat_map(|&param| counted_slots(&cx.module, function, param));
        Self { class, header, kept, holes: holes.filter(|slot| !filled.contains(slot)).collect(), filled }
    }

    fn save(&self, module: &Module, b: &mut Builder, point: &Point, number: usize) {
        let frame = b.alloc_ref(self.class);
        let callee = point.callee.unwrap_or_else(|| b.constant(field_type(module, self.header[0]), 0));
        let number = b.constant(field_type(module, self.header[1]), number as i64);
        let line = b.constant(field_type(module, self.header[2]), point.span.line.into());
        for (value, field) in [callee, number, line].into_iter().zip(self.header).chain(self.kept.iter().copied()) {
            let target = b.field_addr(module, frame, field);
            if b.function.ty(value).pointee().is_none() {
                b.effect(Op::Init, &[value, target]);
                continue;
            }
            for (leaf, (from, to)) in slots(module, b, value).into_iter().zip(slots(module, b, target)).enumerate() {
                let ty = slot_type(module, b, from);
                let content = match ty.is_counted() {
                    true if self.filled.contains(&(value, leaf)) => b.value(Op::Take, &[from], ty),
                    true => b.constant(ty, 0),
                    false => b.value(Op::Load, &[from], ty),
                };
                b.effect(Op::Init, &[content, to]);
            }
        }
        for &(param, leaf) in &self.holes {
            let slot = slots(module, b, param)[leaf];
            clear(module, b, slot);
        }
        let types = b.function.signature.results.iter().map(|result| result.ty).dropping_back(1).collect_vec();
        let results = types.into_iter().map(|ty| b.constant(ty, 0)).chain([frame]).collect_vec();
        b.ret(&results);
    }

    /// Gives each value that was saved with the one that stands for it from here on.
    fn restore(&self, module: &Module, b: &mut Builder, point: &Point, frame: Value) -> Vec<(Value, Value)> {
        let mut restored = Vec::new();
        for &(value, field) in &self.kept {
            let (source, ty) = (b.field_addr(module, frame, field), b.function.ty(value));
            if ty.pointee().is_none() {
                let again = move_out(module, b, source, ty);
                b.function.values[again].name = b.function.values[value].name.clone();
                restored.push((value, again));
                continue;
            }
            for (leaf, (from, to)) in slots(module, b, source).into_iter().zip(slots(module, b, value)).enumerate() {
                let ty = slot_type(module, b, from);
                if !ty.is_counted() || self.filled.contains(&(value, leaf)) {
                    let content = move_out(module, b, from, ty);
                    b.effect(Op::Init, &[content, to]);
                }
            }
        }
        for &(param, leaf) in &self.holes {
            let slot = slots(module, b, param)[leaf];
            b.value(Op::Take, &[slot], slot_type(module, b, slot));
        }
        let mut args = Values::new();
        for (index, param) in b.function.blocks[point.reentry].params.clone().into_iter().enumerate() {
            let (ty, callee) = (b.function.ty(param), b.field_addr(module, frame, self.header[0]));
            args.push(if index == 0 { move_out(module, b, callee, ty) } else { b.constant(ty, 0) });
        }
        b.effect(Op::EndLifetime, &[frame]);
        b.br(point.reentry, &args);
        restored
    }
}

/// A resumed function skips the declarations that lie before the place where it waited.
fn declare_variables_on_entry(function: &mut Function, frames: &[Contents]) {
    let kept: BTreeSet<_> = frames.iter().flat_map(|frame| &frame.kept).map(|&(value, _)| value).collect();
    let mut declarations = Vec::new();
    function.retain_insts(|function, inst| {
        let is_moved = function.insts[inst].op == Op::AllocStack && kept.contains(&function.result(inst));
        declarations.extend(is_moved.then_some(inst));
        !is_moved
    });
    let entry = function.entry();
    function.blocks[entry].insts.splice(..0, declarations);
}

/// Makes the entry block go to one of `resumptions`, by the frame's field `point`, if there is a frame.
fn dispatch(module: &Module, function: &mut Function, frame: Value, point: FieldId, resumptions: Vec<Edge>) {
    let (entry, span) = (function.entry(), function.span);
    let start = function.edges(entry)[0].clone();
    function.blocks[entry].insts.pop();
    Builder::extend(function, entry, span, |b| {
        let (resume, is_resumed) = (b.block(&[]), b.value(Op::IsObject, &[frame], Type::Bool));
        b.cond_br(is_resumed, resume, start);
        b.switch_to(resume);
        let number = b.load_field(module, frame, point);
        b.terminate(Op::Switch, &[number], resumptions);
    });
}

/// Puts the function back into SSA form, now that each saved value is also defined where it is restored.
fn rename(function: &mut Function, restored: BTreeMap<Value, Vec<(Block, Value)>>) {
    let (cfg, homes) = (Cfg::new(function), function.defining_blocks());
    let dominators = Dominators::new(&cfg);
    let updater = SsaUpdater::new(&cfg, &dominators);
    let mut uses = BTreeMap::<Value, Vec<_>>::new();
    for &block in &function.order {
        for &inst in &function.blocks[block].insts {
            let data = &function.insts[inst];
            let lists =
                [(None, &data.args)].into_iter().chain((0..).map(Some).zip(data.edges.iter().map(|it| &it.args)));
            for (edge, (index, &value)) in
                lists.flat_map(|(edge, list)| list.iter().enumerate().map(move |it| (edge, it)))
            {
                if restored.contains_key(&value) && homes[value] != Some(block) {
                    uses.entry(value).or_default().push((block, inst, edge, index));
                }
            }
        }
    }
    for (value, uses) in uses {
        let definitions = restored[&value].iter().copied().chain(homes[value].map(|home| (home, value))).collect();
        let mut variable = updater.variable(function.ty(value), function.values[value].name.clone(), definitions);
        for (block, inst, edge, index) in uses {
            let (current, data) = (variable.on_entry(function, block), &mut function.insts[inst]);
            edge.map_or(&mut data.args, |edge: usize| &mut data.edges[edge].args)[index] = current;
        }
    }
}

/// The addresses of the slots within `address`, in order.
fn slots(module: &Module, b: &mut Builder, address: Value) -> Vec<Value> {
    let layout = b.function.ty(address).pointee().expect("an address");
    if module.slot_type(layout).is_some() {
        return vec![address];
    }
    let parts = (0..module.parts(layout).len()).map(|index| b.part_addr(module, address, index)).collect_vec();
    parts.into_iter().flat_map(|part| slots(module, b, part)).collect()
}

fn slot_type(module: &Module, b: &Builder, slot: Value) -> Type {
    module.type_at(&b.function, slot).expect("one slot")
}

fn field_type(module: &Module, field: FieldId) -> Type {
    module.slot_type(module.fields[field].layout).expect("a field of one slot")
}

fn clear(module: &Module, b: &mut Builder, slot: Value) {
    let nil = b.constant(slot_type(module, b, slot), 0);
    b.effect(Op::Init, &[nil, slot]);
}

/// Reads a slot of a frame, which then has nothing to release when it dies.
pub fn move_out(module: &Module, b: &mut Builder, slot: Value, ty: Type) -> Value {
    if !ty.is_counted() {
        return b.value(Op::Load, &[slot], ty);
    }
    let value = b.value(Op::Take, &[slot], ty);
    clear(module, b, slot);
    value
}
