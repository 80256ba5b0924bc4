//! A whole program: its classes, globals and functions.

use std::collections::BTreeMap;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use strum::{EnumString, IntoStaticStr};

use crate::op::choices;
use crate::*;

/// A whole program. Names are unique within each table, and may hold any text.
#[derive(Clone, Debug)]
pub struct Module {
    /// The files that spans point into.
    pub sources: SourceMap,
    /// Which rules the functions follow.
    pub form: Form,
    /// The classes, starting with [`ClassId::ANY`] and [`ClassId::BYTES`].
    pub classes: PrimaryMap<ClassId, Class>,
    /// The stored fields of all classes.
    pub fields: PrimaryMap<FieldId, Field>,
    /// The shapes of memory. A record comes after its parts.
    pub layouts: PrimaryMap<LayoutId, Layout>,
    /// The global variables.
    pub globals: PrimaryMap<GlobalId, Global>,
    /// The dynamically dispatched methods.
    pub selectors: PrimaryMap<SelectorId, Selector>,
    /// The functions that the runtime or the host defines.
    pub externs: PrimaryMap<ExternId, Extern>,
    /// The functions.
    pub functions: PrimaryMap<FuncId, Function>,
    /// The functions that the host may call. They keep their signatures. A program starts in the one named `main`.
    pub exports: Vec<FuncId>,
    /// Once it has been optimised with remarks on: each retain and release of naive counting, and what became of it.
    pub operations: BTreeMap<OperationId, Operation>,
    strings: PrimaryMap<StringId, Name>,
    string_ids: FxHashMap<Name, StringId>,
    slot_ids: FxHashMap<Type, LayoutId>,
}

choices! {
    /// How far counting has come.
    Form {
        /// What a front end hands over. Nothing is counted or consumed: an object lives while a slot holds it or a
        /// value that refers to it still has a use ahead. `end_lifetime` and `destroy_addr` say where the source's
        /// temporaries and variables end. A value with no marker may die after its last use.
        Uncounted,
        /// Every owned value is consumed exactly once on every path that returns.
        Counted,
        /// Counts are explicit retains and releases, ready for code generation.
        Lowered,
    }

    /// What a class's objects stand for. Reports tell them apart; apart from `Union`, the passes do not.
    ClassKind {
        /// Instances of a class in the source.
        Instance,
        /// A function value, whose fields are its captures.
        Closure,
        /// A captured variable, a value inside an existential, or the payload of an indirect enum case.
        Box,
        /// The storage of a collection or a string.
        Buffer,
        /// A type used as a value.
        Metatype,
        /// No objects of its own, but a set of classes: a protocol, a function type or an enum.
        Union,
    }

    /// What a call to an extern may do, besides overwrite what its address arguments point at.
    ExternEffect {
        /// Nothing, and its results depend on its arguments alone.
        Pure,
        /// Input, output, or a trap.
        Io,
        /// Wait for or signal another thread, so that the writes of other threads become visible.
        Sync,
    }
}

/// A class, or a union of classes.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its name; for an `Instance`, as the source writes it.
    pub name: Name,
    /// What its objects stand for.
    pub kind: ClassKind,
    /// Where it is declared.
    pub span: Span,
    /// The class whose fields, methods and unions it inherits.
    pub superclass: Option<ClassId>,
    /// The unions that it is a member of. A union may itself be a member of others.
    pub unions: Vec<ClassId>,
    /// Its own fields, in the order in which they are released.
    pub fields: Vec<FieldId>,
    /// For a buffer, the shape of the elements that follow its fields. Its first two fields are then the `I64` count of
    /// initialised elements and the `I64` capacity.
    pub element: Option<LayoutId>,
    /// Its own `deinit` body, which takes the object as guaranteed. A dying object runs these from its class up to the
    /// root, then releases its fields from the root class down, then its elements first to last.
    pub deinit: Option<FuncId>,
    /// The methods that it implements or overrides.
    pub methods: Vec<(SelectorId, FuncId)>,
}

impl Class {
    /// A class with no members and no relatives.
    pub fn new(name: impl Into<Name>, kind: ClassKind) -> Self {
        Self {
            name: name.into(),
            kind,
            span: Span::LIBRARY,
            superclass: None,
            unions: Vec::new(),
            fields: Vec::new(),
            element: None,
            deinit: None,
            methods: Vec::new(),
        }
    }

    /// Whether it holds the variables of a suspended function. A real closure has no superclass.
    pub fn is_frame(&self) -> bool {
        self.kind == ClassKind::Closure && self.superclass.is_some()
    }
}

