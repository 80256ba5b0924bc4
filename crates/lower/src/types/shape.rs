//! The flat form of a value: its *leaves*, each one scalar or one reference, and their layout in memory.

use std::ops::Range;
use std::rc::Rc;

use arclight_ir::{self as ir, ClassId, LayoutId};
use arclight_sema::{NominalId, NominalKind, Representation, Strength, Type, TypeKind};
use rustc_hash::FxHashMap;

use super::EnumForm;
use super::swift_layout::SwiftLayout;
use crate::context::{Lowering, Namespace};

/// The shapes worked out so far.
#[derive(Default)]
pub struct Shapes {
    known: FxHashMap<Stored, Rc<Shape>>,
    pub(super) extents: FxHashMap<LayoutId, Rc<ir::Extent>>,
    /// The types that are within the limits, with about how many leaves each has.
    pub(super) widths: FxHashMap<Type, usize>,
    pub(super) swift_layouts: FxHashMap<Type, Rc<SwiftLayout>>,
}

/// A type as a variable holds it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stored {
    pub ty: Type,
    pub strength: Strength,
}

impl From<Type> for Stored {
    fn from(ty: Type) -> Self {
        Self { ty, strength: Strength::Strong }
    }
}

/// How values of one type are represented.
pub struct Shape {
    /// In the order in which they are released.
    pub leaves: Vec<ir::Type>,
    pub layout: LayoutId,
    /// A strong reference or a pointer among the leaves that is never nil, so that an optional needs no tag.
    pub never_nil: Option<usize>,
    pub form: Form,
}

/// How a value's leaves relate to its parts.
pub enum Form {
    Number(Number),
    /// One reference, or nothing at all.
    Atom,
    /// A struct or tuple. A `transparent` one has a single part, and that part's layout.
    Aggregate {
        parts: Vec<Part>,
        transparent: bool,
    },
    /// Nil is all zeros. A `tagged` one has a Boolean before the payload's leaves.
    Optional {
        payload: Type,
        tagged: bool,
    },
    Enum(Rc<EnumForm>),
}

/// An integer, a floating-point number or a Boolean.
#[derive(Clone, Copy)]
pub struct Number {
    pub leaf: ir::Type,
    pub is_signed: bool,
}

/// A stored property of a struct, or an element of a tuple.
#[derive(Clone)]
pub struct Part {
    pub name: ir::Name,
    pub stored: Stored,
    /// Which of the whole's leaves are its own.
    pub leaves: Range<usize>,
}

impl Shape {
    pub fn is_counted(&self) -> bool {
        self.leaves.iter().any(|leaf| leaf.is_counted())
    }

    pub fn parts(&self) -> &[Part] {
        if let Form::Aggregate { parts, .. } = &self.form { parts } else { &[] }
    }

    pub fn number(&self) -> Option<Number> {
        if let Form::Number(number) = self.form { Some(number) } else { None }
    }
}

