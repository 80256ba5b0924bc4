//! Functions in the shapes that the passes look for, which random statements would hardly ever spell.
//!
//! Each is the body of `func (_ depth: Int, _ first: T, _ second: T) -> T`, which calls itself as `again`. What lands
//! in a gap may or may not break the condition that makes a pass legal.

use super::Type;

pub fn idioms_for(ty: Type) -> Vec<&'static str> {
    match ty {
        Type::Object(_) => OBJECTS.into(),
        Type::Optional(_) => LISTS.into(),
        Type::Tree => TREES.into(),
        _ => Vec::new(),
    }
}

/// The two parameters are often one object.
const OBJECTS: [&str; 5] = [
    // Read through one, and swap through the other.
    "var `keep=name`: `K?` = nil
    do {
    let `held=let K?` = `first`.next
    lend(`held`)
    swap(&`keep`, &`second`.next)
    `gap`
    `first`.next = nil
    }
    `gap`
    print(depth)
    return `second`",
    // Read through one, and overwrite through both.
    "let `held=let K?` = `first`.next
    `second`.next = `any K?`
    `gap`
    `first`.next = nil
    return `held` ?? `first`",
    // Store a new object, and go on using it.
    "let `new=let K` = `K`()
    `first`.next = `new`
    `gap`
    if depth % 2 == 0 { `second`.next = nil }
    `new`.n += 1
    return `second`",
    // Recur through a closure that captures the parameters.
    "if depth == 0 { return `first` }
    `gap`
    print(apart({ () -> Int in
    `gap sealed`
    return mix(`first`.id, `K`.trail(`second`.next))
    }))
    return `again`(depth - 1, `second`, `first`.next ?? `first`)",
    // Lend an object that need not leave the frame.
    "let `local=let K` = `K`(`first`.peer)
    `local`.next = `second`
    `gap`
    print(`K`.trail(`local`))
    return `local`.next ?? `first`",
];

const LISTS: [&str; 8] = [
    // Rebuild the rest of the list, as an insertion into a tree does.
    "guard let `node=let K` = `first`, depth > 0 else { return `second` }
    `gap`
    `node`.next = `again`(depth - 1, `node`.next, `second`)
    `gap`
    return `node`",
    // The same, with one list only.
    "guard let `node=let K` = `first`, depth > 0 else { return `K`() }
    `node`.next = `again`(depth - 1, `node`.next, nil)
    return `node`",
    // The same, and then rotate.
    "guard let `node=let K` = `first`, depth > 0 else { return `K`() }
    `node`.next = `again`(depth - 1, `node`.next, `second`)
    guard let `pivot=let K` = `node`.next, `pivot`.id % 2 == 0 else { return `node` }
    `gap`
    `node`.next = `pivot`.next
    `gap`
    `pivot`.next = `node`
    return `pivot`",
    // Merge.
    "let `head=let K` = `K`()
    var `tail=var K` = `head`, `left=var K?` = `first`, `right=var K?` = `second`
    for _ in 0..<depth + 3 {
    guard let `a=let K` = `left`, let `b=let K` = `right` else { break }
    if `a`.id % 3 < `b`.id % 3 {
    `tail`.next = `a`
    `gap loop`
    `tail` = `a`
    `left` = `a`.next
    } else {
    `tail`.next = `b`
    `tail` = `b`
    `right` = `b`.next
    }
    `gap loop`
    }
    `tail`.next = `left` ?? `right`
    return `head`.next",
    // Reverse.
    "var `cursor=var K?` = `first`, `done=var K?` = `second`
    for _ in 0..<depth + 3 {
    guard let `node=let K` = `cursor` else { break }
    `cursor` = `node`.next
    `gap loop`
    `node`.next = `done`
    `done` = `node`
    `gap loop`
    }
    return `done`",
    // Cut the list in two, and join the halves the other way round.
    "guard let `node=let K` = `first`, let `pivot=let K` = `node`.next, depth > 0 else { return `first` }
    let `rest=let K?` = `pivot`.next
    `gap`
    `pivot`.next = nil
    `gap`
    return `again`(depth - 1, `rest`, `node`) ?? `second`",
    // Drop some nodes.
    "guard let `head=let K` = `first` else { return `second` }
    var `tail=var K` = `head`
    for _ in 0..<depth + 3 {
    guard let `node=let K` = `tail`.next else { break }
    `gap loop`
    if `node`.id % 2 == 0 { `tail`.next = `node`.next } else { `tail` = `node` }
    `gap loop`
    }
    return `head`",
    // Go down as far as asked, making what is missing, as a trie does.
    "var `tail=var K` = `first` ?? `K`()
    for _ in 0..<depth {
    if let child = `tail`.next {
    `tail` = child
    } else {
    let `node=let K` = `K`()
    if `tail`.id % 4 != 0 { `tail`.next = `node` }
    `gap loop`
    `tail` = `node`
    }
    `gap loop`
    }
    `tail`.n += `tail`.id
    print(`tail`.n)
    return `first`",
];

const TREES: [&str; 2] = [
    // Rebuild a path.
    "let seed = Tree.fork(`second`, depth, .empty)
    guard case let .fork(`left=let Tree`, n, `right=let Tree`) = `first`, depth > 0 else { return seed }
    `gap`
    if n % 2 == 0 { return .fork(`again`(depth - 1, `left`, `second`), n, `right`) }
    `gap`
    return .fork(`left`, n + 1, `again`(depth - 1, `right`, `any Tree`))",
    // Rotate.
    "switch `first` {
    case let .fork(.fork(`a=let Tree`, m, `b=let Tree`), n, `c=let Tree`):
    `gap`
    return .fork(`a`, m, .fork(`b`, n, `c`))
    case let .fork(`d=let Tree`, n, _) where n == depth:
    `gap`
    return `d`
    default:
    return .fork(`first`, depth, `second`)
    }",
];
