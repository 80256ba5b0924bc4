//! Parses a function's body. A value must be defined above its uses; a block may be anywhere.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashMap;

use super::declarations::Parser;
use super::implied_types;
use super::instructions::{Immediate, recognise};
use super::tokens::{Kind, ParseError, Parsed, Token};
use crate::verify::expected::{listed, mismatch};
use crate::*;

/// Where a function and its instructions stand in the text, for the verifier's errors.
#[derive(Clone, Default)]
pub(super) struct Positions {
    function: Span,
    insts: SecondaryMap<Inst, Span>,
}

impl Positions {
    pub fn of(&self, inst: Option<Inst>) -> Span {
        inst.map_or(self.function, |inst| self.insts[inst])
    }
}

/// Reads the body of a declared function, from the parenthesis that opens its parameters.
pub(super) fn parse_body(parser: &mut Parser, id: FuncId) -> Parsed<Positions> {
    let function = parser.module.functions[id].clone();
    let mut body = Body {
        positions: Positions { function: parser.cursor.peek().position, insts: SecondaryMap::new() },
        block: function.entry(),
        span: function.span,
        values: FxHashMap::default(),
        labels: FxHashMap::default(),
        defined: EntitySet::new(),
        function,
        parser,
    };
    body.parse()?;
    body.parser.module.functions[id] = body.function;
    Ok(body.positions)
}

struct Body<'a, 'p> {
    parser: &'p mut Parser<'a>,
    function: Function,
    block: Block,
    span: Span,
    values: FxHashMap<&'a str, Value>,
    /// Each block's label, and where it is first mentioned.
    labels: FxHashMap<&'a str, (Block, Span)>,
    defined: EntitySet<Block>,
    positions: Positions,
}

/// A value's ownership, owners and type, as written.
struct Annotation {
    ownership: Option<Ownership>,
    owners: Values,
    ty: Type,
}

