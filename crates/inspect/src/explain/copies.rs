//! The collections that a run copies under Swift's own rules, and what to write instead.
//!
//! The naive build keeps each variable for as long as Swift's rules do, so it finds storage shared where a real build may.
//! Arclight's optimiser avoids more copies than swiftc does, so its counts would hide them.

use std::cmp::Reverse;

use arclight_ir::{SourceMap, Span, plain_function_name};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::holders::{Holder, Sharers, Sharing, Storage, is_dictionary};
use crate::Profile;
use crate::profile::BufferWork;
use crate::table::{bytes, counted, quoted_line};

/// The copies that one expression makes of one type of collection.
#[derive(Clone, Debug, Serialize)]
pub struct Copying {
    /// Why it copies.
    pub kind: CopyKind,
    /// The type: `[Int]`, `[String: Item]`, `String`.
    #[serde(rename = "type")]
    pub collection: String,
    /// How many copies it made.
    pub copies: u64,
    /// The bytes of their elements in all. A string counts with its spare room.
    pub bytes: u64,
    /// Whether the bytes grow with the square of the number of copies.
    pub quadratic: bool,
    /// What was written to, if it has a name.
    pub changed: Option<String>,
    /// What else held the storage, if that was found.
    pub other_holder: Option<String>,
    /// The line since which both held it: `line 12`, or `list.swift:12`.
    pub shared_since: Option<String>,
    /// What to write instead.
    pub advice: Option<String>,
    #[serde(skip)]
    pub(super) span: Span,
    #[serde(skip)]
    pub(super) class: u32,
    /// The library function that the source calls.
    #[serde(skip)]
    callee: String,
}

/// Why a collection is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CopyKind {
    /// It is written to while its storage is shared.
    OnWrite,
    /// An operation such as `+` builds a new one from it, which differs only a little. Only quadratic ones are reported.
    Rebuilt,
}

/// Most bytes first.
pub(super) fn in_run(naive: &Profile) -> impl Iterator<Item = Copying> {
    let copying = |work: &BufferWork| {
        let callee = work.callee.as_deref().map_or("", plain_function_name);
        let kind = match work.is_shared {
            // It asks only whether it can keep the storage.
            true if method(callee) == "removeAll" && !callee.contains("where") => return None,
            // Its copy is the new value, which is reported as such if at all.
            true if in_place_form(callee).is_some() => return None,
            true => CopyKind::OnWrite,
            false if work.sizes.is_quadratic() && in_place_form(callee).is_some() => CopyKind::Rebuilt,
            false => return None,
        };
        (work.sizes.bytes > 0 && work.span.is_user()).then(|| Copying {
            kind,
            collection: work.collection.clone(),
            copies: work.sizes.count,
            bytes: work.sizes.bytes,
            quadratic: work.sizes.is_quadratic(),
            changed: None,
            other_holder: None,
            shared_since: None,
            advice: None,
            span: work.span,
            class: work.class,
            callee: callee.to_owned(),
        })
    };
    // A dictionary or a set has an index beside its entries, which is an array to all but the library.
    let is_hashed = |work: &&BufferWork| is_dictionary(&work.collection) || work.collection.starts_with("Set<");
    let hashed: FxHashSet<_> = naive.buffers.iter().filter(is_hashed).map(|work| work.span).collect();
    let is_index = |work: &BufferWork| work.collection == "[UInt64]" && hashed.contains(&work.span);
    naive
        .buffers
        .iter()
        .filter(|work| !is_index(work))
        .filter_map(copying)
        .sorted_by_key(|copying| Reverse(copying.bytes))
}

/// `append`, for `Array.append(_:)`.
fn method(callee: &str) -> &str {
    let name = callee.split('(').next().unwrap_or(callee);
    name.split('.').nth(1).unwrap_or(name)
}

const REDUCE_INTO: &str =
    "`reduce` keeps the old value while it computes the next. `reduce(into:)` changes one value in place";

/// What to write for a function that builds a new collection out of a whole old one.
fn in_place_form(callee: &str) -> Option<&'static str> {
    Some(match method(callee) {
        "reduce" if !callee.contains("into:") => REDUCE_INTO,
        name if name == "+" || name.starts_with("_concatenate") => {
            "if the result replaces the old value, add to that in place, with `+=` or `append`"
        }
        "merging" => "if the result replaces the old value, change that in place, with `merge`; `-O` may do so itself",
        "union" => {
            "if the result replaces the old value, change that in place, with `formUnion`; `-O` may do so itself"
        }
        "init" if callee.ends_with("init(_:)") => {
            "if this copies a slice, keep the slice itself, which shares the storage that it came from"
        }
        _ => return None,
    })
}

