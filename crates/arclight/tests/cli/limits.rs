//! The limits of `docs/limits.md`: long but ordinary programs run, and endless ones are stopped with a reason.

use crate::{Done, piped};

fn run(source: &str) -> Done {
    piped("run -", source)
}

fn joined(count: usize, separator: &str, part: impl FnMut(usize) -> String) -> String {
    (0..count).map(part).collect::<Vec<_>>().join(separator)
}

/// `first`, then `count` copies of `link`, in which `NEXT` is one more than `LAST`.
fn ladder(first: &str, link: &str, count: usize) -> String {
    let rung = |last: usize| link.replace("LAST", &last.to_string()).replace("NEXT", &(last + 1).to_string());
    format!("{first}\n{}\n", joined(count, "\n", rung))
}

#[test]
fn a_literal_of_ten_thousand_elements_runs() {
    let source = format!("let all = [{}]\nprint(all.count, all[9_999])", joined(10_000, ", ", |i| i.to_string()));
    assert_eq!(run(&source).exits(0).out, "10000 9999\n");
}

#[test]
fn an_expression_of_two_hundred_mixed_literals_runs() {
    let terms = joined(200, " + ", |i| ["1", "2.5 * 3", "-4", "(1 / 2.0)"][i % 4].to_owned());
    assert_eq!(run(&format!("print({terms})")).exits(0).out, "250.0\n");
}

#[test]
fn five_hundred_else_ifs_run() {
    let branches = joined(500, " else ", |i| format!("if x == {i} {{ return {} }}", 2 * i));
    let source = format!("func f(_ x: Int) -> Int {{\n{branches}\nreturn -1\n}}\nprint((499...500).map(f))");
    assert_eq!(run(&source).exits(0).out, "[998, -1]\n");
}

#[test]
fn a_long_function_releases_what_it_made_wherever_it_throws() {
    let steps = joined(100, "\n", |i| format!("let o{i} = Loud({i}); if o{i}.id == last {{ throw Stop() }}"));
    let source = format!(
        "final class Loud {{ let id: Int; init(_ id: Int) {{ self.id = id }}; deinit {{ print(id) }} }}
         struct Stop: Error {{}}
         func f(_ last: Int) throws {{\n{steps}\n}}
         for last in [0, 40, 100] {{ try? f(last) }}"
    );
    let deaths = [0, 40, 99].into_iter().flat_map(|last| (0..=last).rev());
    assert_eq!(run(&source).exits(0).out, deaths.map(|id| format!("{id}\n")).collect::<String>());
}

#[test]
fn deep_nesting_is_refused() {
    for (open, close) in [("(", ")"), ("[", "]"), ("{", "}"), ("\"\\(", ")\"")] {
        let source = format!("let x = {}1{}", open.repeat(100_000), close.repeat(100_000));
        run(&source).exits(1).reports("nested more than 1000 levels");
    }
}

#[test]
fn a_type_that_grows_with_each_line_is_refused() {
    for (first, link, reason) in [
        ("typealias T0 = Int", "typealias TNEXT = [TLAST]", "nested more than 128 levels"),
        ("let a0 = 1", "let aNEXT = [aLAST]", "nested more than 128 levels"),
        ("typealias T0 = Int", "typealias TNEXT = (TLAST, TLAST)", "more than 10000 parts"),
        ("let a0 = 1", "let aNEXT = (aLAST, aLAST)", "more than 10000 parts"),
    ] {
        run(&ladder(first, link, 200)).exits(1).reports(reason);
    }
}

#[test]
fn a_type_that_doubles_with_each_call_is_refused() {
    let twice = "func twice<T>(_ x: T) -> (T, T) { (x, x) }";
    let calls = |count| format!("{twice}\nprint({}1{})", "twice(".repeat(count), ")".repeat(count));
    run(&calls(14)).exits(1).reports("more than 10000 parts");
    // The solver opens a tuple one layer at a time, so here it reaches its limit on work first.
    run(&calls(40)).exits(1).reports("too many possible types");
    let opaque = ladder("func f0() -> some Any { 1 }", "func fNEXT() -> some Any { (fLAST(), fLAST()) }", 60);
    run(&format!("{opaque}print(f60())")).exits(1).reports("a type this large");
}

#[test]
fn endless_chains_of_declarations_are_refused() {
    run(&ladder("protocol P0 {}", "protocol PNEXT: PLAST {}", 1_001)).exits(1).reports("more than 1000 levels");
    run(&ladder("typealias T6000 = Int", "typealias TLAST = TNEXT", 6_000)).exits(1).reports("5000 declarations");
}

