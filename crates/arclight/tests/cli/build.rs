//! Executables and object files. The suite `programs` also builds a sample of its programs.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::{Done, command, finish, workspace};

const STACK_OUTPUT: &str = "freed 2\npopped 2\nfreed 1\npopped 1\n";

/// A folder in which one command after another runs.
struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn with_stack_sample() -> Self {
        let read = |name| fs::read_to_string(workspace().join("samples/from_c").join(name)).unwrap();
        Self::with(&[("stack.air", &read("stack.air")), ("main.c", &read("main.c"))])
    }

    fn arclight(&self, arguments: &str) -> Done {
        finish(command(arguments).current_dir(&self.0), "")
    }

    fn shell(&self, line: &str) -> Done {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(&self.0);
        finish(shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()), "")
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn an_executable_has_arguments_input_an_exit_code_and_traps_with_positions() {
    let main = "import Glibc
        print(CommandLine.arguments.dropFirst(), readLine() ?? \"no input\")
        if CommandLine.arguments.count > 1 { exit(7) }
        print(depth([1, 2], 2))";
    let other = "func depth(_ list: [Int], _ index: Int) -> Int {\n    list[index]\n}";
    let folder = Folder::with(&[("main.swift", main), ("other.swift", other)]);
    folder.arclight("build main.swift other.swift -o program").exits(0);
    folder.shell("echo typed | ./program one").exits(7).prints("[\"one\"] typed\n");

    let (built, run) = (folder.shell("./program").exits(4), folder.arclight("run main.swift other.swift").exits(4));
    assert_eq!(built.out, run.out);
    assert_eq!(built.err.lines().collect::<Vec<_>>(), run.err.lines().take(2).collect::<Vec<_>>());
    built.reports("trap[index]").reports("--> other.swift:2:");
}

#[test]
fn functions_keep_their_names_for_profilers_and_for_traps() {
    let source = "func descend(by n: Int) -> Int { n < 0 ? 0 : descend(by: n + 1) ^ descend(by: n + 2) }
        print(descend(by: 0))";
    let folder = Folder::with(&[("deep.swift", source)]);
    folder.arclight("build deep.swift -o deep").exits(0);
    folder.shell("nm deep").exits(0).prints("descend(by:)\n");
    folder.shell("./deep").exits(4).reports("trap[stack]").reports("a recursion of `descend(by:)`");
}

#[test]
fn c_calls_exports_whose_heap_lasts_and_they_call_c() {
    let folder = Folder::with_stack_sample();
    folder.arclight("build stack.air --link main.c -o stack").exits(0);
    assert_eq!(folder.shell("./stack").exits(0).out, STACK_OUTPUT);

    folder.arclight("build stack.air --emit obj -o stack.o").exits(0);
    folder.arclight("runtime -o libarclight.a").exits(0);
    assert_eq!(folder.shell("cc main.c stack.o libarclight.a -lm && ./a.out").exits(0).out, STACK_OUTPUT);

    let calls_back = "void stack_push(long); long stack_pop(void); void report_freed(long n) { stack_push(n); }
        int main(int count, char **words) { if (count > 1) stack_push(1); stack_pop(); }";
    fs::write(folder.0.path().join("back.c"), calls_back).unwrap();
    folder.shell("cc back.c stack.o libarclight.a -lm").exits(0);
    folder.shell("./a.out").exits(4).reports("trap[precondition]: the stack is empty\n --> stack.air:");
    folder.shell("./a.out push").exits(2).reports("has called one of the program's exports");
}

#[test]
fn every_kind_of_number_crosses_to_c_and_back() {
    let air = r#"air 2 uncounted
        extern [pure] @"C:blend"(bool, i32, f32, i64, f64) -> (f32)
        export @relay
        func @relay(%a: bool, %b: i32, %c: f32, %d: i64, %e: f64) -> (f32) {
          %r = apply extern @"C:blend"(%a, %b, %c, %d, %e)
          return %r
        }"#;
    let c = r#"#include <stdio.h>
        float relay(_Bool, int, float, long, double);
        float blend(_Bool a, int b, float c, long d, double e) { printf("%d %d %g %ld %g ", a, b, c, d, e); return -c; }
        int main(void) { printf("%g", relay(1, -2, 0.5, -5000000000, 1e100)); }"#;
    let folder = Folder::with(&[("relay.air", air), ("main.c", c)]);
    folder.arclight("build relay.air --link main.c -o relay").exits(0);
    assert_eq!(folder.shell("./relay").exits(0).out, "1 -2 0.5 -5000000000 1e+100 -0.5");
}

#[test]
fn ir_keeps_its_guards_in_an_executable() {
    let air = "air 2 uncounted
        class $Node {
          field value: i64
        }
        export @main
        func @main() {
          %node = alloc_ref $Node
          %slot = ref_element_addr %node, $Node.value
          %one = const 1 : i64
          store [init] %one, %slot
          %nil = const nil : $Node?
          %value = apply @read(%nil)
          %is_one = cmp [eq] %value, %one
          cond_fail [fatal] %is_one, \"it was read\"
          return
        }
        func @read(%node: @guaranteed $Node?) -> (i64) {
          %slot = ref_element_addr %node, $Node.value
          %value = load %slot
          return %value
        }";
    let folder = Folder::with(&[("nil.air", air)]);
    folder.arclight("build nil.air -o nil").exits(0);
    folder.shell("./nil").exits(4).reports("trap[guard]").reports("--> nil.air:");
}

#[test]
fn an_object_for_another_machine_needs_no_tools_and_has_its_conditions() {
    let source = "
        #if os(macOS) && canImport(Darwin) && !canImport(Glibc) && arch(arm64)
        final class MacOnArm {}
        let machine = MacOnArm()
        #elseif os(Linux) && canImport(Glibc) && !canImport(Darwin) && arch(arm64)
        final class LinuxOnArm {}
        let machine = LinuxOnArm()
        #elseif os(macOS) && arch(x86_64)
        final class MacOnIntel {}
        let machine = MacOnIntel()
        #endif
        print(ObjectIdentifier(machine))";
    let folder = Folder::with(&[("main.swift", source)]);
    // Each format's magic number, and where it names the processor.
    for (target, magic, (offset, processor), class) in [
        ("aarch64-apple-darwin", b"\xcf\xfa\xed\xfe", (4, 12), "MacOnArm"),
        ("x86_64-apple-darwin", b"\xcf\xfa\xed\xfe", (4, 7), "MacOnIntel"),
        ("aarch64", b"\x7fELF", (18, 183), "LinuxOnArm"),
    ] {
        folder.arclight(&format!("build main.swift --emit obj --target {target} -o main.o")).exits(0);
        let object = folder.read("main.o");
        assert!(object.starts_with(magic) && object[offset] == processor, "{target}");
        assert!(String::from_utf8_lossy(&object).contains(class), "{target}");
    }
}

#[test]
fn what_cannot_be_built_is_an_error_and_leaves_the_files_alone() {
    let folder = Folder::with_stack_sample();
    folder.arclight("build stack.air -o stack").exits(1).reports("exports no `main`");
    folder.arclight("build stack.air --link -lm -o stack").exits(2).reports("the linker failed").reports("main");
    folder.arclight("build stack.air --link main.c --linker no-such-cc -o stack").exits(2).reports("`no-such-cc`");
    folder
        .arclight("build stack.air --emit obj --target x86_64-pc-windows-msvc -o stack")
        .exits(1)
        .reports("Linux and macOS");
    folder.arclight("build stack.air --link main.c -o main.c").exits(2).reports("it is the program itself");
    folder.arclight("run stack.air").exits(1).reports("`arclight build`");
    assert_eq!(folder.shell("ls").out, "main.c\nstack.air\n");
}
