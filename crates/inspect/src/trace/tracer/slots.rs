//! Follows which variable, field or capture holds each object.

use arclight_ir::ClassKind;

use super::*;
use crate::names::Slot;

impl<Sink: FnMut(Step) -> ControlFlow<()>> Tracer<'_, Sink> {
    /// A captured `var` holds its box from no slot, so it is given one, at an odd address that no real slot has.
    pub(super) fn declare_box(&mut self, object: ObjectId, site: Site) {
        self.last_box_address += 2;
        let address = self.last_box_address;
        let place = Place { owner: Owner::Variable { site, address }, offset: 0 };
        self.declare(address, site);
        self.store(place, Count::Strong, Content::Object(object));
        self.boxes.insert(object, place);
    }

    /// Ends that slot once the frame that made the box has released it, and left only what captures hold.
    pub(super) fn release_box(&mut self, object: ObjectId, new: u64, site: Site) -> Option<()> {
        let place = *self.boxes.get(&object)?;
        let release = self.names.instruction(site).filter(|data| data.op == Op::Release);
        let origin = release.and_then(|data| self.names.function(site)?.def_inst(data.args[0]));
        let is_by_maker = origin.is_some_and(|data| matches!(data.op, Op::AllocRef(..)));
        if new == 0 || is_by_maker && new < self.objects.get(&object)?.holders[Count::Strong as usize] {
            self.boxes.remove(&object);
            self.store(place, Count::Strong, Content::Ended);
        }
        Some(())
    }

    pub(super) fn read_weak(&mut self, place: Place) {
        let Some(&(_, object)) = self.slots.get(&place).filter(|&&(_, object)| !self.is_live(object)) else { return };
        self.begin_effect();
        self.pending.seal(object);
        self.pending.push(Entry::ReadNil(object, place));
        if self.options.weak_model == WeakModel::Swift3 {
            self.store(place, Count::Weak, Content::Nothing);
        }
    }

    pub(super) fn declare(&mut self, address: usize, site: Site) {
        let Position { thread, depth, .. } = self.now;
        match self.names.variable(site) {
            Some((function, name)) if self.names.is_top_level(function, name) => {
                self.variables.insert(address, Scope::Globals)
            }
            Some((function, _)) => {
                self.variables.insert(address, Scope::Frame { thread, depth, function: function.name.clone() })
            }
            None => self.variables.remove(&address),
        };
    }

    pub(super) fn store(&mut self, place: Place, count: Count, content: Content) {
        if matches!(place.owner, Owner::Variable { address, .. } if !self.variables.contains_key(&address)) {
            return;
        }
        let target = if let Content::Object(target) = content { Some(target) } else { None };
        if let Some(index) = target.filter(|&target| self.is_dictionary_index(target, place)) {
            self.objects.remove(&index);
            return self.pending.omit(index);
        }
        // A move fills its target first, so this never cuts one in two.
        if target.is_some() && self.pending.len() >= MAX_PENDING {
            self.flush();
        }
        let old = match target {
            Some(target) => self.slots.insert(place, (count, target)),
            None => self.slots.remove(&place),
        };
        if old.is_some() || target.is_some() || self.pending.len() == 0 {
            self.begin_effect();
        }
        if target.is_none_or(|target| self.library_holder(place, target).is_none()) {
            self.pending.slots.insert(place, (count, content));
        }
        for (reference, net) in [(target.map(|target| (count, target)), 1), (old, -1)] {
            let Some((count, object)) = reference else { continue };
            match self.library_holder(place, object) {
                Some(holder) => self.hold_in_library(object, count, holder, net),
                None => self.hold(object, count, Holder::Slot(place), net),
            }
        }
    }

    /// Records that a holder has taken or let go of a reference.
    pub(super) fn hold(&mut self, object: ObjectId, count: Count, holder: Holder, net: i64) {
        let Some(shown) = self.objects.get(&object).map(|tracked| tracked.shown(count, &self.options)) else { return };
        if self.options.detail != Detail::Operations {
            self.begin_effect();
            *self.pending.count(object, count, shown, self.options.detail).holders.entry(holder).or_default() += net;
        }
        self.change(object, None, |tracked| {
            tracked.holders[count as usize] = tracked.holders[count as usize].saturating_add_signed(net);
        });
    }

    /// A dictionary's index is of the same class as an array's storage. Only the slot that first takes it tells.
    fn is_dictionary_index(&self, object: ObjectId, place: Place) -> bool {
        self.names.role(object.class) == Role::Collection
            && self.pending.has_made(object)
            && self.names.slot(place).is_some_and(|slot| slot.holds_plumbing)
    }

    /// Swift 3 turns a weak reference to a dead object into nil when it copies it.
    pub(super) fn can_hold(&self, count: Count, object: ObjectId) -> bool {
        match (count, self.options.weak_model) {
            (Count::Weak, WeakModel::Swift3) => self.is_live(object),
            _ => self.objects.contains_key(&object),
        }
    }

    pub(super) fn slot_change(&self, place: Place, count: Count, content: Content) -> Option<SlotChange> {
        let scope = match place.owner {
            Owner::Globals => Scope::Globals,
            Owner::Object(object) => Scope::Object(object),
            Owner::Variable { address, .. } => self.variables.get(&address)?.clone(),
        };
        let slot = self.names.slot(place).filter(|slot| !slot.holds_plumbing)?;
        let key = (scope != Scope::Globals).then_some((place.owner, place.offset));
        let (is_private, vacancy) = (self.is_private(place, &slot), self.vacancy(&slot, count));
        Some(SlotChange { scope, key, name: slot.path(), count, content, is_private, vacancy })
    }

    /// A slot with no object may also hold a number in an existential, another case, or a closure with no captures.
    fn vacancy(&self, slot: &Slot, count: Count) -> &'static str {
        match slot.class.filter(|_| !slot.is_payload).map(|class| self.names.module.classes[class].kind) {
            _ if count != Count::Strong => "nil",
            Some(ClassKind::Instance) => "nil",
            Some(ClassKind::Buffer) => "empty",
            _ => "no object",
        }
    }
}
