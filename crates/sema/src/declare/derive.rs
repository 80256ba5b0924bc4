//! Writes, as source text, the members of `Equatable`, `Hashable`, `Comparable`, `CaseIterable` and raw values.

use std::rc::Rc;

use arclight_syntax::ast;
use itertools::Itertools;

use super::*;

/// For a type that is `Hashable` in the old way.
const HASH_FROM_HASH_VALUE: &str = "func hash(into hasher: inout Swift.Hasher) { hasher.combine(self.hashValue) }";
/// For a type with a `rawValue` of its own making, which alone counts, whatever else it stores.
const EQUALITY_OF_RAW_VALUES: &str =
    "static func == (a: Self, b: Self) -> Swift.Bool { _areEqual(a.rawValue, b.rawValue) }";
const HASH_OF_RAW_VALUE: &str = "func hash(into hasher: inout Swift.Hasher) { hasher.combine(self.rawValue) }";

impl Program {
    /// The member called `name` that a conformance needs, if it can be written and is not among `declared`.
    pub(super) fn derived_member(&self, id: NominalId, name: Name, declared: &[Entity]) -> Option<Entity> {
        let known = match name.as_str() {
            "==" => Known::Equatable,
            "hash" => Known::Hashable,
            "<" => Known::Comparable,
            "allCases" => Known::CaseIterable,
            "rawValue" | "init" => Known::RawRepresentable,
            _ => return None,
        };
        let context = self.conformances(id).get(&self.known(known)?)?.context;
        let is_enum = self.nominal(id).kind == NominalKind::Enum;
        if self.is_written_by_hand(id, context, name, declared) {
            return None;
        }
        let has_raw_type = self.inheritance(id).raw_type.is_some();
        let has_hash_value = !self.declared_members(id, Name::new("hashValue")).is_empty();
        let text = match known {
            Known::Hashable if has_hash_value => Some(HASH_FROM_HASH_VALUE.to_owned()),
            Known::Equatable if self.raw_value_conforms(id, known) => Some(EQUALITY_OF_RAW_VALUES.to_owned()),
            Known::Hashable if self.raw_value_conforms(id, known) => Some(HASH_OF_RAW_VALUE.to_owned()),
            Known::Equatable | Known::Hashable | Known::Comparable if self.underivable_part(id, known).is_some() => {
                None
            }
            Known::Equatable => self.equality_text(id),
            Known::Hashable => self.hash_text(id),
            Known::Comparable if is_enum && !has_raw_type => Some(self.ordering_text(id)),
            Known::CaseIterable if is_enum && !self.has_payloads(id) => {
                let cases = self.cases(id).iter().map(|&case| self.case_pattern(case, "")).join(", ");
                Some(format!("static var allCases: [Self] {{ [{cases}] }}"))
            }
            Known::RawRepresentable if has_raw_type && !self.has_payloads(id) => {
                self.raw_value_text(id, name == "init")
            }
            _ => None,
        };
        self.declare_from_text(id, context, &text?)
    }

    pub(super) fn declare_from_text(&self, id: NominalId, context: ContextId, text: &str) -> Option<Entity> {
        let mut members = Members::default();
        self.declare_member(id, context, Rc::new(self.parse_member(context, text)?), &mut members);
        members.by_name.into_values().flatten().next()
    }

    /// Parses a member that is generated for `context`.
    pub(crate) fn parse_member(&self, context: ContextId, text: &str) -> Option<ast::Decl> {
        let file = self.context(context).file.generated();
        let file = arclight_syntax::parse(&format!("extension T {{\n{text}\n}}"), file).file;
        let ast::StmtKind::Decl(decl) = file.statements.into_iter().next()?.kind else { return None };
        let ast::DeclKind::Extension(extension) = decl.kind else { return None };
        extension.members.into_iter().next()
    }

