//! The state shared by all of a program's functions while they are lowered.

use std::cell::OnceCell;

use arclight_ir as ir;
use arclight_sema::{FuncId, FuncRef, NominalId, Program, Substitution, Type, TypeKind};
use arclight_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::globals::Globals;
use crate::growth::Growth;
use crate::hierarchy::Hierarchy;
use crate::instances::Instances;
use crate::suspension::AsyncCallees;
use crate::tables::Tables;
use crate::types::{Classes, Shapes};

/// The module so far, and what each of its parts was made from.
pub struct Lowering<'p> {
    pub program: &'p Program,
    pub module: ir::Module,
    pub shapes: Shapes,
    pub classes: Classes,
    pub instances: Instances,
    pub growth: Growth,
    pub tables: Tables,
    pub globals: Globals,
    pub hierarchy: Hierarchy,
    pub async_callees: AsyncCallees,
    /// The latest place in the user's file that led to the work at hand.
    pub blame: Span,
    /// The first reason why the program cannot be compiled.
    pub refusal: OnceCell<Diagnostic>,
    names: FxHashSet<(Namespace, ir::Name)>,
    name_repeats: FxHashMap<(Namespace, ir::Name), u32>,
}

/// A table of the module, within which names are unique.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Class,
    Field(ir::ClassId),
    Record,
    Global,
    Selector,
    Function,
}

impl<'p> Lowering<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut module = ir::Module::new(&*program.files()[0].path);
        for pair in program.files().windows(2) {
            module.sources.add_after(pair[0].lines.line_count(), &*pair[1].path);
        }
        Self {
            program,
            names: module.classes.values().map(|class| (Namespace::Class, class.name.clone())).collect(),
            module,
            shapes: Shapes::default(),
            classes: Classes::default(),
            instances: Instances::default(),
            growth: Growth::default(),
            tables: Tables::default(),
            globals: Globals::default(),
            hierarchy: Hierarchy::new(program),
            async_callees: AsyncCallees::default(),
            blame: Span::default(),
            refusal: OnceCell::new(),
            name_repeats: FxHashMap::default(),
        }
    }

    /// Notes why the program cannot be compiled. The function at hand is finished with zeros for what is missing, and
    /// no other is begun.
    pub fn refuse(&self, message: String, hint: &str) {
        self.refusal.get_or_init(|| Diagnostic::error(self.blame, message).with_hint(hint));
    }

    pub fn is_refused(&self) -> bool {
        self.refusal.get().is_some()
    }

    /// Refuses a requirement that the checker let a type use without an implementation.
    pub fn refuse_witness(&self, requirement: &str, ty: Type) {
        let message =
            format!("using the requirement '{requirement}' on '{}' is not supported", self.program.display_type(ty));
        self.refuse(message, "wrap the value in a struct that conforms to the protocol")
    }

    /// The line and column where `span` starts.
    pub fn position(&self, span: Span) -> ir::Span {
        self.program.position(span).map_or(ir::Span::LIBRARY, |(file, position)| ir::Span {
            line: self.module.sources.files()[file].lines_before + position.line,
            column: position.column,
        })
    }

    /// `name`, with a number after it if it is taken.
    pub fn unique_name(&mut self, namespace: Namespace, name: &str) -> ir::Name {
        let mut candidate = ir::Name::from(name);
        while !self.names.insert((namespace, candidate.clone())) {
            let repeats = self.name_repeats.entry((namespace, name.into())).or_insert(1);
            *repeats += 1;
            candidate = format!("{name} ({repeats})").into();
        }
        candidate
    }

    /// A prelude type that lowering depends on.
    pub fn prelude_nominal(&self, name: &str) -> NominalId {
        self.program.prelude_nominal(name).unwrap_or_else(|| panic!("the prelude declares {name}"))
    }

    /// A prelude function that lowering depends on.
    pub fn prelude_func(&self, name: &str) -> FuncId {
        self.program.prelude_func(name).unwrap_or_else(|| panic!("the prelude declares {name}"))
    }

    /// The IR function for a prelude function that is not generic.
    pub fn prelude_function(&mut self, name: &str) -> ir::FuncId {
        self.function(&FuncRef { func: self.prelude_func(name), args: Vec::new() })
    }

    /// A prelude type that is not generic.
    pub fn prelude_type(&self, name: &str) -> Type {
        self.program.intern(TypeKind::Nominal(self.prelude_nominal(name), Vec::new()))
    }

    /// `any Error`.
    pub fn error_type(&self) -> Type {
        self.program.existential_of(self.prelude_nominal("Error"))
    }

    /// The generic arguments of `ty`, if it is the prelude's type `name`.
    pub fn prelude_args(&self, ty: Type, name: &str) -> Option<&'p [Type]> {
        let (id, args) = self.program.as_nominal(ty)?;
        let nominal = self.program.nominal(id);
        (nominal.in_prelude && nominal.name == name).then_some(args)
    }

    /// How many optionals `ty` is, one within the other.
    pub fn optional_depth(&self, ty: Type) -> usize {
        self.optional_layers(ty).count() - 1
    }

    /// `ty` without its optionals.
    pub fn optional_core(&self, ty: Type) -> Type {
        self.optional_layers(ty).last().unwrap_or(ty)
    }

    fn optional_layers(&self, ty: Type) -> impl Iterator<Item = Type> {
        std::iter::successors(Some(ty), |&ty| self.program.optional_payload(ty))
    }

    pub fn is_struct_with_deinit(&self, ty: Type) -> bool {
        let has_deinit = |id| self.program.nominal(id).is_noncopyable && self.program.deinitializer(id).is_some();
        self.program.as_nominal(ty).is_some_and(|(id, _)| has_deinit(id))
    }

    /// Whether the stored properties of a `ty` are the fields of an object.
    pub fn is_object(&self, ty: Type) -> bool {
        self.program.is_class(ty) || self.is_struct_with_deinit(ty)
    }

    /// Whether `ty` is a class whose instances may belong to a subclass.
    pub fn is_open_class(&self, ty: Type) -> bool {
        self.program.is_class(ty) && self.program.as_nominal(ty).is_some_and(|(id, _)| self.may_have_subclasses(id))
    }

    /// A class and then its superclasses, nearest first.
    pub fn ancestry(&self, class: Type) -> impl Iterator<Item = Type> + use<'p> {
        let program = self.program;
        std::iter::successors(Some(class), |&class| program.superclass(class))
    }

    /// What `func`'s generic parameters stand for.
    pub fn substitution(&self, func: &FuncRef) -> Substitution {
        Substitution::new(self.program.func_params(func.func), &func.args)
    }
}
