//! What to say about a name that was not found: a near one, or that it is outside the subset.

use arclight_syntax::{Diagnostic, ast};

use crate::*;

const PLAIN_CLASS: &str = "stand in for it with a plain class of your own";
const POINTERS: &str = "use 'inout', arrays, or 'Unmanaged' for manual counting";

/// Real Swift names that Arclight leaves out, and the nearest thing that works.
const LEFT_OUT: &[(&[&str], &str)] = &[
    (
        &["CFGetRetainCount", "_getRetainCount", "_getUnownedRetainCount", "_getWeakRetainCount"],
        "optimisation changes the count; 'arclight trace' shows every retain and release",
    ),
    (&["Mirror", "dump"], "use 'print' or 'String(describing:)'"),
    (
        &["Task", "TaskGroup", "MainActor", "withTaskGroup", "AsyncStream", "Thread", "OperationQueue"],
        "use 'DispatchQueue'",
    ),
    (
        &["AnyCollection", "AnyBidirectionalCollection", "AnyRandomAccessCollection", "EmptyCollection"],
        "use an array, or 'any Collection'",
    ),
    (&["KeyPathComparator", "SortDescriptor"], "use 'sorted(by:)'"),
    (&["Timer", "RunLoop"], "use 'DispatchQueue.asyncAfter'"),
    (&["withoutActuallyEscaping"], "mark the parameter '@escaping'"),
    (&["setvbuf", "setbuf", "fflush", "fputs", "stdout", "stderr"], "use 'print', whose output is flushed at a trap"),
    (&["autoreleasepool"], "use a 'do { }' block"),
    (&["JSONEncoder", "JSONDecoder", "JSONSerialization"], "build and read the text with string methods"),
    (
        &["KeyPath", "WritableKeyPath", "ReferenceWritableKeyPath", "PartialKeyPath", "AnyKeyPath"],
        "take a function, to which '\\.name' converts",
    ),
    (&["OpaquePointer", "MemoryLayout", "ManagedBuffer", "malloc", "free", "unsafeBitCast"], POINTERS),
    (
        &[
            "Date",
            "DateFormatter",
            "Calendar",
            "UUID",
            "Decimal",
            "Locale",
            "Duration",
            "ContinuousClock",
            "Int128",
            "UInt128",
            "Float80",
            "Float16",
        ],
        "use an 'Int', a 'Double' or a 'String'",
    ),
    (&["Data", "IndexSet", "IndexPath", "Scanner", "Regex"], "use an array, a 'Set' or a 'String'"),
    (
        &[
            "URL",
            "URLSession",
            "URLRequest",
            "FileManager",
            "FileHandle",
            "NotificationCenter",
            "Notification",
            "UserDefaults",
            "Bundle",
            "ProcessInfo",
            "NumberFormatter",
            "Operation",
        ],
        PLAIN_CLASS,
    ),
    (
        &[
            "View",
            "ObservableObject",
            "Published",
            "State",
            "AnyCancellable",
            "PassthroughSubject",
            "CurrentValueSubject",
        ],
        PLAIN_CLASS,
    ),
];

/// Members that Swift's own types have and the prelude's do not.
pub(crate) const LEFT_OUT_MEMBERS: &[&str] = &[
    "data",
    "rangeOfCharacter",
    "toOpaque",
    "fromOpaque",
    "formatted",
    "folding",
    "addingPercentEncoding",
    "removingPercentEncoding",
    "localizedCompare",
    "localizedStandardCompare",
    "firstMatch",
    "wholeMatch",
    "matches",
    "difference",
    "applying",
    "cString",
    "withCString",
    "withUnsafeBytes",
    "withUnsafeBufferPointer",
    "withUnsafeMutableBufferPointer",
];

/// The error for a call of a library function that has the labels of one of Foundation's further overloads.
pub(crate) fn left_out_overload(name: ast::Ident, labels: &[Option<Name>]) -> Option<Diagnostic> {
    labels
        .iter()
        .flatten()
        .find(|label| matches!(label.as_str(), "options" | "locale" | "range" | "encoding" | "using"))?;
    let labels: String = labels.iter().flat_map(|label| [label.as_deref().unwrap_or("_"), ":"]).collect();
    let diagnostic = Diagnostic::unsupported(name.span, &format!("'{}({labels})'", name.name));
    Some(diagnostic.with_hint("use the form without Foundation's extra arguments"))
}

/// The error for a name that Swift has and Arclight does not.
pub(crate) fn left_out(name: ast::Ident) -> Option<Diagnostic> {
    let text = name.name.as_str();
    let is_framework = |prefix| {
        let mut rest = text.strip_prefix(prefix).unwrap_or_default().chars();
        rest.next().is_some_and(|c| c.is_ascii_uppercase()) && rest.next().is_some()
    };
    let hint = match LEFT_OUT.iter().find(|(names, _)| names.contains(&text)) {
        Some((_, hint)) => hint,
        None if text.starts_with("Unsafe") || text.starts_with("withUnsafe") => POINTERS,
        None if ["NS", "UI", "CF", "CG", "CA"].into_iter().any(is_framework) => PLAIN_CLASS,
        None => return None,
    };
    Some(Diagnostic::unsupported(name.span, &format!("'{text}'")).with_hint(hint))
}

/// Adds "did you mean" if one of `candidates` is a likely correction of `name`.
pub(crate) fn with_near_name(
    diagnostic: Diagnostic,
    name: Name,
    candidates: impl IntoIterator<Item = Name>,
) -> Diagnostic {
    let wanted = name.to_lowercase();
    let limit = wanted.chars().count() / 3;
    let scored = candidates.into_iter().filter(|&other| other != name && !other.starts_with(['_', '$']));
    let scored = scored.map(|other| (strsim::damerau_levenshtein(&wanted, &other.to_lowercase()), other));
    match scored.filter(|&(distance, _)| distance <= limit).min() {
        Some((_, near)) => diagnostic.with_hint(format!("did you mean '{near}'?")),
        None => diagnostic,
    }
}

pub(crate) fn type_names(program: &Program, context: ContextId) -> Vec<Name> {
    program.enclosing(context).flat_map(|id| program.type_table(id).names()).collect()
}

pub(crate) fn unknown_type(program: &Program, context: ContextId, name: ast::Ident) -> Diagnostic {
    program.inaccessible_global(name).or_else(|| left_out(name)).unwrap_or_else(|| {
        let diagnostic = Diagnostic::error(name.span, format!("cannot find the type '{}' in scope", name.name));
        with_near_name(diagnostic, name.name, type_names(program, context))
    })
}
