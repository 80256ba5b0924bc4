//! Finds the candidates of an operator: the global ones, and the members of the types that its operands may have.

use std::cell::RefCell;

use itertools::Itertools;

use super::*;

/// By name, the members that the user's code declares in any type.
#[derive(Default)]
pub(crate) struct UserMembers(RefCell<FxHashMap<Name, Rc<[Entity]>>>);

pub(super) fn is_arithmetic(name: Name) -> bool {
    matches!(name.as_str(), "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "~" | "&+" | "&-" | "&*")
}

fn is_comparison(name: Name) -> bool {
    matches!(name.as_str(), "==" | "!=" | "<" | "<=" | ">" | ">=")
}

impl Program {
    pub(in crate::check) fn user_members(&self, name: Name) -> Rc<[Entity]> {
        let find = || {
            let is_users = |id: &NominalId| {
                self.nominal(*id).detail.parts.borrow().iter().any(|&part| !self.context(part).in_prelude)
            };
            let owners = self.nominals.ids().filter(is_users);
            let members = owners.flat_map(|id| self.declared_members(id, name));
            members.filter(|&member| !self.head(member).in_prelude).collect()
        };
        let known = self.user_members.0.borrow().get(&name).cloned();
        known.unwrap_or_else(|| {
            let found = find();
            self.user_members.0.borrow_mut().entry(name).or_insert(found).clone()
        })
    }

    /// Whether all its operands have one type, and its result is that type or a `Bool`.
    pub(super) fn is_uniform(&self, operator: Entity) -> bool {
        let Signature { params, result, .. } = self.entity_signature(operator);
        params.iter().all(|param| param.ty == params[0].ty && (*result == param.ty || *result == self.bool_type()))
    }
}

impl Checker<'_> {
    /// `None` while the type of an operand is neither known nor that of a literal.
    pub(super) fn known_operator_candidates(&mut self, site: &Site) -> Option<Vec<Candidate>> {
        let is_open = |arg: &Arg| self.solver.is_unknown(arg.ty) && !self.solver.is_literal(arg.ty);
        (!site.arguments().iter().any(is_open)).then(|| self.operator_candidates(site, &[]))
    }

    /// `likely` are more types in which to look.
    pub(super) fn operator_candidates(&mut self, site: &Site, likely: &[Type]) -> Vec<Candidate> {
        let (program, name) = (self.program, site.name);
        let operands: Vec<_> = site.arguments().iter().map(|arg| self.solver.shallow(arg.ty)).collect();
        let known = operands.iter().filter(|&&ty| !self.solver.is_unknown(ty)).count();
        let built_in = self.built_in_meaning(site, &operands);
        let is_covered = |entity| match built_in {
            Some(Meaning::Uniform) => program.is_uniform(entity),
            Some(_) => operands.iter().any(|&ty| program.optional_payload(ty).is_some()) && program.is_uniform(entity),
            None => false,
        };
        let mut found = Vec::from_iter(built_in.clone().map(Candidate::free));
        let add = |this: &Self, entities: &[Entity], found: &mut Vec<Candidate>| {
            for &entity in entities {
                let fixity = program.head(entity).modifiers.fixity.unwrap_or(ast::Fixity::Infix);
                let is_new = !found.iter().any(|it| it.meaning.entity() == Some(entity));
                if Target::Operator(fixity) == site.target && is_new && !is_covered(entity) {
                    this.add_forms(site, entity, None, found);
                }
            }
        };
        if !matches!(built_in, Some(Meaning::Uniform)) {
            for home in self.operator_homes(site, &operands, likely) {
                let (mut members, start) = (self.visible_members(home, name), found.len());
                // A superclass's `==` cannot give a literal the type of the subclass, but the requirement that it meets can.
                if program.is_class(home) && known < operands.len() {
                    let protocols = self.solver.member_owners(home).into_iter().filter(|&id| program.is_protocol(id));
                    let declared = protocols.flat_map(|id| program.declared_members(id, name.name));
                    members.extend(declared.filter(|&it| program.head(it).is_requirement));
                }
                add(self, &members, &mut found);
                self.drop_hidden(home, &mut found, start);
            }
        }
        add(self, &program.globals_named(name.name, name.span), &mut found);
        // An operand that is not known yet may belong to any type. A uniform operator is at home in the other one's.
        if known < operands.len() && !name.span.is_prelude() {
            let mut others = program.user_members(name.name).to_vec();
            others.retain(|&it| (known == 0 || !program.is_uniform(it)) && program.is_visible(it, name.span));
            add(self, &others, &mut found);
        }
        let changes_operand = |it: &Candidate| {
            let first = |entity| program.entity_signature(entity).params.first().map(|param| param.is_inout());
            it.meaning.entity().and_then(first) == Some(true)
        };
        // Such an overload stays a candidate, so that where no other fits, the error is about the constant.
        if site.arguments()[0].is_constant && !found.iter().all(changes_operand) {
            found.iter_mut().filter(|it| changes_operand(it)).for_each(|it| it.cost += Score::DISFAVORED);
        }
        found
    }

    fn built_in_meaning(&self, site: &Site, operands: &[Type]) -> Option<Meaning> {
        let name = site.name.name;
        let literals: Vec<_> = operands.iter().map(|&ty| self.solver.literals(ty)).collect();
        if matches!(name.as_str(), "==" | "!=") && self.nil_operand(site).is_some() {
            return Some(Meaning::NilTest);
        }
        let family = |kind: Literal| if kind == Literal::Float { Some(Known::Int) } else { kind.default_type() };
        let is_one_family = literals.iter().all(|kinds| !kinds.is_empty())
            && matches!(literals.iter().flat_map(|kinds| kinds.iter()).map(family).all_equal_value(), Ok(Some(_)));
        (is_one_family && (is_arithmetic(name) || is_comparison(name) && operands.len() == 2))
            .then_some(Meaning::Uniform)
    }

    /// Which of two operands is `nil`, if just one is.
    fn nil_operand(&self, site: &Site) -> Option<usize> {
        let is_nil = |arg: &Arg| self.solver.literals(arg.ty).contains(Literal::Nil);
        let [left, right] = site.arguments() else { return None };
        (is_nil(left) != is_nil(right)).then_some(usize::from(is_nil(right)))
    }

    fn operator_homes(&mut self, site: &Site, operands: &[Type], likely: &[Type]) -> Vec<Type> {
        let program = self.program;
        let mut homes = Vec::new();
        for &ty in operands.iter().chain(likely) {
            let payload = |&ty: &Type| self.solver.optional_payload(ty).map(|payload| self.solver.shallow(payload));
            homes.extend(std::iter::successors(Some(ty), payload).filter(|&ty| !self.solver.is_unknown(ty)));
        }
        // Beside a number, a literal adds nothing: it can only be another number, or belong to a user's operator.
        let is_beside_scalar = operands.iter().any(|&ty| program.scalar_name(ty).is_some());
        if !is_beside_scalar || !is_arithmetic(site.name.name) && !is_comparison(site.name.name) {
            let kinds = operands.iter().flat_map(|&ty| self.solver.literals(ty).iter());
            let home =
                |kind: Literal| if kind == Literal::KeyPath { Some(Known::AnyKeyPath) } else { kind.default_type() };
            homes.extend(kinds.filter_map(|kind| Some(program.self_type(program.known(home(kind)?)?))));
        }
        homes.into_iter().unique().collect()
    }

    pub(super) fn attempt_uniform(&mut self, id: SiteId, site: &Site) -> Result<(), Fault> {
        let operand = site.arguments()[0].ty;
        for (index, arg) in site.arguments().iter().enumerate() {
            self.same_type(Blame { reason: Reason::Argument(id, index), ..Blame::new(arg.ty, operand, arg.span) })?;
        }
        self.system.post(Constraint::Uniform(id));
        let result = if is_comparison(site.name.name) { self.program.bool_type() } else { operand };
        self.same_type(Blame::new(result, site.result, site.span))
    }

    pub(super) fn attempt_nil_test(&mut self, id: SiteId, site: &Site) -> Result<Choice, Fault> {
        let index =
            self.nil_operand(site).unwrap_or_else(|| usize::from(self.solver.is_unknown(site.arguments()[1].ty)));
        let (nil, value) = (site.arguments()[index], site.arguments()[1 - index]);
        let payload = self.solver.optional_payload(value.ty).unwrap_or_else(|| self.solver.fresh());
        let optional = self.program.optional_of(payload);
        let blame = |arg: Arg| Blame { reason: Reason::Argument(id, index), ..Blame::new(arg.ty, optional, arg.span) };
        self.convert_type(value.ty, optional, blame(value))?;
        self.same_type(blame(nil))?;
        Ok(Choice::plain(Meaning::NilTest, self.program.bool_type()))
    }

    /// Whether the type of an operator that is used as a value says how many operands it has.
    pub(super) fn is_operator_value_known(&self, site: &Site) -> bool {
        matches!(self.solver.kind(site.result), TypeKind::Function(function)
            if !matches!(function.params.as_slice(), [only] if self.solver.is_unknown(only.ty) && !self.solver.is_literal(only.ty)))
    }

    /// `+` as a value is the closure `{ $0 + $1 }`.
    pub(super) fn attempt_operator_value(&mut self, id: SiteId, site: &Site) -> Result<Choice, Fault> {
        let TypeKind::Function(function) = self.solver.kind(site.result) else { return Err(Fault::NoCandidate(id)) };
        let operands: Vec<_> = match function.params.as_slice() {
            [only] if matches!(self.solver.kind(only.ty), TypeKind::Tuple(_)) => {
                self.solver.kind(only.ty).parts().to_vec()
            }
            all => all.iter().map(|param| param.ty).collect(),
        };
        let fixity = match operands.len() {
            1 if site.name.name == "..." => ast::Fixity::Postfix,
            1 => ast::Fixity::Prefix,
            2 => ast::Fixity::Infix,
            _ => return Err(Fault::NoCandidate(id)),
        };
        let (result, span) = (self.solver.fresh(), site.span);
        let args = Some(operands.into_iter().map(|ty| Arg::plain(ty, span)).collect());
        let next =
            self.system.post_site(Site { args, ..Site::new(site.name, Target::Operator(fixity), None, result, span) });
        self.convert_type(result, function.result, Blame::new(result, function.result, span))?;
        Ok(Choice { next: Some(next), ..Choice::plain(Meaning::OperatorValue, site.result) })
    }
}
