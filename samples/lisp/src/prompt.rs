//! A prompt whose definitions last, on one [`Instance`].
//!
//! An instance's code is fixed, so a line is not compiled. The prompt calls the functions of `prompt.lisp` to put
//! closures together in the shape of the line, and calls the result. All of those live on the instance's heap.

use std::collections::HashMap;
use std::fmt::Write as _;

use arclight_codegen::{CallError, Handle, Instance, Value};
use arclight_ir::Module;

use crate::Error;
use crate::reader::{self, Expr, Kind, error};

/// The most parameters of a function at the prompt.
const MAX_ARITY: usize = 6;
/// How many pairs of a result are shown.
const MAX_SHOWN: usize = 1000;
const PRIMITIVES: [(&str, &str); 9] = [
    ("cons", "a b"),
    ("car", "a"),
    ("cdr", "a"),
    ("print", "a"),
    ("+", "a b"),
    ("-", "a b"),
    ("*", "a b"),
    ("=", "a b"),
    ("<", "a b"),
];

/// The module that a prompt runs on, with everything exported that the prompt uses.
pub fn module() -> Result<Module, Error> {
    let mut source = include_str!("../prompt.lisp").to_owned();
    for arity in 0..=MAX_ARITY {
        let each = |spell: fn(usize) -> String| (0..arity).map(spell).collect::<Vec<_>>().join(" ");
        let (params, values) = (each(|index| format!("a{index}")), each(|index| format!("(a{index} locals)")));
        let locals = (0..arity).fold("locals".to_owned(), |outer, index| format!("(cons a{index} {outer})"));
        writeln!(source, "(define (function{arity} body) (lambda (locals) (lambda ({params}) (body {locals}))))")?;
        writeln!(source, "(define (call{arity} callee {params}) (lambda (locals) ((callee locals) {values})))")?;
    }
    for (name, params) in PRIMITIVES {
        writeln!(source, "(define (primitive{name}) (lambda ({params}) ({name} {params})))")?;
    }
    let mut module = crate::compile::compile("prompt.lisp", &reader::read(&source)?)?;
    // The name of a `define` has its arity, as in `nth/2`.
    module.exports = module.functions.keys().filter(|&id| module.functions[id].name.contains('/')).collect();
    module.selectors.keys().for_each(|selector| module.export_method(selector));
    let of_pairs = module.fields.iter().filter(|(_, field)| &*module.classes[field.class].name == "Pair");
    of_pairs.map(|(id, _)| id).collect::<Vec<_>>().into_iter().for_each(|field| module.export_field(field));
    arclight_opt::optimize(&mut module, &arclight_arc::Options::default());
    Ok(module)
}

pub struct Prompt<'a> {
    instance: Instance<'a>,
    /// The pair that holds each name's value. A function may mention a name before it is defined.
    cells: HashMap<String, Handle>,
}

/// The local variables around an expression, innermost last.
#[derive(Clone, Default)]
struct Scope<'s> {
    names: Vec<&'s str>,
    is_in_function: bool,
}

impl<'a> Prompt<'a> {
    pub fn new(instance: Instance<'a>) -> Result<Self, Error> {
        let mut prompt = Self { instance, cells: HashMap::new() };
        for (name, _) in PRIMITIVES {
            let closure = prompt.call(&format!("primitive{name}"), &[])?;
            prompt.define(name, closure)?;
        }
        Ok(prompt)
    }

    /// Evaluates one form, and gives the text of its value, or the name that it defines.
    pub fn evaluate(&mut self, form: &Expr<'_>) -> Result<String, Error> {
        let (name, code) = match form.list().unwrap_or_default() {
            [Expr { kind: Kind::Atom("define"), .. }, head, body @ ..] => match head.list().unwrap_or_default() {
                [name, params @ ..] => (Some(name.atom()?), self.function(params, body, &Scope::default())?),
                [] => (Some(head.atom()?), self.sequence(body, &Scope::default())?),
            },
            _ => (None, self.expr(form, &Scope::default())?),
        };
        let code = code.object().expect("every piece of code is a closure");
        let value = match self.instance.call_method(code, "call1", &[Value::Nil]) {
            // A trap's own position is in `prompt.lisp`.
            Err(CallError::Trapped(trap)) => return Err(error(form.span, &trap.message)),
            results => results?.remove(0),
        };
        match name {
            Some(name) => self.define(name, value).map(|()| name.to_owned()),
            None => self.show(value),
        }
    }

