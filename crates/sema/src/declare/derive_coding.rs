//! Writes, as source text, the members of `Encodable`, `Decodable` and `CodingKey`, and the enum `CodingKeys`.
//!
//! The text calls a container's methods with each property's own type, so that a program's extensions of the containers
//! take part in overload resolution as they do with `swiftc`.

use itertools::Itertools;

use super::*;

const KEYS: &str = "CodingKeys";

/// A stored property or a payload, and the case of `CodingKeys` that it is coded under.
struct Part {
    key: String,
    /// How generated code names its value.
    value: String,
    ty: Type,
    /// The stored property, if it is one.
    field: Option<VarId>,
}

impl Program {
    /// The text of each member called `name` that these protocols need and the type lacks, with its context.
    pub(super) fn coding_members(&self, id: NominalId, name: Name) -> Vec<(ContextId, String)> {
        let wanted: &[(Known, &str)] = match name.as_str() {
            "encode" => &[(Known::Encodable, "encode(to:)")],
            "stringValue" => &[(Known::CodingKey, "stringValue")],
            "intValue" => &[(Known::CodingKey, "intValue")],
            "init" => &[
                (Known::Decodable, "init(from:)"),
                (Known::CodingKey, "init(stringValue:)"),
                (Known::CodingKey, "init(intValue:)"),
            ],
            _ => &[],
        };
        let text = |&(known, full_name): &(Known, &str)| {
            let context = self.context_lacking(id, known, name, full_name)?;
            let text = match known {
                Known::CodingKey => self.coding_key_text(id, full_name)?,
                _ if self.uncodable_part(id, known).is_some() => return None,
                Known::Encodable => self.encoding_text(id)?,
                _ => self.decoding_text(id)?,
            };
            Some((context, text))
        };
        wanted.iter().filter_map(text).collect()
    }

    /// Where the type states the conformance, if neither it nor a protocol's extension gives it the member.
    fn context_lacking(&self, id: NominalId, known: Known, name: Name, full_name: &str) -> Option<ContextId> {
        let protocol = self.known(known)?;
        let context = self.conformances(id).get(&protocol)?.context;
        let mut solver = self.solver_in(context);
        let self_type = solver.reduce(self.self_type(id));
        let takes = |member| self.entity_signature(member).params.first().map(|param| param.ty);
        let required = self.protocol_requirements(protocol).find(|&it| self.full_name(it) == full_name)?;
        let is_it = |&member: &Entity| {
            !self.head(member).is_requirement && self.full_name(member) == full_name && takes(member) == takes(required)
        };
        let defaults = self.conformances(id).keys().flat_map(|&protocol| self.declared_members(protocol, name));
        let is_given = self.declared_members(id, name).iter().any(is_it)
            || defaults.filter(is_it).any(|it| solver.probe(|solver| solver.instantiate(it, &[self_type])).is_some())
            || self.ancestors(id).skip(1).any(|class| self.conformances(class).contains_key(&protocol));
        (!is_given).then_some(context)
    }

    /// Declares `CodingKeys` when it is first named, if the type has none and something is derived that needs it.
    pub(super) fn derive_coding_keys(&self, id: NominalId, name: Name) {
        if name != KEYS || self.is_in_progress(Query::Inheritance(id)) || self.is_protocol(id) {
            return;
        }
        let members = [(Known::Encodable, "encode", "encode(to:)"), (Known::Decodable, "init", "init(from:)")];
        let is_lacking =
            |&(known, name, full_name)| self.context_lacking(id, known, Name::new(name), full_name).is_some();
        if self.unless_circular(Query::TypeWitness(id, name), || members.iter().any(is_lacking)) == Some(true) {
            self.coding_keys(id);
        }
    }

    fn coding_keys(&self, id: NominalId) -> Option<Vec<String>> {
        let cases = self.cases(id).iter().map(|&case| self.case(case).name.to_string());
        self.keys_named(id, KEYS, cases.chain(self.all_fields(id).into_iter().map(|part| part.key)).collect())
    }

    /// The cases of the nested enum `name`, which is declared with the `default` ones if the type has none.
    fn keys_named(&self, id: NominalId, name: &str, default: Vec<String>) -> Option<Vec<String>> {
        let scope = self.nominal(id).detail.context;
        if self.type_table(scope).named(Name::new(name)).is_empty() {
            let cases: String = default.iter().map(|key| format!("case `{key}`\n")).collect();
            self.declare_type(
                scope,
                scope,
                self.parse_member(scope, &format!("private enum {name}: Swift.CodingKey {{\n{cases}}}"))?,
            );
        }
        let keys = match *self.type_table(scope).named(Name::new(name)).first()? {
            TypeEntity::Nominal(keys) => keys,
            TypeEntity::Alias(index) => self.as_nominal(self.alias_type(index))?.0,
            TypeEntity::Associated => return None,
        };
        let is_enum = self.nominal(keys).kind == NominalKind::Enum;
        is_enum.then(|| self.cases(keys).iter().map(|&case| self.case(case).name.to_string()).collect())
    }