impl<'a> Body<'a, '_> {
    fn parse(&mut self) -> Parsed<()> {
        let mut params = self.function.params().to_vec().into_iter();
        while !self.parser.cursor.eat("{") {
            match (self.parser.cursor.advance(), params.as_slice()) {
                (Token { kind: Kind::Newline | Kind::End, .. }, _) => {
                    return Err(self.parser.cursor.reject("expected `{`".into()));
                }
                (name @ Token { kind: Kind::Value, .. }, &[param, ..]) => {
                    self.define(name, param)?;
                    params.next();
                }
                _ => {}
            }
        }
        self.parser.cursor.expect_line_end()?;
        while !self.parser.cursor.eat("}") {
            if self.at_block_header() { self.block_header() } else { self.instruction() }?;
            self.parser.cursor.expect_line_end()?;
        }
        let undefined = self.labels.iter().filter(|(_, (block, _))| !self.defined.contains(*block));
        match undefined.min_by_key(|(_, (_, position))| *position) {
            Some((label, &(_, position))) => Err(ParseError { position, message: format!("`{label}` is not defined") }),
            None => Ok(()),
        }
    }

    /// A label is any word. No mnemonic has a colon or a parenthesis right after it, unless its results come first.
    fn at_block_header(&self) -> bool {
        let cursor = &self.parser.cursor;
        cursor.peek().kind == Kind::Word && matches!(cursor.peek_second().text, ":" | "(")
    }

    fn label(&mut self) -> Block {
        let token = self.parser.cursor.advance();
        self.labels.entry(token.text).or_insert_with(|| (self.function.add_block(), token.position)).0
    }

    fn block_header(&mut self) -> Parsed<()> {
        self.block = self.label();
        if !self.defined.insert(self.block) {
            return Err(self.parser.cursor.reject("this block is defined twice".into()));
        }
        if self.parser.cursor.eat("(") {
            self.separated(|body| {
                let name = body.parser.cursor.peek();
                body.parser.cursor.take(Kind::Value, "a parameter")?;
                body.parser.cursor.expect(":")?;
                let annotation = body.annotation()?;
                let param = body.function.add_param(body.block, Param::owned(annotation.ty));
                body.annotate(param, annotation);
                body.define(name, param)
            })?;
            self.parser.cursor.expect(")")?;
        }
        self.parser.cursor.expect(":")
    }

    fn instruction(&mut self) -> Parsed<()> {
        let here = self.parser.cursor.peek().position;
        let error = |message: String| ParseError { position: here, message };
        let mut names = Vec::new();
        if self.parser.cursor.peek().kind == Kind::Value {
            names = self.separated(|body| {
                let name = body.parser.cursor.peek();
                body.parser.cursor.take(Kind::Value, "a result").map(|_| name)
            })?;
            self.parser.cursor.expect("=")?;
        }
        let mnemonic = self.parser.cursor.take(Kind::Word, "an instruction")?;
        let attribute = self.attribute()?;
        let (immediate, args, edges) = self.operands(mnemonic)?;
        let op = recognise(mnemonic, attribute, immediate, &self.function, &args).ok_or_else(|| {
            error(format!("there is no instruction `{mnemonic}` with this attribute and these operands"))
        })?;

        let annotations = if self.parser.cursor.eat(":") { self.separated(Self::annotation)? } else { Vec::new() };
        let module = &self.parser.module;
        let types = match annotations.is_empty() {
            true => implied_types(module, &self.function, op, &args),
            false => Some(annotations.iter().map(|annotation| annotation.ty).collect()),
        };
        let types = match types {
            Some(types) if types.len() == names.len() => types,
            None if names.is_empty() => Vec::new(),
            Some(types) => {
                let (results, found) = (listed(module, types), names.len());
                return Err(error(format!("this gives {results}: expected a name for each result, found {found}")));
            }
            None => {
                let args: Vec<_> = args.iter().map(|&arg| self.function.ty(arg)).collect();
                let problem = mismatch(module, &self.function, op, &args, &[]);
                return Err(error(format!("the result has no type: {problem}")));
            }
        };
        self.span = self.parser.span(here, self.span)?;

        let inst = self.function.make_inst(op, &args, &types, self.span);
        self.function.insts[inst].edges = edges;
        self.function.blocks[self.block].insts.push(inst);
        self.positions.insts[inst] = here;
        let results = self.function.insts[inst].results.clone();
        results.iter().zip(annotations).for_each(|(&result, annotation)| self.annotate(result, annotation));
        names.into_iter().zip(results).try_for_each(|(name, result)| self.define(name, result))
    }

    fn attribute(&mut self) -> Parsed<Option<&'a str>> {
        let cursor = &mut self.parser.cursor;
        if !cursor.eat("[") {
            return Ok(None);
        }
        let attribute = cursor.take(Kind::Word, "an attribute")?;
        cursor.expect("]").map(|()| Some(attribute))
    }

    fn operands(&mut self, mnemonic: &str) -> Parsed<(Immediate, Values, Vec<Edge>)> {
        let (mut immediate, mut args, mut edges) = (Immediate::None, Values::new(), Vec::new());
        let (cursor, has_edges) = (&self.parser.cursor, matches!(mnemonic, "br" | "cond_br" | "switch"));
        if !(cursor.at_line_end() || cursor.at(":") || cursor.at("at")) {
            self.separated(|body| {
                if body.parser.cursor.peek().kind == Kind::Value {
                    args.push(body.value()?);
                } else if has_edges && body.parser.cursor.peek().kind == Kind::Word {
                    edges.push(Edge { target: body.label(), args: body.value_list()? });
                } else {
                    immediate = body.immediate(mnemonic)?;
                    args.extend(body.value_list()?);
                }
                Ok(())
            })?;
        }
        Ok((immediate, args, edges))
    }

    fn immediate(&mut self, mnemonic: &str) -> Parsed<Immediate> {
        let Parser { cursor, module, names, .. } = &mut *self.parser;
        let token = cursor.peek();
        Ok(match token.text {
            "nil" | "false" | "true" => Immediate::Number((cursor.advance().text == "true").into()),
            "@" if mnemonic == "global_addr" => Immediate::Global(names.globals.read(cursor, "@")?),
            "@" => Immediate::Function(names.functions.read(cursor, "@")?),
            "#" => Immediate::Selector(names.selectors.read(cursor, "#")?),
            "extern" if cursor.eat("extern") => Immediate::Extern(names.externs.read(cursor, "@")?),
            "$" => {
                let class = names.classes.read(cursor, "$")?;
                if !cursor.eat(".") {
                    return Ok(Immediate::Class(class));
                }
                let name = cursor.name()?;
                let field = module.classes[class].fields.iter().find(|&&field| module.fields[field].name == name);
                Immediate::Field(*field.ok_or_else(|| cursor.reject(format!("the class has no field `{name}`")))?)
            }
            _ if token.kind == Kind::String => Immediate::String(module.intern(&cursor.name()?)),
            text if token.kind == Kind::Number && text.contains(['.', 'e']) => {
                Immediate::Number(cursor.literal::<f64>("a number")?.to_bits() as i64)
            }
            _ => Immediate::Number(cursor.literal("an operand")?),
        })
    }

    fn annotation(&mut self) -> Parsed<Annotation> {
        Ok(Annotation { ownership: self.parser.ownership()?, owners: self.value_list()?, ty: self.parser.ty()? })
    }

    fn annotate(&mut self, value: Value, annotation: Annotation) {
        if let Some(ownership) = annotation.ownership {
            self.function.values[value].ownership = ownership;
        }
        if !annotation.owners.is_empty() {
            self.function.owners.insert(value, annotation.owners);
        }
    }

    fn define(&mut self, name: Token<'a>, value: Value) -> Parsed<()> {
        let stem = name.text[1..].split('\'').next().filter(|stem| stem.starts_with(|c: char| !c.is_ascii_digit()));
        self.function.values[value].name = stem.map(Name::from);
        match self.values.insert(name.text, value) {
            Some(_) => {
                Err(ParseError { position: name.position, message: format!("`{}` is defined twice", name.text) })
            }
            None => Ok(()),
        }
    }

    fn value(&mut self) -> Parsed<Value> {
        let name = self.parser.cursor.take(Kind::Value, "a value")?;
        self.values
            .get(name)
            .copied()
            .ok_or_else(|| self.parser.cursor.reject(format!("`{name}` is not defined above")))
    }

    /// Values in parentheses, if there are any.
    fn value_list(&mut self) -> Parsed<Values> {
        if !self.parser.cursor.eat("(") || self.parser.cursor.eat(")") {
            return Ok(Values::new());
        }
        let values = self.separated(Self::value)?;
        self.parser.cursor.expect(")").map(|()| values.into())
    }

    /// One item or more, with commas between.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.parser.cursor.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
