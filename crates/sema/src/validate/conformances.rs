//! Checks that a type has all that its protocols require.

use itertools::Itertools;

use super::*;
use crate::declare::Conformance;

pub(super) fn check_conformances(program: &Program, id: NominalId, author: Author) {
    let nominal = program.nominal(id);
    let stated = program.inheritance(id).protocols.iter();
    for (protocol, again) in stated.duplicates_by(|&&(protocol, _)| protocol) {
        // Restating one that the library states is only a warning in Swift.
        if !program.conformances(id)[protocol].span.is_prelude() {
            let message = format!("'{}' already conforms to '{}'", nominal.name, program.nominal(*protocol).name);
            program.error(again.span, message);
        }
    }
    for (&protocol, &conformance) in program.conformances(id) {
        if !author.wrote(program.context(conformance.context).in_prelude) {
            continue;
        }
        let is_inherited =
            program.ancestors(id).skip(1).any(|class| program.conformances(class).contains_key(&protocol));
        let Some((reason, notes)) = find_gap(program, id, protocol, conformance).filter(|_| !is_inherited) else {
            continue;
        };
        let message = format!("'{}' does not conform to '{}': {reason}", nominal.name, program.nominal(protocol).name);
        let diagnostic = Diagnostic::error(conformance.span, message);
        program
            .report(notes.into_iter().fold(diagnostic, |diagnostic, span| diagnostic.with_note(span, "required here")));
    }
}

/// What is lacking, and where it is required.
fn find_gap(
    program: &Program,
    id: NominalId,
    protocol: NominalId,
    conformance: Conformance,
) -> Option<(String, Vec<Span>)> {
    let mut solver = program.solver_in(conformance.context);
    let self_type = solver.reduce(program.self_type(id));
    let missing: Vec<_> =
        program.protocol_requirements(protocol).filter(|&it| program.find_witness(id, it).is_none()).collect();
    if !missing.is_empty() {
        let is_poisoned = |&requirement: &Entity| {
            let members = program.members_named(id, program.head(requirement).name);
            members.iter().any(|&member| program.entity_signature(member).is_poisoned(program))
        };
        if missing.iter().all(is_poisoned) {
            return None;
        }
        let known = |choices: &[Known]| choices.iter().copied().find(|&it| program.known(it) == Some(protocol));
        let compared =
            known(&[Known::Equatable, Known::Hashable, Known::Comparable]).filter(|_| !program.is_class(self_type));
        let part = (compared.and_then(|known| program.underivable_part(id, known)))
            .or_else(|| program.uncodable_part(id, known(&[Known::Encodable, Known::Decodable])?));
        let names = missing.iter().map(|&it| format!("'{}'", program.full_name(it))).join(", ");
        let is_misdeclared = missing.iter().all(|&it| {
            program
                .members_named(id, program.head(it).name)
                .iter()
                .any(|&own| program.full_name(own) == program.full_name(it))
        });
        let reason = match part {
            Some(part) => format!("it holds a value of type '{}', which does not", program.display_type(part)),
            None if is_misdeclared => format!("{names} is declared differently from the requirement"),
            None => format!("it lacks {names}"),
        };
        return Some((reason, missing.iter().map(|&it| program.head(it).span).collect()));
    }
    let mut witnesses = program.protocol_requirements(protocol).filter_map(|it| program.find_witness(id, it));
    let too_low =
        |member| Some((member, access::too_low_for_witness(program, member, id, protocol, conformance.context)?));
    if let Some((hidden, access)) = witnesses.find_map(|witness| too_low(witness.member)) {
        return Some((format!("its '{}' is {}", program.full_name(hidden), access.keyword()), Vec::new()));
    }
    if let Some(problem) = program.isolation_gap(id, protocol) {
        return Some((problem, Vec::new()));
    }
    for associated in &program.nominal(protocol).detail.associated_types {
        if program.is_type_witness_ambiguous(id, protocol, associated.name.name) {
            return Some((
                format!("its members disagree about what its '{}' is", associated.name.name),
                vec![associated.name.span],
            ));
        }
        if solver.project(self_type, associated.name.name) == Type::ERROR {
            return Some((format!("nothing says what its '{}' is", associated.name.name), vec![associated.name.span]));
        }
    }
    let substitution = Substitution::new(program.nominal_params(protocol), &[self_type]);
    if !solver.require_all(program.self_requirements(protocol), &substitution) {
        return Some((solver.describe_unmet()?, Vec::new()));
    }
    let is_open_class = program.is_class(self_type) && !program.nominal(id).is_final;
    let init = program.protocol_requirements(protocol).find(|&it| is_open_class && program.head(it).name == "init")?;
    let own = program.members_named(id, Name::new("init"));
    let is_default = |witness: Entity| program.head(witness).owner.is_some_and(|it| program.is_protocol(it));
    if program.find_witness(id, init).is_some_and(|witness| is_default(witness.member)) {
        return None;
    }
    let is_required = own
        .iter()
        .any(|&it| program.head(it).modifiers.is_required && program.full_name(it) == program.full_name(init));
    (!is_required)
        .then(|| (format!("'{}' must be 'required', or the class 'final'", program.full_name(init)), Vec::new()))
}