    /// A wrapped property is coded as its wrapper, and a lazy one not at all.
    fn all_fields(&self, id: NominalId) -> Vec<Part> {
        let part = |field: VarId| {
            let var = self.var(field);
            let key = if let Role::WrapperStorage { of } = var.detail.role { self.var(of).name } else { var.name };
            Part {
                key: key.to_string(),
                value: format!("self.`{}`", var.name),
                ty: self.var_type(field),
                field: Some(field),
            }
        };
        self.compared_fields(id).into_iter().map(part).collect()
    }

    /// The properties that `CodingKeys` lists, in its order. `None` if it lists one that there is not.
    fn coded_fields(&self, id: NominalId) -> Option<Vec<Part>> {
        select(self.all_fields(id), &self.coding_keys(id)?)
    }

    /// The name of the keys of a case's payloads, and the payloads that those list.
    fn coded_payloads(&self, id: NominalId, case: CaseId) -> Option<(String, Vec<Part>)> {
        let part = |(index, field): (usize, &TupleElement)| Part {
            key: field.label.map_or(format!("_{index}"), |label| label.to_string()),
            value: format!("a{index}"),
            ty: field.ty,
            field: None,
        };
        let parts = self.payload(case).iter().enumerate().map(part).collect_vec();
        let mut letters = self.case(case).name.as_str().chars();
        let name = letters.next()?.to_uppercase().chain(letters).chain(KEYS.chars()).collect::<String>();
        let keys = self.keys_named(id, &name, parts.iter().map(|part| part.key.clone()).collect())?;
        Some((name, select(parts, &keys)?))
    }

    fn coded_cases(&self, id: NominalId) -> Option<Vec<CaseId>> {
        let case = |key: &String| self.cases(id).iter().copied().find(|&case| self.case(case).name == key.as_str());
        self.coding_keys(id)?.iter().map(case).collect()
    }

    /// The type of something that would be coded, and does not itself conform to the protocol.
    pub(crate) fn uncodable_part(&self, id: NominalId, known: Known) -> Option<Type> {
        let protocol = self.known(known)?;
        let mut solver = self.solver_in(self.conformances(id).get(&protocol)?.context);
        let parts = match self.nominal(id).kind {
            NominalKind::Enum => {
                let payloads = self.coded_cases(id)?.into_iter().filter_map(|case| self.coded_payloads(id, case));
                payloads.flat_map(|(_, parts)| parts).collect()
            }
            _ => self.coded_fields(id)?,
        };
        parts.into_iter().map(|part| part.ty).find(|&ty| {
            let ty = solver.reduce(ty);
            !solver.conforms(ty, protocol)
        })
    }

    fn encoding_text(&self, id: NominalId) -> Option<String> {
        let steps = |container: &str, parts: &[Part]| {
            let step = |Part { key, value, ty, .. }: &Part| {
                let method = if self.optional_payload(*ty).is_some() { "encodeIfPresent" } else { "encode" };
                format!("try {container}.{method}({value}, forKey: .`{key}`)\n")
            };
            parts.iter().map(step).collect::<String>()
        };
        let body = if self.nominal(id).kind == NominalKind::Enum {
            let coded = self.coded_cases(id)?;
            let arm = |&case: &CaseId| {
                let (name, pattern) = (self.case(case).name, self.case_pattern(case, "a"));
                if !coded.contains(&case) {
                    let reason = format!("Case '{name}' cannot be encoded because it is not defined in CodingKeys.");
                    let context = format!(".init(codingPath: container.codingPath, debugDescription: \"{reason}\")");
                    return Some(format!("case {pattern}: throw Swift.EncodingError.invalidValue(self, {context})\n"));
                }
                let (keys, parts) = self.coded_payloads(id, case)?;
                let nested = format!("container.nestedContainer(keyedBy: {keys}.self, forKey: .`{name}`)");
                Some(format!("case {pattern}:\nvar payloads = {nested}\n{}", steps("payloads", &parts)))
            };
            format!("switch self {{\n{}}}", self.cases(id).iter().map(arm).collect::<Option<String>>()?)
        } else {
            steps("container", &self.coded_fields(id)?)
        };
        let container = format!("var container = encoder.container(keyedBy: {KEYS}.self)");
        Some(format!("func encode(to encoder: any Swift.Encoder) throws {{\n{container}\n{body}}}"))
    }

