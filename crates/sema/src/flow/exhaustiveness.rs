//! A `switch` must match every value. The search for values that it misses is Maranget's, from
//! "Warnings for pattern matching".

use arclight_syntax::{Diagnostic, Span};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Function;
use crate::model::visit::read::{self as visit, Visitor};
use crate::{
    Arm, Block, CaseId, ClosureId, NominalKind, Pattern, PatternKind, Program, Stmt, StmtKind, Type, TypeKind,
};

/// How many missing values an error names.
const MAX_NAMED: usize = 4;

/// How many patterns the search may look at: the problem is NP-hard.
const BUDGET: usize = 5_000_000;

pub(super) fn check<'a>(function: &Function<'a>, block: &'a Block) {
    Switches(function).block(block);
}

/// Whether some arm matches whatever value it is given.
pub(super) fn has_catch_all(program: &Program, arms: &[Arm]) -> bool {
    unguarded(arms).any(|pattern| matches!(head(program, Some(pattern)), Head::Anything))
}

pub(super) fn is_uninhabited(program: &Program, ty: Type) -> bool {
    match program.kind(ty) {
        TypeKind::Never => true,
        TypeKind::Nominal(id, _) => {
            program.nominal(*id).kind == NominalKind::Enum
                && program.cases(*id).is_empty()
                && program.optional_payload(ty).is_none()
        }
        _ => false,
    }
}

struct Switches<'f, 'a>(&'f Function<'a>);

impl<'a> Visitor<'a> for Switches<'_, 'a> {
    fn closure(&mut self, closure: ClosureId) {
        self.block(&self.0.body.closures[closure].block);
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        if let StmtKind::Switch { subject, arms, .. } = &stmt.kind
            && let Some(error) = missing_cases(
                self.0.program,
                subject.ty,
                arms,
                Span { end: subject.span.end.max(stmt.span.start), ..stmt.span },
            )
        {
            self.0.report(error);
        }
        visit::walk_stmt(self, stmt);
    }
}

fn missing_cases(program: &Program, ty: Type, arms: &[Arm], span: Span) -> Option<Diagnostic> {
    let rows = unguarded(arms).map(|pattern| vec![Some(pattern)]).collect();
    let ty = unguarded(arms).next().map_or(ty, |pattern| pattern.ty);
    let Some(missing) = (Search { program, budget: BUDGET }).missing(rows, &[ty]) else {
        let error = Diagnostic::error(span, "this switch is too complex to check that it is exhaustive");
        return Some(error.with_hint("add a 'default' case"));
    };
    let error = Diagnostic::error(span, "switch must be exhaustive");
    if missing.first()?[0] == "_" {
        return Some(error.with_hint("add a 'default' case"));
    }
    let named = missing.iter().take(MAX_NAMED).map(|values| format!("'{}'", values[0])).join(", ");
    let more = if missing.len() > MAX_NAMED { " and more" } else { "" };
    let error = Diagnostic::error(span, format!("switch must be exhaustive: it misses {named}{more}"));
    Some(error.with_hint("add the missing cases, or a 'default' case"))
}

fn unguarded(arms: &[Arm]) -> impl Iterator<Item = &Pattern> {
    arms.iter().flat_map(|arm| &arm.patterns).filter(|(_, guard)| guard.is_none()).map(|(pattern, _)| pattern)
}

/// One of the finitely many forms that a type's values take.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Tuple,
    Case(CaseId),
    Some,
    Nil,
    Bool(bool),
}

/// What a pattern asks of the outermost part of a value.
enum Head<'a> {
    Anything,
    /// With patterns for the form's fields; those left out match anything.
    Form(Form, &'a [Pattern]),
    /// A test at run time, which covers nothing for certain.
    Unknown,
}

/// `None` stands for a wildcard.
fn head<'a>(program: &Program, pattern: Option<&'a Pattern>) -> Head<'a> {
    let Some(pattern) = pattern else { return Head::Anything };
    match &pattern.kind {
        PatternKind::Wildcard | PatternKind::Bind(_) | PatternKind::Global(_) => Head::Anything,
        PatternKind::Tuple(fields) => Head::Form(Form::Tuple, fields),
        PatternKind::Case(case, fields) => Head::Form(Form::Case(*case), fields),
        PatternKind::Some(payload) => Head::Form(Form::Some, std::slice::from_ref(payload)),
        PatternKind::Nil => Head::Form(Form::Nil, &[]),
        PatternKind::Bool(value) => Head::Form(Form::Bool(*value), &[]),
        PatternKind::Cast(inner) if inner.ty == pattern.ty => head(program, Some(inner)),
        PatternKind::Cast(inner) if always_casts(program, pattern.ty, inner.ty) => match head(program, Some(inner)) {
            Head::Anything => Head::Anything,
            _ => Head::Unknown,
        },
        PatternKind::Cast(_) | PatternKind::Integer(_) | PatternKind::Test(..) => Head::Unknown,
    }
}