    fn is_written_by_hand(&self, id: NominalId, context: ContextId, name: Name, declared: &[Entity]) -> bool {
        let is_beside = |&&protocol: &&NominalId| self.nominal(protocol).in_prelude == self.nominal(id).in_prelude;
        let protocols = self.conformances(id).keys().filter(is_beside);
        let inherited = protocols.flat_map(|&protocol| self.members_named(protocol, name).to_vec());
        let mut members = declared.iter().copied().chain(inherited.filter(|&member| !self.head(member).is_requirement));
        match name.as_str() {
            "==" | "<" => {
                let globals = self.global_operators(name, context);
                members.chain(globals).any(|operator| self.compares_self(id, context, operator))
            }
            "hash" => members.any(|member| self.full_name(member) == "hash(into:)"),
            "init" => declared.iter().any(|&member| self.full_name(member) == "init(rawValue:)"),
            _ => !declared.is_empty(),
        }
    }

    /// Whether `operator` has a body and takes exactly two values of the type.
    fn compares_self(&self, id: NominalId, context: ContextId, operator: Entity) -> bool {
        let mut solver = self.solver_in(context);
        let params = &self.entity_signature(operator).params;
        let Some((_, substitution)) = solver.instantiate(operator, &[]) else { return false };
        let self_type = solver.reduce(self.self_type(id));
        !self.head(operator).is_requirement
            && params.len() == 2
            && params.iter().all(|param| {
                let ty = solver.substitute(param.ty, &substitution);
                solver.unify(ty, self_type)
            })
    }

    /// The type of a stored property or payload that does not itself conform to the protocol.
    pub(crate) fn underivable_part(&self, id: NominalId, known: Known) -> Option<Type> {
        let protocol = self.known(known)?;
        let mut solver = self.solver_in(self.conformances(id).get(&protocol)?.context);
        let payloads = self.cases(id).iter().flat_map(|&case| self.payload(case)).map(|field| field.ty);
        self.compared_fields(id).into_iter().map(|field| self.var_type(field)).chain(payloads).find(|&ty| {
            let ty = solver.reduce(ty);
            !solver.conforms(ty, protocol)
        })
    }

    /// Whether the type is `RawRepresentable` by hand, with a raw value that conforms to the protocol.
    fn raw_value_conforms(&self, id: NominalId, known: Known) -> bool {
        let conformance = |known| self.known(known).and_then(|it| Some((it, self.conformances(id).get(&it)?.context)));
        let Some((_, (protocol, context))) = conformance(Known::RawRepresentable).zip(conformance(known)) else {
            return false;
        };
        let mut solver = self.solver_in(context);
        let raw_value = self.type_witness(id, Name::new("RawValue")).map(|ty| solver.reduce(ty));
        self.inheritance(id).raw_type.is_none() && raw_value.is_some_and(|ty| solver.conforms(ty, protocol))
    }

    pub(super) fn compared_fields(&self, id: NominalId) -> Vec<VarId> {
        let is_cache = |field: VarId| matches!(self.var(field).detail.role, Role::LazyStorage { .. });
        self.fields(id).iter().copied().filter(|&field| !is_cache(field)).collect()
    }

    /// `.name`, or `.name(let a0, let a1)` for the prefix `a`.
    pub(super) fn case_pattern(&self, case: CaseId, prefix: &str) -> String {
        let bindings = (0..self.payload(case).len()).map(|index| format!("let {prefix}{index}")).join(", ");
        let name = self.case(case).name;
        if bindings.is_empty() { format!(".`{name}`") } else { format!(".`{name}`({bindings})") }
    }

    /// For each case with a payload, code that runs when `a` and `b` both have it, with `step` for each field.
    fn for_matching_cases(&self, id: NominalId, step: impl Fn(usize) -> String) -> String {
        let with_payload = self.cases(id).iter().filter(|&&case| !self.payload(case).is_empty());
        let arm = |&case: &CaseId| {
            let steps = (0..self.payload(case).len()).map(&step).join("\n");
            format!(
                "if case {} = a, case {} = b {{\n{steps}\n}}\n",
                self.case_pattern(case, "a"),
                self.case_pattern(case, "b")
            )
        };
        with_payload.map(arm).collect()
    }

