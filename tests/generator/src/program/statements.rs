//! Generated statements. Each is whole lines, so that shrinking can delete it.

use std::ops::Range;

use super::template::Choices;
use super::types::weighted;
use super::*;

/// On any type.
const GENERAL: &Choices = &[
    (4, "let `let T`: `T` = `any T`"),
    (6, "var `var T`: `T` = `any T`"),
    (10, "`slot T` = `any T`"),
    (5, "_ = `call T`"),
    (2, "lend(`any T`)"),
    (3, "print(`any Int`)"),
    (2, "if `condition` { `exit` }"),
    // The argument may take the count that its slot is about to lose.
    (6, "`x=slot T` = `call T x`"),
    (3, "swap(&`x=slot T`, &`other T x`)"),
    (1, "(`x=slot T`, `y=other T x`) = (`y`, `x`)"),
    (3, "let `held=let T`: `T` = `x=slot T`\n`x` = `y=slot T`\n`gap`\n`y` = `held`"),
    (3, "let `held=let T`: `T` = `x=slot T`\n`gap`\nlend(`held`)\n`gap`\n`x` = `any T`"),
    (1, "let `held=let T`: `T` = `x=slot T`\nfor _ in 0..<serial % 3 {\nlend(`held`)\n`gap loop`\n}\n`x` = `any T`"),
    (2, "let `new=let T`: `T` = `any T`\n`slot T` = `new`\n`gap`\nprint(`digest T new`)"),
    // The next trip reads what this one wrote.
    (2, "for _ in 0..<3 {\nlet `old=let T`: `T` = `x=slot T`\n`gap loop`\n`x` = `any T`\nprint(`digest T old`)\n}"),
];

const OBJECTS: &Choices = &[
    (3, "`slot K?` = nil"),
    (2, "`place K?`?.next = `any K?`"),
    (1, "`place K`.n += 1"),
    // A variable that is never read only keeps its object alive.
    (
        2,
        "var `keep=name`: `K?` = nil
        do {
        let `held=let K?` = `x=slot K?`
        lend(`held`)
        swap(&`keep`, &`slot K?`)
        `x` = nil
        }",
    ),
    (3, "print(`call K`.id)"),
    (2, "`x=slot K` = `call K x`"),
    (4, "`x=slot K?` = `K`.chain(4)\n`x` = `call K? x`\nprint(`K`.trail(`x`))"),
    (1, "let `x=let K`: `K`; if let old = `y=slot K?` { `x` = old } else { `x` = `K`() }"),
    (1, "let `x=let K`: `K`; if let old = `y=slot K?` { `x` = old } else { `x` = `K`(); `y` = `x` }"),
    (5, "`needs watched`weak var `x=weak K?`: `K?` = `place K?`\n`body`\nprint(`x`?.id ?? 0)"),
    (
        3,
        "`needs watched`weak var `x=weak K?`: `K?`
        do {
        let `y=let K` = `K`()
        `x` = `y`
        `gap`
        }
        print(`x`?.id ?? 0)",
    ),
    (2, "`needs watched`unowned let `x=let K`: `K` = `place K`\n`gap`\nprint(`x`.id)"),
    (4, "`needs watched`let `x=let K`: `K` = `any K`\nprint(now({ [weak `x`] () -> Int in `x`?.id ?? 0 }))"),
    (1, "`needs watched`let `x=let K`: `K` = `any K`\nprint(now({ [unowned `x`] () -> Int in `x`.id }))"),
    (9, "`needs probed`print(isKnownUniquelyReferenced(&`strong K?`))"),
    (5, "`needs probed`var `x=var K`: `K` = `any K`\n`gap`\nprint(isKnownUniquelyReferenced(&`x`))"),
    (1, "print(apart({ () -> Int in\n`closure`\n}))"),
];

const CONTROL: &Choices = &[
    (2, "if `condition` {\n`body`\n} else {\n`body`\n}"),
    (4, "if let `let K` = (`any K?`) {\n`body`\n}"),
    (2, "`needs result`guard let `let K` = (`any K?`) else { `exit` }"),
    (2, "for _ in 0..<`small` {\n`body loop`\n}"),
    (3, "var `x=var K?`: `K?` = `any K?`\nwhile let `y=let K` = `x`, spend() {\n`body loop`\n`x` = `y`.next\n}"),
    // A search that changes things only when it finds.
    (
        2,
        "var `x=name`: `K?` = `place K?`
        while let `y=let K` = `x`, spend() {
        if `y`.id % 3 == 0 {
        `slot K?` = `y`.next
        `gap`
        print(`y`.id)
        break
        }
        `x` = `y`.next
        }",
    ),
    (1, "repeat {\n`body loop`\n} while spend() && fuel % 3 != 0"),
    (1, "do {\n`body`\n}"),
    (1, "defer {\n`body sealed`\n}"),
];