    /// Drops the definitions, and gives the instance back. A recursive function holds its own cell, so each is emptied.
    pub fn close(mut self) -> Result<Instance<'a>, Error> {
        for cell in self.cells.into_values() {
            self.instance.set(&cell, "car", Value::Nil)?;
        }
        Ok(self.instance)
    }

    fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Error> {
        Ok(self.instance.call(&format!("{name}/{}", arguments.len()), arguments)?.remove(0))
    }

    fn cell(&mut self, name: &str) -> Result<Handle, Error> {
        if !self.cells.contains_key(name) {
            let cell = self.call("cell", &[])?;
            self.cells.insert(name.to_owned(), cell.object().expect("a cell is a pair").clone());
        }
        Ok(self.cells[name].clone())
    }

    fn define(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let cell = self.cell(name)?;
        Ok(self.instance.set(&cell, "car", value)?)
    }

    fn expr<'s>(&mut self, expr: &Expr<'s>, scope: &Scope<'s>) -> Result<Value, Error> {
        let items = match &expr.kind {
            Kind::Atom(atom) => return self.atom(atom, scope)?.ok_or_else(|| error(expr.span, "no such variable")),
            Kind::List(items) => &items[..],
        };
        let Some((head, rest)) = items.split_first() else {
            return Err(error(expr.span, "an empty list is written `nil`"));
        };
        let name = match (head.atom().ok().filter(|name| !scope.names.contains(name)), rest) {
            (Some("let"), [bindings, body @ ..]) => return self.bindings(bindings.list()?, body, scope),
            (Some("lambda"), [params, body @ ..]) => return self.function(params.list()?, body, scope),
            (Some("if"), [_, _, _]) => "branch".to_owned(),
            _ => format!("call{}", arity(rest)?),
        };
        let parts = if name == "branch" { rest } else { items };
        let parts = parts.iter().map(|part| self.expr(part, scope)).collect::<Result<Vec<_>, _>>()?;
        self.call(&name, &parts)
    }

    fn atom(&mut self, atom: &str, scope: &Scope<'_>) -> Result<Option<Value>, Error> {
        let number = |number: i64| Value::Immediate(number | i64::MIN);
        let (name, operand) = match (atom.parse(), scope.names.iter().rev().position(|name| *name == atom)) {
            (Ok(integer), _) => ("constant", number(integer)),
            _ if atom == "nil" => ("constant", Value::Nil),
            (_, Some(depth)) => ("local", number(depth as i64)),
            _ if scope.is_in_function || self.cells.contains_key(atom) => ("global", self.cell(atom)?.into()),
            _ => return Ok(None),
        };
        self.call(name, &[operand]).map(Some)
    }

    fn sequence<'s>(&mut self, body: &[Expr<'s>], scope: &Scope<'s>) -> Result<Value, Error> {
        let mut parts = body.iter().map(|expr| self.expr(expr, scope)).collect::<Result<Vec<_>, _>>()?;
        let Some(last) = parts.pop() else { return self.call("constant", &[Value::Nil]) };
        parts.into_iter().try_rfold(last, |rest, first| self.call("sequence", &[first, rest]))
    }

    fn bindings<'s>(&mut self, bindings: &[Expr<'s>], body: &[Expr<'s>], scope: &Scope<'s>) -> Result<Value, Error> {
        let (mut scope, mut values) = (scope.clone(), Vec::new());
        for binding in bindings {
            let [name, value] = binding.list()? else { return Err(error(binding.span, "expected (name value)")) };
            values.push(self.expr(value, &scope)?);
            scope.names.push(name.atom()?);
        }
        let body = self.sequence(body, &scope)?;
        values.into_iter().try_rfold(body, |body, value| self.call("bind", &[value, body]))
    }

    fn function<'s>(&mut self, params: &[Expr<'s>], body: &[Expr<'s>], scope: &Scope<'s>) -> Result<Value, Error> {
        let mut scope = Scope { is_in_function: true, ..scope.clone() };
        scope.names.extend(params.iter().map(Expr::atom).collect::<Result<Vec<_>, _>>()?);
        let body = self.sequence(body, &scope)?;
        self.call(&format!("function{}", arity(params)?), &[body])
    }

    fn show(&mut self, value: Value) -> Result<String, Error> {
        self.show_within(value, &mut { MAX_SHOWN })
    }

    fn show_within(&mut self, mut value: Value, pairs_left: &mut usize) -> Result<String, Error> {
        let mut items = Vec::new();
        while let Some(pair) = value.object().filter(|object| object.class() == "Pair" && *pairs_left > 0).cloned() {
            *pairs_left -= 1;
            let first = self.instance.get(&pair, "car")?;
            items.push(self.show_within(first, pairs_left)?);
            value = self.instance.get(&pair, "cdr")?;
        }
        let last = match &value {
            Value::Immediate(bits) => (bits << 1 >> 1).to_string(),
            Value::Object(object) if object.class() == "Pair" => "...".to_owned(),
            Value::Object(_) => "<function>".to_owned(),
            _ => "nil".to_owned(),
        };
        Ok(match (items.join(" "), value) {
            (items, _) if items.is_empty() => last,
            (items, Value::Nil) => format!("({items})"),
            (items, _) => format!("({items} . {last})"),
        })
    }
}

fn arity(items: &[Expr<'_>]) -> Result<usize, Error> {
    let too_many =
        |extra: &Expr<'_>| Err(error(extra.span, &format!("a function takes at most {MAX_ARITY} arguments here")));
    items.get(MAX_ARITY).map_or(Ok(items.len()), too_many)
}
