//! The text form round-trips, and text that breaks a rule gets an error at its place.

use arclight_ir::parse;

const DECLARATIONS: &str = "class $Node {\n  field next: $Node?\n}\n";

/// The error in a function with these parameters and this body, whose first line is line 6.
fn error(form: &str, params: &str, body: &str) -> String {
    let text = format!("air 1 {form}\n{DECLARATIONS}func @f({params}) {{\n{}\n}}\n", body.replace("; ", "\n"));
    parse(&text).err().unwrap_or_else(|| panic!("accepted:\n{text}")).to_string()
}

#[track_caller]
fn assert_rejects(form: &str, params: &str, body: &str, line: u32, message: &str) {
    let error = error(form, params, body);
    assert!(error.starts_with(&format!("{line}:")) && error.contains(message), "{error}");
}

#[test]
fn every_kind_of_declaration_and_operand_round_trips() {
    let text = r#"air 2 uncounted
source "목록.swift"

record Point { x: f64, "the \"y\"": weak $Shape? }
record "i64" { inner: Point }
class [union] $Shape {}
class $Base in $Shape at 3:7 {
  field origin: "i64"
  deinit @"Base.deinit"
  method #area = @area
}
class $"Stack<Int>": $Base {}
bytes in $Shape
global @count: i8
selector #area(@guaranteed $Shape) -> (f64)
extern [sync] @start(@owned $Shape) spawns #area
export @area

func [never] @"Base.deinit"(%self: @guaranteed $Base) at 4:3 {
  %0 = class_method #area(%self)
  apply extern @start(%self) at 0:0
  return
}

func @area(%self: @guaranteed $Shape) -> (f64) {
  %0 = ref_element_addr [immutable] %self, $Base.origin
  %1 = struct_element_addr %0, 0
  %2 = struct_element_addr %1, 0
  %점.x = load %2
  %3 = const -1e-7 : f64
  %4 = cmp [flt] %점.x, %3
  cond_fail [nil-unwrap] %4, "line\none"
  %5 = global_addr @count
  %6 = load %5
  switch %6, bb1, bb2(%3)
bb1:
  br bb2(%점.x)
bb2(%점.x'2: f64):
  return %점.x'2
}
"#;
    assert_eq!(parse(text).unwrap().to_string(), text);
    assert_eq!(parse(&format!("\u{feff}{}", text.replace('\n', " // note\r\n"))).unwrap().to_string(), text);
}

#[test]
fn malformed_text_is_rejected() {
    assert_eq!(
        parse("air 3 lowered").unwrap_err().to_string(),
        "1:5: this is format version 3; this release reads 1 to 2"
    );
    assert!(
        parse("air 1 lowered\nclass $A: $B {}\nclass $B: $A {}").unwrap_err().message.contains("inherits from itself")
    );
    assert_rejects("uncounted", "", "frobnicate; return", 6, "no instruction `frobnicate`");
    assert_rejects("uncounted", "", "%a = load %b; return", 6, "`%b` is not defined");
    assert_rejects("uncounted", "", "br bb9", 6, "`bb9` is not defined");
    assert_rejects("uncounted", "", "%a = alloc_ref $Missing; return", 6, "`$Missing` is not declared");
}

#[test]
fn broken_structure_is_rejected() {
    assert_rejects("uncounted", "", "%a = const 1 : i64", 6, "does not end in a terminator");
    assert_rejects("uncounted", "", "br bb1; bb1:; br bb1", 8, "no exit");
    assert_rejects(
        "uncounted",
        "%a: i64, %b: f64",
        "%c = add %a, %b; return",
        6,
        "two integers of one type, found `(i64, f64)`",
    );
    assert_rejects("uncounted", "%a: $Node", "strong_retain %a; return", 6, "uncounted form does not have");
    assert_rejects("uncounted", "%a: *i64", "br bb1(%a); bb1(%b: *i64):; return", 6, "address cannot be passed");
    let one_path = "cond_br %c, bb1, bb2; bb1:; %a = const 1 : i64; br bb2; bb2:; %b = add %a, %a; return";
    assert_rejects("uncounted", "%c: bool", one_path, 11, "not defined on every path");
}

#[test]
fn broken_ownership_is_rejected() {
    let owned = "%a: @owned $Node, %c: bool";
    assert_rejects("counted", owned, "return", 6, "never consumed");
    assert_rejects("counted", owned, "destroy_value %a; destroy_value %a; return", 7, "used after");
    assert_rejects("counted", "%a: $Node", "destroy_value %a; return", 6, "guaranteed value is consumed");
    assert_rejects(
        "counted",
        owned,
        "cond_br %c, bb1, bb2; bb1:; destroy_value %a; br bb2; bb2:; return",
        9,
        "only some",
    );
    let owner_gone = "%s = ref_element_addr %a, $Node.next; %n = load %s : @guaranteed(%a) $Node?; destroy_value %a; \
                       %o = is_object %n; return";
    assert_rejects("counted", owned, owner_gone, 9, "what it borrows from");
    assert_rejects(
        "counted",
        owned,
        "br bb1(%a); bb1(%b: @guaranteed $Node):; destroy_value %a; return",
        6,
        "does not list",
    );
}

#[test]
fn positions_name_their_files() {
    let text = r#"air 2 lowered
source "main.swift" lines 40
source "list.swift"


func @f() at "list.swift":2:1 {
  return at "main.swift":40:3
}
"#;
    let module = parse(text).unwrap();
    let function = module.functions.values().next().unwrap();
    assert_eq!(module.sources.file_and_line(function.span.line), (Some("list.swift"), 2));
    assert_eq!(module.to_string(), text);
    for (good, bad, message) in [
        (":40:3", ":41:3", "past the end of its file"),
        ("at \"list", "at \"tree", "no `source` is named `tree.swift`"),
        (" lines 40", "", "needs `lines COUNT`"),
        ("source \"list", "source \"main", "declared twice"),
    ] {
        assert!(parse(&text.replace(good, bad)).unwrap_err().message.contains(message), "{message}");
    }
}

#[test]
fn version_1_migrates_to_a_map_of_one_file() {
    let text = "air 1 lowered\nsource \"old.swift\"\n\n\nfunc @f() at 2:1 {\n  return at 7:3\n}\n";
    let module = parse(text).unwrap();
    assert_eq!(module.sources.file_and_line(7), (Some("old.swift"), 7));
    assert_eq!(module.to_string(), text.replace("air 1", "air 2"));
    assert!(parse("air 1 lowered\nsource \"a\"\nsource \"b\"").unwrap_err().message.contains("only one `source`"));
}

#[test]
fn a_label_may_be_any_word() {
    let text = "air 2 uncounted\nfunc @f(%c: bool) {\nbr load(%c)\nload(%d: bool):\ncond_br %d, load(%d), return\nreturn:\nreturn\n}";
    assert!(parse(text).unwrap().to_string().contains("cond_br %d, bb1(%d), bb2"));
}

#[test]
fn a_wrong_type_is_shown_beside_the_right_one() {
    let rejects = |params, body, message| assert_rejects("uncounted", params, body, 6, message);
    rejects("%a: i64", "apply @f(%a, %a); return", "expected `i64` as arguments, found `(i64, i64)`");
    rejects("%a: i64", "return %a", "expected nothing to return, found `i64`");
    rejects("%a: *weak $Node?, %b: $Node", "store [init] %b, %a; return", "`weak $Node?` for the slot, found `$Node`");
    rejects("%a: i64", "br next(%a); next(%b: f64):; return", "expected `f64` on the edge, found `i64`");
    rejects("%a: $Node", "%b = load %a; return", "expected the address of one slot, found `$Node`");
    rejects("%a: i64", "%b = add %a, %a : i32; return", "expected `i64` as the result, found `i32`");
    rejects("", "%a = const 1; return", "expected a type after `:`");
}

#[test]
fn a_broken_declaration_is_located() {
    let text = "air 2 uncounted\nfunc @bye(%a: i64) {\nreturn\n}\n\nclass $A {\ndeinit @bye\n}";
    let expected = "6:7: in class `A`: expected `bye` to be `(@guaranteed $A)`, found `(i64)`";
    assert_eq!(parse(text).unwrap_err().to_string(), expected);
}

#[test]
fn only_certain_mistakes_are_rejected() {
    let verdict = |body: &str| {
        let classes = "class $Leaf {}\nclass [closure] $Sub: $Node {\nfield more: i64\n}\n";
        let header = "func @f(%leaf: $Leaf, %node: $Node, %any: $Any, %c: bool)";
        let text =
            format!("air 2 uncounted\n{DECLARATIONS}{classes}{header} {{\n{}\nreturn\n}}", body.replace("; ", "\n"));
        parse(&text).err().map(|error| error.message).unwrap_or_default()
    };
    let new = "%new = alloc_ref $Node; %slot = ref_element_addr %new, $Node.next";
    for (body, message) in [
        ("%a = ref_element_addr %leaf, $Node.next", "expected `$Node`, found `$Leaf`"),
        ("apply @f(%node, %node, %node, %c)", "expected `$Leaf`, found `$Node`"),
        (&format!("{new}; store [init] %leaf, %slot"), "expected `$Node`, found `$Leaf`"),
        (&format!("{new}; %a = ref_element_addr %new, $Sub.more"), "expected `$Sub`, found `$Node`"),
        (&format!("{new}; br next; next:; %a = load %slot"), "nothing has stored to"),
        (&format!("{new}; store [assign] %node, %slot"), "write `[init]`"),
    ] {
        assert!(verdict(body).contains(message), "{body}: {}", verdict(body));
    }
    for body in [
        "%a = ref_element_addr %node, $Sub.more; %b = ref_element_addr %any, $Sub.more",
        "%is = is_instance %leaf, $Node; %a = ref_element_addr %leaf, $Node.next",
        &format!("{new}; apply @f(%leaf, %new, %any, %c); %a = load %slot"),
        &format!("{new}; cond_br %c, set, get; set:; store [init] %node, %slot; br get; get:; %a = load %slot"),
        &format!(
            "{new}; br top; top:; cond_br %c, get, set; set:; store [init] %node, %slot; br top; get:; %a = load %slot"
        ),
    ] {
        assert_eq!(verdict(body), "", "{body}");
    }
}
