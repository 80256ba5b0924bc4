//! Code that no one vouches for traps where it would crash.

use arclight_codegen::runtime::TrapKind;
use arclight_codegen::{Error, compile};

use crate::harness::{COLD_ENTRY, HOT_ENTRY, PLAIN, call, externs, line_at, module, trap};

const PROGRAM: &str = include_str!("programs/mistakes.air");

#[test]
fn each_mistake_is_a_trap_at_its_instruction() {
    let names = PROGRAM.lines().filter_map(|line| line.strip_prefix("func @mistake_")?.strip_suffix("() {"));
    let names: Vec<_> = names.collect();
    assert_eq!(names.len(), PROGRAM.matches(" // ").count());
    for entry in [COLD_ENTRY, HOT_ENTRY] {
        let start = |name| entry.replace("@main", &format!("@mistake_{name}")).replace("@start", &format!("@{name}"));
        let starts: String = names.iter().map(|name| format!("{}\nexport @{name}\n", start(name))).collect();
        let module = module(&format!("{PROGRAM}{starts}"));
        let executable = compile(&module, &externs(), PLAIN).unwrap();
        for name in &names {
            let trap = trap(call(&executable, name, &[]).1);
            let expected = line_at(PROGRAM, trap.span).split_once("// ").map(|(_, message)| message);
            assert!(
                trap.kind == TrapKind::Guard && expected.is_some_and(|it| trap.message.contains(it)),
                "{name}: {trap}"
            );
        }
    }
}

#[test]
fn a_module_is_verified_before_it_is_compiled() {
    let mut module = module("export @loud\n");
    module.functions[module.exports[0]].signature.results.clear();
    assert!(matches!(compile(&module, &externs(), PLAIN), Err(Error::Invalid(_))));
}