/// Any error bridges to `NSError`, the library's one bridging class that is an error itself.
fn always_casts(program: &Program, from: Type, to: Type) -> bool {
    let conforms = |ty, name| program.prelude_nominal(name).is_some_and(|protocol| program.conforms(ty, protocol));
    let is_library_type = program.as_nominal(to).is_some_and(|(id, _)| program.nominal(id).in_prelude);
    program.is_instance(from, to)
        || (is_library_type && conforms(to, "_BridgingObject") && conforms(to, "Error") && conforms(from, "Error"))
}

/// One pattern for each of the values being matched.
type Row<'a> = Vec<Option<&'a Pattern>>;

struct Search<'p> {
    program: &'p Program,
    budget: usize,
}

impl Search<'_> {
    /// Some lists of values of `types` that no row matches, as source text. `None` if the budget runs out.
    fn missing(&mut self, rows: Vec<Row<'_>>, types: &[Type]) -> Option<Vec<Vec<String>>> {
        self.budget = self.budget.checked_sub((1 + rows.len()) * types.len())?;
        let matches_all =
            |row: &Row<'_>| row.iter().all(|&pattern| matches!(head(self.program, pattern), Head::Anything));
        if rows.iter().any(matches_all) || types.iter().any(|&ty| is_uninhabited(self.program, ty)) {
            return Some(Vec::new());
        }
        let Some((&ty, other_types)) = types.split_first() else { return Some(vec![Vec::new()]) };
        let mut for_any_form = Vec::new();
        let mut by_form: FxHashMap<Form, Vec<_>> = FxHashMap::default();
        for row in &rows {
            match head(self.program, row[0]) {
                Head::Anything => for_any_form.push((&[][..], &row[1..])),
                Head::Form(form, fields) => by_form.entry(form).or_default().push((fields, &row[1..])),
                Head::Unknown => {}
            }
        }
        let forms = if by_form.is_empty() { vec![(None, Vec::new())] } else { self.forms(ty) };
        let mut missing = Vec::new();
        for (form, field_types) in forms {
            let arity = field_types.len();
            let rows = form.and_then(|form| by_form.get(&form)).into_iter().flatten().chain(&for_any_form);
            let rows = rows
                .map(|(fields, rest)| (0..arity).map(|index| fields.get(index)).chain(rest.iter().copied()).collect());
            for mut values in self.missing(rows.collect(), &[&field_types, other_types].concat())? {
                let value = self.spell(form, &values.drain(..arity).join(", "));
                values.insert(0, value);
                missing.push(values);
            }
            if missing.len() > MAX_NAMED {
                break;
            }
        }
        Some(missing)
    }

    /// Each form of a type with the types of its fields. `None` stands for all the values of any other type.
    fn forms(&self, ty: Type) -> Vec<(Option<Form>, Vec<Type>)> {
        let program = self.program;
        if let Some(payload) = program.optional_payload(ty) {
            return vec![(Some(Form::Some), vec![payload]), (Some(Form::Nil), Vec::new())];
        }
        match program.kind(ty) {
            TypeKind::Tuple(elements) => vec![(Some(Form::Tuple), elements.iter().map(|element| element.ty).collect())],
            TypeKind::Nominal(id, _) if program.nominal(*id).kind == NominalKind::Enum => program
                .cases(*id)
                .iter()
                .filter(|&&case| !program.case(case).is_unavailable)
                .map(|&case| (Some(Form::Case(case)), program.payload_types(ty, case)))
                .collect(),
            TypeKind::Nominal(id, _) if Some(*id) == program.prelude_nominal("Bool") => {
                [true, false].map(|value| (Some(Form::Bool(value)), Vec::new())).into()
            }
            _ => vec![(None, Vec::new())],
        }
    }

    fn spell(&self, form: Option<Form>, fields: &str) -> String {
        match form {
            None => "_".into(),
            Some(Form::Tuple) => format!("({fields})"),
            Some(Form::Case(case)) if fields.is_empty() => format!(".{}", self.program.case(case).name),
            Some(Form::Case(case)) => format!(".{}({fields})", self.program.case(case).name),
            Some(Form::Some) => format!(".some({fields})"),
            Some(Form::Nil) => "nil".into(),
            Some(Form::Bool(value)) => value.to_string(),
        }
    }
}
