//! Generated expressions, which prefer to mention what already exists.

use super::template::Choices;
use super::*;

const EITHER: &str = "(`condition` ? `any T` : `any T`)";

fn compounds(ty: Type) -> &'static Choices {
    match ty {
        Type::Int => &[
            (4, "`place Int`"),
            (1, "mix(`any Int`, `any Int`)"),
            (2, "`needs Subclass``any K0`.poke()"),
            (1, "now({ () -> Int in\n`closure`\n})"),
            (1, "apart({ () -> Int in\n`closure`\n})"),
        ],
        Type::Object(_) => &[
            (1, EITHER),
            (2, "`needs Subclass``needs base`(Sub() as K0)"),
            (3, "(`any K?` ?? `any K`)"),
            (3, "`K`(`any P?`)"),
        ],
        Type::Optional(_) => &[
            (1, EITHER),
            (3, "(`any K` as `K?`)"),
            (2, "(`any K?`?.next)"),
            (2, "(`K`.chain(`small`) as `K?`)"),
            (3, "`needs element``any List`.first"),
            (1, "`needs element``any List`.last(where: { $0.id % 2 == 0 })"),
            (3, "`needs element``any Table`[`key`]"),
            (2, "`needs element``place Bag`.first"),
            (2, "(`any Shape` as? `K`)"),
        ],
        Type::List => &[
            (1, EITHER),
            (6, "([`any E`, `any E`] as List)"),
            (1, "(`any List` + `any List`)"),
            (1, "`any List`.filter({ $0.id % 2 == 0 })"),
            (1, "`any List`.map({ (`x=let E`: `E`) -> `E` in\n`gap sealed`\nreturn `x`.next ?? `x`\n})"),
            (1, "`any List`.compactMap({ (item: `E`) -> `E?` in item.next })"),
            (1, "`any List`.sorted(by: { $0.id > $1.id })"),
            (1, "List(`any List`.dropFirst())"),
            (1, "List(`any List`.reversed())"),
        ],
        Type::Table => {
            &[(3, "([`key`: `any E`] as Table)"), (1, "`any Table`.mapValues({ (item: `E`) in item.next ?? item })")]
        }
        Type::Bag => &[(3, "([`any E`] as Bag)"), (1, "`any Bag`.union(`any Bag`)")],
        Type::Text => &[(1, "(`any T` + `any T`)"), (2, "(\"too long to be inline \" + String(`any Int`))")],
        Type::Pair => &[(1, EITHER), (4, "Pair(first: `any E?`, second: `any E?`)")],
        Type::Tree => &[
            (1, "Tree.leaf(`any E`)"),
            (1, "Tree.fork(`any T`, `small`, `any T`)"),
            (3, "grow(`any T`, `small`, `any E`)"),
        ],
        Type::Choice => &[(1, EITHER), (2, "Choice.one(`any K0`)"), (2, "Choice.two(`any K1`, `small`, `any K0`)")],
        Type::Shape => &[(2, "(`any K` as Shape)"), (2, "(`any Pair` as Shape)")],
        Type::Action => &[
            (1, "`any K`.poke"),
            (2, "({ () -> Int in\n`closure escaping`\n})"),
            (2, "({ [`x=let K` = `any K`] () -> Int in\nprint(`x`.id)\n`closure escaping`\n})"),
            (
                4,
                "`needs watched`({ [weak `x=let K?` = `place K`] () -> Int in
                print(`x`?.id ?? 0)
                `closure escaping`
                })",
            ),
            (1, "`needs watched`({ [unowned `x=let K` = `place K`] () -> Int in `x`.id })"),
        ],
    }
}

/// Numbers that depend on what `x` holds, so that a stale, missing or freed object shows in the output.
fn digests(ty: Type) -> &'static Choices {
    match ty {
        Type::Int => &[(1, "`x`")],
        Type::Object(_) => &[(1, "`x`.id"), (1, "`K`.trail(`x`)")],
        Type::Optional(_) => &[(1, "(`x`?.id ?? 0)"), (1, "`K`.trail(`x`)")],
        Type::List => &[(1, "`x`.count"), (2, "`x`.reduce(0, { mix($0, $1.id) })")],
        Type::Table => &[(1, "`x`.count"), (2, "(`x`[`key`]?.id ?? 0)")],
        Type::Bag => &[(1, "`x`.count"), (1, "`x`.reduce(0, { (sum: Int, item: `E`) in sum &+ item.id })")],
        Type::Text => &[(1, "`x`.count")],
        Type::Pair | Type::Tree | Type::Choice | Type::Shape => &[(1, "`x`.size")],
        Type::Action => &[(1, "(`x`)()")],
    }
}

const CONDITIONS: &Choices =
    &[(2, "(`any K?` != nil)"), (1, "(`any K` === `any K`)"), (3, "(`any Int` % 3 != 0)"), (2, "(serial % 2 == 0)")];

impl Generator {
    /// An expression of exactly this type.
    pub(super) fn expression(&mut self, ty: Type) -> String {
        let Some(depth) = self.context.depth.checked_sub(1) else {
            return self.place(ty, |_| true).unwrap_or_else(|| ty.blank());
        };
        self.nested(Context { depth, ..self.context }, |this| {
            let found = match this.rng.u8(..10) {
                0..6 if ty == Type::Int => Some(this.number()),
                0..5 => this.place(ty, |_| true),
                6 => this.call(ty, None),
                _ => None,
            };
            let bindings = this.about(ty);
            found.or_else(|| this.choose(compounds(ty), &bindings)).unwrap_or_else(|| ty.blank())
        })
    }

    /// A number that depends on some object.
    pub(super) fn number(&mut self) -> String {
        let ty = self.any_type();
        let value = self.place(ty, |_| true).unwrap_or_else(|| self.expression(ty));
        self.digest(ty, value).unwrap_or_else(|| "serial".into())
    }

    pub(super) fn digest(&mut self, ty: Type, value: String) -> Option<String> {
        let bindings = self.about(ty).with("x", value);
        self.choose(digests(ty), &bindings)
    }

    pub(super) fn condition(&mut self) -> Option<String> {
        let bindings = self.about(Type::Int);
        self.nested(Context { depth: self.context.depth.min(1), ..self.context }, |this| {
            this.choose(CONDITIONS, &bindings)
        })
    }

    /// The body of something that may be reached again from within itself.
    pub(super) fn closure_body(&mut self, escapes: bool) -> Option<String> {
        let nesting = self.context.nesting.checked_sub(1)?;
        self.nested(Context { result: Some(Type::Int), nesting, depth: 1, ..Context::default() }, |this| {
            this.scope.retain(|variable| !(escapes && variable.kind == Kind::Inout));
            Some(format!("guard spend() else {{ return 0 }}\n{}\nreturn {}", this.statements(0..3), this.number()))
        })
    }
}
