//! Generated expressions, which prefer to mention what already exists.

use super::declarations::empty;
use super::*;

impl Generator {
    /// An expression of exactly this type, nested at most `depth` deep.
    pub(super) fn expression(&mut self, ty: Type, depth: u32) -> String {
        let found = match self.rng.u8(..10) {
            0..6 => self.place(ty, false).map(|place| place.0),
            6..8 if depth > 0 => self.call(Some(ty), depth - 1),
            _ => None,
        };
        found.unwrap_or_else(|| if depth == 0 { empty(ty) } else { self.compound(ty, depth - 1) })
    }

    /// A variable, or a field up to two steps from one.
    pub(super) fn place(&mut self, ty: Type, to_write: bool) -> Option<(String, Kind)> {
        let mut places: Vec<_> =
            self.scope.iter().map(|variable| (variable.name.clone(), variable.ty, variable.kind)).collect();
        let mut layer = 0..places.len();
        for _ in 0..self.rng.u8(..3) {
            for index in layer.clone() {
                let (base, base_type, base_kind) = places[index].clone();
                for (name, ty, kind) in self.fields(base_type) {
                    let kind = if base_type == Type::Pair && base_kind == Kind::Constant { base_kind } else { kind };
                    places.push((format!("{base}.{name}"), ty, kind));
                }
            }
            layer = layer.end..places.len();
        }
        places.retain(|place| place.1 == ty && !(to_write && place.2 == Kind::Constant));
        self.rng.choice(places).map(|(place, _, kind)| (place, kind))
    }

    /// A call of an earlier function, or of this one with a smaller depth.
    pub(super) fn call(&mut self, result: Option<Type>, depth: u32) -> Option<String> {
        let may_throw = self.context.may_throw;
        let is_suitable =
            |function: &&Function| result.is_none_or(|ty| ty == function.result) && (may_throw || !function.throws);
        let recursion = self.context.recursion.clone().filter(|function| is_suitable(&function) && self.rng.bool());
        let (function, levels) = match recursion {
            // One recursive call a body, and none in a loop, keeps the run short.
            Some(_) if self.context.in_loop => return None,
            Some(_) => (self.context.recursion.take()?, "depth - 1".into()),
            None => {
                let function = self.rng.choice(self.functions.iter().filter(is_suitable).collect::<Vec<_>>())?.clone();
                (function, self.rng.u8(..4).to_string())
            }
        };
        self.call_of(&function, levels, None, depth)
    }

    /// `place = f(place, …)`, whose argument may take the count that the place is about to lose.
    pub(super) fn feedback(&mut self) -> Option<String> {
        let is_suitable = |function: &&Function| {
            function.params.first() == Some(&(function.result, Kind::Constant)) && !function.throws
        };
        let function = self.rng.choice(self.functions.iter().filter(is_suitable).collect::<Vec<_>>())?.clone();
        let ((place, _), levels) = (self.place(function.result, true)?, self.rng.u8(1..4).to_string());
        let call = self.call_of(&function, levels, Some(place.clone()), 1)?;
        Some(match function.result {
            Type::Optional(class) if self.rng.bool() => {
                format!("{place} = K{class}.chain(4)\n{place} = {call}\nprint(K{class}.trail({place}))\n")
            }
            _ => format!("{place} = {call}\n"),
        })
    }

    fn call_of(
        &mut self,
        function: &Function,
        levels: String,
        mut first: Option<String>,
        depth: u32,
    ) -> Option<String> {
        let mut args = Vec::from_iter(function.recurses.then_some(levels));
        let receiver =
            function.receiver.map(|class| self.expression(Type::Object(class), depth) + ".").unwrap_or_default();
        for &(ty, kind) in &function.params {
            args.push(if kind == Kind::Inout {
                format!("&{}", self.place(ty, true)?.0)
            } else {
                first.take().unwrap_or_else(|| self.expression(ty, depth))
            });
        }
        let call = format!("{receiver}{}({})", function.name, args.join(", "));
        Some(if function.throws { format!("(try {call})") } else { call })
    }

    pub(super) fn condition(&mut self) -> String {
        let class = self.class();
        match self.rng.u8(..5) {
            0 => format!("{} != nil", self.expression(Type::Optional(class), 1)),
            1 => format!("{} === {}", self.expression(Type::Object(class), 1), self.expression(Type::Object(class), 0)),
            _ => format!("{} % 3 != 0", self.expression(Type::Int, 1)),
        }
    }

