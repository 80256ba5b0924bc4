//! Literals: their types while these are open, and their code once the types are known.

use unicode_segmentation::UnicodeSegmentation;

use super::apply::Use;
use super::*;
use crate::solve::Literal;

/// For a number or a string without interpolation.
pub(super) fn kind_of(expr: &ast::Expr) -> Option<Literal> {
    Some(match &expr.kind {
        ast::ExprKind::Int(_) => Literal::Integer,
        ast::ExprKind::Float(_) => Literal::Float,
        ast::ExprKind::String(text) if text.chars().take(2).count() == 1 => Literal::Scalar,
        ast::ExprKind::String(text) if text.graphemes(true).take(2).count() == 1 => Literal::Character,
        ast::ExprKind::String(_) => Literal::String,
        _ => return None,
    })
}

/// Whether a literal that stands alone, as a default or a raw value does, can have this type.
pub(crate) fn literal_fits(program: &Program, literal: &ast::Expr, ty: Type) -> bool {
    let mut checker = Checker::new(program, program.main());
    checker.solved_check(literal, ty);
    checker.diagnostics.is_empty()
}

impl Checker<'_> {
    pub(super) fn literal(&mut self, expr: &ast::Expr, hint: Option<Type>) -> Expr {
        let program = self.program;
        let kind = match &expr.kind {
            ast::ExprKind::Int(value) => ExprKind::Integer(*value),
            ast::ExprKind::Float(value) => ExprKind::Float(*value),
            ast::ExprKind::String(text) => ExprKind::String(text.as_str().into()),
            ast::ExprKind::Bool(value) => ExprKind::Bool(*value),
            _ => ExprKind::Nil,
        };
        let ty = match (kind_of(expr), &kind) {
            (Some(literal), _) => self.solver.fresh_literal(literal),
            (None, ExprKind::Bool(_)) => {
                self.expressible(hint, Known::ExpressibleByBooleanLiteral).unwrap_or_else(|| program.bool_type())
            }
            _ => {
                let own = hint.filter(|&it| self.solver.optional_payload(it).is_none());
                self.expressible(own, Known::ExpressibleByNilLiteral)
                    .unwrap_or_else(|| program.optional_of(self.solver.fresh()))
            }
        };
        Expr::new(kind, ty, expr.span)
    }

    /// The hinted type, if it is known and conforms to the protocol.
    fn expressible(&mut self, hint: Option<Type>, protocol: Known) -> Option<Type> {
        let (ty, _) = self.solver.strip_optionals(hint?);
        (!self.solver.is_unknown(ty) && self.solver.conforms_to_known(ty, protocol)).then_some(ty)
    }

    pub(super) fn interpolation(&mut self, parts: &[ast::StringPart], hint: Option<Type>, span: Span) -> Expr {
        let string = self.program.string_type();
        let part = |part: &ast::StringPart| match part {
            ast::StringPart::Text(text) => Expr::new(ExprKind::String(text.as_str().into()), string, span),
            ast::StringPart::Value(value) => {
                // A segment is generic, not `Any`, which shows only in the type of such a literal.
                let value = self.infer(value, (!syntax::falls_back_on_integer(value)).then_some(Type::ANY));
                self.solver.settle(value.ty);
                if self.solver.shallow(value.ty) == string {
                    value
                } else {
                    self.call_prelude("_describe", vec![value.ty], vec![value], string)
                }
            }
        };
        let parts = parts.iter().map(part).collect();
        let ty = self.expressible(hint, Known::ExpressibleByStringInterpolation).unwrap_or(string);
        Expr::new(ExprKind::Interpolation(parts), ty, span)
    }

    pub(super) fn call_prelude(&mut self, name: &str, generic_args: Vec<Type>, args: Vec<Expr>, result: Type) -> Expr {
        let span = args[0].span;
        let Some(func) = self.program.prelude_func(name) else {
            return self.error(span, format!("the prelude lacks '{name}'"));
        };
        let callee = Callee::Func(FuncRef { func, args: generic_args }, Dispatch::Direct);
        let call =
            Call { callee, receiver: None, args: args.into_iter().map(Argument::Value).collect(), throws: false };
        Expr::new(ExprKind::Call(Box::new(call)), result, span)
    }

    pub(super) fn magic(&mut self, magic: ast::Magic, span: Span) -> Expr {
        let place = self.program.source_location(span);
        let kind = match magic {
            ast::Magic::Function => ast::ExprKind::String(self.function_name()),
            ast::Magic::File => ast::ExprKind::String(place.path),
            ast::Magic::FileId => ast::ExprKind::String(place.file_id),
            ast::Magic::Line => ast::ExprKind::Int(place.line),
            ast::Magic::Column => ast::ExprKind::Int(place.column),
        };
        self.literal(&ast::Expr { kind, span }, None)
    }

    fn function_name(&self) -> String {
        match self.program.func(self.named_function).kind {
            FuncKind::Accessor(var, _) => self.program.full_name(Entity::Var(var)),
            _ => self.program.full_name(Entity::Func(self.named_function)),
        }
    }

    /// Values that are to have one type. Those that cannot stand alone take their hint from the others.
    pub(super) fn elements(&mut self, elements: &[&ast::Expr], hint: Option<Type>) -> Vec<Expr> {
        let is_told = hint.is_some_and(|hint| !self.solver.is_unknown(hint) && hint != Type::ANY);
        let early =
            |&element: &&ast::Expr| (is_told || !syntax::needs_context(element)).then(|| self.element(element, hint));
        let values: Vec<_> = elements.iter().map(early).collect();
        let is_telling = |value: &&Expr| !matches!(&value.kind, ExprKind::Array(elements) if elements.is_empty());
        let types = || values.iter().flatten().filter(is_telling).map(|value| value.ty);
        // Failing a known type, the strictest literal leads, as in `[1, 0.5, .infinity]`.
        let literal = types().filter_map(|ty| Some((self.solver.literal(ty)?, ty))).max_by_key(|&(kind, _)| kind);
        let mut guide = types()
            .find(|&ty| !self.solver.is_unknown(self.solver.strip_optionals(ty).0))
            .or(literal.filter(|_| hint != Some(Type::ANY)).map(|(_, ty)| ty));
        let late = |(value, &element): (Option<Expr>, &&ast::Expr)| {
            value.unwrap_or_else(|| {
                let value = self.element(element, guide.or(hint));
                guide = guide.or(Some(value.ty));
                value
            })
        };
        values.into_iter().zip(elements).map(late).collect()
    }

    /// For a literal that needs a type, what an open hint would become by itself: so `[Cell.wall]` guides `[.floor]`.
    fn likely_hint(&mut self, hint: Option<Type>, needs_type: bool) -> Option<Type> {
        let Some(ty) = hint.filter(|_| needs_type) else { return hint };
        let settled = self.solver.probe(|solver| solver.settle_all(ty).then(|| solver.resolve(ty)));
        settled.filter(|&it| !self.program.contents(it).variable).or(hint)
    }

    /// The expected type without its optionals, if it can be written as this kind of literal.
    fn collection_hint(&mut self, hint: Option<Type>, literal: Literal) -> Option<Type> {
        let (ty, _) = self.solver.strip_optionals(hint?);
        (!self.solver.is_unknown(ty) && self.solver.accepts(ty, literal)).then_some(ty)
    }

    /// A collection literal whose type is fully known, so that each element is checked, and blamed, by itself.
    pub(super) fn collection_of_type(&mut self, expr: &ast::Expr, ty: Type) -> Option<Expr> {
        let literal = match expr.kind {
            ast::ExprKind::Array(_) => Literal::Array,
            ast::ExprKind::Dictionary(_) => Literal::Dictionary,
            _ => return None,
        };
        let ty = self
            .collection_hint(Some(ty), literal)
            .filter(|&ty| !self.program.contents(self.solver.resolve(ty)).variable)?;
        let elements = match &expr.kind {
            ast::ExprKind::Array(elements) => {
                let element = self.solver.array_literal_element(ty);
                elements.iter().map(|it| self.check(it, element)).collect()
            }
            ast::ExprKind::Dictionary(entries) => {
                self.dictionary_literals.insert(expr.span);
                let (key, value) = self.solver.dictionary_literal_entry(ty);
                let pairs: Vec<_> = entries.iter().map(|(k, v)| (self.check(k, key), self.check(v, value))).collect();
                pairs.into_iter().map(|(key, value)| self.pair(key, value)).collect()
            }
            _ => return None,
        };
        Some(Expr::new(ExprKind::Array(elements), ty, expr.span))
    }

    fn pair(&self, key: Expr, value: Expr) -> Expr {
        let (ty, span) = (self.program.tuple_of(&[key.ty, value.ty]), key.span.to(value.span));
        Expr::new(ExprKind::Tuple(vec![key, value]), ty, span)
    }

    pub(super) fn array(&mut self, elements: &[ast::Expr], hint: Option<Type>, span: Span) -> Expr {
        let hint = self.likely_hint(hint, elements.iter().any(syntax::needs_context));
        let hint = self.collection_hint(hint, Literal::Array).map(|ty| self.solver.array_literal_element(ty));
        let values = self.elements(&elements.iter().collect::<Vec<_>>(), hint);
        let ty = self.solver.fresh_array(values.iter().map(|value| value.ty).collect());
        Expr::new(ExprKind::Array(values), ty, span)
    }

    /// Until `finish`, a dictionary literal is an array of pairs with the dictionary's type.
    pub(super) fn dictionary(&mut self, entries: &[(ast::Expr, ast::Expr)], hint: Option<Type>, span: Span) -> Expr {
        self.dictionary_literals.insert(span);
        let needs_type = entries.iter().any(|(key, value)| syntax::needs_context(key) || syntax::needs_context(value));
        let hint = self.likely_hint(hint, needs_type);
        let (key, value) =
            self.collection_hint(hint, Literal::Dictionary).map(|ty| self.solver.dictionary_literal_entry(ty)).unzip();
        let (keys, values): (Vec<_>, Vec<_>) = entries.iter().map(|(key, value)| (key, value)).unzip();
        let (keys, values) = (self.elements(&keys, key), self.elements(&values, value));
        let ty = self
            .solver
            .fresh_dictionary(keys.iter().map(|it| it.ty).collect(), values.iter().map(|it| it.ty).collect());
        Expr::new(
            ExprKind::Array(keys.into_iter().zip(values).map(|(key, value)| self.pair(key, value)).collect()),
            ty,
            span,
        )
    }

    /// Makes a literal's node agree with its final type: a constant of a built-in type, or a call of an initialiser.
    pub(super) fn finish_literal(&mut self, expr: &mut Expr) {
        let (program, ty) = (self.program, expr.ty);
        let is_float = program.scalar_name(ty).is_some_and(|name| name.starts_with('f'));
        let is_text = program.is_known(Known::String, ty) || program.is_known(Known::Character, ty);
        let (label, builtin) = match &mut expr.kind {
            _ if ty == Type::ERROR => return,
            ExprKind::Integer(value) if is_float => return expr.kind = ExprKind::Float(*value as f64),
            ExprKind::Integer(value) => match program.integer_range(ty) {
                Some(range) if range.contains(value) => return,
                Some(_) => {
                    return drop(self.error(
                        expr.span,
                        format!("the literal {value} does not fit in '{}'", program.display_type(ty)),
                    ));
                }
                None => ("integerLiteral", self.literal_argument(ty, "IntegerLiteralType", Known::Int)),
            },
            ExprKind::Float(_) if !is_float => {
                ("floatLiteral", self.literal_argument(ty, "FloatLiteralType", Known::Double))
            }
            ExprKind::Bool(_) if ty != program.bool_type() => ("booleanLiteral", program.bool_type()),
            ExprKind::String(_) | ExprKind::Interpolation(_) if !is_text => match () {
                () if self.solver.accepts(ty, Literal::String) => ("stringLiteral", program.string_type()),
                () if self.solver.accepts(ty, Literal::Character) => {
                    ("extendedGraphemeClusterLiteral", program.known_type(Known::Character, &[]))
                }
                () => ("unicodeScalarLiteral", program.string_type()),
            },
            ExprKind::Nil if program.optional_payload(ty).is_none() => {
                expr.kind = ExprKind::Tuple(Vec::new());
                ("nilLiteral", Type::VOID)
            }
            ExprKind::Array(_) => return self.finish_collection(expr),
            _ => return,
        };
        *expr = self.literal_initializer(ty, label, Expr { ty: builtin, ..expr.take() });
    }

    /// The type that `init(integerLiteral:)` or its kin takes, which is `default` for a generic type.
    fn literal_argument(&mut self, ty: Type, name: &str, default: Known) -> Type {
        let argument = self.solver.project(ty, Name::new(name));
        if self.program.scalar_name(argument).is_some() { argument } else { self.program.known_type(default, &[]) }
    }

    fn finish_collection(&mut self, expr: &mut Expr) {
        let (program, ty) = (self.program, expr.ty);
        let ExprKind::Array(elements) = &mut expr.kind else { return };
        let is_dictionary = !program.is_known(Known::Array, ty) && self.dictionary_literals.contains(&expr.span);
        let element = if is_dictionary {
            let (key, value) = self.solver.dictionary_literal_entry(ty);
            program.tuple_of(&[key, value])
        } else {
            self.solver.array_literal_element(ty)
        };
        elements.iter_mut().for_each(|value| *value = value.take().converted(element));
        if !program.is_known(Known::Array, ty) {
            let array = Expr { ty: program.known_type(Known::Array, &[element]), ..expr.take() };
            *expr =
                self.literal_initializer(ty, if is_dictionary { "dictionaryLiteral" } else { "arrayLiteral" }, array);
        }
    }

    /// `ty.init(label: argument)`, through the protocol that requires it.
    fn literal_initializer(&mut self, ty: Type, label: &str, argument: Expr) -> Expr {
        let (program, span) = (self.program, argument.span);
        let protocol = format!("ExpressibleBy{}{}", label[..1].to_uppercase(), &label[1..]);
        let Some(init) = program.prelude_nominal(&protocol).and_then(|id| program.member_func(id, "init")) else {
            return Expr::error(span);
        };
        let usage = Use {
            entity: Entity::Func(init),
            generic_args: vec![ty],
            dispatch: Dispatch::Witness,
            receiver: Some(Argument::Value(self.metatype(ty, span))),
            args: vec![Argument::Value(argument)],
            throws: false,
        };
        self.emit(usage, ty, span)
    }
}