/// A stored field of a class.
#[derive(Clone, Debug)]
pub struct Field {
    /// The class that declares it.
    pub class: ClassId,
    /// Unique within that class.
    pub name: Name,
    /// Its shape.
    pub layout: LayoutId,
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name.
    pub name: Name,
    /// Its shape.
    pub layout: LayoutId,
}

/// A dynamically dispatched method. Every implementation's signature fits this one, with the same ownership.
#[derive(Clone, Debug)]
pub struct Selector {
    /// Its name.
    pub name: Name,
    /// Its signature, receiver first.
    pub signature: Signature,
}

/// A function that the runtime or the host defines. The only objects that it allocates or releases are string bytes.
#[derive(Clone, Debug)]
pub struct Extern {
    /// The name under which it is registered.
    pub name: Name,
    /// Its signature.
    pub signature: Signature,
    /// What it may do.
    pub effect: ExternEffect,
    /// If it starts a thread: the method that the thread calls on the first argument, which is owned.
    pub spawns: Option<SelectorId>,
}

impl Extern {
    /// The C function that it stands for, if its name has the form `C:puts`. Only an object file can call one.
    pub fn c_symbol(&self) -> Option<&str> {
        self.name.strip_prefix("C:")
    }
}

impl Module {
    /// An empty module in the uncounted form.
    pub fn new(source_name: impl Into<Name>) -> Self {
        Self {
            sources: SourceMap::new(source_name),
            form: Form::Uncounted,
            classes: [Class::new("Any", ClassKind::Union), Class::new("Bytes", ClassKind::Buffer)]
                .into_iter()
                .collect(),
            fields: PrimaryMap::new(),
            layouts: PrimaryMap::new(),
            globals: PrimaryMap::new(),
            selectors: PrimaryMap::new(),
            externs: PrimaryMap::new(),
            functions: PrimaryMap::new(),
            exports: Vec::new(),
            operations: BTreeMap::new(),
            strings: PrimaryMap::new(),
            string_ids: FxHashMap::default(),
            slot_ids: FxHashMap::default(),
        }
    }

    /// The handle of `text`.
    pub fn intern(&mut self, text: &str) -> StringId {
        if let Some(&id) = self.string_ids.get(text) {
            return id;
        }
        let id = self.strings.push(text.into());
        self.string_ids.insert(self.strings[id].clone(), id);
        id
    }

    /// The text of an interned string.
    pub fn string(&self, id: StringId) -> &str {
        &self.strings[id]
    }

    /// The layout of one slot that holds a `ty`.
    pub fn slot(&mut self, ty: Type) -> LayoutId {
        let ty = ty.or_nil();
        *self.slot_ids.entry(ty).or_insert_with(|| self.layouts.push(Layout::Slot(ty)))
    }

    /// Appends a field to `class`.
    pub fn add_field(&mut self, class: ClassId, name: impl Into<Name>, layout: LayoutId) -> FieldId {
        let field = self.fields.push(Field { class, name: name.into(), layout });
        self.classes[class].fields.push(field);
        field
    }

    /// The parts of a record; none for a slot.
    pub fn parts(&self, layout: LayoutId) -> &[(Name, LayoutId)] {
        match &self.layouts[layout] {
            Layout::Record { parts, .. } => parts,
            Layout::Slot(_) => &[],
        }
    }

    /// The type that a layout holds, if it is one slot.
    pub fn slot_type(&self, layout: LayoutId) -> Option<Type> {
        if let Layout::Slot(ty) = self.layouts[layout] { Some(ty) } else { None }
    }

    /// The type that the slot at `address` holds, unless a record is there.
    pub fn type_at(&self, function: &Function, address: Value) -> Option<Type> {
        self.slot_type(function.ty(address).pointee()?)
    }

    /// The types of all the slots in a layout, depth first.
    pub fn leaves(&self, layout: LayoutId) -> Vec<Type> {
        let (mut leaves, mut pending) = (Vec::new(), vec![layout]);
        while let Some(layout) = pending.pop() {
            leaves.extend(self.slot_type(layout));
            pending.extend(self.parts(layout).iter().rev().map(|&(_, part)| part));
        }
        leaves
    }

