//! The IR of small programs, and the programs that lowering refuses.

use arclight_ir::text::FunctionText;
use arclight_ir::{ClassKind, Module};
use arclight_syntax::{Diagnostic, FileId};

fn lower(source: &str) -> Result<Module, Vec<Diagnostic>> {
    let parse = arclight_syntax::parse(source, FileId::USER);
    assert_eq!(parse.diagnostics, []);
    let (program, diagnostics) = arclight_sema::check(parse.file, "main.swift", source);
    assert!(!diagnostics.iter().any(Diagnostic::is_error), "{diagnostics:?}");
    let module = arclight_lower::lower(&program)?;
    arclight_ir::verify(&module).expect("lowering gives valid IR");
    Ok(module)
}

/// The source, and then the IR of its function `name`.
fn source_and_ir(source: &str, name: &str) -> String {
    let module = lower(source).expect("a program within the limits");
    let function = module.functions.values().find(|function| &*function.name == name).expect("a function of that name");
    let text = FunctionText::new(&module, function);
    let mut lines = vec![source.trim().to_owned(), String::new(), text.header()];
    for &block in text.blocks() {
        lines.extend(text.block_header(block));
        lines.extend(function.blocks[block].insts.iter().map(|&inst| format!("  {}", text.inst(inst))));
    }
    lines.join("\n")
}

/// Deep types need more stack than a test thread has.
fn refusal(source: &'static str) -> String {
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(|| lower(source).map(drop));
    let errors = thread.expect("a thread").join().expect("no panic").expect_err("a refusal");
    assert!(!errors[0].span.is_prelude());
    errors[0].message.clone()
}

#[test]
fn locals_die_in_reverse_order_and_temporaries_with_their_call() {
    let source = "
final class Node { var next: Node? }
func link(_ a: Node, _ b: Node) { a.next = b }
func run() {
    let first = Node()
    weak var second = first
    link(first, Node())
    second?.next = nil
}
run()";
    insta::assert_snapshot!(source_and_ir(source, "run()"));
}

#[test]
fn a_throw_unwinds_and_returns_the_error_last() {
    let source = "
struct Failure: Error {}
final class File {}
func size(_ file: File) throws -> Int { throw Failure() }
func measure() throws -> Int {
    let file = File()
    return try size(file) + 1
}
_ = try? measure()";
    insta::assert_snapshot!(source_and_ir(source, "measure()"));
}

#[test]
fn a_loop_over_an_array_counts_without_an_iterator() {
    let source = "
func total(_ values: [Int]) -> Int {
    var sum = 0
    for value in values where value > 0 && value < 10 { sum += value }
    return sum
}
_ = total([1, 2])";
    insta::assert_snapshot!(source_and_ir(source, "total(_:)"));
}

#[test]
fn an_indirect_enum_is_one_reference() {
    let source = "
indirect enum List { case empty, cell(Int, List) }
func length(_ list: List) -> Int {
    switch list {
    case .empty: return 0
    case .cell(_, let rest): return length(rest) + 1
    }
}
_ = length(.cell(1, .empty))";
    insta::assert_snapshot!(source_and_ir(source, "length(_:)"));
}

#[test]
fn a_closure_has_a_field_for_each_capture_in_order_of_mention() {
    let source = "
func make(step: Int) -> () -> Int {
    var count = 0
    let limit = 9
    return { count = min(limit, count + step); return count }
}
_ = make(step: 1)()";
    let module = lower(source).expect("a program within the limits");
    let closure = module.classes.values().find(|class| class.kind == ClassKind::Closure).expect("a closure");
    let fields: Vec<_> = closure.fields.iter().map(|&field| &*module.fields[field].name).collect();
    assert_eq!((&*closure.name, fields), ("closure #1 in make(step:)", vec!["count", "limit", "step"]));
}

#[test]
fn only_what_is_reached_is_lowered() {
    let source = "
class Shape { func area() -> Int { 0 }; func unused() {} }
class Square: Shape { override func area() -> Int { 1 } }
class Circle: Shape { override func area() -> Int { 3 } }
let shape: Shape = Square()
_ = shape.area()";
    let module = lower(source).expect("a program within the limits");
    let mut names: Vec<_> = module.functions.values().map(|function| &*function.name).collect();
    names.sort_unstable();
    assert_eq!(names, ["Shape.init()", "Square.area()", "Square.init()", "main"]);
}

#[test]
fn endless_instantiation_ends_in_instances_that_trap() {
    for source in [
        "func grow<T>(_ x: T) { grow([x]) }\ngrow(1)",
        "func grow<T>(_ x: T) { grow([x]); grow(Optional(x)) }\ngrow(1)",
        "class Nest<T> { func deeper() { Nest<[T]>().deeper() } }\nNest<Int>().deeper()",
        "func outer() { func grow<T>(_ x: T) { grow([x]) }; grow(1) }\nouter()",
    ] {
        let module = lower(source).expect("a bounded module");
        assert!(module.to_string().contains("nested too deeply"), "{source}");
    }
}

#[test]
fn a_value_too_wide_to_flatten_is_refused() {
    let source = "
struct Four<T> { var a, b, c, d: T }
typealias Wide<T> = Four<Four<Four<Four<T>>>>
let wide: Wide<Wide<Int>>? = nil";
    assert!(refusal(source).contains("holds more than 8192 values inline"));
}
