//! Functions that reshape a list the way people write them, which random statements would hardly ever spell.
//!
//! These are the shapes that the passes look for. Now and then a gap is filled with statements that may spoil one.

use super::*;

/// The bodies of `func name(_ depth: Int, _ first: K?, _ second: K?) -> K?`. A comment is a gap, and names what is in scope.
const IDIOMS: [&str; 7] = [
    // Rebuild the rest of the list, as an insertion into a tree does.
    "guard let node = first, depth > 0 else { return second }
    // node
    node.next = name(depth - 1, node.next, second)
    // node
    return node",
    // The same, and then rotate.
    "guard let node = first, depth > 0 else { return K() }
    node.next = name(depth - 1, node.next, second)
    guard let pivot = node.next, pivot.id % 2 == 0 else { return node }
    // node pivot
    node.next = pivot.next
    // node pivot
    pivot.next = node
    return pivot",
    // Merge.
    "let node = K()
    var tail = node
    var cursor = first
    var other = second
    for _ in 0..<depth + 3 {
    guard let pivot = cursor, let rival = other else { break }
    if pivot.id % 3 < rival.id % 3 {
    tail.next = pivot
    // pivot tail
    tail = pivot
    cursor = pivot.next
    } else {
    tail.next = rival
    tail = rival
    other = rival.next
    }
    // node cursor other
    }
    tail.next = cursor ?? other
    return node.next",
    // Reverse.
    "var cursor = first
    var other = second
    for _ in 0..<depth + 3 {
    guard let node = cursor else { break }
    cursor = node.next
    // node cursor
    node.next = other
    other = node
    // other
    }
    return other",
    // Cut the list in two, and join the halves the other way round.
    "guard let node = first, let pivot = node.next, depth > 0 else { return first }
    let rest = pivot.next
    // node pivot
    pivot.next = nil
    // node
    return name(depth - 1, rest, node) ?? second",
    // Drop some nodes.
    "guard let node = first else { return second }
    var tail = node
    for _ in 0..<depth + 3 {
    guard let pivot = tail.next else { break }
    // pivot tail
    if pivot.id % 2 == 0 { tail.next = pivot.next } else { tail = pivot }
    // pivot
    }
    return node",
    // Go down as far as asked, making what is missing, as a trie does.
    "var tail = first ?? K()
    for _ in 0..<depth {
    if let pivot = tail.next {
    tail = pivot
    } else {
    let node = K()
    if tail.id % 4 != 0 { tail.next = node }
    // node
    tail = node
    }
    // tail
    }
    tail.n += tail.id
    print(tail.n)
    return first",
];

impl Generator {
    pub(super) fn idiom(&mut self) -> String {
        let (class, name) = (self.class(), format!("f{}", self.functions.len()));
        let list = Type::Optional(class);
        let body = IDIOMS[self.rng.usize(..IDIOMS.len())].replace('K', &format!("K{class}")).replace("name", &name);
        let line = |line: &str| match line.strip_prefix("//") {
            Some(names) => self.gap(class, names),
            None => format!("{line}\n"),
        };
        let body: String = body.lines().map(str::trim).map(line).collect();
        let text = format!(
            "{1}func {name}(_ depth: Int, _ first: {0}, _ second: {0}) -> {0} {{\n{body}}}\n",
            list.name(),
            self.inlining()
        );
        let params = vec![(list, Kind::Constant); 2];
        self.functions.push(Function { name, receiver: None, params, result: list, throws: false, recurses: true });
        text
    }

    fn gap(&mut self, class: usize, names: &str) -> String {
        if !self.one_in(4) {
            return String::new();
        }
        self.nested(Context { nesting: 1, ..Context::default() }, |this| {
            this.scope.extend(names.split_whitespace().map(|name| {
                let (ty, kind) = match name {
                    "cursor" | "other" => (Type::Optional(class), Kind::Mutable),
                    "tail" => (Type::Object(class), Kind::Mutable),
                    _ => (Type::Object(class), Kind::Constant),
                };
                Variable { name: name.into(), ty, kind }
            }));
            match this.one_in(3) {
                true => format!("print(K{class}.trail({}))\n", this.expression(Type::Optional(class), 1)),
                false => this.statements(1..3),
            }
        })
    }
}

/// Members of each class: one makes a list whose nodes are all unique, and one shows a link that is missing or wrong.
pub(super) fn list_helpers(class: usize) -> String {
    "static func chain(_ length: Int) -> K? {
if length == 0 { return nil }
let head = K()
head.next = chain(length - 1)
return head
}
static func trail(_ head: K?, _ steps: Int = 6) -> Int {
guard let head, steps > 0 else { return 0 }
return mix(head.id, trail(head.next, steps - 1))
}
"
    .replace('K', &format!("K{class}"))
}
