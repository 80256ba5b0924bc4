//! The top level of a generated program.

use super::template::Bindings;
use super::*;

/// Declarations by name, which a program has only if it mentions them. Each comes before those that it mentions.
const HELPERS: &[(&str, &str)] = &[
    (
        "Shape",
        "protocol Sized { var size: Int { get } }
        typealias Shape = any Sized
        struct Blank: Sized { var size: Int { 0 } }",
    ),
    ("Shape", "extension K0: Sized { var size: Int { id } }\nextension K1: Sized { var size: Int { n } }"),
    ("Shape", "extension `Pair`: Sized {}"),
    ("List", "typealias List = [`E`]"),
    ("Table", "typealias Table = [Int: `E`]"),
    (
        "Bag",
        "typealias Bag = Set<`E`>
        extension `E`: Hashable {
        static func == (a: `E`, b: `E`) -> Bool { a.id % `keys` == b.id % `keys` }
        func hash(into hasher: inout Hasher) { hasher.combine(id % `keys`) }
        }",
    ),
    ("Action", "typealias Action = () -> Int"),
    (
        "Choice",
        "enum Choice {
        case empty, one(K0), two(K1, Int, K0)
        var size: Int {
        switch self {
        case .empty: return 0
        case .one(let one): return one.id
        case let .two(first, _, second): return mix(first.id, second.id)
        }
        }
        }",
    ),
    (
        "grow",
        "func grow(_ tree: Tree, _ key: Int, _ leaf: `E`) -> Tree {
        guard case let .fork(left, n, right) = tree else { return .fork(tree, key, .leaf(leaf)) }
        if key < n { return .fork(grow(left, key, leaf), n, right) }
        return key == n ? tree : .fork(left, n, grow(right, key, leaf))
        }",
    ),
    (
        "Tree",
        "indirect enum Tree {
        case empty, leaf(`E`), fork(Tree, Int, Tree)
        var size: Int { weigh(5) }
        func weigh(_ depth: Int) -> Int {
        if case .leaf(let leaf) = self { return leaf.id }
        guard case let .fork(left, n, right) = self, depth > 0 else { return 0 }
        return mix(left.weigh(depth - 1), mix(n, right.weigh(depth - 1)))
        }
        }",
    ),
    (
        "risky",
        "func risky<T>(_ value: T) throws -> T {
        if spend() && fuel % 2 == 0 { throw Failure(culprit: `E`()) }
        return value
        }",
    ),
    ("Failure", "struct Failure: Error { let culprit: `E` }"),
    ("advance", "func advance(_ item: inout `E`) { item = item.next ?? `E`() }"),
    ("change", "func change(_ slot: inout `E?`, _ source: () -> `E?`) { slot = source() ?? `E`() }"),
    (
        "replaceElsewhere",
        "@inline(never) func replaceElsewhere<T>(_ slot: inout T, _ new: T) {
        let old = slot
        elsewhere({ slot = new; return 0 })
        lend(old)
        }",
    ),
    (
        "elsewhere",
        "func elsewhere(_ body: () -> Int) {
        DispatchQueue.concurrentPerform(iterations: 2) { if $0 == 1 { print(body()) } }
        }",
    ),
    (
        "across",
        "@inline(never) func across<T>(_ slot: inout T, _ job: @escaping () -> Int) -> T {
        let old = slot
        joined(job)
        lend(old)
        return slot
        }",
    ),
    (
        "joined",
        "func joined(_ body: @escaping () -> Int) {
        let group = DispatchGroup()
        DispatchQueue.global().async(group: group) { print(body()) }
        group.wait()
        }",
    ),
    ("lock", "let lock = NSLock()"),
    ("lend", "@inline(never) func lend<T>(_ value: T) { fuel -= 1 }"),
    ("now", "func now(_ body: () -> Int) -> Int { body() }"),
    ("apart", "@inline(never) func apart(_ body: () -> Int) -> Int { body() }"),
    ("spend", "func spend() -> Bool { fuel -= 1; return fuel > 0 }"),
    ("mix", "func mix(_ a: Int, _ b: Int) -> Int { (a &* 31 &+ b) & 1023 }"),
];

/// One member makes a list whose nodes are all unique, and one shows a link that is missing or wrong.
const MEMBERS: &str = "let id: Int
    init(_ fixed: `P?` = nil) { serial += 1; id = serial; self.fixed = fixed }
    static func chain(_ length: Int) -> `K` {
    let head = `K`()
    if length > 1 { head.next = chain(length - 1) }
    return head
    }
    static func trail(_ head: `K?`, _ steps: Int = 6) -> Int {
    guard let head, steps > 0 else { return 0 }
    return mix(head.id &+ (head.peer?.id ?? 0), trail(head.next, steps - 1))
    }";

/// The first object of each class starts a list, so that there is something to lose.
const FIRST_OBJECT: &str = "var `var K`: `K` = `K`.chain(`small` + 1)";