fn featured(feature: Feature) -> &'static Choices {
    match feature {
        Feature::Arrays => &[
            (5, "`slot List`.append(`any E`)"),
            (2, "_ = `slot List`.popLast()"),
            (1, "`slot List`.removeAll()"),
            (1, "`slot List`.removeAll(where: { $0.id % 2 == 0 })"),
            (1, "`slot List`.insert(`any E`, at: 0)"),
            (1, "`slot List`.sort(by: { $0.id > $1.id })"),
            (1, "`slot List`.reverse()"),
            (2, "if !`x=slot List`.isEmpty { `x`[0] = `place E` }"),
            (1, "if !`x=slot List`.isEmpty { `x`[0].next = `place E?` }"),
            (1, "if !`x=slot List`.isEmpty { advance(&`x`[0]) }"),
            (1, "if `x=slot List`.count > 1 { `x`.swapAt(0, 1) }"),
            (1, "var `y=name` = `x=slot List`.dropFirst()\n`gap`\n`y`.append(`any E`)\n`x` = List(`y`)"),
            (3, "for `let E` in (`any List`) where spend() {\n`body loop`\n}"),
            (1, "`any List`.forEach({ (`let E`: `E`) in\n`body sealed`\n})"),
            (2, "for i in 0..<3 where i < `x=slot List`.count {\nlet `y=let E` = `x`[i]\n`gap loop`\nprint(`y`.id)\n}"),
        ],
        Feature::Dictionaries => &[
            (4, "`slot Table`[`key`] = `any E?`"),
            (1, "_ = `slot Table`.removeValue(forKey: `key`)"),
            (1, "_ = `slot Table`.updateValue(`any E`, forKey: `key`)"),
            (1, "`slot Table`[`key`]?.next = nil"),
            (2, "advance(&`slot Table`[`key`, default: `E`()])"),
            (1, "for (_, `let E`) in (`any Table`) where spend() {\n`body loop`\n}"),
        ],
        Feature::Sets => &[
            (3, "_ = `slot Bag`.insert(`any E`)"),
            (1, "_ = `slot Bag`.remove(`any E`)"),
            (1, "_ = `slot Bag`.update(with: `any E`)"),
            (1, "print(`place Bag`.contains(`any E`))"),
        ],
        Feature::Strings => {
            &[(1, "`slot String` += \" and long enough to need a buffer\""), (1, "print(`place String`)")]
        }
        Feature::Structs => &[
            (2, "var `var Pair`: Pair = `any Pair`"),
            (4, "_ = `call Int`"),
            (2, "swap(&`x=own Pair`.first, &`x`.second)"),
            // A closure mentions one part of a variable while another part is being changed.
            (2, "change(&`x=own Pair`.first, { `x`.second })"),
            (
                6,
                "func `f=name`(_ part: inout `E?`) { part = `E`(); print(now({ `x=lent Pair`.n })) }
                `f`(&`x`.first)
                print(now({ `x`.size }))",
            ),
            (1, "var `y=name`: Pair? = `any Pair`\n`y`?.first = `any E?`\nprint(`y`?.size ?? 0)"),
        ],
        Feature::Counts => &[
            (1, "var `var Pair`: Pair = `any Pair`"),
            (2, "_ = `call Int`"),
            (4, "`x=own Pair`.counts?[`small`, default: `x`.n] += 1\nprint(`x`.size)"),
            (1, "`slot Pair`.counts?[`small`, default: 2] += 1"),
        ],
        Feature::Trees => &[
            (3, "`x=slot Tree` = grow(`x`, `small`, `any E`)"),
            (2, "if case let .fork(`let Tree`, _, `let Tree`) = (`any Tree`) {\n`body`\n}"),
            (
                2,
                "if case let .fork(`a=let Tree`, _, `b=let Tree`) = `x=slot Tree` {
                `gap`
                `x` = .fork(`b`, 1, `a`)
                `gap`
                }",
            ),
        ],
        Feature::Enums => &[
            (
                1,
                "switch (`any Choice`) {
                case .one(let `let K0`):
                `body`
                case let .two(`let K1`, _, `let K0`):
                `body`
                default: break
                }",
            ),
            (1, "if case let .two(_, _, `y=let K0`) = `x=slot Choice` {\n`x` = .one(`y`)\n`gap`\n}"),
        ],
        Feature::Existentials => &[(1, "if let `let K` = `any Shape` as? `K` {\n`body`\n}")],
        Feature::Closures => {
            &[(1, "let `x=let Action`: Action = `any Action`\n`gap`\nprint(`x`())"), (1, "print(`place Action`())")]
        }
        Feature::Subclass => {
            &[(1, "print(`any K0`.poke())"), (1, "if let `x=name` = `any K0` as? Sub { print(`x`.id) }")]
        }
        Feature::Throwing => &[
            (2, "do {\n`body try`\n} catch {\nprint((error as? Failure)?.culprit.id ?? 0)\n}"),
            (3, "`slot T` = try `try T`"),
            (2, "let `let T`: `T` = try `try T`"),
            (2, "`needs throws`if `condition` { throw Failure(culprit: `any E`) }"),
            (2, "`needs throws``x=slot T` = try risky(`x`)"),
        ],
        // Each function comes before the variable that it is lent, so it cannot capture it too.
        Feature::NestedFunctions => &[
            (
                3,
                "func `f=name`(_ `inout T`: inout `T`) {
                `body sealed`
                }
                var `x=var T`: `T` = `any T`
                `gap`
                `f`(&`x`)
                print(now({ `digest T x` }))",
            ),
            (2, "func `f=name`(_ `let K?`: `K?`) {\n`body sealed`\n}\n`f`(`any K?`)\n`gap`\n`f`(`place K?`)"),
        ],
        // Either thread may run a block, and the outcome is the same.
        Feature::Threads => &[
            (
                3,
                "`needs outermost`DispatchQueue.concurrentPerform(iterations: 2) { trip in
                if trip == 0 { return }
                `body sealed`
                }",
            ),
            (
                2,
                "`needs outermost`DispatchQueue.concurrentPerform(iterations: 2) { _ in
                lock.lock(); defer { lock.unlock() }
                `body sealed`
                }",
            ),
            (
                2,
                "`needs outermost`let `y=let T`: `T` = `x=slot T`
                elsewhere({ () -> Int in
                `x` = `any T`
                return 0
                })
                print(`digest T y`)",
            ),
            (2, "`needs outermost`var `x=var T`: `T` = `any T`\nreplaceElsewhere(&`x`, `any T`)"),
            // The other thread writes the very variable that this one has been lent.
            (
                9,
                "`needs outermost``x=global T` = `any T`
                let `y=name` = across(&`x`, { () -> Int in
                `x` = `any T`
                return 0
                })
                print(`digest T y`)",
            ),
            (1, "`needs outermost`joined({ () -> Int in\n`closure escaping`\n})"),
        ],
    }
}

