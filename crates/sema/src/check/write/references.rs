//! Functions, methods, initialisers and operators used as values. Each becomes a closure that makes the call.

use super::uses::Instance;
use super::*;

impl Checker<'_> {
    pub(super) fn function_reference(
        &mut self,
        site: &Site,
        instance: Instance,
        mut base: Option<Expr>,
        ty: Type,
    ) -> Expr {
        let (program, span) = (self.program, site.span);
        let Some(function) = program.as_function(ty) else { return Expr::error(span) };
        if program.mutates_receiver(instance.entity) {
            return self.error(span, format!("the mutating method '{}' cannot be used as a value", site.name.name));
        }
        let mut capture_list = Vec::new();
        if let Some(base) = base.as_mut().filter(|base| !matches!(base.kind, ExprKind::Metatype)) {
            let local = match self.spelling(base) {
                Some(path) => self.new_local(Name::new(path.trim_end_matches(['!', '?'])), base.ty, base.span),
                None => self.temporary(base.ty, base.span),
            };
            capture_list.push((local, std::mem::replace(base, self.read_local(local, span))));
        }
        let params = self.thunk_params(&function.params, span);
        let pass = |(&local, param): (&LocalId, &ParamType)| {
            (if param.is_inout { Argument::Inout } else { Argument::Value })(self.read_local(local, span))
        };
        let args = params.iter().zip(&function.params).map(pass).collect();
        let frame = Frame::new(FrameKind::Closure, function.result);
        let (call, _) = self.in_frame(frame, |this| this.apply(site, instance, base, args, function.result));
        self.thunk(function, params, call, capture_list).converted(ty)
    }

    /// `Type.method` takes an instance, and returns the method of that instance.
    pub(super) fn unapplied_method(&mut self, site: &Site, instance: Instance, ty: Type) -> Expr {
        let Some(function) = self.program.as_function(ty) else { return Expr::error(site.span) };
        let params = self.thunk_params(&function.params, site.span);
        let method =
            self.function_reference(site, instance, Some(self.read_local(params[0], site.span)), function.result);
        self.thunk(function, params, method, Vec::new())
    }

    /// `operation` is the operator's use on the closure's parameters.
    pub(super) fn operator_closure(&mut self, operation: Option<SiteId>, ty: Type, span: Span) -> Expr {
        let (Some(operation), Some(function)) = (operation, self.program.as_function(ty)) else {
            return Expr::error(span);
        };
        let params = self.thunk_params(&function.params, span);
        let call = self.write_use(operation, None, self.spread(&params, true, span));
        self.thunk(function, params, call, Vec::new()).converted(ty)
    }

    /// A closure that returns `call`. It has the type `function`, but throws only if the call does.
    fn thunk(
        &mut self,
        function: &FunctionType,
        params: Vec<LocalId>,
        call: Expr,
        capture_list: Vec<(LocalId, Expr)>,
    ) -> Expr {
        let inner = if let ExprKind::Convert(_, inner) = &call.kind { inner } else { &call };
        let throws = matches!(&inner.kind, ExprKind::Call(call) if call.throws);
        let mut value = call.converted(function.result);
        if throws {
            value = value.wrap(function.result, |inner| ExprKind::Try(TryKind::Plain, inner));
        }
        let ty = self.program.intern(TypeKind::Function(FunctionType { throws, ..function.clone() }));
        self.closure_expr(ClosureKind::Thunk, ty, params, Block::returning(value), capture_list)
    }

    /// A chain of variables and stored properties as the source writes it, so that reports can name a receiver.
    fn spelling(&self, expr: &Expr) -> Option<String> {
        let program = self.program;
        Some(match &expr.kind {
            ExprKind::Local(local) | ExprKind::ImplicitSelf(local) => {
                Some(self.local(*local).name.to_string()).filter(|name| name != "$temporary")?
            }
            ExprKind::Global(var) => match program.var(*var).owner {
                Some(owner) => format!("{}.{}", program.nominal(owner).name, program.var(*var).name),
                None => program.var(*var).name.to_string(),
            },
            ExprKind::Field(base, var) if matches!(base.kind, ExprKind::ImplicitSelf(_)) => {
                program.var(*var).name.to_string()
            }
            ExprKind::Field(base, var) => format!("{}.{}", self.spelling(base)?, program.var(*var).name),
            ExprKind::Convert(_, inner) if self.spelling(inner)? == "self" => "super".to_owned(),
            ExprKind::Force(inner) => self.spelling(inner)? + "!",
            ExprKind::Bind(inner) => self.spelling(inner)? + "?",
            _ => return None,
        })
    }

    /// The parameters' values, or the elements of the only one if `splits_tuple` and it is a tuple.
    pub fn spread(&self, params: &[LocalId], splits_tuple: bool, span: Span) -> Vec<Expr> {
        if let &[only] = params
            && let (true, TypeKind::Tuple(elements)) = (splits_tuple, self.solver.kind(self.local(only).ty))
        {
            let element = |(index, part): (usize, &TupleElement)| {
                self.read_local(only, span).wrap(part.ty, |it| ExprKind::TupleElement(it, index))
            };
            return elements.iter().enumerate().map(element).collect();
        }
        params.iter().map(|&param| self.read_local(param, span)).collect()
    }
}