#[test]
fn a_type_of_infinite_or_huge_size_is_refused() {
    run("struct A { var b: (Int, B) }\nstruct B { var a: A? }").exits(1).reports("infinite size");
    run("enum E { case more(E) }").exits(1).reports("'indirect'");
    let doubling = ladder("struct S0 { var a = 1 }", "struct SNEXT { var a = SLAST(), b = SLAST() }", 60);
    run(&format!("{doubling}print(S60())")).exits(1).reports("more than 8192 values");
}

#[test]
fn a_type_that_grows_at_run_time_traps_beyond_those_compiled() {
    for larger in ["[x]", "(x, x)"] {
        let grow =
            |levels| format!("func f<T>(_ x: T, _ n: Int) {{ if n > 0 {{ f({larger}, n - 1) }} }}\nf(1, {levels})");
        run(&grow(5)).exits(0);
        run(&grow(500)).exits(4).reports("nested too deeply, which is not supported");
    }
}

#[test]
fn too_many_instances_of_one_function_are_refused() {
    let squared = |count: usize| {
        let types = joined(count, "\n", |i| format!("struct S{i} {{}}"));
        let calls = |call: &str| joined(count, "\n", |i| call.replace("TYPE", &format!("S{i}()")));
        let (row, rows) = (calls("pair(a, TYPE)"), calls("row(TYPE)"));
        piped(
            "check -",
            &format!("{types}\nfunc pair<A, B>(_: A, _: B) {{}}\nfunc row<A>(_ a: A) {{\n{row}\n}}\n{rows}"),
        )
    };
    squared(141).exits(0);
    squared(142).exits(1).reports("more than 20000 instances");
}

#[test]
fn more_jobs_than_may_run_at_once_can_all_block() {
    let source = "import Dispatch
        let arrived = DispatchGroup(), finished = DispatchGroup(), gate = DispatchSemaphore(value: 0)
        for _ in 0..<300 {
            arrived.enter()
            DispatchQueue.global().async(group: finished) { arrived.leave(); gate.wait() }
        }
        arrived.wait()
        DispatchQueue.global().async { for _ in 0..<300 { gate.signal() } }
        finished.wait()
        print(\"done\")";
    assert_eq!(run(source).exits(0).out, "done\n");
}

#[test]
fn runaway_recursion_traps_on_another_thread() {
    let source = "import Dispatch
        func down(_ n: Int) -> Int { down(n + 1) + 1 }
        let group = DispatchGroup()
        DispatchQueue.global().async(group: group) { print(down(0)) }
        group.wait()";
    run(source).exits(4).reports("trap[stack]").reports("a recursion of `down(_:)`");
}

#[test]
fn an_allocation_that_no_machine_can_make_traps() {
    run("print([Int](repeating: 1, count: 1 << 50).count)").exits(4).reports("trap[memory]");
}

#[test]
fn chains_of_every_kind_are_freed_in_order() {
    // Far deeper than generated code recurses before the runtime takes over.
    const LENGTH: usize = 400_000;
    for (declaration, start, link) in [
        (
            "final class N { let next: N?; let tag: Tag; init(_ n: N?, _ t: Tag) { next = n; tag = t } }",
            "N? = nil",
            "N(head, Tag(i))",
        ),
        ("indirect enum List { case end, link(List, Tag) }", "List = .end", ".link(head, Tag(i))"),
        ("struct S { var next: [S]; var tag: Tag? }", "S = S(next: [])", "S(next: [head], tag: Tag(i))"),
        ("struct S { var next: Any; var tag: Tag }", "Any = 0", "S(next: head, tag: Tag(i))"),
        ("", "() -> Int = { 0 }", "{ [head, tag = Tag(i)] in head() + tag.id }"),
    ] {
        // As in Swift, a class lets go of a link to its own type after its other fields.
        let place = if declaration.contains("class") { format!("{LENGTH} - 1 - id") } else { "id".to_owned() };
        let source = format!(
            "var freed = 0
             final class Tag {{
                 let id: Int
                 init(_ id: Int) {{ self.id = id }}
                 deinit {{ precondition({place} == freed); freed += 1 }}
             }}
             {declaration}
             func build() {{
                 var head: {start}
                 for i in 0..<{LENGTH} {{ head = {link} }}
                 print(freed)
             }}
             build()
             print(freed)"
        );
        assert_eq!(run(&source).exits(0).out, format!("0\n{LENGTH}\n"), "{link}");
    }
}
