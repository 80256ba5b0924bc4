//! Changes, in place, a property whose declaration is known only at run time: `shape.points.append(p)`.
//!
//! A method cannot return an address, and a getter would copy the array. So the change goes to the property instead:
//! it becomes a method of the property's owner, whose entry for each type opens that type's own storage.

use std::rc::Rc;

use arclight_ir::Values;
use arclight_sema::{Dispatch, Type, VarRef};

use super::Emitter;
use super::accessor::Computed;
use super::call::{Evaluated, Invoked};
use super::invoke::Operand;
use super::place::Place;
use crate::dispatch::{Method, MethodKind};
use crate::instances::{Interface, Parameter};

/// What is done to a property, whatever the operands are.
#[derive(PartialEq, Eq, Hash)]
pub struct Change {
    pub storage: VarRef,
    ty: Type,
    /// The way from the property to the part that changes.
    steps: Vec<Step>,
    action: Action,
    /// It takes the indices of the steps, and then the operands of the action.
    pub interface: Interface,
}

/// A [`Place`] without its base.
#[derive(PartialEq, Eq, Hash)]
enum Step {
    Part(Type, usize),
    Forced(Type),
    Reinterpreted(Type),
    Computed { ty: Type, storage: VarRef, dispatch: Dispatch, indices: usize },
}

/// What happens to the part.
#[derive(PartialEq, Eq, Hash)]
pub enum Action {
    Assign,
    /// It is the `inout` operand number `position` of a call.
    Pass {
        callee: Invoked,
        position: usize,
    },
}

/// How a place lies in a property that is dispatched at run time.
pub struct Route<'r> {
    property: &'r Computed,
    steps: Vec<Step>,
    indices: Vec<Operand>,
}

impl Route<'_> {
    pub fn is_whole_property(&self) -> bool {
        self.steps.is_empty()
    }
}

impl Emitter<'_, '_> {
    /// The route from the first such property that writing `place` opens, if copying that could cost anything.
    pub fn route<'r>(&mut self, place: &'r Place) -> Option<Route<'r>> {
        let (mut route, step) = match place {
            Place::Part(base, whole, index) => (self.route(base)?, Step::Part(*whole, *index)),
            Place::Forced(base, optional) => (self.route(base)?, Step::Forced(*optional)),
            Place::Reinterpreted(base, ty) => (self.route(base)?, Step::Reinterpreted(*ty)),
            Place::Computed(computed) => {
                let Computed { ty, ref storage, dispatch, ref base, ref indices } = **computed;
                let written_base = base.as_ref().filter(|_| self.writes_base(storage, true));
                let Some(mut route) = written_base.and_then(|base| self.route(base)) else {
                    let route = Route { property: computed, steps: Vec::new(), indices: Vec::new() };
                    return self.may_be_stored_elsewhere(computed).then_some(route);
                };
                route.indices.extend_from_slice(indices);
                (route, Step::Computed { ty, storage: storage.clone(), dispatch, indices: indices.len() })
            }
            _ => return None,
        };
        route.steps.push(step);
        Some(route)
    }

    fn may_be_stored_elsewhere(&mut self, computed: &Computed) -> bool {
        let var = self.program.var(computed.storage.var);
        let is_dynamic = computed.dispatch == Dispatch::Class || var.is_requirement;
        is_dynamic && !var.is_static && !var.is_subscript() && self.cx.shape(computed.ty).is_counted()
    }

    /// Asks the owner of the property to do `action`, which gives a `result`.
    pub fn request_change(
        &mut self,
        Route { property, steps, indices }: Route,
        action: Action,
        operands: Vec<Operand>,
        result: Type,
        throws: bool,
    ) -> Values {
        let mut operands = [indices, operands].concat();
        let interface = Interface { params: operands.iter().map(Parameter::from).collect(), result, throws };
        let change = Change { storage: property.storage.clone(), ty: property.ty, steps, action, interface };
        let kind = MethodKind::Change(Rc::new(change));
        let owner = self.receiver(property, self.writes_base(&property.storage, true)).expect("an instance property");
        let (receiver, is_opened) = (owner.ty, property.dispatch != Dispatch::Class);
        operands.insert(0, owner);
        if is_opened {
            self.invoke_opened(kind, 0, operands, throws)
        } else {
            self.invoke_method(Method { receiver, kind }, &operands, throws)
        }
    }

    /// Does the change for an `owner` whose exact type is known.
    pub fn change(&mut self, change: &Change, owner: Operand, operands: Vec<Operand>) -> Values {
        let (storage, dispatch) = if self.program.var(change.storage.var).is_requirement {
            self.resolve_storage(VarRef { var: change.storage.var, args: vec![owner.ty] }, Dispatch::Witness)
        } else {
            (self.program.storage_override(&change.storage, owner.ty), Dispatch::Direct)
        };
        let mut place = self.storage_place(storage, dispatch, Some(owner.into()), Vec::new(), change.ty);
        let mut operands = operands.into_iter();
        for step in &change.steps {
            place = match *step {
                Step::Part(whole, index) => Place::Part(Box::new(place), whole, index),
                Step::Forced(optional) => Place::Forced(Box::new(place), optional),
                Step::Reinterpreted(ty) => Place::Reinterpreted(Box::new(place), ty),
                Step::Computed { ty, ref storage, dispatch, indices } => {
                    let indices = operands.by_ref().take(indices).collect();
                    self.storage_place(storage.clone(), dispatch, Some(place), indices, ty)
                }
            };
        }
        match &change.action {
            Action::Assign => {
                self.assign(&place, &operands.next().expect("a value to assign").values);
                Values::new()
            }
            Action::Pass { callee, position } => {
                let mut evaluated: Vec<_> = operands.map(Evaluated::Value).collect();
                evaluated.insert(*position, Evaluated::Place(place));
                self.finish_call(callee.clone(), evaluated, change.interface.result, change.interface.throws)
            }
        }
    }
}