    fn decoding_text(&self, id: NominalId) -> Option<String> {
        let body = match self.nominal(id).kind {
            NominalKind::Enum => {
                let arms = self.coded_cases(id)?.into_iter().map(|case| self.case_decoding_text(id, case));
                format!(
                    "switch try container._onlyKey(decoding: Self.self) {{\n{}}}",
                    arms.collect::<Option<String>>()?
                )
            }
            _ => {
                let parts = self.coded_fields(id)?;
                let has_value = |field: VarId| self.initial_value(field).is_some();
                let is_covered =
                    |&field: &VarId| has_value(field) || parts.iter().any(|part| part.field == Some(field));
                self.fields(id).iter().all(is_covered).then_some(())?;
                let is_fixed = |part: &Part| part.field.is_some_and(|field| self.var(field).is_let && has_value(field));
                let step =
                    |part: &Part| Some(format!("{} = {}\n", part.value, self.decode_call(id, "container", part)?));
                parts.iter().filter(|part| !is_fixed(part)).map(step).collect::<Option<String>>()?
            }
        };
        let modifier = if self.nominal(id).kind == NominalKind::Class { "required " } else { "" };
        let container = format!("let container = try decoder.container(keyedBy: {KEYS}.self)");
        Some(format!("{modifier}init(from decoder: any Swift.Decoder) throws {{\n{container}\n{body}}}"))
    }

    fn case_decoding_text(&self, id: NominalId, case: CaseId) -> Option<String> {
        let (name, (keys, parts)) = (self.case(case).name, self.coded_payloads(id, case)?);
        let mut arguments = Vec::new();
        for (index, (field, syntax)) in
            self.payload(case).iter().zip(&self.case(case).detail.syntax.payload).enumerate()
        {
            let label = field.label.map(|label| format!("{label}: ")).unwrap_or_default();
            match parts.iter().find(|part| part.value == format!("a{index}")) {
                Some(part) => arguments.push(label + &self.decode_call(id, "payloads", part)?),
                None => _ = syntax.default.as_ref()?,
            }
        }
        let arguments =
            if self.payload(case).is_empty() { String::new() } else { format!("({})", arguments.join(", ")) };
        let nested = format!("try container.nestedContainer(keyedBy: {keys}.self, forKey: .`{name}`)");
        Some(format!("case .`{name}`:\nlet payloads = {nested}\nself = .`{name}`{arguments}\n"))
    }

    fn decode_call(&self, id: NominalId, container: &str, part: &Part) -> Option<String> {
        let (method, ty) = self.optional_payload(part.ty).map_or(("decode", part.ty), |it| ("decodeIfPresent", it));
        Some(format!("try {container}.{method}({}.self, forKey: .`{}`)", self.hidden_alias(id, ty)?, part.key))
    }

    /// Declares a name for `ty` in the type. Its own spelling may mean something else there, or nothing.
    fn hidden_alias(&self, id: NominalId, ty: Type) -> Option<String> {
        let (scope, index) = (self.nominal(id).detail.context, self.aliases.len());
        let name = format!("_Coded{index}");
        self.declare_type(scope, scope, self.parse_member(scope, &format!("private typealias {name} = Void"))?);
        self.aliases[index].ty.set(ty).ok().map(|()| name)
    }

    /// A key's string is its raw value if that is a string, and otherwise its name.
    fn coding_key_text(&self, id: NominalId, member: &str) -> Option<String> {
        if self.nominal(id).kind != NominalKind::Enum || self.has_payloads(id) {
            return None;
        }
        let is_raw = |known| self.inheritance(id).raw_type.is_some_and(|ty| self.is_known(known, ty));
        let names = self.cases(id).iter().map(|&case| self.case(case).name);
        Some(match member {
            "stringValue" if is_raw(Known::String) => "var stringValue: Swift.String { rawValue }".into(),
            "stringValue" => {
                let arms: String = names.map(|name| format!("case .`{name}`: return \"{name}\"\n")).collect();
                format!("var stringValue: Swift.String {{ switch self {{\n{arms}}} }}")
            }
            "intValue" => {
                format!("var intValue: Swift.Int? {{ {} }}", if is_raw(Known::Int) { "rawValue" } else { "nil" })
            }
            "init(intValue:)" if is_raw(Known::Int) => {
                "init?(intValue: Swift.Int) { self.init(rawValue: intValue) }".into()
            }
            "init(intValue:)" => "init?(intValue: Swift.Int) { return nil }".into(),
            _ if is_raw(Known::String) => {
                "init?(stringValue: Swift.String) { self.init(rawValue: stringValue) }".into()
            }
            _ => {
                let arms: String = names.map(|name| format!("case \"{name}\": self = .`{name}`\n")).collect();
                format!("init?(stringValue: Swift.String) {{ switch stringValue {{\n{arms}default: return nil }} }}")
            }
        })
    }
}

/// The part for each of `keys`; `None` if one has none.
fn select(mut parts: Vec<Part>, keys: &[String]) -> Option<Vec<Part>> {
    keys.iter().map(|key| Some(parts.swap_remove(parts.iter().position(|part| part.key == *key)?))).collect()
}
