//! The names that the real modules have, whether or not this library has them too. `catalogue/update` writes the lists.

const LISTS: [(&str, &str); 5] = [
    ("Swift", include_str!("../catalogue/Swift.txt")),
    // Linux has no Combine to read, so this list is kept by hand, and names only what is missing here.
    ("Combine", include_str!("../catalogue/Combine.txt")),
    ("Dispatch", include_str!("../catalogue/Dispatch.txt")),
    ("Foundation", include_str!("../catalogue/Foundation.txt")),
    ("Glibc", include_str!("../catalogue/Glibc.txt")),
];

/// The overloads of one name in one module.
pub struct Entry {
    pub module: &'static str,
    /// Every argument label that any of them has.
    pub labels: Vec<&'static str>,
}

/// Looks a name up in a type such as `String.Index`, or else at file scope. This reads all the lists, so it is for errors.
pub fn find(owner: Option<&str>, name: &str) -> impl Iterator<Item = Entry> {
    LISTS.into_iter().filter_map(move |(module, list)| {
        let lines = list.lines().filter_map(|line| line.strip_prefix(owner.unwrap_or("-"))?.strip_prefix(' '));
        let mut entries = lines.flat_map(|line| line.split(' ')).map(|entry| entry.split(':'));
        entries.find_map(|mut words| (words.next() == Some(name)).then(|| Entry { module, labels: words.collect() }))
    })
}
