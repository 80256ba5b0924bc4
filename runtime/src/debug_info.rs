//! Turns a [`Fault`] into the source's terms, from tables that the code generator makes.
//!
//! A built executable has no IR to look things up in, so the tables hold all that a message needs.

use serde::{Deserialize, Serialize};

use crate::{Fault, Site, TrapKind};

/// How many of the functions in a runaway recursion, or of the waits in a deadlock, are named.
const MAX_NAMED: usize = 8;

/// What is known of a program's instructions.
#[derive(Serialize, Deserialize)]
pub struct DebugInfo {
    /// The functions of the IR.
    pub functions: Vec<FunctionInfo>,
    /// One for each [`Site`].
    pub sites: Vec<SiteInfo>,
    /// The functions of the machine code.
    pub code: Vec<CodeInfo>,
}

/// A function of the IR.
#[derive(Serialize, Deserialize)]
pub struct FunctionInfo {
    /// Its name.
    pub name: String,
    /// Whether someone other than the user wrote it.
    pub is_library: bool,
}

/// An instruction.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SiteInfo {
    /// An index into [`DebugInfo::functions`].
    pub function: Option<u32>,
    /// The user's code that it works for, if that is in the same function.
    pub position: Option<Position>,
    /// What it has to say if it traps.
    pub detail: Option<Box<Detail>>,
}

/// What an instruction adds to the message of its trap.
#[derive(Clone, Serialize, Deserialize)]
pub enum Detail {
    /// It is a check, which fails with this kind and message.
    Check(TrapKind, String),
    /// It reads the unowned reference of this name.
    Reads(String),
}

/// A place in the user's source, counted from 1. The lines of several files are numbered right through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// One function's machine code.
#[derive(Clone, Serialize, Deserialize)]
pub struct CodeInfo {
    /// Its number, as in the [`Blueprint`](crate::abi::Blueprint).
    pub number: usize,
    /// In bytes.
    pub size: usize,
    /// The offset where each run of one instruction's code ends, in ascending order.
    pub sites: Vec<(u32, Site)>,
}

/// Why and where a program stopped.
pub struct Explanation {
    /// What kind of mistake it was.
    pub kind: TrapKind,
    /// What went wrong.
    pub message: String,
    /// The innermost of the user's instructions that was running.
    pub position: Option<Position>,
    /// Other places that explain it.
    pub notes: Vec<(&'static str, Option<Position>)>,
}

impl DebugInfo {
    /// `addresses` has the address of each function, by its number.
    pub fn explain(&self, fault: Fault, addresses: &[usize]) -> Explanation {
        // The instruction that each frame was running, innermost first.
        let frames = |site: Site, callers: &[usize]| -> Vec<&SiteInfo> {
            let calls = callers.iter().filter_map(|&address| self.call_site(address, addresses));
            std::iter::once(site).chain(calls).map(|site| self.site(site)).collect()
        };
        let innermost = |frames: &[&SiteInfo]| frames.iter().find_map(|frame| frame.position);

        let (stack, detail) = (frames(fault.site, &fault.callers), self.site(fault.site).detail.as_deref());
        let (kind, mut message) = fault.reason.unwrap_or_else(|| match detail {
            Some(Detail::Check(kind, message)) => (*kind, message.clone()),
            _ => (TrapKind::Overflow, "arithmetic overflow".into()),
        });
        if let (TrapKind::Unowned, Some(Detail::Reads(name))) = (kind, detail) {
            message = message.replacen("an unowned reference", &format!("the unowned reference `{name}`"), 1);
        }
        if kind == TrapKind::Stack {
            message += &self.recursion(&stack);
        }
        let waits = fault.waiters.iter().filter_map(|waiter| innermost(&frames(waiter.site, &waiter.callers)));
        let waits = tally(waits).into_iter().take(MAX_NAMED).map(|(place, _)| ("a worker waits here", Some(place)));
        let notes = fault.notes.into_iter().map(|(note, site)| (note, self.site(site).position));
        Explanation { kind, message, position: innermost(&stack), notes: notes.chain(waits).collect() }
    }

    fn site(&self, site: Site) -> &SiteInfo {
        &self.sites[site.0 as usize]
    }

    /// The instruction whose call returns to this address.
    fn call_site(&self, address: usize, addresses: &[usize]) -> Option<Site> {
        let offset = |code: &CodeInfo| address.wrapping_sub(addresses[code.number]);
        let code = self.code.iter().find(|code| (1..=code.size).contains(&offset(code)))?;
        code.sites.get(code.sites.partition_point(|range| (range.0 as usize) < offset(code))).map(|range| range.1)
    }

    /// Names the functions that have several frames, the user's if there are any.
    fn recursion(&self, frames: &[&SiteInfo]) -> String {
        let counts = tally(frames.iter().filter_map(|frame| frame.function));
        let repeated = counts.into_iter().filter(|&(_, count)| count > 2);
        let mut functions: Vec<_> = repeated.map(|(index, _)| &self.functions[index as usize]).collect();
        if !functions.iter().all(|function| function.is_library) {
            functions.retain(|function| !function.is_library);
        }
        let names: Vec<_> = functions.iter().take(MAX_NAMED).map(|function| format!("`{}`", function.name)).collect();
        match functions.len() {
            0 => String::new(),
            1..=MAX_NAMED => format!(", in a recursion of {}", names.join(", ")),
            count => format!(", in a recursion of {} and {} more", names.join(", "), count - MAX_NAMED),
        }
    }
}

/// Each distinct item and how often it comes, in the order of first appearance. There are a few thousand at most.
fn tally<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts: Vec<(T, usize)> = Vec::new();
    for item in items {
        match counts.iter_mut().find(|(known, _)| *known == item) {
            Some((_, count)) => *count += 1,
            None => counts.push((item, 1)),
        }
    }
    counts
}
