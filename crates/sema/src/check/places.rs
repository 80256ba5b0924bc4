//! Which expressions can be changed, and which unwrap themselves.

use super::*;

#[derive(Clone, Copy)]
pub(super) enum Change {
    Assign,
    /// The left side of `+=` or its kin.
    Operator,
    Inout,
    Method(ast::Ident),
}

/// Why a place cannot change.
struct Obstacle {
    reason: String,
    hint: Option<&'static str>,
    declaration: Option<Span>,
}

impl Obstacle {
    fn new(reason: impl Into<String>) -> Obstacle {
        Obstacle { reason: reason.into(), hint: None, declaration: None }
    }

    fn constant(name: Name, span: Span) -> Obstacle {
        Obstacle {
            reason: format!("'{name}' is a 'let' constant"),
            hint: Some("declare it with 'var'"),
            declaration: Some(span),
        }
    }
}

impl Checker<'_> {
    pub(super) fn require_mutable(&mut self, place: &Expr, change: Change) {
        let Some(obstacle) = self.obstacle(place, matches!(change, Change::Assign)) else { return };
        let action = match change {
            Change::Assign => "cannot assign".to_owned(),
            Change::Operator => "cannot change the left side".to_owned(),
            Change::Inout => "cannot pass this as 'inout'".to_owned(),
            Change::Method(name) => format!("cannot use the mutating member '{}'", name.name),
        };
        let mut diagnostic = Diagnostic::error(place.span, format!("{action}: {}", obstacle.reason));
        diagnostic.hint = obstacle.hint.map(str::to_owned);
        self.report(match obstacle.declaration {
            Some(span) => diagnostic.with_note(span, "declared here"),
            None => diagnostic,
        });
    }

    pub(super) fn is_mutable(&mut self, place: &Expr) -> bool {
        self.obstacle(place, false).is_none()
    }

    /// `is_whole` if the place is assigned as a whole, which is how a constant gets its first value.
    fn obstacle(&mut self, place: &Expr, is_whole: bool) -> Option<Obstacle> {
        let program = self.program;
        match &place.kind {
            _ if place.ty == Type::ERROR => None,
            ExprKind::Error => None,
            ExprKind::Local(id) | ExprKind::ImplicitSelf(id) => self.local_obstacle(*id, is_whole),
            ExprKind::Global(id) => {
                let var = program.var(*id);
                let lacks_value =
                    var.binding().is_some_and(|binding| binding.value.is_none()) && var.storage == Storage::TopLevel;
                self.var_obstacle(*id, is_whole && lacks_value && self.func.kind == FuncKind::TopLevel)
            }
            ExprKind::Field(base, id) => {
                let is_first = is_whole
                    && self.is_being_initialized(base, *id)
                    && self.func.is_initializer()
                    && program.initial_value(*id).is_none();
                self.var_obstacle(*id, is_first)
                    .or_else(|| if self.solver.is_reference(base.ty) { None } else { self.obstacle(base, false) })
            }
            ExprKind::Accessor(access) => {
                let id = access.storage.var;
                let writer =
                    program.writer(id).filter(|_| !program.depends_on_opened(Entity::Var(id), access.dispatch));
                self.var_obstacle(id, false).or_else(|| match (writer, &access.base) {
                    (None, _) if program.var(id).is_subscript() => Some(Obstacle::new("the subscript is read-only")),
                    (None, _) => Some(Obstacle::new(format!("'{}' is read-only", program.var(id).name))),
                    (Some(writer), Some(base)) if program.func(writer).receiver == Receiver::Inout => {
                        self.obstacle(base, false)
                    }
                    _ => None,
                })
            }
            ExprKind::LocalAccessor { setter, .. } => {
                setter.is_none().then(|| Obstacle::new("the variable has no setter"))
            }
            ExprKind::TupleElement(base, _) => self.obstacle(base, is_whole),
            ExprKind::Force(base) | ExprKind::Bind(base) => self.obstacle(base, false),
            _ => Some(Obstacle::new("it is a value, not a variable")),
        }
    }

    fn local_obstacle(&self, id: LocalId, is_whole: bool) -> Option<Obstacle> {
        let local = self.local(id);
        if local.is_mutable || local.is_deferred && is_whole {
            return None;
        }
        Some(match local.convention {
            _ if local.name == "self" && self.program.is_class(local.ty) => Obstacle::new("'self' is immutable"),
            _ if local.name == "self" => {
                Obstacle { hint: Some("mark the method 'mutating'"), ..Obstacle::new("'self' is immutable") }
            }
            Some(_) => {
                let hint = Some("copy it into a 'var', or make the parameter 'inout'");
                Obstacle { hint, ..Obstacle::new(format!("the parameter '{}' is a constant", local.name)) }
            }
            None => Obstacle::constant(local.name, local.span),
        })
    }

    fn var_obstacle(&self, id: VarId, is_first_value: bool) -> Option<Obstacle> {
        let var = self.program.var(id);
        if var.is_let && !is_first_value {
            Some(Obstacle::constant(var.name, var.span))
        } else if !self.program.may_set(id, self.context) {
            Some(Obstacle {
                declaration: Some(var.span),
                ..Obstacle::new(format!("the setter of '{}' is private", var.name))
            })
        } else {
            None
        }
    }

    /// Whether the value comes straight from something declared with `T!`.
    pub(super) fn is_implicitly_unwrapped(&self, value: &Expr) -> bool {
        let program = self.program;
        let is_declared_so = match &value.kind {
            ExprKind::Local(id) => self.local(*id).is_implicitly_unwrapped,
            &ExprKind::Global(id) | &ExprKind::Field(_, id) => program.is_implicitly_unwrapped(Entity::Var(id)),
            ExprKind::Accessor(access) => program.is_implicitly_unwrapped(Entity::Var(access.storage.var)),
            ExprKind::Call(call) => {
                matches!(&call.callee, Callee::Func(callee, _) if program.is_implicitly_unwrapped(Entity::Func(callee.func)))
            }
            _ => false,
        };
        is_declared_so && self.solver.optional_payload(value.ty).is_some()
    }

    /// The payload of a `T!`, or any other value as it is.
    pub(super) fn unwrap_implicitly(&self, value: Expr) -> Expr {
        match self.solver.optional_payload(value.ty) {
            Some(payload) if self.is_implicitly_unwrapped(&value) => value.wrap(payload, ExprKind::Force),
            _ => value,
        }
    }
}
