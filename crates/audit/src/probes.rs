//! Plants calls of externs wherever the language could observe a death.
//!
//! ```text
//! %node = alloc_ref $Node                 // if it has a deinit
//! %stamp = apply extern @audit_birth()    // goes in a new field, and from there to `audit_deinit`
//! %found = strengthen %weak
//! apply extern @audit_read(%found)
//! ```
//!
//! No pass removes or reorders such a call, and it writes no memory, so it stands in the way of none. A dying object is
//! known by its stamp, because passing the object itself would make it escape. The objects that probes do take are
//! those that a weaker reference or a uniqueness test has already let out.

use arclight_ir::analysis::Cfg;
use arclight_ir::*;

use crate::variables::DeinitHolders;

pub(crate) const BIRTH: &str = "audit_birth";
pub(crate) const DEINIT: &str = "audit_deinit";
pub(crate) const READ: &str = "audit_read";
pub(crate) const UNIQUE: &str = "audit_unique";
pub(crate) const SCOPE_END: &str = "audit_scope_end";
pub(crate) const REPLAY: &str = "audit_replay";
/// The name of the extern that is about to be called follows this.
pub(crate) const CALL: &str = "audit_call ";
const TICK: &str = "thread_tick";

/// Adds the probes that [`run`](crate::run) listens to. The module may be in any form.
pub fn plant_probes(module: &mut Module) {
    let probes = Probes::declare(module);
    module.edit_all(|module, function| probes.plant(module, function));
    for class in module.classes.keys() {
        if let Some(deinit) = module.classes[class].deinit {
            module.edit(deinit, |module, function| probes.plant_in_deinit(module, function, class));
        }
    }
}

struct Probes {
    birth: ExternId,
    deinit: ExternId,
    read: ExternId,
    unique: ExternId,
    replay: ExternId,
    scope_end: ExternId,
    holders: DeinitHolders,
    /// Only a program with threads needs it.
    tick: Option<ExternId>,
    /// By extern, the probe that announces its calls.
    calls: Vec<Option<ExternId>>,
    /// By class, the field that holds the stamps of its instances and those of its subclasses.
    stamps: Vec<Option<FieldId>>,
}

impl Probes {
    fn declare(module: &mut Module) -> Self {
        let (word, classes) = (module.slot(Type::I64), module.classes.keys());
        let stamp = |class| {
            let has_first_deinit = module.has_deinit(class)
                && !module.classes[class].superclass.is_some_and(|superclass| module.has_deinit(superclass));
            has_first_deinit.then(|| module.add_field(class, "audit stamp", word))
        };
        let stamps = classes.map(stamp).collect();

        let watched =
            module.externs.values().map(|callee| is_watched(callee).then(|| format!("{CALL}{}", callee.name)));
        let (watched, is_threaded): (Vec<_>, _) = (watched.collect(), module.is_threaded());
        let known_tick = module.externs.iter().find(|(_, known)| &*known.name == TICK).map(|(id, _)| id);
        let holders = DeinitHolders::of(module);
        let mut declare = |name: &str, params: &[Type], results: &[Type]| {
            let signature = Signature::new(params.iter().copied(), results.iter().copied());
            module.externs.push(Extern { name: name.into(), signature, effect: ExternEffect::Io, spawns: None })
        };
        let object = Type::nullable(ClassId::ANY);
        Self {
            birth: declare(BIRTH, &[], &[Type::I64]),
            deinit: declare(DEINIT, &[Type::I64, Type::I64], &[]),
            read: declare(READ, &[object], &[]),
            unique: declare(UNIQUE, &[object, Type::Bool], &[]),
            replay: declare(REPLAY, &[Type::I64], &[Type::I64]),
            scope_end: declare(SCOPE_END, &[], &[]),
            holders,
            tick: is_threaded.then(|| known_tick.unwrap_or_else(|| declare(TICK, &[], &[]))),
            calls: watched.iter().map(|name| Some(declare(name.as_ref()?, &[], &[]))).collect(),
            stamps,
        }
    }

    fn stamp_field(&self, module: &Module, class: ClassId) -> Option<FieldId> {
        module.ancestry(class).find_map(|ancestor| self.stamps[ancestor.as_u32() as usize])
    }

    fn plant(&self, module: &Module, function: &mut Function) {
        let ticks = self.tick.map(|tick| (tick, Cfg::new(function)));
        let variables = self.holders.variables(module, function);
        for block in function.order.clone() {
            for inst in std::mem::take(&mut function.blocks[block].insts) {
                let data = function.insts[inst].clone();
                let mut planter = Planter { module, function, block, span: data.span };
                if let Op::ApplyExtern(callee) = data.op
                    && let Some(probe) = self.calls[callee.as_u32() as usize]
                {
                    planter.call(probe, &[]);
                }
                if data.op == Op::DestroyAddr && data.span.is_user() && variables.contains(&data.args[0]) {
                    planter.call(self.scope_end, &[]);
                }
                // The library's loops may differ between builds, as when only one of them has to copy an array.
                if let Some((tick, cfg)) = &ticks
                    && data.span.is_user()
                    && data.edges.iter().any(|edge| cfg.rank(edge.target) <= cfg.rank(block))
                {
                    planter.call(*tick, &[]);
                }
                planter.function.blocks[block].insts.push(inst);
                self.plant_after(&mut planter, inst, &data);
            }
        }
    }