impl Generator {
    pub(super) fn program(&mut self) -> String {
        let globals: String =
            (0..self.rng.usize(..3) + usize::from(self.has(Feature::Threads))).map(|_| self.global()).collect();
        let run = self.nested(Context { nesting: 3, is_outermost: true, ..Context::default() }, Self::run_body);
        let classes: String = (0..CLASSES).map(|class| self.class_declaration(class, &run)).collect();
        let functions: String = self.functions.iter().map(|function| &*function.text).collect();
        // Globals that only the top level uses may become its variables.
        let inlining = if self.one_in(3) { "@inline(__always) " } else { "" };
        let pair = self.struct_declaration();
        let mut text = format!("{globals}{classes}{pair}{functions}{inlining}func run() {{\n{run}\n}}\n");

        let bindings = self.about(Type::Int).with("keys", self.keys.to_string());
        for &(name, helper) in HELPERS {
            if mentions(&text, name) {
                text = format!("{}\n{text}", self.fill(helper, bindings.clone()).unwrap_or_default());
            }
        }
        let import = if self.has(Feature::Threads) { "import Foundation\n" } else { "" };
        format!("{import}var fuel = 40, serial = 0\n{text}run()\n")
    }

    fn run_body(&mut self) -> String {
        let mut lines = Vec::new();
        for class in 0..CLASSES {
            lines.extend(self.fill(FIRST_OBJECT, Bindings::new(class, Type::Int)));
        }
        self.context.depth = 1;
        for ty in self.featured_types() {
            let bindings = self.about(ty);
            lines.extend(self.fill("var `var T`: `T` = `any T`", bindings));
        }
        // The rest are for the classes' own code.
        while self.statements_left > 2 {
            lines.push(self.statements(1..2));
        }
        let variables: Vec<_> = self.globals.iter().chain(&self.scope).cloned().collect();
        for Variable { name, ty, .. } in self.rng.choose_multiple(variables, 3) {
            lines.extend(self.digest(ty, name).map(|digest| format!("print({digest})")));
        }
        lines.join("\n")
    }

    /// Globals start without objects, since a deinit that ran during their initialisation could read a later one.
    fn global(&mut self) -> String {
        let (ty, kind) = match self.any_type() {
            Type::Object(class) if self.classes[class].is_watched => (Type::Optional(class), Kind::Weak),
            Type::Object(class) => (Type::Optional(class), Kind::Mutable),
            other => (other, Kind::Mutable),
        };
        let global = Variable { name: self.fresh("g"), ty, kind };
        self.globals.push(global.clone());
        stored(&global)
    }

    fn class_declaration(&mut self, class: usize, run: &str) -> String {
        let has_subclass = class == 0 && self.has(Feature::Subclass);
        let fields: String = self.fields(Type::Object(class)).iter().map(stored).collect();
        let members = self.fill(MEMBERS, Bindings::new(class, Type::Int)).unwrap_or_default();
        let poke = self.poke(class, mentions(run, "poke"));
        let deinit = if self.classes[class].has_deinit { self.deinit(class) } else { String::new() };
        let finality = if has_subclass { "" } else { "final " };
        let mut text = format!("{finality}class K{class} {{\n{fields}{members}\n{poke}{deinit}}}\n");
        if has_subclass {
            let deinit = if self.one_in(3) { self.deinit(class) } else { String::new() };
            text += &format!("final class Sub: K0 {{\noverride {}{deinit}}}\n", self.poke(class, true));
        }
        text
    }

    fn poke(&mut self, class: usize, is_worth_a_body: bool) -> String {
        let body = self.nested(Context { nesting: 1, ..Context::default() }, |this| {
            this.scope.push(Variable { name: "self".into(), ty: Type::Object(class), kind: Kind::Constant });
            is_worth_a_body.then(|| this.closure_body(false)).flatten()
        });
        format!("func poke() -> Int {{\n{}\n}}\n", body.as_deref().unwrap_or("id"))
    }

    /// It may be empty, print, or also meddle with globals and the object's own fields.
    fn deinit(&mut self, class: usize) -> String {
        let body = match self.rng.u8(..6) {
            0 => String::new(),
            1..4 => "print(-id)".into(),
            _ => self.nested(Context::default(), |this| {
                let own = |field: Variable| Variable {
                    name: format!("self.{}", field.name),
                    kind: if field.kind == Kind::Mutable { Kind::Inout } else { Kind::Constant },
                    ..field
                };
                this.scope = this.fields(Type::Object(class)).into_iter().map(own).collect();
                this.statements_left += 1;
                format!("print(-id)\nif spend() {{\n{}\nprint({})\n}}", this.statements(1..2), this.number())
            }),
        };
        format!("deinit {{\n{body}\n}}\n")
    }

    fn struct_declaration(&mut self) -> String {
        if !self.has(Feature::Structs) {
            return String::new();
        }
        let fields: String = self.fields(Type::Pair).iter().map(stored).collect();
        let (counts, total) = match self.has(Feature::Counts) {
            true => ("var counts: [Int: Int]? = [:]", "counts?.values.reduce(n, +) ?? 0"),
            false => ("", "n"),
        };
        let size = format!("var size: Int {{ mix(mix(first?.id ?? 0, second?.id ?? 0), {total}) }}");
        format!("struct Pair {{\n{fields}{counts}\n{size}\n}}\n")
    }
}

/// The declaration of a field or a global.
fn stored(Variable { name, ty, kind }: &Variable) -> String {
    match kind {
        Kind::Constant => format!("let {name}: {}\n", ty.name()),
        Kind::Weak => format!("weak var {name}: {}\n", ty.name()),
        _ => format!("var {name}: {} = {}\n", ty.name(), ty.blank()),
    }
}

fn mentions(text: &str, name: &str) -> bool {
    text.contains(name) && text.split(|character: char| !character.is_alphanumeric()).any(|word| word == name)
}
