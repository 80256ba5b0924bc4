//! Generated statements. Each is whole lines, so that shrinking can delete it.

use std::ops::Range;

use super::declarations::empty;
use super::*;

impl Generator {
    pub(super) fn statements(&mut self, count: Range<usize>) -> String {
        (0..self.rng.usize(count)).map(|_| self.statement().unwrap_or_else(|| self.print())).collect()
    }

    pub(super) fn local(&mut self, ty: Type) -> String {
        let value = self.expression(ty, 2);
        let (keyword, kind) = match (ty, self.rng.u8(..12)) {
            (Type::Optional(class), 0..4) if self.classes[class].is_watched => ("weak var", Kind::Weak),
            (Type::Object(class), 0) if self.classes[class].is_watched => ("unowned let", Kind::Constant),
            (_, 0..7) => ("var", Kind::Mutable),
            _ => ("let", Kind::Constant),
        };
        format!("{keyword} {}: {} = {value}\n", self.declare(ty, kind), ty.name())
    }

    fn print(&mut self) -> String {
        format!("print({})\n", self.number(1))
    }

    fn statement(&mut self) -> Option<String> {
        let (ty, class) = (self.any_type(), self.class());
        Some(match self.rng.u8(..41) {
            0..5 => self.local(ty),
            5..11 => {
                let (target, value) = (self.place(ty, true)?.0, self.expression(ty, 2));
                // Swift rejects assigning something to itself.
                (target != value).then(|| format!("{target} = {value}\n"))?
            }
            11 => format!("{} = nil\n", self.place(Type::Optional(class), true)?.0),
            12 => format!(
                "{}?.next = {}\n",
                self.place(Type::Optional(class), false)?.0,
                self.expression(Type::Optional(class), 1)
            ),
            13..15 => self.change_array(class)?,
            15 => format!(
                "{}[{} % 3] = {}\n",
                self.place(Type::Table, true)?.0,
                self.expression(Type::Int, 0),
                self.expression(Type::Optional(2), 1)
            ),
            16 => format!("{} += \" and long enough to need a buffer\"\n", self.place(Type::Text, true)?.0),
            17..20 => format!("_ = {}\n", self.call(None, 1)?),
            20 => self.rotation(ty)?,
            21 if self.classes[class].is_probed => {
                let (place, _) = self
                    .place(Type::Object(class), true)
                    .or_else(|| self.place(Type::Optional(class), true))
                    .filter(|place| place.1 != Kind::Weak)?;
                format!("print(isKnownUniquelyReferenced(&{place}))\n")
            }
            22 => format!("if {} {{ {} }}\n", self.condition(), self.exit()?),
            23..30 if self.context.nesting > 0 => self.control_flow(class),
            30..33 => self.feedback()?,
            33 => self.found_or_new(class)?,
            34..37 if self.context.nesting > 0 => self.read_then_overwrite(ty)?,
            37 => format!("lend({})\n", self.expression(ty, 1)),
            38 => self.swap(ty)?,
            _ => return None,
        })
    }

    /// Binds what a slot holds, or else a new object that may go there too.
    fn found_or_new(&mut self, class: usize) -> Option<String> {
        let ((place, _), is_stored) = (self.place(Type::Optional(class), true)?, self.rng.bool());
        let name = self.declare(Type::Object(class), Kind::Constant);
        let store = if is_stored { format!("; {place} = {name}") } else { String::new() };
        Some(format!(
            "let {name}: K{class}; if let old = {place} {{ {name} = old }} else {{ {name} = K{class}(){store} }}\n"
        ))
    }

    /// Reads a slot, lends the value, perhaps in a loop, and overwrites the slot later.
    fn read_then_overwrite(&mut self, ty: Type) -> Option<String> {
        let ((place, _), newer) = (self.place(ty, true)?, self.expression(ty, 1));
        let held = self.declare(ty, Kind::Constant);
        let mut gap = || if self.one_in(3) { self.block(|_| {}, []).1 } else { String::new() };
        let (before, after) = (gap(), gap());
        let repeat = if self.one_in(3) { "for _ in 0..<serial % 3" } else { "do" };
        let overwrite = if place == newer { empty(ty) } else { newer };
        Some(format!("let {held} = {place}\n{before}{repeat} {{ lend({held}) }}\n{after}{place} = {overwrite}\n"))
    }

    fn swap(&mut self, ty: Type) -> Option<String> {
        let ((first, _), (second, _)) = (self.place(ty, true)?, self.place(ty, true)?);
        // Swift rejects accesses that it can see overlap.
        let variable = |place: &str| place.split('.').next().map(str::to_owned);
        (variable(&first) != variable(&second)).then(|| format!("swap(&{first}, &{second})\n"))
    }