    fn plant_after(&self, planter: &mut Planter<'_>, inst: Inst, data: &InstData) {
        let module = planter.module;
        let operand = data.args.first().and_then(|&operand| planter.function.ty(operand).reference());
        match data.op {
            Op::AllocRef(class, _) if let Some(field) = self.stamp_field(module, class) => {
                let (stamp, slot) = (planter.call(self.birth, &[])[0], planter.field(data.results[0], field));
                planter.append(Op::Init, &[stamp, slot], &[]);
            }
            Op::Strengthen if operand.is_some_and(|weaker| weaker.strength == Strength::Unmanaged) => {}
            Op::Strengthen | Op::LoadWeak | Op::StrongRetainUnowned => _ = planter.call(self.read, &data.results),
            Op::BeginCow(Uniqueness::Observed) => _ = planter.call(self.unique, &[data.results[1], data.results[0]]),
            Op::IsUnique(Uniqueness::Observed) => {
                let slot = planter.function.ty(data.args[0]).pointee().and_then(|slot| module.slot_type(slot));
                let tested = planter.append(Op::Load, &data.args, slot.as_slice())[0];
                planter.call(self.unique, &[tested, data.results[0]]);
                if module.form == Form::Counted {
                    planter.append(Op::DestroyValue, &[tested], &[]);
                }
            }
            // The bits of string bytes are a short string's text, or a pointer that the program never sees.
            Op::Convert(Conversion::RefToBits) if operand.is_some_and(|object| object.class != ClassId::BYTES) => {
                planter.replay(self.replay, inst, 0)
            }
            Op::ApplyExtern(callee)
                if takes_only_scalars(&module.externs[callee]) && is_watched(&module.externs[callee]) =>
            {
                (0..data.results.len()).for_each(|index| planter.replay(self.replay, inst, index))
            }
            _ => {}
        }
    }

    /// The probe has no position of its own, so it is charged to the user's line that let go of the object.
    fn plant_in_deinit(&self, module: &Module, function: &mut Function, class: ClassId) {
        let Some(field) = self.stamp_field(module, class) else { return };
        let (block, object) = (function.entry(), function.params()[0]);
        let body = std::mem::take(&mut function.blocks[block].insts);
        let mut planter = Planter { module, function, block, span: Span::LIBRARY };
        let slot = planter.field(object, field);
        let stamp = planter.append(Op::Load, &[slot], &[Type::I64])[0];
        let class = planter.append(Op::Const(class.as_u32().into()), &[], &[Type::I64])[0];
        planter.call(self.deinit, &[class, stamp]);
        function.blocks[block].insts.extend(body);
    }
}

/// Whether calls of an extern are observed. Output is observed where it is written, and the other externs that take
/// memory work on strings, in ways that depend on who else holds them.
fn is_watched(callee: &Extern) -> bool {
    match callee.effect {
        ExternEffect::Pure => false,
        ExternEffect::Io => callee.spawns.is_some() || takes_only_scalars(callee),
        ExternEffect::Sync => true,
    }
}

fn takes_only_scalars(callee: &Extern) -> bool {
    callee.signature.params.iter().all(|param| !matches!(param.ty, Type::Ref(_) | Type::Addr(_)))
}

/// Appends instructions to a block.
struct Planter<'a> {
    module: &'a Module,
    function: &'a mut Function,
    block: Block,
    span: Span,
}

impl Planter<'_> {
    fn append(&mut self, op: Op, args: &[Value], results: &[Type]) -> Values {
        self.function.append(self.block, op, args, results, self.span)
    }

    fn call(&mut self, probe: ExternId, args: &[Value]) -> Values {
        let results: Vec<_> = self.module.externs[probe].signature.results.iter().map(|result| result.ty).collect();
        self.append(Op::ApplyExtern(probe), args, &results)
    }

    fn field(&mut self, object: Value, field: FieldId) -> Value {
        let slot = Type::Addr(self.module.fields[field].layout);
        self.append(Op::RefElementAddr(field, Mutability::Mutable), &[object], &[slot])[0]
    }

    /// Passes a scalar result of `inst` through the probe, which gives both runs the reference's value.
    fn replay(&mut self, probe: ExternId, inst: Inst, index: usize) {
        let (ty, word) = (self.function.ty(self.function.insts[inst].results[index]), Type::I64);
        let (widenings, narrowings): (&[_], &[_]) = match ty {
            Type::Ref(_) | Type::Addr(_) => return,
            Type::I64 => (&[], &[]),
            Type::F64 => (&[(Conversion::Bitcast, word)], &[(Conversion::Bitcast, ty)]),
            Type::F32 => (
                &[(Conversion::Bitcast, Type::I32), (Conversion::Zext, word)],
                &[(Conversion::Trunc, Type::I32), (Conversion::Bitcast, ty)],
            ),
            _ => (&[(Conversion::Zext, word)], &[(Conversion::Trunc, ty)]),
        };
        let original = self.function.insts[inst].results[index];
        let own = self.function.values.push(self.function.values[original].clone());
        self.function.insts[inst].results[index] = own;
        let bits = self.convert(own, widenings);
        let bits = self.call(probe, &[bits])[0];
        let replayed = self.convert(bits, narrowings);

        // The last instruction takes over the original value, whose uses then need no change.
        let last = self.function.terminator(self.block);
        debug_assert_eq!(self.function.result(last), replayed);
        self.function.insts[last].results[0] = original;
        self.function.values[original].def = Def::Result(last);
    }

    fn convert(&mut self, value: Value, steps: &[(Conversion, Type)]) -> Value {
        steps.iter().fold(value, |value, &(conversion, ty)| self.append(Op::Convert(conversion), &[value], &[ty])[0])
    }
}