    fn compound(&mut self, ty: Type, depth: u32) -> String {
        let choice = self.rng.u8(..6);
        // `??` rethrows, so a `try` within its right side is not enough.
        let attempt = if self.context.may_throw { "try " } else { "" };
        let mut part = |ty| self.expression(ty, depth);
        match (ty, choice) {
            (Type::Int, _) => self.number(depth),
            (Type::Action, _) => self.action(depth),
            (Type::Shape, 0..3) => format!("({} as any Shape)", part(Type::Object(0))),
            (Type::Shape, _) => format!("({} as any Shape)", part(Type::Pair)),
            (_, 0) => format!("({} % 2 == 0 ? {} : {})", part(Type::Int), part(ty), part(ty)),
            (Type::Object(0), 1) => "(Sub() as K0)".into(),
            (Type::Object(class), 2) => format!("({attempt}{} ?? {})", part(Type::Optional(class)), part(ty)),
            (Type::Object(class), _) => {
                format!("K{class}({})", self.expression(Type::Optional(self.classes[class].peer), depth))
            }
            (Type::Optional(class), 1) => format!("{}.first", part(Type::Array(class))),
            (Type::Optional(_), 2) => format!("({}?.next)", part(ty)),
            (Type::Optional(2), 3) => {
                format!("{}[{} % 3]", self.expression(Type::Table, depth), self.expression(Type::Int, 0))
            }
            (Type::Optional(class), 4) => format!("K{class}.chain({})", self.rng.u8(1..5)),
            (Type::Optional(class), _) => {
                format!("Optional<K{class}>.some({})", self.expression(Type::Object(class), depth))
            }
            (Type::Array(_), 1) => format!("({} + {})", part(ty), part(ty)),
            (Type::Array(_), 2) => format!("{}.filter({{ $0.id % 2 == 0 }})", part(ty)),
            (Type::Array(class), _) => format!("[{}, {}]", part(Type::Object(class)), part(Type::Object(class))),
            (Type::Table, _) => format!("[{choice} % 3: {}]", part(Type::Object(2))),
            (Type::Text, 1) => format!("({} + {})", part(ty), part(ty)),
            (Type::Text, _) => format!("(\"too long to be inline \" + String({}))", part(Type::Int)),
            (Type::Pair, _) => {
                format!("Pair(first: {}, rest: {}, n: 1)", part(Type::Optional(1)), part(Type::Array(2)))
            }
            (Type::Tree, 1) => format!("Tree.leaf({})", part(Type::Object(2))),
            (Type::Tree, 2) => format!("Tree.fork({}, {}, {})", part(ty), part(Type::Int), part(ty)),
            (Type::Tree, _) => format!("grow({}, {}, {})", part(ty), part(Type::Int), part(Type::Object(2))),
            (Type::Choice, 1..3) => format!("Choice.one({})", part(Type::Object(0))),
            (Type::Choice, _) => format!("Choice.two({}, 2, {})", part(Type::Object(1)), part(Type::Object(2))),
        }
    }

    /// A number that depends on objects, so that a stale or freed one shows in the output.
    pub(super) fn number(&mut self, depth: u32) -> String {
        let (class, choice) = (self.class(), self.rng.u8(..16));
        let mut part = |ty| self.expression(ty, depth);
        match choice {
            0..3 => format!("{}.id", part(Type::Object(class))),
            3..5 => format!("({}?.id ?? 0)", part(Type::Optional(class))),
            5 => format!("{}.reduce(0, {{ mix($0, $1.id) }})", part(Type::Array(class))),
            6 => format!("{}.poke()", part(Type::Object(class))),
            7 => format!("weigh({})", part(Type::Tree)),
            8 => format!("({})()", part(Type::Action)),
            9 => format!("{}.size", part(Type::Shape)),
            10 => format!("{}.count", part(Type::Text)),
            11..13 => format!("K{class}.trail({})", part(Type::Optional(class))),
            13 if self.context.nesting > 0 => {
                let context =
                    Context { result: Some(Type::Int), nesting: self.context.nesting - 1, ..Context::default() };
                let caller = if self.rng.bool() { "now" } else { "apart" };
                format!("{caller}({{ () -> Int in\n{}}})", self.nested(context, Self::fuelled_body))
            }
            _ => format!("mix({}, {})", self.expression(Type::Int, depth), self.rng.u8(..9)),
        }
    }

    fn action(&mut self, depth: u32) -> String {
        let class = self.class();
        if self.context.nesting == 0 || self.one_in(4) {
            return format!("{}.poke", self.expression(Type::Object(class), depth));
        }
        let context = Context { result: Some(Type::Int), nesting: self.context.nesting - 1, ..Context::default() };
        let captured = self.expression(Type::Object(class), 0);
        self.nested(context, |this| {
            this.scope.retain(|variable| variable.kind != Kind::Inout);
            let (list, mention) = match this.rng.u8(..3) {
                0 if this.classes[class].is_watched => {
                    let name = this.declare(Type::Optional(class), Kind::Constant);
                    (format!("[weak {name} = {captured}] "), format!("print({name}?.id ?? 0)\n"))
                }
                1 => {
                    let name = this.declare(Type::Object(class), Kind::Constant);
                    (format!("[{name} = {captured}] "), format!("print({name}.id)\n"))
                }
                _ => Default::default(),
            };
            format!("({{ {list}() -> Int in\n{mention}{}}})", this.fuelled_body())
        })
    }
}
