//! The IR classes that stand for Swift's classes, existentials, function types, metatypes, buffers and boxes.

use arclight_ir::{self as ir, ClassId, ClassKind, FieldId};
use arclight_sema::{CaseId, FuncRef, Representation, Strength, Type, TypeKind, VarId};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Stored;
use crate::context::{Lowering, Namespace};

/// The classes made so far. Naming a class is cheap: its fields are added only when some code needs them.
#[derive(Default)]
pub struct Classes {
    of_type: FxHashMap<Type, ClassId>,
    /// The existentials and their metatypes, whose members are known only at the end.
    pub open_unions: Vec<(Type, ClassId)>,
    pub(super) case_boxes: FxHashMap<(Type, CaseId), ClassId>,
    metatypes: FxHashMap<Type, ClassId>,
    value_boxes: FxHashMap<Type, FieldId>,
    variable_boxes: FxHashMap<(ir::Name, Stored), FieldId>,
    with_fields: FxHashSet<Type>,
    fields: FxHashMap<(Type, VarId), FieldId>,
    completion_flags: FxHashMap<Type, FieldId>,
    absence_flags: FxHashMap<FieldId, FieldId>,
}

/// A stored property of a class.
#[derive(Clone, Copy)]
pub struct FieldInfo {
    pub id: FieldId,
    pub var: VarId,
    pub stored: Stored,
}

