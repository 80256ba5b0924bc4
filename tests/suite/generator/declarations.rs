//! The types, globals and functions of a generated program.

use super::idioms::list_helpers;
use super::*;

/// What every program shares.
const COMMON: &str = r#"typealias Action = () -> Int
struct Failure: Error { let culprit: K2 }
struct Pair {
var first: K1? = nil
var rest: [K2] = []
var n = 0
}
enum Choice {
case none
case one(K0)
case two(K1, Int, K2)
}
indirect enum Tree {
case empty
case leaf(K2)
case fork(Tree, Int, Tree)
}
protocol Shape { var size: Int { get } }
extension Pair: Shape { var size: Int { rest.count } }
extension K0: Shape { var size: Int { id } }
var fuel = 60
var serial = 0
func spend() -> Bool {
fuel -= 1
return fuel > 0
}
func mix(_ a: Int, _ b: Int) -> Int { (a &* 31 &+ b) & 1023 }
func weigh(_ tree: Tree) -> Int {
switch tree {
case .empty: return 0
case .leaf(let leaf): return leaf.id
case let .fork(left, n, right): return mix(weigh(left), mix(n, weigh(right)))
}
}
func grow(_ tree: Tree, _ key: Int, _ leaf: K2) -> Tree {
guard case let .fork(left, n, right) = tree else { return .fork(tree, key, .leaf(leaf)) }
if key < n { return .fork(grow(left, key, leaf), n, right) }
return key == n ? tree : .fork(left, n, grow(right, key, leaf))
}
@inline(never) func lend<T>(_ value: T) { fuel -= 1 }
func now(_ body: () -> Int) -> Int { body() }
@inline(never) func apart(_ body: () -> Int) -> Int { body() }
"#;

impl Generator {
    pub(super) fn program(&mut self) -> String {
        let mut program = COMMON.to_owned();
        for _ in 0..self.rng.usize(2..7) {
            program += &self.global();
        }
        for _ in 0..self.rng.usize(2..7) {
            program += &if self.one_in(3) { self.idiom() } else { self.function() };
        }
        for class in 0..CLASSES {
            program += &self.class_declaration(class);
        }
        let body = self.nested(Context { nesting: 3, ..Context::default() }, |this| {
            let objects: String = (0..CLASSES).map(|class| this.local(Type::Object(class))).collect();
            objects + &this.statements(6..16)
        });
        program + &format!("func run() {{\n{body}}}\nrun()\nprint(\"end\", serial)\n")
    }

    /// Globals start empty, since a deinit that ran during their initialisation could read a later one.
    fn global(&mut self) -> String {
        let class = self.class();
        let ty = match self.any_type() {
            Type::Object(_) | Type::Shape => Type::Optional(class),
            other => other,
        };
        let is_weak = ty == Type::Optional(class) && self.classes[class].is_watched && self.one_in(2);
        let name = self.declare(ty, if is_weak { Kind::Weak } else { Kind::Mutable });
        format!("{}var {name}: {} = {}\n", if is_weak { "weak " } else { "" }, ty.name(), empty(ty))
    }

    fn class_declaration(&mut self, index: usize) -> String {
        let mut text = format!("{}class K{index} {{\nlet id: Int\n", if index == 0 { "" } else { "final " });
        for (name, ty, kind) in self.fields(Type::Object(index)) {
            text += &match kind {
                Kind::Constant => format!("let {name}: {}\n", ty.name()),
                Kind::Weak => format!("weak var {name}: {}\n", ty.name()),
                _ => format!("var {name}: {} = {}\n", ty.name(), empty(ty)),
            };
        }
        let peer = self.classes[index].peer;
        text += &format!("init(_ fixed: K{peer}? = nil) {{\nserial += 1\nid = serial\nself.fixed = fixed\n}}\n");
        text += &list_helpers(index);
        text += &format!("func poke() -> Int {{\n{}}}\n", self.method(index));
        if self.classes[index].has_deinit {
            text += &self.deinit("deinit");
        }
        text += "}\n";
        if index == 0 {
            let deinit = if self.one_in(3) { self.deinit("sub") } else { String::new() };
            text +=
                &format!("final class Sub: K0 {{\noverride func poke() -> Int {{\n{}}}\n{deinit}}}\n", self.method(0));
        }
        text
    }