impl Generator {
    pub(super) fn statements(&mut self, count: Range<usize>) -> String {
        let count = self.rng.usize(count);
        (0..count).filter_map(|_| self.statement()).collect::<Vec<_>>().join("\n")
    }

    /// Nothing once the program is long enough.
    fn statement(&mut self) -> Option<String> {
        self.statements_left = self.statements_left.checked_sub(1)?;
        let feature = self.features[self.rng.usize(..self.features.len())];
        let choices = weighted(&mut self.rng, &[(7, GENERAL), (3, OBJECTS), (3, CONTROL), (6, featured(feature))]);
        let (ty, depth) = (self.any_type(), self.rng.u32(1..3));
        let (bindings, outer) = (self.about(ty), self.context);
        self.context = Context { depth, is_tried: false, ..outer };
        let statement = self.choose(choices, &bindings).or_else(|| self.choose(GENERAL, &bindings));
        self.context = outer;
        statement
    }

    /// The statements of a block. `mode` is what a template says of it.
    pub(super) fn block(&mut self, mode: &str) -> Option<String> {
        let inner = Context { nesting: self.context.nesting.checked_sub(1)?, depth: 0, ..self.context };
        let context = match mode {
            "loop" => Context { in_loop: true, ..inner },
            "try" => Context { may_throw: true, ..inner },
            "sealed" => Context { nesting: inner.nesting, ..Context::default() },
            _ => inner,
        };
        Some(self.nested(context, |this| match this.statements(1..3) {
            none if none.is_empty() => format!("print({})", this.number()),
            statements => statements,
        }))
    }

    pub(super) fn exit(&mut self) -> Option<String> {
        const EXITS: &Choices = &[
            (3, "`needs loop`break"),
            (3, "`needs loop`continue"),
            (4, "`needs throws`throw Failure(culprit: `any E`)"),
            (4, "`needs result`return `any T`"),
        ];
        let bindings = self.about(self.context.result.unwrap_or(Type::Int));
        if self.one_in(40) { Some("fatalError()".into()) } else { self.choose(EXITS, &bindings) }
    }
}