    /// `class` and then its superclasses, nearest first.
    pub fn ancestry(&self, class: ClassId) -> impl Iterator<Item = ClassId> + '_ {
        std::iter::successors(Some(class), |&class| self.classes[class].superclass)
    }

    /// Whether `class` or a superclass of it has a deinit.
    pub fn has_deinit(&self, class: ClassId) -> bool {
        self.ancestry(class).any(|ancestor| self.classes[ancestor].deinit.is_some())
    }

    /// Whether `class` is what all [frames](Class::is_frame) inherit from. A function that may wait returns one.
    pub fn is_base_of_frames(&self, class: ClassId) -> bool {
        // It is one of the library's classes, which spares the search for most others.
        self.classes[class].kind == ClassKind::Instance
            && !self.classes[class].span.is_user()
            && self
                .classes
                .values()
                .rev()
                .find(|class| class.is_frame())
                .is_some_and(|frame| frame.superclass == Some(class))
    }

    /// All fields of an instance of `class`, the root class's first.
    pub fn all_fields(&self, class: ClassId) -> Vec<FieldId> {
        let ancestry: Vec<_> = self.ancestry(class).collect();
        ancestry.iter().rev().flat_map(|&class| &self.classes[class].fields).copied().collect()
    }

    /// Every class and union that an instance of `class` belongs to, `class` first.
    pub fn supertypes(&self, class: ClassId) -> Vec<ClassId> {
        let (mut found, mut next) = (vec![class], 0);
        while let Some(data) = found.get(next).map(|&class| &self.classes[class]) {
            for &parent in data.superclass.iter().chain(&data.unions).chain(&[ClassId::ANY]) {
                if !found.contains(&parent) {
                    found.push(parent);
                }
            }
            next += 1;
        }
        found
    }

    /// The function that `selector` calls on an instance of exactly `class`.
    pub fn method(&self, class: ClassId, selector: SelectorId) -> Option<FuncId> {
        let mut methods = self.ancestry(class).flat_map(|class| &self.classes[class].methods);
        methods.find(|method| method.0 == selector).map(|method| method.1)
    }

    /// The name of what `op` calls, if it is a call.
    pub fn callee_name(&self, op: Op) -> Option<&Name> {
        match op {
            Op::Apply(callee) => Some(&self.functions[callee].name),
            Op::ClassMethod(selector) => Some(&self.selectors[selector].name),
            Op::ApplyExtern(callee) => Some(&self.externs[callee].name),
            _ => None,
        }
    }

    /// The signature of what `op` calls, if it is a call.
    pub fn callee_signature(&self, op: Op) -> Option<&Signature> {
        match op {
            Op::Apply(callee) => Some(&self.functions[callee].signature),
            Op::ClassMethod(selector) => Some(&self.selectors[selector].signature),
            Op::ApplyExtern(callee) => Some(&self.externs[callee].signature),
            _ => None,
        }
    }

    /// The callee, if `op` calls one of the slow paths that a library keeps out of line.
    pub fn slow_path(&self, op: Op) -> Option<FuncId> {
        let Op::Apply(id) = op else { return None };
        let callee = &self.functions[id];
        (callee.inline == Inline::Never && !callee.span.is_user()).then_some(id)
    }

    /// Whether an instruction takes over the count of its `index`th operand, not counting those on edges.
    pub fn consumes(&self, function: &Function, op: Op, index: usize) -> bool {
        match op {
            Op::Init | Op::Assign | Op::BeginCow(_) | Op::MoveValue | Op::DestroyValue => index == 0,
            Op::Return => function.signature.results[index].ownership == Ownership::Owned,
            _ => self.callee_signature(op).is_some_and(|callee| callee.params[index].ownership == Ownership::Owned),
        }
    }

    /// The operands whose counts an instruction takes over.
    pub fn consumed_operands<'a>(&'a self, function: &'a Function, data: &'a InstData) -> impl Iterator<Item = Value> {
        (0..data.args.len()).filter(|&index| self.consumes(function, data.op, index)).map(|index| data.args[index])
    }

    /// The operands that an instruction only looks at.
    pub fn borrowed_operands<'a>(&'a self, function: &'a Function, data: &'a InstData) -> impl Iterator<Item = Value> {
        (0..data.args.len()).filter(|&index| !self.consumes(function, data.op, index)).map(|index| data.args[index])
    }

    /// Lends one function for editing beside the rest of the module, where it has no body meanwhile.
    pub fn edit<T>(&mut self, id: FuncId, edit: impl FnOnce(&Self, &mut Function) -> T) -> T {
        let original = &mut self.functions[id];
        let stand_in = Function::new(original.name.clone(), original.signature.clone(), original.span);
        let mut function = std::mem::replace(original, stand_in);
        let outcome = edit(self, &mut function);
        self.functions[id] = function;
        outcome
    }

    /// Calls [`Module::edit`] on each function.
    pub fn edit_all(&mut self, mut edit: impl FnMut(&Self, &mut Function)) {
        for id in self.functions.keys() {
            self.edit(id, &mut edit);
        }
    }

    /// The exported function with this name.
    pub fn export(&self, name: &str) -> Option<FuncId> {
        self.exports.iter().copied().find(|&function| &*self.functions[function].name == name)
    }

    /// Whether the program may start a thread.
    pub fn is_threaded(&self) -> bool {
        self.externs.values().any(|external| external.spawns.is_some())
    }
}
