//! Changes, in place, a property whose declaration is known only at run time: `shape.points.append(p)`.
//!
//! A method cannot return an address, and a getter would copy the array. So the change goes to the property instead:
//! it becomes a method of the property's owner, whose entry for each type opens that type's own storage. It goes to a
//! `_modify` accessor that cannot be expanded in the same way.

use std::rc::Rc;

use arclight_ir::{Op, Values};
use arclight_sema::{AccessorKind, Dispatch, FuncRef, Type, VarRef};

use super::Emitter;
use super::accessor::Computed;
use super::call::{Evaluated, Invoked};
use super::invoke::Operand;
use super::place::Place;
use crate::dispatch::{Method, MethodKind};
use crate::instances::{Interface, Job, Parameter};

/// What is done to a property, whatever the operands are.
#[derive(PartialEq, Eq, Hash)]
pub struct Change {
    pub storage: VarRef,
    ty: Type,
    /// How many indices it takes itself, if it is a subscript.
    indices: usize,
    /// The way from the property to the part that changes.
    steps: Vec<Step>,
    action: Action,
    /// It takes those indices, those of the steps, and then the operands of the action.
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
                    let route = Route { property: computed, steps: Vec::new(), indices: indices.clone() };
                    return self.takes_changes(computed).then_some(route);
                };
                route.indices.extend_from_slice(indices);
                (route, Step::Computed { ty, storage: storage.clone(), dispatch, indices: indices.len() })
            }
            _ => return None,
        };
        route.steps.push(step);
        Some(route)
    }

    /// The route by which to assign to `place`, unless a setter takes all of it.
    pub fn assignment_route<'r>(&mut self, place: &'r Place) -> Option<Route<'r>> {
        let route = self.route(place)?;
        (!route.steps.is_empty() || self.accessor(route.property, AccessorKind::Set).is_none()).then_some(route)
    }

    fn takes_changes(&mut self, computed: &Computed) -> bool {
        let var = self.program.var(computed.storage.var);
        if computed.dispatch != Dispatch::Class && !var.is_requirement {
            return self
                .accessor(computed, AccessorKind::Modify)
                .is_some_and(|modifier| !self.is_expandable(&modifier));
        }
        let may_be_copied = !var.is_subscript() && self.cx.shape(computed.ty).is_counted();
        !var.is_static && (may_be_copied || self.cx.may_have_modifier(var.name))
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
        let is_async = match &action {
            Action::Assign => false,
            Action::Pass { callee: Invoked::Declared { func, .. }, .. } => self.program.signature(func.func).is_async,
            Action::Pass { callee: Invoked::Value, .. } => self.function_interface(operands[0].ty).is_async,
        };
        let mut operands = [indices, operands].concat();
        let interface = Interface { params: operands.iter().map(Parameter::from).collect(), result, is_async, throws };
        let (storage, indices) = (property.storage.clone(), property.indices.len());
        let change = Rc::new(Change { storage, ty: property.ty, indices, steps, action, interface });
        let owner = self.receiver(property, self.writes_base(&property.storage, true));
        if let Some(modifier) =
            self.accessor(property, AccessorKind::Modify).filter(|_| property.dispatch == Dispatch::Direct)
        {
            let interface = self.modification_interface(&modifier, &change);
            let function = self.cx.request(Job::Modification(modifier.clone(), change), |cx| {
                (
                    cx.instance_name(&modifier),
                    cx.signature(&interface),
                    cx.position(cx.program.func(modifier.func).span),
                )
            });
            let operands: Vec<_> = owner.into_iter().chain(operands).collect();
            return self.apply(Op::Apply(function), &interface, &operands, &[], throws);
        }
        let (kind, owner) = (MethodKind::Change(change), owner.expect("an instance property"));
        let (receiver, is_opened) = (owner.ty, property.dispatch != Dispatch::Class);
        operands.insert(0, owner);
        if is_opened {
            self.invoke_opened(kind, 0, operands, throws)
        } else {
            self.invoke_method(Method { receiver, kind }, &operands, throws)
        }
    }

    /// That of `change`, after the receiver of `modifier` if it has one.
    fn modification_interface(&self, modifier: &FuncRef, change: &Change) -> Interface {
        let mut interface = change.interface.clone();
        let own = self.cx.interface(modifier).params;
        interface.params.splice(..0, own[..own.len() - change.indices].iter().copied());
        interface
    }

    pub fn modification_function(&mut self, modifier: &FuncRef, change: &Rc<Change>) {
        let (interface, params) = (self.modification_interface(modifier, change), self.params());
        self.with_returns(&interface, |this| {
            let mut own = this.parameter_operands(&interface.params, &params);
            let others = own.split_off(this.cx.interface(modifier).params.len());
            let Some(frame) = this.enter_modifier(modifier, &own) else { return this.zeros(interface.result) };
            this.frame = frame;
            this.run_coroutine(interface.result, Some((change.clone(), others)))
        });
    }

    /// Does the change for an `owner` whose exact type is known.
    pub fn change(&mut self, change: &Change, owner: Operand, mut operands: Vec<Operand>) -> Values {
        let (storage, dispatch) = if self.program.var(change.storage.var).is_requirement {
            let args = [&[owner.ty], &change.storage.args[1..]].concat();
            self.resolve_storage(VarRef { var: change.storage.var, args }, Dispatch::Witness)
        } else {
            (self.program.storage_override(&change.storage, owner.ty), Dispatch::Direct)
        };
        let others = operands.split_off(change.indices);
        let place = self.storage_place(storage, dispatch, Some(owner.into()), operands, change.ty);
        self.change_at(change, place, others)
    }

    /// Does the change to `place`, which is the property. `operands` are those of the steps and of the action.
    pub fn change_at(&mut self, change: &Change, mut place: Place, operands: Vec<Operand>) -> Values {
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