    fn method(&mut self, class: usize) -> String {
        self.nested(Context { result: Some(Type::Int), nesting: 1, ..Context::default() }, |this| {
            this.scope.push(Variable { name: "self".into(), ty: Type::Object(class), kind: Kind::Constant });
            this.fuelled_body()
        })
    }

    /// The body of something that may be reached again from within itself.
    pub(super) fn fuelled_body(&mut self) -> String {
        format!(
            "guard spend() else {{ return 0 }}\n{}return {}\n",
            self.statements(0..3),
            self.expression(Type::Int, 1)
        )
    }

    fn deinit(&mut self, word: &str) -> String {
        let meddling = match self.one_in(3) {
            true => self.nested(Context::default(), |this| format!("if spend() {{\n{}}}\n", this.statements(1..3))),
            false => String::new(),
        };
        format!("deinit {{\nprint(\"{word}\", id)\n{meddling}}}\n")
    }

    fn function(&mut self) -> String {
        let mut params: Vec<_> = (0..self.rng.usize(..4)).map(|_| (self.any_type(), Kind::Constant)).collect();
        if let Some(param) = params.last_mut().filter(|_| self.rng.u8(..3) == 0) {
            param.1 = Kind::Inout;
        }
        let function = Function {
            name: format!("f{}", self.functions.len()),
            receiver: self.one_in(3).then(|| self.class()),
            result: params.first().map(|param| param.0).filter(|_| self.rng.bool()).unwrap_or_else(|| self.any_type()),
            params,
            throws: self.one_in(5),
            recurses: self.one_in(4),
        };
        let context =
            Context { result: Some(function.result), may_throw: function.throws, nesting: 2, ..Context::default() };
        let text = self.nested(context, |this| this.function_text(&function));
        self.functions.push(function);
        text
    }

    /// Small programs would otherwise lose most of their calls.
    pub(super) fn inlining(&mut self) -> &'static str {
        if self.one_in(3) { "@inline(never) " } else { "" }
    }

    fn function_text(&mut self, function: &Function) -> String {
        self.scope.extend(function.receiver.map(|class| Variable {
            name: "self".into(),
            ty: Type::Object(class),
            kind: Kind::Constant,
        }));
        let mut params: Vec<_> = function.recurses.then(|| "_ depth: Int".to_owned()).into_iter().collect();
        for &(ty, kind) in &function.params {
            let modifier = if kind == Kind::Inout {
                "inout "
            } else if ty == Type::Action {
                "@escaping "
            } else {
                ""
            };
            params.push(format!("_ {}: {modifier}{}", self.declare(ty, kind), ty.name()));
        }
        let mut body = String::new();
        if function.recurses {
            body = format!("if depth <= 0 {{ return {} }}\n", self.expression(function.result, 1));
            self.context.recursion = Some(function.clone());
        }
        body += &self.statements(0..5);
        body += &format!("return {}\n", self.expression(function.result, 2));
        let (name, throws, result) =
            (&function.name, if function.throws { " throws" } else { "" }, function.result.name());
        let inlining = self.inlining();
        let text = format!("{inlining}func {name}({}){throws} -> {result} {{\n{body}}}\n", params.join(", "));
        function.receiver.map_or(text.clone(), |class| format!("extension K{class} {{\n{text}}}\n"))
    }
}

/// A value of the type that holds no object.
pub(super) fn empty(ty: Type) -> String {
    match ty {
        Type::Int => "0".into(),
        Type::Object(class) => format!("K{class}()"),
        Type::Optional(class) => format!("Optional<K{class}>.none"),
        Type::Array(class) => format!("[K{class}]()"),
        Type::Table => "[Int: K2]()".into(),
        Type::Text => "\"\"".into(),
        Type::Pair | Type::Shape => "Pair()".into(),
        Type::Tree => "Tree.empty".into(),
        Type::Choice => "Choice.none".into(),
        Type::Action => "{ 0 }".into(),
    }
}
