//! Expressions.

use arclight_ir::{Value, Values};
use arclight_sema::{Conversion, Expr, ExprKind, Stmt, TryKind, Type};
use smallvec::smallvec;

use super::place::Place;
use super::{Emitter, Exits};

/// What one part of an assignment's value goes to.
struct Destination {
    ty: Type,
    /// `None` for `_`.
    place: Option<Place>,
}

impl<'p> Emitter<'_, 'p> {
    /// The leaves of the value of `expr`, once its own temporaries have died. Nothing holds them yet.
    pub fn expr(&mut self, expr: &'p Expr) -> Values {
        self.scoped(|this| this.lingering_expr(expr))
    }

    /// The same, but leaves the temporaries that linger to the current scope.
    pub fn lingering_expr(&mut self, expr: &'p Expr) -> Values {
        self.in_expression(|this| this.at(expr.span, |this| this.expr_here(expr)))
    }

    /// [`Self::lingering_expr`], charged to the position at hand.
    pub fn expr_here(&mut self, expr: &'p Expr) -> Values {
        let ty = self.concrete(expr.ty);
        match &expr.kind {
            ExprKind::Local(_)
            | ExprKind::ImplicitSelf(_)
            | ExprKind::Global(_)
            | ExprKind::Field(..)
            | ExprKind::TupleElement(..)
            | ExprKind::Accessor(_)
            | ExprKind::LocalAccessor { .. } => self.scoped_but_lingering(|this| {
                let place = this.place(expr, false);
                let values = this.read(&place);
                this.name_after(expr, &values);
                values
            }),
            ExprKind::Force(init) if matches!(init.kind, ExprKind::SuperInit(_)) => self.forced_super_init(init),
            ExprKind::Force(optional) => {
                let values = self.lingering_expr(optional);
                self.force(self.concrete(optional.ty), &values)
            }
            ExprKind::Bind(optional) => {
                let values = self.lingering_expr(optional);
                self.unwrap_or_jump(self.concrete(optional.ty), &values, self.exits.chain.expect("'?' is in a chain"))
            }
            ExprKind::Chain(chain) => self.attempt(
                ty,
                |this, nil| this.with_exits(Exits { chain: Some(nil), ..this.exits }, |this| this.expr(chain)),
                |this| this.zeros(ty),
            ),
            ExprKind::Integer(value) => self.number(ty, *value as i64, *value as f64),
            ExprKind::Float(value) => self.number(ty, *value as i64, *value),
            ExprKind::Bool(value) => smallvec![self.bool(*value)],
            ExprKind::String(text) => self.string_literal(text),
            ExprKind::Interpolation(segments) => self.interpolation(segments),
            ExprKind::Nil => self.zeros(ty),
            ExprKind::Tuple(elements) => self.parts(elements),
            ExprKind::Array(elements) => self.scoped(|this| this.array_literal(ty, elements)),
            ExprKind::Case(case, payload) => {
                let payload = self.parts(payload);
                self.make_case(ty, *case, &payload)
            }
            ExprKind::Metatype => self.metatype(self.program.instance_type(ty).expect("a metatype"), ty),
            ExprKind::TypeOf { value, opens } => self.scoped(|this| {
                let value = this.operand(value);
                this.type_of(value.ty, &value.values, ty, *opens)
            }),
            ExprKind::InitializedType => self.initialized_metatype(ty),
            ExprKind::Closure { closure, capture_list } => self.make_closure(*closure, capture_list),
            ExprKind::Call(call) => self.call(expr, call, ty),
            ExprKind::SuperInit(call) => self.effect(|this| this.super_init(call)),
            ExprKind::SelfInit(value) => self.effect(|this| this.self_init(value)),
            ExprKind::Assign { target, value } => self.effect(|this| this.assignment(target, value)),
            ExprKind::Convert(Conversion::Move, field) => self.scoped(|this| this.move_out(field)),
            ExprKind::Convert(conversion, value) => self.conversion(*conversion, value, ty),
            ExprKind::Cast { value, forced } => self.cast_expr(value, expr.ty, *forced),
            ExprKind::Matches(subject, pattern) => self.matches(subject, pattern),
            ExprKind::Ternary { condition, then, otherwise } => {
                let chosen = |this: &mut Self, failed| {
                    this.expect_true(condition, failed);
                    this.expr(then)
                };
                self.attempt(ty, chosen, |this| this.expr(otherwise))
            }
            ExprKind::Try(TryKind::Plain, inner) => self.lingering_expr(inner),
            ExprKind::Try(kind, inner) => self.caught(*kind, inner, ty),
            ExprKind::Consume(local) => {
                let values = self.consume(*local);
                self.note_consumed(&Place::Local(*local));
                values
            }
            ExprKind::Let { pattern, value, body } => self.scoped(|this| {
                let values = this.expr(value);
                this.destructure(pattern, &values, None);
                this.expr(body)
            }),
            ExprKind::Statement(stmt) => self.statement_value(stmt, ty),
            ExprKind::Discard | ExprKind::Error => unreachable!("a checked value"),
        }
    }

    fn effect(&mut self, emit: impl FnOnce(&mut Self)) -> Values {
        self.scope(emit);
        Values::new()
    }

    fn number(&mut self, ty: Type, integer: i64, float: f64) -> Values {
        let leaf = self.cx.shape(ty).leaves[0];
        smallvec![self.b.constant(leaf, if leaf.is_float() { float.to_bits() as i64 } else { integer })]
    }

    /// The leaves of several values, evaluated in order. If one throws, the earlier ones die.
    pub fn parts(&mut self, parts: &'p [Expr]) -> Values {
        self.scoped_but_lingering(|this| {
            let parts: Vec<_> = parts.iter().map(|part| this.operand(part)).collect();
            parts.iter().rev().for_each(|part| this.hand_on(part.hold));
            parts.into_iter().flat_map(|part| part.values).collect()
        })
    }

    fn conversion(&mut self, conversion: Conversion, value: &'p Expr, ty: Type) -> Values {
        let (from, values) = (self.concrete(value.ty), self.lingering_expr(value));
        match conversion {
            Conversion::Wrap => self.wrap(ty, &values),
            Conversion::Reinterpret | Conversion::Erase => self.reinterpret(from, ty, &values),
            Conversion::Pointer => smallvec![self.value_as_pointer(from, &values, ty)],
            Conversion::Move => unreachable!("its operand is a place"),
            Conversion::Unreachable => {
                self.unreachable();
                self.zeros(ty)
            }
        }
    }

    fn assignment(&mut self, target: &'p Expr, value: &'p Expr) {
        if matches!(target.kind, ExprKind::Discard) {
            return self.discard(value);
        }
        self.scoped_but_lingering(|this| {
            let mut destinations = Vec::new();
            this.destinations(target, &mut destinations);
            let values = this.lingering_expr(value);
            let mut rest: &[Value] = &values;
            for Destination { ty, place } in destinations {
                let own = this.split_off(&mut rest, ty);
                match place {
                    Some(place) => this.scope(|this| this.assign(&place, own)),
                    None => _ = this.hold(own),
                }
            }
            Values::new()
        });
    }

    fn destinations(&mut self, target: &'p Expr, found: &mut Vec<Destination>) {
        let ty = self.concrete(target.ty);
        match &target.kind {
            ExprKind::Tuple(targets) => targets.iter().for_each(|target| self.destinations(target, found)),
            ExprKind::Discard => found.push(Destination { ty, place: None }),
            ExprKind::Convert(Conversion::Move, source) => {
                found.push(Destination { ty, place: Some(self.vacated_place(source)) })
            }
            _ => found.push(Destination { ty, place: Some(self.place(target, true)) }),
        }
    }

    /// `try?` and `try!`.
    fn caught(&mut self, kind: TryKind, inner: &'p Expr, ty: Type) -> Values {
        let (handler, done) = (self.target_for(self.cx.error_type()), self.target_for(ty));
        let values = self.with_exits(Exits { throws: Some(handler), ..self.exits }, |this| this.expr(inner));
        self.br(done.block, &values);
        let error = self.enter(handler.block);
        match kind {
            TryKind::Forced => self.fail_with("'try!' expression unexpectedly raised an error: ", error),
            _ => self.end(&error),
        }
        let nil = self.zeros(ty);
        self.fall_into(done.block, &nil)
    }

    fn statement_value(&mut self, stmt: &'p Stmt, ty: Type) -> Values {
        let done = self.target_for(ty);
        self.with_exits(Exits { produces: Some(done), ..self.exits }, |this| this.stmt(stmt));
        self.unreachable();
        self.enter(done.block)
    }
}