impl Lowering<'_> {
    /// The representation of a concrete type.
    pub fn shape(&mut self, stored: impl Into<Stored>) -> Rc<Shape> {
        let stored = stored.into();
        if let Some(shape) = self.shapes.known.get(&stored) {
            return shape.clone();
        }
        if !self.admit(stored.ty) {
            // No code takes such a value apart: a body is built only if all its types are admitted.
            return self.shape(Type::VOID);
        }
        let shape = Rc::new(match stored.strength {
            Strength::Strong => self.strong_shape(stored.ty),
            Strength::Weak => self.weakened_shape(stored.ty, ir::Strength::Weak),
            Strength::Unowned => self.weakened_shape(stored.ty, ir::Strength::Unowned),
            Strength::UnownedUnsafe => self.weakened_shape(stored.ty, ir::Strength::Unmanaged),
        });
        self.shapes.known.insert(stored, shape.clone());
        shape
    }

    fn strong_shape(&mut self, ty: Type) -> Shape {
        match self.program.kind(ty) {
            TypeKind::Nominal(id, _) => self.nominal_shape(ty, *id),
            TypeKind::Tuple(elements) => {
                let name = |index: usize| elements[index].label.map_or(index.to_string(), |label| label.to_string());
                let parts = elements.iter().enumerate().map(|(index, element)| (name(index), element.ty.into()));
                self.aggregate_shape(ty, parts.collect(), false)
            }
            TypeKind::Function(_) | TypeKind::Existential(_) => self.reference_shape(ty),
            TypeKind::Metatype(instance) if self.program.is_existential(*instance) || self.is_open_class(*instance) => {
                self.reference_shape(ty)
            }
            TypeKind::Metatype(_) | TypeKind::Never => {
                Shape { leaves: Vec::new(), layout: self.record(ty, Vec::new()), never_nil: None, form: Form::Atom }
            }
            _ => panic!("'{}' is not a concrete type", self.program.display_type(ty)),
        }
    }

    fn nominal_shape(&mut self, ty: Type, id: NominalId) -> Shape {
        let program = self.program;
        let nominal = program.nominal(id);
        match (&nominal.representation, nominal.kind) {
            (Representation::Scalar(name), _) => {
                let number = scalar(name);
                let never_nil = (*name == "pointer").then_some(0);
                Shape { form: Form::Number(number), never_nil, ..self.leaf_shape(number.leaf) }
            }
            (Representation::Opaque(name), _) if *name == "bytes" => {
                self.leaf_shape(ir::Type::nullable(ClassId::BYTES))
            }
            (Representation::Opaque(_), _) | (_, NominalKind::Class | NominalKind::Protocol) => {
                self.reference_shape(ty)
            }
            _ if self.is_struct_with_deinit(ty) => self.reference_shape(ty),
            (_, NominalKind::Enum) => match program.optional_payload(ty) {
                Some(payload) => self.optional_shape(ty, payload),
                None => self.enum_shape(ty, id),
            },
            (_, NominalKind::Struct) => {
                let fields = program.fields(id);
                let parts = fields.iter().map(|&field| (program.var(field).name.to_string(), self.stored(ty, field)));
                let parts = parts.collect();
                self.aggregate_shape(ty, parts, nominal.in_prelude && fields.len() == 1)
            }
        }
    }

    /// A stored property as the struct or class `owner` holds it.
    pub fn stored(&self, owner: Type, field: arclight_sema::VarId) -> Stored {
        Stored { ty: self.program.field_type(owner, field), strength: self.program.var(field).strength }
    }

    fn reference_shape(&mut self, ty: Type) -> Shape {
        let class = self.class(ty);
        self.leaf_shape(ir::Type::object(class))
    }

    /// The shape of a single scalar, or of a reference that is never nil.
    pub(super) fn leaf_shape(&mut self, leaf: ir::Type) -> Shape {
        let never_nil = leaf.strong_class().map(|_| 0);
        Shape { leaves: vec![leaf], layout: self.module.slot(leaf), never_nil, form: Form::Atom }
    }

    fn weakened_shape(&mut self, ty: Type, strength: ir::Strength) -> Shape {
        let strong = self.shape(ty).leaves[0].reference().expect("only references are weak or unowned");
        self.leaf_shape(ir::Type::Ref(ir::RefType { strength, ..strong }))
    }

    fn aggregate_shape(&mut self, ty: Type, members: Vec<(String, Stored)>, transparent: bool) -> Shape {
        let (mut leaves, mut never_nil, mut parts, mut layouts) = (Vec::new(), None, Vec::new(), Vec::new());
        for (name, stored) in members {
            let (shape, start, name) = (self.shape(stored), leaves.len(), ir::Name::from(name));
            never_nil = never_nil.or(shape.never_nil.map(|leaf| start + leaf));
            leaves.extend(&shape.leaves);
            layouts.push((name.clone(), shape.layout));
            parts.push(Part { name, stored, leaves: start..leaves.len() });
        }
        let layout = if transparent { layouts[0].1 } else { self.record(ty, layouts) };
        Shape { leaves, layout, never_nil, form: Form::Aggregate { parts, transparent } }
    }

    fn optional_shape(&mut self, ty: Type, payload: Type) -> Shape {
        let wrapped = self.shape(payload);
        let tagged = wrapped.never_nil.is_none();
        let tag = tagged.then_some(ir::Type::Bool);
        let leaves = tag.into_iter().chain(wrapped.leaves.iter().copied().map(ir::Type::or_nil)).collect();
        let mut layout = wrapped.layout;
        if tagged {
            let parts = vec![("is_some".into(), self.module.slot(ir::Type::Bool)), ("_some".into(), layout)];
            layout = self.record(ty, parts);
        }
        Shape { leaves, layout, never_nil: None, form: Form::Optional { payload, tagged } }
    }

    pub(super) fn record(&mut self, ty: Type, parts: Vec<(ir::Name, LayoutId)>) -> LayoutId {
        let name = self.unique_name(Namespace::Record, &self.program.display_type(ty));
        self.module.layouts.push(ir::Layout::Record { name, parts })
    }

    /// A name for each leaf of the variable `name`, such as `point.x`.
    pub fn leaf_names(&mut self, stored: Stored, name: &str) -> Vec<ir::Name> {
        let shape = self.shape(stored);
        let is_library = self.program.as_nominal(stored.ty).is_some_and(|(id, _)| self.program.nominal(id).in_prelude);
        let is_one_thing = is_library && shape.is_counted();
        if shape.parts().is_empty() || is_one_thing {
            return vec![name.into(); shape.leaves.len()];
        }
        shape.parts().iter().flat_map(|part| self.leaf_names(part.stored, &format!("{name}.{}", part.name))).collect()
    }
}

fn scalar(name: &str) -> Number {
    let leaf = match name {
        "bool" => ir::Type::Bool,
        "i8" | "u8" => ir::Type::I8,
        "i16" | "u16" => ir::Type::I16,
        "i32" | "u32" => ir::Type::I32,
        "i64" | "u64" | "pointer" => ir::Type::I64,
        "f32" => ir::Type::F32,
        "f64" => ir::Type::F64,
        _ => panic!("the prelude names an unknown scalar, {name}"),
    };
    Number { leaf, is_signed: name.starts_with('i') }
}