    /// Reads a slot and then overwrites it, as a swap or a splice does.
    fn rotation(&mut self, ty: Type) -> Option<String> {
        let ((first, _), (second, _)) = (self.place(ty, true)?, self.place(ty, true)?);
        let held = (first != second).then(|| self.declare(ty, Kind::Constant))?;
        Some(format!("let {held} = {first}\n{first} = {second}\n{second} = {held}\n"))
    }

    fn change_array(&mut self, class: usize) -> Option<String> {
        let (array, _) = self.place(Type::Array(class), true)?;
        let element = self.expression(Type::Object(class), 1);
        Some(match self.rng.u8(..9) {
            0..3 => format!("{array}.append({element})\n"),
            3 => format!("_ = {array}.popLast()\n"),
            4 => format!("{array}.removeAll()\n"),
            5 => format!("if !{array}.isEmpty {{ {array}[0].next = {element} }}\n"),
            6 => format!("if {array}.count > 1 {{ {array}.swapAt(0, 1) }}\n"),
            7 => format!("do {{ var slice = {array}.dropFirst(); slice.append({element}); {array} = Array(slice) }}\n"),
            _ => format!("if !{array}.isEmpty {{ {array}[0] = {element} }}\n"),
        })
    }

    fn exit(&mut self) -> Option<String> {
        match self.rng.u8(..40) {
            0 => Some("fatalError()".into()),
            1..15 if self.context.in_loop => Some(if self.rng.bool() { "break" } else { "continue" }.into()),
            15..28 if self.context.may_throw => {
                Some(format!("throw Failure(culprit: {})", self.expression(Type::Object(2), 1)))
            }
            _ => self.context.result.map(|ty| format!("return {}", self.expression(ty, 1))),
        }
    }

    /// A block's statements, after it has declared `bindings`. Gives their names too.
    fn block<const N: usize>(&mut self, adjust: fn(&mut Context), bindings: [Type; N]) -> ([String; N], String) {
        let mut context = Context { nesting: self.context.nesting - 1, ..self.context.clone() };
        adjust(&mut context);
        self.nested(context, |this| (bindings.map(|ty| this.declare(ty, Kind::Constant)), this.statements(1..4)))
    }

    fn control_flow(&mut self, class: usize) -> String {
        let (plain, looping) = (|_: &mut Context| {}, |context: &mut Context| context.in_loop = true);
        let object = Type::Object(class);
        match self.rng.u8(..11) {
            0 => format!(
                "if {} {{\n{}}} else {{\n{}}}\n",
                self.condition(),
                self.block(plain, []).1,
                self.block(plain, []).1
            ),
            1..3 => {
                let (source, ([name], body)) = (self.expression(Type::Optional(class), 1), self.block(plain, [object]));
                format!("if let {name} = ({source}) {{\n{body}}}\n")
            }
            3 => format!("for _ in 0..<{} {{\n{}}}\n", self.rng.u8(..4), self.block(looping, []).1),
            4 => {
                let (source, ([name], body)) = (self.expression(Type::Array(class), 1), self.block(looping, [object]));
                format!("for {name} in ({source}) {{\nif !spend() {{ break }}\n{body}}}\n")
            }
            5 => {
                let first = self.expression(Type::Optional(class), 1);
                let cursor = self.declare(Type::Optional(class), Kind::Mutable);
                let ([node], body) = self.block(looping, [object]);
                format!(
                    "var {cursor} = {first}\nwhile let {node} = {cursor}, spend() {{\n{body}{cursor} = {node}.next\n}}\n"
                )
            }
            6 => {
                let subject = self.expression(Type::Choice, 1);
                let (([one], first), ([a, b], second)) =
                    (self.block(plain, [Type::Object(0)]), self.block(plain, [Type::Object(1), Type::Object(2)]));
                format!(
                    "switch ({subject}) {{\ncase .one(let {one}):\n{first}case let .two({a}, _, {b}):\n{second}default: print(0)\n}}\n"
                )
            }
            7 => {
                let (subject, ([left, right], body)) =
                    (self.expression(Type::Tree, 1), self.block(plain, [Type::Tree; 2]));
                format!("switch ({subject}) {{\ncase let .fork({left}, _, {right}):\n{body}default: print(0)\n}}\n")
            }
            8 => {
                let body = self.block(|context| context.may_throw = true, []).1;
                format!("do {{\n{body}}} catch {{\nprint((error as? Failure)?.culprit.id ?? 0)\n}}\n")
            }
            9 => {
                // The last exit shares a line with the brace, so that shrinking cannot make the loop endless.
                let [before, after] = [(); 2].map(|()| self.block(|context| context.in_loop = false, []).1);
                format!("while true {{\n{before}if fuel % 3 == 0 {{ break }}\n{after}if !spend() {{ break }} }}\n")
            }
            _ => format!("defer {{\n{}}}\n", self.block(|context| *context = Context::default(), []).1),
        }
    }
}