    fn equality_text(&self, id: NominalId) -> Option<String> {
        let differ = |a: String, b: String| format!("if !_areEqual({a}, {b}) {{ return false }}\n");
        let body = match self.nominal(id).kind {
            NominalKind::Enum => {
                let payloads = self.for_matching_cases(id, |index| differ(format!("a{index}"), format!("b{index}")));
                payloads + "return _caseIndex(a) == _caseIndex(b)"
            }
            NominalKind::Struct => {
                let names = self.compared_fields(id).into_iter().map(|field| self.var(field).name);
                names.map(|name| differ(format!("a.`{name}`"), format!("b.`{name}`"))).collect::<String>()
                    + "return true"
            }
            _ => return None,
        };
        Some(format!("static func == (a: Self, b: Self) -> Swift.Bool {{\n{body}\n}}"))
    }

    fn ordering_text(&self, id: NominalId) -> String {
        let payloads = self.for_matching_cases(id, |i| format!("if a{i} != b{i} {{ return a{i} < b{i} }}"));
        format!("static func < (a: Self, b: Self) -> Swift.Bool {{\n{payloads}return _caseIndex(a) < _caseIndex(b)\n}}")
    }

    fn hash_text(&self, id: NominalId) -> Option<String> {
        let body: String = match self.nominal(id).kind {
            NominalKind::Enum => {
                let arms = self.cases(id).iter().filter(|&&case| !self.payload(case).is_empty()).map(|&case| {
                    let steps =
                        (0..self.payload(case).len()).map(|index| format!("hasher.combine(a{index})")).join("\n");
                    format!("if case {} = self {{\n{steps}\n}}\n", self.case_pattern(case, "a"))
                });
                ["hasher.combine(_caseIndex(self))\n".to_owned()].into_iter().chain(arms).collect()
            }
            NominalKind::Struct => {
                let names = self.compared_fields(id).into_iter().map(|field| self.var(field).name);
                names.map(|name| format!("hasher.combine(self.`{name}`)\n")).collect()
            }
            _ => return None,
        };
        Some(format!("func hash(into hasher: inout Swift.Hasher) {{\n{body}}}"))
    }

    /// Each case's raw value as a literal; `None` for a case that has no valid one.
    pub(crate) fn raw_literals(&self, id: NominalId) -> Vec<Option<String>> {
        let is_text = self.inheritance(id).raw_type.is_some_and(|ty| self.is_known(Known::String, ty));
        let quoted = |text: &str| format!("\"{}\"", text.escape_unicode());
        let mut next = Some(0);
        let literal = |&case: &CaseId| {
            let case = self.case(case);
            let (literal, number) = match case.detail.syntax.raw_value.as_ref().map(|value| &value.kind) {
                Some(ast::ExprKind::Int(value)) => (Some(value.to_string()), Some(*value)),
                Some(ast::ExprKind::Float(value, _)) => (Some(format!("{value:?}")), None),
                Some(ast::ExprKind::String(text)) => (Some(quoted(text)), None),
                Some(_) => (None, None),
                None if is_text => (Some(quoted(&case.name)), None),
                None => (next.map(|value| value.to_string()), next),
            };
            next = number.and_then(|value| value.checked_add(1));
            literal
        };
        self.cases(id).iter().map(literal).collect()
    }

    fn raw_value_text(&self, id: NominalId, is_initializer: bool) -> Option<String> {
        let raw_type = self.qualified_type_name(self.inheritance(id).raw_type?);
        let literals: Vec<String> = self.raw_literals(id).into_iter().collect::<Option<_>>()?;
        let pairs = self.cases(id).iter().map(|&case| self.case_pattern(case, "")).zip(literals);
        Some(if is_initializer {
            let arms: String = pairs.map(|(case, literal)| format!("case {literal}: self = {case}\n")).collect();
            format!("init?(rawValue: {raw_type}) {{ switch rawValue {{\n{arms}default: return nil }} }}")
        } else {
            let arms: String = pairs.map(|(case, literal)| format!("case {case}: return {literal}\n")).collect();
            format!("var rawValue: {raw_type} {{ switch self {{\n{arms}}} }}")
        })
    }
}
