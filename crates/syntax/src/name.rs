//! Interned names.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// An identifier or operator: one word to copy, compare and hash. It dereferences to its text,
/// and compares with string literals (`name == "self"`).
///
/// Each distinct spelling is stored once, for the life of the process. Hashes and order depend on
/// the text alone, so maps of names iterate alike in every run.
#[derive(Clone, Copy)]
pub struct Name(&'static Spelling);

struct Spelling {
    hash: u64,
    text: Box<str>,
}

static NAMES: Mutex<FxHashMap<&'static str, Name>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

impl Name {
    pub fn new(text: &str) -> Name {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&name) = names.get(text) {
            return name;
        }
        let spelling = Spelling { hash: FxBuildHasher.hash_one(text), text: text.into() };
        let name = Name(Box::leak(Box::new(spelling)));
        names.insert(name.as_str(), name);
        name
    }

    pub fn as_str(self) -> &'static str {
        &self.0.text
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
