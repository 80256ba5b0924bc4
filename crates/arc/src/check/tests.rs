//! Hands the checker true and false claims, as a right and a faulty pass would. The IR is in `tests/claims`.
//!
//! A comment `// proven` or `// refused: REASON` is about the next function. A comment `// claim: WORDS` at the end of a
//! line makes a claim about that line's instruction, in which `%name` is a value or the instruction that defines it.

use std::path::Path;

use arclight_ir::*;
use rustc_hash::FxHashSet;

use super::Proof;
use crate::evidence::{Anchor, Anchors, Cell, Claim, Loan, Part, Teardown};
use crate::facts::{Facts, Location};

/// One function, and the words of each claim about it.
struct Case<'a> {
    module: &'a Module,
    facts: &'a Facts,
    id: FuncId,
    function: &'a Function,
    claims: Vec<(Inst, Vec<&'a str>)>,
}

impl Case<'_> {
    fn value(&self, name: &str) -> Value {
        let is_named = |(_, data): &(Value, &ValueData)| data.name.as_deref() == name.strip_prefix('%');
        self.function.values.iter().find(is_named).unwrap_or_else(|| panic!("there is no {name}")).0
    }

    fn definition(&self, name: &str) -> Inst {
        let Def::Result(inst) = self.function.values[self.value(name)].def else { panic!("{name} is a parameter") };
        inst
    }

    fn retain_of(&self, value: Value) -> Inst {
        self.function.body().find(|(_, data)| data.op == Op::Retain && data.args[0] == value).expect("a retain").0
    }

    fn source_of(&self, load: Inst) -> Location {
        Location::of(self.module, self.function, self.function.insts[load].args[0])
    }
}

fn check_file(name: &str, prove: impl Fn(&Case) -> Proof) {
    let text = std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/claims").join(name)).unwrap();
    let (module, lines) = (&parse(&text).unwrap(), text.lines().collect::<Vec<_>>());
    let (facts, mut failures, mut cases) = (&Facts::new(module), Vec::new(), 0);
    for (id, function) in module.functions.iter() {
        let line = |span: Span, above: usize| lines[span.line as usize - 1 - above];
        let expected = match line(function.span, 1).strip_prefix("// ") {
            Some("proven") => None,
            Some(comment) if comment.starts_with("refused: ") => comment.strip_prefix("refused: "),
            _ => continue,
        };
        let claim = |(inst, data): (Inst, &InstData)| {
            Some((inst, line(data.span, 0).split_once("// claim: ")?.1.split(' ').collect()))
        };
        let found = prove(&Case { module, facts, id, function, claims: function.body().filter_map(claim).collect() });
        match (expected, found) {
            (None, Ok(())) => {}
            (Some(reason), Err(objection)) if objection.reason.contains(reason) => {}
            (_, found) => failures.push(format!("{}: expected {expected:?}, found {found:?}", function.name)),
        }
        cases += 1;
    }
    assert!(cases > 0 && failures.is_empty(), "{failures:#?}");
}

#[test]
fn claims_about_slots_and_markers() {
    check_file("uncounted.air", |case| {
        let claim = |&(inst, ref words): &(Inst, Vec<&str>)| match words[..] {
            ["same", value] => Claim::Handover { inst, value: case.value(value) },
            ["hole", value] => Claim::Hole { take: inst, value: case.value(value) },
            ["hole", value, "if", test] => {
                Claim::HoleInUnique { take: inst, test: case.definition(test), value: case.value(value) }
            }
            ["nil"] => Claim::OverwritesNil { overwrite: inst },
            ["needless"] => Claim::NeedlessMarker { marker: inst },
            ["ends", markers] => Claim::EndsInCallee { call: inst, markers: markers.parse().unwrap() },
            _ => panic!("{words:?} is no claim"),
        };
        super::claims(case.module, case.function, case.facts, &case.claims.iter().map(claim).collect::<Vec<_>>())
    });
}

#[test]
fn anchors() {
    check_file("counted.air", |case| {
        let mut anchors = Anchors::default();
        for &(inst, ref words) in &case.claims {
            let value = case.function.result(inst);
            let mut anchor = Anchor { params: [0, 1].into(), ..Anchor::default() };
            for &word in words {
                match word {
                    "nothing" => {}
                    "class" => anchor.classes.extend(case.function.ty(value).strong_class()),
                    loaded => anchor.slots.push(case.source_of(case.definition(loaded))),
                }
            }
            anchors.values[case.id].insert(value, anchor);
        }
        super::counting(case.module, case.facts, &anchors, case.id).map(drop)
    });
}

#[test]
fn loans_and_teardowns() {
    check_file("lowered.air", |case| {
        let Case { module, function, facts, .. } = *case;
        let (inst, ref words) = case.claims[0];
        let value = function.insts[inst].args[0];
        if words[0] == "loan" {
            let lasting = FxHashSet::from_iter(
                function.params().iter().copied().filter(|&param| function.is_guaranteed_parameter(param)),
            );
            return super::loans(
                module,
                function,
                facts,
                &[Loan { retain: case.retain_of(value), store: inst }],
                &lasting,
            );
        }
        let part = (case.source_of(case.definition(words[1])), Part::Retained(case.retain_of(case.value(words[1]))));
        let cell = Cell { value, class: function.ty(value).strong_class().unwrap(), parts: vec![part] };
        let reusers = words[2..].iter().map(|name| case.definition(name)).collect();
        let unchanged = case.claims[1..].iter().map(|claim| claim.0).collect();
        super::teardowns(
            module,
            function,
            facts,
            &[Teardown { release: inst, cell, reusers, frees: Vec::new(), unchanged }],
        )
    });
}

#[test]
fn a_marker_that_goes_without_a_claim_is_missed() {
    let mut module = parse(
        "air 1 uncounted
         class $Guard {
           deinit @end
         }
         func @end(%self: $Guard) {
           return
         }
         func @main() {
           %guard = alloc_ref $Guard
           end_lifetime %guard
           return
         }",
    )
    .unwrap();
    let facts = Facts::new(&module);
    let function = module.functions.values_mut().next_back().unwrap();
    let markers = super::observable_markers(function, &facts);
    assert!(super::markers_remain(function, &markers).is_ok());
    function.retain_insts(|function, inst| function.marked_by(inst).is_none());
    assert!(super::markers_remain(function, &markers).is_err());
}
