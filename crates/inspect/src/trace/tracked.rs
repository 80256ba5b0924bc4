//! What a trace knows of one object, and how each detail and weak model reads it.

use arclight_runtime::abi::side_table;
use arclight_runtime::{State, Strength};

use super::{Count, DeadBytes, Detail, Held, Stage, TraceOptions, WeakModel};

pub(super) struct Tracked {
    size: u64,
    pub state: State,
    pub has_side_table: bool,
    /// The runtime's counts, by [`Count`].
    pub real: [u64; 3],
    /// How many slots and manual retains hold it, likewise.
    pub holders: [u64; 3],
}

impl Tracked {
    pub fn new(size: usize) -> Self {
        Self { size: size as u64, state: State::Live, has_side_table: false, real: [1, 0, 0], holders: [0; 3] }
    }

    /// The count as the trace shows it.
    pub fn shown(&self, count: Count, options: &TraceOptions) -> u64 {
        match (count, options.detail) {
            (Count::Weak, _) if options.weak_model == WeakModel::Swift3 => self.holders[count as usize],
            (Count::Strong, Detail::Textbook) if self.state != State::Live => 0,
            (Count::Strong, Detail::Textbook) => self.holders[count as usize].max(1),
            (_, Detail::Textbook) => self.holders[count as usize],
            (_, Detail::Net | Detail::Operations) => self.real[count as usize],
        }
    }

    pub fn stage(&self, model: WeakModel) -> Stage {
        match (self.state, model) {
            (State::Live, _) => Stage::Live,
            (State::Deiniting, _) => Stage::Deiniting,
            (State::Deinited, _) => Stage::Deinited,
            (State::Freed, WeakModel::SideTables) => Stage::Freed,
            (State::Freed, WeakModel::Swift3) if self.holders[Count::Weak as usize] > 0 => Stage::Zombie,
            (State::Freed | State::Dead, _) => Stage::Dead,
        }
    }

    /// The memory that it holds although its `deinit` has run: with side tables, and with zombies.
    pub fn dead_bytes(&self) -> [u64; 2] {
        let table = if self.has_side_table { side_table::SIZE as u64 } else { 0 };
        match (self.state, self.stage(WeakModel::Swift3)) {
            (State::Deinited, _) => [self.size + table, self.size],
            (State::Freed, Stage::Zombie) => [table, self.size],
            (State::Freed, _) => [table, 0],
            _ => [0, 0],
        }
    }
}

impl DeadBytes {
    /// Follows a change in one object's [`Tracked::dead_bytes`].
    pub(super) fn update(&mut self, before: [u64; 2], after: [u64; 2]) {
        for (index, Held { peak, at_exit }) in [&mut self.side_tables, &mut self.swift3].into_iter().enumerate() {
            *at_exit = *at_exit + after[index] - before[index];
            *peak = (*peak).max(*at_exit);
        }
    }
}

impl From<Strength> for Count {
    fn from(strength: Strength) -> Self {
        match strength {
            Strength::Strong => Self::Strong,
            Strength::Unowned => Self::Unowned,
            Strength::Weak => Self::Weak,
        }
    }
}
