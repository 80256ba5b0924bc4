//! The conventions in the names of classes, fields and functions that reports look through. No pass depends on them.

/// `self` for `self (2)`, which is how a front end keeps names unique.
pub fn without_repeat(name: &str) -> &str {
    let split = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    split.filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

/// Whether a type or a function is the library's own business: its name, or its member's, starts with an underscore.
pub fn is_private(name: &str) -> bool {
    name.starts_with('_') || name.contains("._")
}

/// A function as the source would name it: `Array.first` for `Array.first.getter<Int>`, and `sort(by:)` for the copy
/// `sort(by:) for Less`.
pub fn plain_function_name(name: &str) -> &str {
    let name = without_repeat(name.split(" for ").next().unwrap_or(name));
    // An operator may have a `<` of its own, but only before its parentheses.
    let labels =
        name.find('(').filter(|&at| name[..at].ends_with(['<', '=']) && name[at..].starts_with("(_:")).unwrap_or(0);
    let name = name[labels..].find('<').filter(|_| name.ends_with('>')).map_or(name, |at| &name[..labels + at]);
    [".getter", ".address"].into_iter().fold(name, |name, accessor| name.trim_end_matches(accessor))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_plain_name_has_no_types_or_accessors() {
        let names = ["Array.first.getter<(Int) -> Int>", "sort(by:)<Int> for Less", "Pair.<(_:_:)<Int>", "f() (2)"];
        assert_eq!(names.map(super::plain_function_name), ["Array.first", "sort(by:)", "Pair.<(_:_:)", "f()"]);
    }
}
