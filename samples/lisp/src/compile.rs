//! S-expressions to uncounted IR. It never says when a value dies, so each may die after its last use.

use std::collections::HashMap;

use arclight_ir::{
    BinaryOp, Builder, Class, ClassKind, Comparison, FuncId, Function, Module, Op, Signature, Span, Type, Value,
};

use crate::Error;
use crate::reader::{Expr, Kind, error};
use crate::values::{ANY, Values, from_flag, from_integer, method_signature};

/// Compiles the `define`s, and makes `main` of the other forms.
pub fn compile(source_name: &str, forms: &[Expr]) -> Result<Module, Error> {
    let mut compiler = Compiler { values: Values::new(source_name), defined: HashMap::new() };
    let (mut definitions, mut statements) = (Vec::new(), Vec::new());
    for form in forms {
        match form.list().unwrap_or_default() {
            [Expr { kind: Kind::Atom("define"), .. }, head, body @ ..] => {
                definitions.push((compiler.declare(head)?, body))
            }
            _ => statements.push(form),
        }
    }
    for ((id, params), body) in definitions {
        let mut frame = compiler.enter(id, params)?;
        let result = compiler.sequence(&mut frame, body)?;
        compiler.leave(frame, &[result]);
    }

    let main = Function::new("main", Signature::default(), Span { line: 1, column: 1 });
    let main = compiler.values.module.functions.push(main);
    let mut frame = compiler.enter(main, &[])?;
    for statement in statements {
        compiler.expr(&mut frame, statement)?;
    }
    compiler.leave(frame, &[]);
    compiler.values.module.exports.push(main);
    Ok(compiler.values.module)
}

struct Compiler<'a> {
    values: Values,
    defined: HashMap<&'a str, FuncId>,
}

/// The function being built.
struct Frame<'a> {
    id: FuncId,
    code: Builder,
    /// Innermost last.
    scope: Vec<(&'a str, Value)>,
}

impl<'a> Frame<'a> {
    fn bind(&mut self, name: &'a str, value: Value) {
        self.code.name(value, name);
        self.scope.push((name, value));
    }

    fn find(&self, name: &str) -> Option<Value> {
        self.scope.iter().rfind(|binding| binding.0 == name).map(|binding| binding.1)
    }
}

impl<'a> Compiler<'a> {
    fn declare<'e>(&mut self, head: &'e Expr<'a>) -> Result<(FuncId, &'e [Expr<'a>]), Error> {
        let [name, params @ ..] = head.list()? else { return Err(error(head.span, "expected a name")) };
        let signature = Signature::new(vec![ANY; params.len()], [ANY]);
        let function = Function::new(format!("{}/{}", name.atom()?, params.len()), signature, head.span);
        let id = self.values.module.functions.push(function);
        match self.defined.insert(name.atom()?, id) {
            Some(_) => Err(error(name.span, "this is defined twice")),
            None => Ok((id, params)),
        }
    }

