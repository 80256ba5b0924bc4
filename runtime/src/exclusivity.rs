//! Dynamic exclusivity: the accesses that one thread has open.
//!
//! Generated code keeps each open access in a table indexed by the address's low bits, and calls here only when two
//! meet at one entry. Those move to a hash map, so a check takes constant time however many accesses are open.

use rustc_hash::FxHashMap;

use crate::abi::WORD;
use crate::{Stop, TrapKind};
use encoding::{INDEX_MASK, MODIFY, SPILLED};

/// An entry of the table is zero, [`SPILLED`], or twice an address, plus [`MODIFY`] unless the access only reads.
pub mod encoding {
    /// The bits of an address that give its entry's offset in the table.
    pub const INDEX_MASK: usize = 0x1ff8;
    /// Set in the entry of an access that modifies.
    pub const MODIFY: usize = 1;
    /// The runtime keeps this entry's accesses. It looks like a modification, so that reads ask too.
    pub const SPILLED: usize = MODIFY;
}

const ENTRIES: usize = INDEX_MASK / WORD + 1;

#[repr(C)]
pub(crate) struct Accesses {
    pub table: [usize; ENTRIES],
    spilled: FxHashMap<usize, Open>,
    /// How many accesses of each spilled entry are open.
    loads: FxHashMap<usize, usize>,
}

struct Open {
    modifies: bool,
    count: usize,
}

impl Accesses {
    pub fn new() -> Self {
        Self { table: [0; ENTRIES], spilled: FxHashMap::default(), loads: FxHashMap::default() }
    }

    pub fn check(&self, address: usize, modifies: bool) -> Result<(), Stop> {
        let open_modifies = match self.table[index(address)] {
            SPILLED => self.spilled.get(&address).map(|open| open.modifies),
            entry => (entry / 2 == address).then_some(entry & MODIFY != 0),
        };
        let (new, open) = match (modifies, open_modifies) {
            (_, None) | (false, Some(false)) => return Ok(()),
            (false, Some(true)) => ("read", "modification"),
            (true, Some(false)) => ("modification", "read"),
            (true, Some(true)) => ("modification", "modification"),
        };
        let message = format!("overlapping accesses: this {new} begins during a {open} of the same variable");
        Err(Stop::trap(TrapKind::Exclusivity, message))
    }

    /// Opens an access whose entry is taken.
    pub fn begin(&mut self, address: usize, modifies: bool) -> Result<(), Stop> {
        self.check(address, modifies)?;
        let entry = std::mem::replace(&mut self.table[index(address)], SPILLED);
        if entry > SPILLED {
            self.spill(entry / 2, entry & MODIFY != 0);
        }
        self.spill(address, modifies);
        Ok(())
    }

    /// Closes an access whose entry has spilled.
    pub fn end(&mut self, address: usize) {
        let Some(open) = self.spilled.get_mut(&address) else { return };
        open.count -= 1;
        if open.count == 0 {
            self.spilled.remove(&address);
        }
        let load = self.loads.entry(index(address)).or_default();
        *load -= 1;
        if *load == 0 {
            self.table[index(address)] = 0;
        }
    }

    fn spill(&mut self, address: usize, modifies: bool) {
        self.spilled.entry(address).or_insert(Open { modifies, count: 0 }).count += 1;
        *self.loads.entry(index(address)).or_default() += 1;
    }
}

fn index(address: usize) -> usize {
    (address & INDEX_MASK) / WORD
}