impl Lowering<'_> {
    /// The class or union of the objects that a value of type `ty` refers to.
    pub fn class(&mut self, ty: Type) -> ClassId {
        if let Some(&class) = self.classes.of_type.get(&ty) {
            return class;
        }
        if !self.admit_name(ty) {
            return ClassId::BYTES;
        }
        let program = self.program;
        let class = match program.kind(ty) {
            TypeKind::Nominal(id, _) => {
                let nominal = program.nominal(*id);
                let kind = match &nominal.representation {
                    Representation::Opaque(_) => ClassKind::Buffer,
                    _ if self.is_object(ty) => ClassKind::Instance,
                    _ => ClassKind::Union,
                };
                let name = if kind == ClassKind::Buffer { self.collection_name(ty) } else { program.type_name(ty) };
                let class = self.add_class(&name, kind);
                self.module.classes[class].span = self.position(nominal.span);
                if kind == ClassKind::Instance {
                    let parent = program.superclass(ty).or_else(|| self.actor_state(ty));
                    self.module.classes[class].superclass = parent.map(|parent| self.class(parent));
                }
                class
            }
            TypeKind::Metatype(instance) if !self.program.is_existential(*instance) => self.metatype_class(*instance),
            TypeKind::Function(_) => self.add_class(&program.display_type(ty), ClassKind::Union),
            _ => {
                let mut name = program.display_type(ty);
                // The name is all that tells a reader of the IR whether such a reference may be weak.
                if program.is_existential(ty) && program.is_reference(ty) && !name.ends_with("AnyObject") {
                    name += " & AnyObject";
                }
                let class = self.add_class(&format!("any {}", name.trim_start_matches("any ")), ClassKind::Union);
                self.classes.open_unions.push((ty, class));
                class
            }
        };
        self.classes.of_type.insert(ty, class);
        class
    }

    /// If `ty` is an actor, the class whose fields come before its own. The program does not see it as a superclass.
    pub fn actor_state(&self, ty: Type) -> Option<Type> {
        let (id, _) = self.program.as_nominal(ty)?;
        self.program.nominal(id).is_actor.then(|| self.prelude_type("_ActorState"))
    }

    /// The class of the one object that stands for `ty` as a value.
    pub fn metatype_class(&mut self, ty: Type) -> ClassId {
        if let Some(&class) = self.classes.metatypes.get(&ty) {
            return class;
        }
        if !self.admit_name(ty) {
            return ClassId::BYTES;
        }
        let parent = self.program.is_class(ty).then(|| self.program.superclass(ty)).flatten();
        let superclass = parent.map(|parent| self.metatype_class(parent));
        let class = self.add_class(&format!("{}.Type", self.program.type_name(ty)), ClassKind::Metatype);
        self.module.classes[class].superclass = superclass;
        self.classes.metatypes.insert(ty, class);
        class
    }

    pub fn add_class(&mut self, name: &str, kind: ClassKind) -> ClassId {
        let name = self.unique_name(Namespace::Class, name);
        self.module.classes.push(ir::Class::new(name, kind))
    }

    pub fn add_field(&mut self, class: ClassId, name: &str, stored: Stored) -> FieldId {
        let (name, layout) = (self.unique_name(Namespace::Field(class), name), self.shape(stored).layout);
        self.module.add_field(class, name, layout)
    }

    /// The class of a `_Buffer`, with its count, capacity and elements.
    pub fn buffer_class(&mut self, buffer: Type) -> ClassId {
        let class = self.class(buffer);
        if self.classes.with_fields.insert(buffer) {
            let int = self.prelude_type("Int").into();
            self.add_field(class, "count", int);
            self.add_field(class, "capacity", int);
            self.module.classes[class].element = Some(self.shape(self.element_type(buffer)).layout);
        }
        class
    }

    /// A buffer is named for the collection that it stores. A dictionary's holds pairs, and a set is a dictionary.
    fn collection_name(&self, buffer: Type) -> String {
        let element = self.program.display_type(self.element_type(buffer));
        match element.strip_prefix("(key: ").and_then(|rest| rest.strip_suffix(')')?.split_once(", value: ")) {
            Some((key, "_Present")) => format!("Set<{key}>"),
            Some((key, value)) => format!("[{key}: {value}]"),
            None if element == "_AllocatedWord" => "allocated memory".into(),
            None => format!("[{element}]"),
        }
    }

    /// The `E` of `_Buffer<E>` or `[E]`.
    pub fn element_type(&self, buffer: Type) -> Type {
        self.program.as_nominal(buffer).expect("a buffer or an array").1[0]
    }

    /// The one field of the class that holds a `ty` inside an existential.
    pub fn value_box(&mut self, ty: Type) -> FieldId {
        if let Some(&field) = self.classes.value_boxes.get(&ty) {
            return field;
        }
        let class = self.add_class(&format!("boxed {}", self.program.type_name(ty)), ClassKind::Box);
        let field = self.add_field(class, "value", ty.into());
        self.classes.value_boxes.insert(ty, field);
        field
    }

    /// The one field of the class that holds a captured variable.
    pub fn variable_box(&mut self, name: &str, stored: Stored) -> FieldId {
        let key = (ir::Name::from(name), stored);
        if let Some(&field) = self.classes.variable_boxes.get(&key) {
            return field;
        }
        let class = self.add_class(&format!("captured {name}"), ClassKind::Box);
        let field = self.add_field(class, name, stored);
        self.classes.variable_boxes.insert(key, field);
        field
    }

    /// The stored property `var` of the class `owner`, which declares it.
    pub fn field(&mut self, owner: Type, var: VarId) -> FieldInfo {
        self.define_fields(owner);
        FieldInfo { id: self.classes.fields[&(owner, var)], var, stored: self.stored(owner, var) }
    }

    /// The stored properties that `class` itself declares, in order.
    pub fn own_fields(&mut self, class: Type) -> Vec<FieldInfo> {
        let (id, _) = self.program.as_nominal(class).expect("a class");
        self.program.fields(id).iter().map(|&var| self.field(class, var)).collect()
    }

    /// The hidden field that says whether an object was completely initialised, if it can die before that.
    pub fn completion_flag(&mut self, class: Type) -> Option<FieldId> {
        let root = self.ancestry(class).last()?;
        self.define_fields(root);
        self.classes.completion_flags.get(&root).copied()
    }

    /// The hidden field that says whether a key path has moved the value out of `field`, if one can.
    pub fn absence_flag(&self, field: FieldId) -> Option<FieldId> {
        self.classes.absence_flags.get(&field).copied()
    }

    /// The class of a new instance of `ty`, with all that it needs to live and die.
    pub fn instantiate(&mut self, ty: Type) -> ClassId {
        if self.add_instance(ty) {
            for ancestor in self.ancestry(ty) {
                self.define_fields(ancestor);
                let (id, args) = self.program.as_nominal(ancestor).expect("a class");
                let deinit = self.program.deinitializer(id).map(|func| FuncRef { func, args: args.to_vec() });
                let class = self.class(ancestor);
                self.module.classes[class].deinit = deinit.map(|deinit| self.function(&deinit));
            }
        }
        self.class(ty)
    }

    fn define_fields(&mut self, ty: Type) {
        if !self.classes.with_fields.insert(ty) {
            return;
        }
        let (program, class) = (self.program, self.class(ty));
        let (id, _) = self.program.as_nominal(ty).expect("a class");
        self.actor_state(ty).into_iter().for_each(|state| self.define_fields(state));
        match program.superclass(ty) {
            Some(superclass) => self.define_fields(superclass),
            None if self.may_die_incomplete(id) || program.nominal(id).is_noncopyable => {
                let flag = self.add_field(class, "is complete", self.prelude_type("Bool").into());
                self.classes.completion_flags.insert(ty, flag);
            }
            None => {}
        }
        // A class's only strong link to its own kind is released after its other fields.
        let link = Stored { ty: program.optional_of(ty), strength: Strength::Strong };
        let fields = program.fields(id).iter().map(|&var| (var, self.stored(ty, var))).collect_vec();
        let only_link = fields.iter().filter(|field| field.1 == link).exactly_one().ok();
        for &(var, stored) in fields.iter().filter(|&field| Some(field) != only_link).chain(only_link) {
            let field = self.add_field(class, &program.var(var).name, stored);
            self.classes.fields.insert((ty, var), field);
            if program.is_moved_by_key_paths(var) {
                let (name, bool) = (format!("{} is moved out", program.var(var).name), self.prelude_type("Bool"));
                let flag = self.add_field(class, &name, bool.into());
                self.classes.absence_flags.insert(field, flag);
            }
        }
    }
}
