//! The flow checks. In each program here, a line that must get a diagnostic ends with
//! `// error: text` or `// warning: text`, and no other line may get one. `swiftc` agrees on the lines.

use arclight_syntax::{FileId, LineIndex, Severity, parse};

fn check(source: &str) {
    let parse = parse(source, FileId::USER);
    assert_eq!(parse.diagnostics, []);
    let (_, mut diagnostics) = arclight_sema::check(parse.file, "main.swift", source);
    let lines = LineIndex::new(source);
    let mut faults = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        let marked = |marker, severity| Some((severity, text.split_once(marker)?.1));
        let expected = marked("// error: ", Severity::Error).or_else(|| marked("// warning: ", Severity::Warning));
        let found: Vec<_> = diagnostics.extract_if(.., |found| lines.line(found.span.start) == line).collect();
        let is_right = match (expected, found.as_slice()) {
            (None, []) => true,
            (Some((severity, text)), [found]) => found.severity == severity && found.message.contains(text),
            _ => false,
        };
        if !is_right {
            let found: Vec<_> = found.iter().map(|found| &found.message).collect();
            faults.push(format!("line {line}: expected {expected:?}, found {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! programs {
    ($($name:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!(stringify!($name), ".swift")));
        }
    )*};
}

programs! {
    constants,
    consume,
    coroutines,
    escaping_captures,
    escaping_parameters,
    exclusivity,
    exhaustiveness,
    exits,
    implicit_self,
    initialization,
    throwing,
    weak_assignment,
}