    /// Starts a function's body, and names its last parameters.
    fn enter(&mut self, id: FuncId, params: &[Expr<'a>]) -> Result<Frame<'a>, Error> {
        let mut frame = Frame { id, code: Builder::new(self.values.module.functions[id].clone()), scope: Vec::new() };
        for (name, value) in params.iter().rev().zip(frame.code.function.params().to_vec().into_iter().rev()) {
            frame.bind(name.atom()?, value);
        }
        Ok(frame)
    }

    fn leave(&mut self, mut frame: Frame, results: &[Value]) {
        frame.code.ret(results);
        self.values.module.functions[frame.id] = frame.code.finish();
    }

    fn sequence(&mut self, frame: &mut Frame<'a>, body: &[Expr<'a>]) -> Result<Value, Error> {
        let nil = frame.code.constant(ANY, 0);
        body.iter().try_fold(nil, |_, expr| self.expr(frame, expr))
    }

    fn expr(&mut self, frame: &mut Frame<'a>, expr: &Expr<'a>) -> Result<Value, Error> {
        frame.code.span = expr.span;
        let (head, rest) = match &expr.kind {
            Kind::Atom(atom) => return atom_value(frame, atom).ok_or_else(|| error(expr.span, "no such variable")),
            Kind::List(items) => {
                items.split_first().ok_or_else(|| error(expr.span, "an empty list is written `nil`"))?
            }
        };
        match (head.atom().ok().filter(|name| frame.find(name).is_none()), rest) {
            (Some("if"), [test, then, otherwise]) => self.conditional(frame, test, [then, otherwise]),
            (Some("let"), [bindings, body @ ..]) => self.bindings(frame, bindings.list()?, body),
            (Some("lambda"), [params, body @ ..]) => self.closure(frame, params.list()?, body),
            (name, _) => {
                let operands = name.is_none().then_some(head).into_iter().chain(rest);
                let values = operands.map(|operand| self.expr(frame, operand)).collect::<Result<Vec<_>, _>>()?;
                frame.code.span = expr.span;
                let Some(name) = name else { return Ok(self.call_closure(&mut frame.code, &values)) };
                let unknown = || error(head.span, &format!("no function `{name}` takes {} arguments", rest.len()));
                self.call(&mut frame.code, name, &values).ok_or_else(unknown)
            }
        }
    }

    fn conditional(&mut self, frame: &mut Frame<'a>, test: &Expr<'a>, arms: [&Expr<'a>; 2]) -> Result<Value, Error> {
        let (test, nil) = (self.expr(frame, test)?, frame.code.constant(ANY, 0));
        let holds = frame.code.compare(Comparison::Ne, test, nil);
        let [then, otherwise, join] = [&[][..], &[], &[ANY]].map(|params| frame.code.block(params));
        frame.code.cond_br(holds, then, otherwise);
        for (block, arm) in [then, otherwise].into_iter().zip(arms) {
            frame.code.switch_to(block);
            let value = self.expr(frame, arm)?;
            frame.code.br(join, &[value]);
        }
        Ok(frame.code.switch_to(join)[0])
    }

    fn bindings(&mut self, frame: &mut Frame<'a>, bindings: &[Expr<'a>], body: &[Expr<'a>]) -> Result<Value, Error> {
        let outer = frame.scope.len();
        for binding in bindings {
            let [name, value] = binding.list()? else { return Err(error(binding.span, "expected (name value)")) };
            let value = self.expr(frame, value)?;
            frame.bind(name.atom()?, value);
        }
        let result = self.sequence(frame, body);
        frame.scope.truncate(outer);
        result
    }

    /// A closure is an object of a class of its own: its fields are its captures, and its one method is its body.
    fn closure(&mut self, outer: &mut Frame<'a>, params: &[Expr<'a>], body: &[Expr<'a>]) -> Result<Value, Error> {
        let is_captured = |name: &&str| {
            body.iter().any(|expr| expr.mentions(name)) && !params.iter().any(|param| param.mentions(name))
        };
        let mut captures: Vec<_> = outer.scope.iter().map(|binding| binding.0).filter(is_captured).collect();
        captures.sort_unstable();
        captures.dedup();

        let (callable, span) = (self.values.callable(params.len()), outer.code.span);
        let (module, name) = (&mut self.values.module, format!("lambda at {}:{}", span.line, span.column));
        let class =
            module.classes.push(Class { unions: vec![callable.union], ..Class::new(&*name, ClassKind::Closure) });
        let id = module.functions.push(Function::new(name, method_signature(class, params.len()), span));
        module.classes[class].methods.push((callable.call, id));

        let mut frame = self.enter(id, params)?;
        let (module, this) = (&mut self.values.module, frame.code.function.params()[0]);
        for &name in &captures {
            let slot = module.slot(ANY);
            let field = module.add_field(class, name, slot);
            let value = frame.code.load_field(module, this, field);
            frame.bind(name, value);
        }
        let result = self.sequence(&mut frame, body)?;
        self.leave(frame, &[result]);

        let values: Vec<_> = captures.iter().filter_map(|name| outer.find(name)).collect();
        Ok(outer.code.new_object(&self.values.module, class, &values))
    }

    fn call_closure(&mut self, code: &mut Builder, operands: &[Value]) -> Value {
        let arity = operands.len() - 1;
        let callable = self.values.callable(arity);
        self.values.expect(code, operands[0], callable.union, &format!("expected a function of {arity} arguments"));
        code.call(&self.values.module, Op::ClassMethod(callable.call), operands)[0]
    }

    /// Calls a defined function or a primitive, if there is one with this name and this many parameters.
    fn call(&mut self, code: &mut Builder, name: &str, args: &[Value]) -> Option<Value> {
        let values = &mut self.values;
        if let Some(&id) = self.defined.get(name) {
            let fits = values.module.functions[id].signature.params.len() == args.len();
            return fits.then(|| code.call(&values.module, Op::Apply(id), args)[0]);
        }
        Some(match (name, args) {
            ("cons", [_, _]) => code.new_object(&values.module, values.pair, args),
            ("car" | "cdr", &[pair]) => {
                values.expect(code, pair, values.pair, "expected a pair");
                code.load_field(&values.module, pair, if name == "car" { values.car } else { values.cdr })
            }
            ("print", &[value]) => {
                let number = values.number(code, value);
                code.call(&values.module, Op::ApplyExtern(values.print), &[number]);
                value
            }
            (_, &[a, b]) => {
                let op = operator(name)?;
                let numbers = [values.number(code, a), values.number(code, b)];
                let (ty, wrap): (_, fn(&mut Builder, Value) -> Value) =
                    if matches!(op, Op::Compare(_)) { (Type::Bool, from_flag) } else { (Type::I64, from_integer) };
                let result = code.value(op, &numbers, ty);
                wrap(code, result)
            }
            _ => return None,
        })
    }
}

fn operator(name: &str) -> Option<Op> {
    Some(match name {
        "+" => Op::Binary(BinaryOp::Add),
        "-" => Op::Binary(BinaryOp::Sub),
        "*" => Op::Binary(BinaryOp::Mul),
        "=" => Op::Compare(Comparison::Eq),
        "<" => Op::Compare(Comparison::Slt),
        _ => return None,
    })
}

fn atom_value(frame: &mut Frame, atom: &str) -> Option<Value> {
    match atom.parse() {
        Ok(number) => {
            let integer = frame.code.constant(Type::I64, number);
            Some(from_integer(&mut frame.code, integer))
        }
        Err(_) if atom == "nil" => Some(frame.code.constant(ANY, 0)),
        Err(_) => frame.find(atom),
    }
}
