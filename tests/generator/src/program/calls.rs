//! Calls, whose arguments are often one object twice, and the functions that they need.

use super::idioms::idioms_for;
use super::*;

/// No program has more, apart from those that are still being written.
const MAX_FUNCTIONS: usize = 3;

#[derive(Clone)]
pub struct Function {
    name: String,
    /// The class that it is a method of, or the struct that it is a mutating method of.
    receiver: Option<Type>,
    /// At most one is `inout`, so no two can be seen to overlap.
    params: Vec<Variable>,
    result: Type,
    throws: bool,
    /// It takes a depth first, and may call itself with a smaller one.
    recurses: bool,
    pub text: String,
}

impl Generator {
    /// A call with this result. If there is a `first` argument, it has the result's type.
    pub(super) fn call(&mut self, result: Type, first: Option<String>) -> Option<String> {
        let may_throw = self.context.is_tried;
        let takes_first = |param: &Variable| param.ty == result && param.kind == Kind::Constant;
        let is_suitable = |function: &&Function| {
            function.result == result
                && (may_throw || !function.throws)
                && (first.is_none() || function.params.first().is_some_and(takes_first))
        };
        let known = self.rng.choice(self.functions.iter().filter(is_suitable).collect::<Vec<_>>()).cloned();
        let count = self.functions.len();
        let function = known.or_else(|| self.function(result, first.is_some()))?;
        let call = self.call_of(&function, first);
        if call.is_none() {
            self.functions.truncate(count);
        }
        call
    }

    fn call_of(&mut self, function: &Function, mut first: Option<String>) -> Option<String> {
        // The receiver and the arguments so far that are places, and so can be named again.
        let constant = |name| Variable { name, ty: function.result, kind: Kind::Constant };
        let mut passed = Vec::from_iter(first.clone().map(constant));
        let receiver = match function.receiver {
            Some(Type::Pair) => self.place(Type::Pair, Variable::is_writable)? + ".",
            Some(ty) => self.argument(ty, Kind::Constant, &mut passed)? + ".",
            None => String::new(),
        };
        let mut args = Vec::from_iter(function.recurses.then(|| self.rng.u8(1..4).to_string()));
        for &Variable { ty, kind, .. } in &function.params {
            let argument = first.take().or_else(|| self.argument(ty, kind, &mut passed))?;
            args.push(if kind == Kind::Inout { format!("&{argument}") } else { argument });
        }
        Some(format!("{receiver}{}({})", function.name, args.join(", ")))
    }

    /// As often as not, an earlier argument or a field of one.
    fn argument(&mut self, ty: Type, kind: Kind, passed: &mut Vec<Variable>) -> Option<String> {
        let is_suitable = |place: &Variable| kind != Kind::Inout || place.is_writable();
        let alias = self.rng.bool().then(|| {
            let globals = std::mem::take(&mut self.globals);
            let alias = self.nested(self.context, |this| {
                this.scope.clone_from(passed);
                this.place(ty, is_suitable)
            });
            self.globals = globals;
            alias
        });
        let wants_place = kind == Kind::Inout || !self.one_in(3);
        let place = alias.flatten().or_else(|| self.place(ty, is_suitable).filter(|_| wants_place));
        passed.extend(place.clone().map(|name| Variable { name, ty, kind: Kind::Constant }));
        place.or_else(|| (kind != Kind::Inout).then(|| self.expression(ty)))
    }

    /// Writes a new function, if the program has room for one.
    fn function(&mut self, result: Type, takes_result: bool) -> Option<Function> {
        if self.functions.len() >= MAX_FUNCTIONS || self.statements_left == 0 {
            return None;
        }
        let (nesting, throws) = (self.context.nesting.checked_sub(1)?, self.context.is_tried);
        let name = self.fresh("f");
        let mut function =
            Function { name, receiver: None, params: Vec::new(), result, throws, recurses: false, text: String::new() };
        let context = Context { result: Some(result), may_throw: throws, nesting, depth: 1, ..Context::default() };
        let body = self.nested(context, |this| {
            this.scope.clear();
            let idiom = this.rng.choice(idioms_for(result)).filter(|_| this.rng.u8(..3) != 0);
            match idiom {
                Some(idiom) => this.idiomatic_body(&mut function, idiom),
                None => Some(this.free_body(&mut function, takes_result)),
            }
        })?;
        function.text = self.function_text(&function, &body);
        self.functions.push(function.clone());
        Some(function)
    }

    fn idiomatic_body(&mut self, function: &mut Function, idiom: &'static str) -> Option<String> {
        function.recurses = true;
        function.params = [(); 2].map(|()| self.variable(function.result, Kind::Constant)).into();
        self.scope.clone_from(&function.params);
        let [first, second] = [0, 1].map(|index| function.params[index].name.clone());
        let bindings = self.about(function.result);
        let again = format!("{}{}", if function.throws { "try " } else { "" }, function.name);
        self.statements_left = self.statements_left.saturating_sub(2);
        self.fill(idiom, bindings.with("first", first).with("second", second).with("again", again))
    }

    fn free_body(&mut self, function: &mut Function, takes_result: bool) -> String {
        let object = Type::Object(self.rng.usize(..CLASSES));
        let is_mutating = self.has(Feature::Structs) && (function.result == Type::Int || self.one_in(4));
        function.receiver = if is_mutating { Some(Type::Pair) } else { self.one_in(4).then_some(object) };
        let mut types = Vec::from_iter(takes_result.then_some(function.result));
        types.extend((0..self.rng.usize(..3)).map(|_| if self.one_in(3) { self.any_type() } else { object }));
        function.params = types.into_iter().map(|ty| self.variable(ty, Kind::Constant)).collect();
        if !is_mutating && self.one_in(3) {
            let ty = self.any_type();
            function.params.push(self.variable(ty, Kind::Inout));
        }
        let kind = if is_mutating { Kind::Inout } else { Kind::Constant };
        self.scope.extend(function.receiver.map(|ty| Variable { name: "self".into(), ty, kind }));
        self.scope.extend(function.params.iter().cloned());
        format!("{}\nreturn {}", self.statements(1..5), self.expression(function.result))
    }

    fn function_text(&mut self, function: &Function, body: &str) -> String {
        let param = |param: &Variable| {
            let modifier = match (param.kind, param.ty) {
                (Kind::Inout, _) => "inout ",
                (_, Type::Action) => "@escaping ",
                _ => "",
            };
            format!("_ {}: {modifier}{}", param.name, param.ty.name())
        };
        let depth = function.recurses.then(|| "_ depth: Int".to_owned());
        let params: Vec<_> = depth.into_iter().chain(function.params.iter().map(param)).collect();
        // Small programs would otherwise lose most of their calls.
        let inlining = if self.rng.bool() { "@inline(never) " } else { "" };
        let mutating = if function.receiver == Some(Type::Pair) { "mutating " } else { "" };
        let (name, throws) = (&function.name, if function.throws { " throws" } else { "" });
        let (params, result) = (params.join(", "), function.result.name());
        let text = format!("{inlining}{mutating}func {name}({params}){throws} -> {result} {{\n{body}\n}}\n");
        function.receiver.map_or(text.clone(), |ty| format!("extension {} {{\n{text}}}\n", ty.name()))
    }
}
