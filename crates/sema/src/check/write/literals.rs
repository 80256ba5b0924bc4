//! Literals: a constant of a built-in type, or a call of the initialiser that another type has for them.

use super::*;
use crate::solve::Literal;

impl Checker<'_> {
    pub fn write_constant(&mut self, syntax: &ast::ExprKind, ty: Type, span: Span) -> Expr {
        let kind = match *syntax {
            ast::ExprKind::Int(value) => ExprKind::Integer(value),
            ast::ExprKind::Float(_, single) if self.program.scalar_name(ty).is_some_and(|name| name == "f32") => {
                ExprKind::Float(single.into())
            }
            ast::ExprKind::Float(double, _) => ExprKind::Float(double),
            ast::ExprKind::String(ref text) => ExprKind::String(text.as_str().into()),
            ast::ExprKind::Bool(value) => ExprKind::Bool(value),
            _ => ExprKind::Nil,
        };
        self.write_literal(Expr::new(kind, ty, span))
    }

    /// Makes a constant agree with its type.
    fn write_literal(&mut self, mut literal: Expr) -> Expr {
        let (program, ty) = (self.program, literal.ty);
        let is_float = program.scalar_name(ty).is_some_and(|name| name.starts_with('f'));
        let is_text = program.is_known(Known::String, ty) || program.is_known(Known::Character, ty);
        let (protocol, argument) = match literal.kind {
            ExprKind::Integer(value) if is_float => return Expr { kind: ExprKind::Float(value as f64), ..literal },
            ExprKind::Integer(value) => match program.integer_range(ty) {
                Some(range) if range.contains(&value) => return literal,
                Some(_) => {
                    let message = format!("the literal {value} does not fit in '{}'", program.display_type(ty));
                    return Expr { ty, ..self.error(literal.span, message) };
                }
                None => (Known::ExpressibleByIntegerLiteral, Known::Int),
            },
            ExprKind::Float(_) if !is_float => (Known::ExpressibleByFloatLiteral, Known::Double),
            ExprKind::Bool(_) if ty != program.bool_type() => (Known::ExpressibleByBooleanLiteral, Known::Bool),
            ExprKind::String(_) if !is_text => match () {
                () if self.solver.accepts(ty, Literal::String) => (Known::ExpressibleByStringLiteral, Known::String),
                () if self.solver.accepts(ty, Literal::Character) => {
                    (Known::ExpressibleByExtendedGraphemeClusterLiteral, Known::Character)
                }
                () => (Known::ExpressibleByUnicodeScalarLiteral, Known::String),
            },
            ExprKind::Nil if program.optional_payload(ty).is_none() => {
                let nothing = Expr::new(ExprKind::Tuple(Vec::new()), Type::VOID, literal.span);
                return self.literal_initializer(ty, Known::ExpressibleByNilLiteral, nothing);
            }
            _ => return literal,
        };
        literal.ty = self.literal_argument(ty, protocol).unwrap_or_else(|| program.known_type(argument, &[]));
        let argument = self.write_literal(literal);
        self.literal_initializer(ty, protocol, argument)
    }

    /// The type that the initialiser of a literal protocol takes, if `ty` says so and it is another type.
    fn literal_argument(&mut self, ty: Type, protocol: Known) -> Option<Type> {
        let (program, protocol) = (self.program, self.program.known(protocol)?);
        let declared = program.signature(program.member_func(protocol, "init")?).params.first()?.ty;
        let argument = self.solver.substitute(declared, &Substitution::new(program.nominal_params(protocol), &[ty]));
        (argument != ty && program.as_nominal(argument).is_some()).then_some(argument)
    }

    pub(super) fn write_interpolation(&mut self, parts: Vec<Term>, ty: Type, span: Span) -> Expr {
        let string = self.program.string_type();
        let part = |part: Term| match self.write(part) {
            value if value.ty == string => value,
            value => self.call_prelude("_describe", vec![value.ty], vec![value], string),
        };
        let parts = parts.into_iter().map(part).collect();
        let text = Expr::new(ExprKind::Interpolation(parts), string, span);
        if ty == string {
            return text;
        }
        let interpolation = self.solver.project(ty, Name::new("StringInterpolation"));
        let argument = self.call_prelude("_defaultInterpolation", Vec::new(), vec![text], interpolation);
        self.literal_initializer(ty, Known::ExpressibleByStringInterpolation, argument)
    }

    pub(super) fn write_array(&mut self, elements: Vec<Term>, ty: Type, span: Span) -> Expr {
        let element = self.solver.array_literal_element(ty);
        if elements.is_empty() && self.program.is_known(Known::Set, ty) {
            let args = vec![self.metatype(ty, span)];
            return self.call_prelude("_emptySet", vec![element], args, ty);
        }
        let elements = elements.into_iter().map(|it| self.write(it).converted(element)).collect();
        let array = Expr::new(ExprKind::Array(elements), self.program.known_type(Known::Array, &[element]), span);
        if array.ty == ty { array } else { self.literal_initializer(ty, Known::ExpressibleByArrayLiteral, array) }
    }

    pub(super) fn write_dictionary(&mut self, entries: Vec<[Term; 2]>, ty: Type, span: Span) -> Expr {
        let (key_type, value_type) = self.solver.dictionary_literal_entry(ty);
        // Most literals are empty, and the code that adds entries takes long to compile.
        if entries.is_empty() && self.program.is_known(Known::Dictionary, ty) {
            let args = vec![self.metatype(ty, span)];
            return self.call_prelude("_emptyDictionary", vec![key_type, value_type], args, ty);
        }
        let pair_type = self.program.tuple_of(&[key_type, value_type]);
        let pair = |entry: [Term; 2]| {
            let [key, value] = entry.map(|part| self.write(part));
            let span = key.span.to(value.span);
            Expr::new(ExprKind::Tuple(vec![key.converted(key_type), value.converted(value_type)]), pair_type, span)
        };
        let pairs = ExprKind::Array(entries.into_iter().map(pair).collect());
        let array = Expr::new(pairs, self.program.known_type(Known::Array, &[pair_type]), span);
        self.literal_initializer(ty, Known::ExpressibleByDictionaryLiteral, array)
    }

    /// `ty.init(argument)`, through the protocol that requires it.
    pub fn literal_initializer(&mut self, ty: Type, protocol: Known, argument: Expr) -> Expr {
        let (program, span) = (self.program, argument.span);
        let Some(init) = program.known(protocol).and_then(|id| program.member_func(id, "init")) else {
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
