//! Leaves out what only the library knows: its queues and buffers, and the frames of suspended functions as objects.
//!
//! Whether an array is the library's or the program's shows only in who holds it over the whole run, so this is done
//! once the recording is complete.

use std::mem::take;

use super::{Edits, Kind, Reference, Target, Timeline};
use crate::trace::{Change, Scope};

impl Timeline {
    pub(super) fn prune(&mut self) {
        let is_known = self.known_to_the_program();
        let nodes = &self.nodes;
        let is_shown_object = |index: usize| is_known[index] && nodes[index].kind != Kind::Suspended;
        let clean = |edits: &mut Edits| {
            edits.objects.retain(|&index, _| is_shown_object(index));
            edits.slots.retain(|&(owner, _), _| is_known[owner]);
            for (&(owner, position), reference) in &mut edits.slots {
                let owner = &nodes[owner];
                reference.take_if(|Reference(_, target)| match *target {
                    Target::Node(target) => !is_shown_object(target),
                    // A function that resumes takes its variables back, which leaves their slots vacant.
                    Target::Vacant(_) => owner.slots[position] || owner.kind == Kind::Suspended,
                });
            }
        };
        let is_told = |note: &Change| {
            note.object().and_then(|object| nodes.get_index_of(&Scope::Object(object.id))).is_some_and(is_shown_object)
        };

        // The edits of a step that has nothing left to tell show with the next.
        let mut untold = Edits::default();
        for mut step in take(&mut self.steps) {
            clean(&mut step.edits);
            untold.append(take(&mut step.edits));
            step.notes.retain(is_told);
            if !step.notes.is_empty() || !step.output.is_empty() {
                step.edits = take(&mut untold);
                self.steps.push(step);
            }
        }
        clean(&mut self.rest);
        untold.append(take(&mut self.rest));
        self.rest = untold;
    }

    /// For each node, whether it is the program's own, ever leads to an object that is, or is ever in a slot that the
    /// program can name. What no slot ever holds is a temporary of the program's.
    fn known_to_the_program(&self) -> Vec<bool> {
        let (mut owners, mut named) = (vec![Vec::new(); self.nodes.len()], vec![Vec::new(); self.nodes.len()]);
        for edits in self.steps.iter().map(|step| &step.edits).chain([&self.rest]) {
            for (&(owner, position), reference) in &edits.slots {
                let Some(Reference(_, Target::Node(target))) = *reference else { continue };
                owners[target].push(owner);
                named[owner].extend((!self.nodes[owner].slots[position]).then_some(target));
            }
        }
        let is_own = |kind| matches!(kind, Kind::Instance | Kind::Closure | Kind::Suspended);
        let mut is_known: Vec<_> = self.nodes.values().map(|node| is_own(node.kind)).collect();
        spread(&mut is_known, &owners);
        is_known.iter_mut().zip(&owners).for_each(|(is_known, owners)| *is_known |= owners.is_empty());
        spread(&mut is_known, &named);
        is_known
    }
}

/// Also marks all that the marked nodes lead to.
fn spread(is_marked: &mut [bool], neighbours: &[Vec<usize>]) {
    let mut pending: Vec<_> = (0..is_marked.len()).filter(|&index| is_marked[index]).collect();
    while let Some(index) = pending.pop() {
        pending.extend(neighbours[index].iter().filter(|&&next| !std::mem::replace(&mut is_marked[next], true)));
    }
}

impl Edits {
    fn append(&mut self, later: Self) {
        self.objects.extend(later.objects);
        self.slots.extend(later.slots);
    }
}
