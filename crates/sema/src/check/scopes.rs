//! The local names in scope.

use super::*;

#[derive(Clone, Copy)]
pub(super) enum Binding {
    Local(LocalId),
    Computed {
        getter: ClosureId,
        setter: Option<ClosureId>,
        ty: Type,
    },
    Function(FuncId),
    /// A name of an `async let`, with the nested function that waits for its value.
    Awaited(ClosureId),
}

#[derive(Default)]
pub(super) struct Scopes {
    /// For each name, its bindings from the outermost in.
    bindings: FxHashMap<Name, Vec<Entry>>,
    /// Every name bound, in order.
    names: Vec<Name>,
    /// Where the innermost scope starts in `names`.
    start: usize,
    depth: usize,
}

struct Entry {
    binding: Binding,
    position: usize,
    may_be_shadowed: bool,
}

impl Scopes {
    pub fn get(&self, name: Name) -> Option<Binding> {
        Some(self.bindings.get(&name)?.last()?.binding)
    }

    /// The binding of `name` in the innermost scope alone.
    pub fn get_innermost(&self, name: Name) -> Option<Binding> {
        self.innermost_entry(name).map(|entry| entry.binding)
    }

    fn innermost_entry(&self, name: Name) -> Option<&Entry> {
        self.bindings.get(&name)?.last().filter(|entry| entry.position >= self.start)
    }

    /// The nested functions of that name that no variable hides.
    pub fn functions(&self, name: Name) -> Vec<FuncId> {
        let entries = self.bindings.get(&name).into_iter().flatten().rev();
        entries.map_while(|entry| if let Binding::Function(id) = entry.binding { Some(id) } else { None }).collect()
    }

    pub fn all_functions(&self, name: Name) -> impl Iterator<Item = FuncId> + use<> {
        let entries = self.bindings.get(&name).into_iter().flatten().rev();
        let functions =
            entries.filter_map(|entry| if let Binding::Function(id) = entry.binding { Some(id) } else { None });
        functions.collect::<Vec<_>>().into_iter()
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// Binds the name whether or not the scope has it, and lets a later declaration do the same.
    pub fn shadow(&mut self, name: Name, binding: Binding) {
        self.push(name, binding, true);
    }

    fn push(&mut self, name: Name, binding: Binding, may_be_shadowed: bool) {
        self.bindings.entry(name).or_default().push(Entry { binding, position: self.names.len(), may_be_shadowed });
        self.names.push(name);
    }
}

impl Checker<'_> {
    pub(super) fn in_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (outer_start, outer_context) = (self.scopes.start, self.context);
        self.scopes.start = self.scopes.names.len();
        self.scopes.depth += 1;
        let result = check(self);
        self.scopes.depth -= 1;
        for name in self.scopes.names.drain(self.scopes.start..) {
            self.scopes.bindings.get_mut(&name).and_then(Vec::pop);
        }
        (self.scopes.start, self.context) = (outer_start, outer_context);
        result
    }

    pub(super) fn bind(&mut self, name: ast::Ident, binding: Binding) {
        if name.name == "_" {
            return;
        }
        let earlier = self.scopes.innermost_entry(name.name).filter(|entry| !entry.may_be_shadowed);
        let clash = match (earlier.map(|entry| entry.binding), binding) {
            (Some(Binding::Local(earlier)), _) => Some(self.local(earlier).span),
            (Some(Binding::Computed { getter, .. } | Binding::Awaited(getter)), _) => {
                Some(self.closures[getter.index()].span)
            }
            (Some(Binding::Function(earlier)), Binding::Function(later)) => {
                validate::is_redeclaration(self.program, Entity::Func(earlier), Entity::Func(later))
                    .then(|| self.program.func(earlier).span)
            }
            _ => None,
        };
        if let Some(earlier) = clash {
            self.report(validate::redeclaration(name, earlier));
        }
        self.scopes.push(name.name, binding, false);
    }

    /// Makes a local for each parameter, and brings it into scope.
    pub(super) fn bind_params(&mut self, params: &[Param]) -> Vec<LocalId> {
        params.iter().map(|param| self.bind_param(param)).collect()
    }

    pub(super) fn bind_param(&mut self, param: &Param) -> LocalId {
        let ty = self.solver.reduce(param.ty);
        let id = self.param_local(ast::Ident { name: param.name, span: param.span }, ty, param.convention);
        let local = self.local_mut(id);
        local.is_non_escaping = param.is_non_escaping;
        local.escaping_params = param.escaping_params.clone();
        local.is_implicitly_unwrapped = param.is_implicitly_unwrapped;
        self.bind(ast::Ident { name: param.name, span: param.span }, Binding::Local(id));
        id
    }

    pub(super) fn param_local(&mut self, name: ast::Ident, ty: Type, convention: Convention) -> LocalId {
        let id = self.new_local(name.name, ty, name.span);
        let local = self.local_mut(id);
        local.convention = Some(convention);
        local.is_mutable = matches!(convention, Convention::Inout | Convention::Consuming);
        id
    }

    /// Nameless parameters for a function of these types.
    pub(super) fn thunk_params(&mut self, types: &[ParamType], span: Span) -> Vec<LocalId> {
        let name = ast::Ident { name: Name::new("$argument"), span };
        let convention = |param: &ParamType| if param.is_inout { Convention::Inout } else { Convention::Default };
        types.iter().map(|param| self.param_local(name, param.ty, convention(param))).collect()
    }
}