impl Copying {
    pub(super) fn advise(&mut self, sharers: &Sharers, source: &[&str], sources: &SourceMap) {
        let text = |span: Span| quoted_line(source, span.line);
        let reduces = |span| text(span).contains("reduce(") && !text(span).contains("reduce(into:");
        let loops = |span| text(span).contains("for ") && text(span).contains(" in ");
        let sharing = sharers.of(self.span, self.class).filter(|_| self.kind == CopyKind::OnWrite);
        self.advice = match (self.kind, sharing) {
            (CopyKind::Rebuilt, _) if reduces(self.span) => Some(self.reduce_into()),
            (CopyKind::Rebuilt, _) => in_place_form(&self.callee).map(Into::into),
            (CopyKind::OnWrite, None) => None,
            (CopyKind::OnWrite, Some(sharing)) => self.unshared_form(sharing, loops(sharing.since)),
        };
        if let Some(Sharing { changed, other, since, .. }) = sharing {
            let temporary = if loops(*since) { "a `for` loop" } else { "a temporary value" };
            self.changed = changed.as_ref().map(Holder::to_string);
            self.other_holder = Some(other.as_ref().map_or(temporary.into(), Holder::to_string));
            self.shared_since = since.is_user().then(|| sources.label(since.line));
        }
    }

    /// How to make the same change with no second holder.
    fn unshared_form(&self, sharing: &Sharing, is_loop: bool) -> Option<String> {
        let Some(other) = &sharing.other else {
            let path = &sharing.changed.as_ref().filter(|_| is_loop)?.path;
            return Some(format!(
                "the loop keeps the old contents until it ends. If it need not, loop over `0..<{path}.count` instead"
            ));
        };
        let (path, change) = (&other.path, self.change());
        Some(match (&other.storage, &sharing.changed) {
            (Storage::Library(function), _) if method(function) == "reduce" => self.reduce_into(),
            (Storage::Library(_), _) => return None,
            (_, Some(Holder { storage: Storage::Library(_), .. })) => {
                let in_place =
                    format!("`{}` works on a copy. Change `{path}` with a mutating method instead", self.callee);
                return sharing.is_written_back.then_some(in_place);
            }
            (Storage::Payload, Some(changed)) if sharing.is_written_back => format!(
                "set `{path}` to another case before this line, so that {changed} is the only holder, and put it back afterwards"
            ),
            _ if !sharing.is_written_back => format!(
                "both values live on, so Swift must copy. If {other} need not keep the old contents, let it go before this line"
            ),
            (Storage::Observed, None) => format!(
                "a `willSet`, or a `didSet` that reads `oldValue`, needs the old value beside the new. \
                 Give `{path}` only a `didSet` that does without `oldValue`"
            ),
            (_, None) => format!(
                "the change goes through a getter and a setter. Make it on the stored `{path}` directly, in a method"
            ),
            (Storage::Variable(home), Some(Holder { storage: Storage::Variable(here), .. })) if home != here => {
                format!("pass `{path}` as `inout` and change that, instead of returning a changed copy")
            }
            (Storage::Global, Some(_)) if sharing.crosses_call => {
                format!("pass `{path}` as `inout` and change that, instead of returning a changed copy")
            }
            (Storage::Entry, _) if let Some((dictionary, members)) = path.rsplit_once("[…]") => {
                let default = if members.is_empty() { self.empty() } else { "…" };
                format!("change it where it is stored, as in `{dictionary}[key, default: {default}]{members}{change}`")
            }
            _ => format!("change it where it is stored, as in `{}{change}`", path.replace('…', "i")),
        })
    }

    fn reduce_into(&self) -> String {
        match self.empty() {
            "[:]" => format!("{REDUCE_INTO}: `reduce(into: [:]) {{ $0[key] = … }}`"),
            _ if self.collection.starts_with("Set") => format!("{REDUCE_INTO}: `reduce(into: []) {{ $0.insert(…) }}`"),
            empty => format!("{REDUCE_INTO}: `reduce(into: {empty}) {{ $0 += … }}`"),
        }
    }

    /// The change that the line makes, to follow a variable.
    fn change(&self) -> String {
        match method(&self.callee) {
            "subscript" | "" => "[j] = …".into(),
            "+=" => " += …".into(),
            name => format!(".{name}(…)"),
        }
    }

    /// The literal for an empty collection of this type.
    fn empty(&self) -> &'static str {
        match &*self.collection {
            "String" => "\"\"",
            name if is_dictionary(name) => "[:]",
            _ => "[]",
        }
    }

    /// What happens, in a sentence.
    pub(super) fn sentence(&self) -> String {
        let growth = if self.quadratic { ", which grows quadratically" } else { "" };
        let (collection, size) = (&self.collection, format!("{} in all{growth}", bytes(self.bytes)));
        if self.kind == CopyKind::Rebuilt {
            return format!("builds a new `{collection}` {}, {size}", counted(self.copies, "time", "times"));
        }
        let copies = counted(self.copies, "copy on write", "copies on write");
        let since = self.shared_since.as_ref().map(|line| format!(", since {line}")).unwrap_or_default();
        let why = match (&self.changed, &self.other_holder) {
            (Some(changed), Some(other)) if changed != other => {
                format!("{changed} shares its storage with {other}{since}")
            }
            (Some(changed), Some(_)) => format!("{changed} shares its storage with another of that name{since}"),
            (None, Some(other)) => format!("{other} still holds the storage"),
            (_, None) => "something else holds the storage; a shorter run will show what".into(),
        };
        format!("{copies} of `{collection}`, {size}: {why}")
    }
}
