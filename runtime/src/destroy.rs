//! Destroys objects from their class's description, with an explicit stack, so that any depth is fine.
//!
//! The runtime never calls generated code from here. It returns each call to a small generated loop, which makes the
//! call and comes back. A trap in a `deinit` therefore finds no Rust frame in its way.

use crate::abi::header;
use crate::object::{Object, Side};
use crate::{Context, Stop, Strength};

/// Work that is still to do.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// Go back to the generated code that asked for an object to be destroyed.
    Return,
    /// Run the object's `deinit` bodies, from this one on.
    Deinit(Object, usize),
    /// Release the object's references, from this one on.
    Release(Object, usize),
}

/// Generated code to call with an object, before resuming.
pub(crate) struct Call {
    pub code: usize,
    pub object: Object,
}

impl Context {
    /// Starts on an object whose last strong reference has gone, or one whose `deinit` bodies have already run.
    pub(crate) fn destroy(&mut self, object: Object) -> Result<Option<Call>, Stop> {
        self.dying.push(Step::Return);
        if object.has_flag(header::DEINITING) {
            self.dying.push(Step::Release(object, 0));
        } else {
            self.begin_deinit(object)?;
            self.dying.push(Step::Deinit(object, 0));
        }
        self.resume_destroying()
    }

    /// Goes on until generated code must be called, or the innermost [`Context::destroy`] is done.
    pub(crate) fn resume_destroying(&mut self) -> Result<Option<Call>, Stop> {
        loop {
            let dead = match self.dying.pop().expect("`destroy` pushed a return") {
                Step::Return => return Ok(None),
                Step::Deinit(object, index) => match self.class_of(object).deinits.get(index) {
                    Some(&code) => {
                        self.dying.push(Step::Deinit(object, index + 1));
                        return Ok(Some(Call { code, object }));
                    }
                    None => self.release_slots(object, 0)?,
                },
                Step::Release(object, index) => self.release_slots(object, index)?,
            };
            let Some(object) = dead else { continue };
            if let Some(code) = self.class_of(object).destroy.filter(|_| self.frame > self.destroy_limit) {
                return Ok(Some(Call { code, object }));
            }
            self.begin_deinit(object)?;
            self.dying.push(Step::Deinit(object, 0));
        }
    }

    /// Releases an object's references until one of them dies, which it gives.
    fn release_slots(&mut self, object: Object, first: usize) -> Result<Option<Object>, Stop> {
        let class = self.class_of(object);
        let count = object.slot_count(class);
        for index in first..count {
            let slot = class.slot(index);
            self.guard_slot(object, slot.offset)?;
            let word = object.word(slot.offset);
            self.note_holder(object.address() + slot.offset, word);
            let Some(dead) = self.release_reference(word, slot.strength)? else { continue };
            // Finishing first keeps the stack flat along a chain. It cannot be seen, unless `deinit` left a reference
            // to the object in that last field, or an observer is told.
            if index + 1 == count && object.header().get() < header::ONE && !self.instrumentation.events {
                self.end_deinit(object)?;
            } else {
                self.dying.push(Step::Release(object, index + 1));
            }
            return Ok(Some(dead));
        }
        self.end_deinit(object)?;
        Ok(None)
    }

    fn release_reference(&mut self, word: usize, strength: Strength) -> Result<Option<Object>, Stop> {
        // SAFETY: the slot holds a count of what it points at, and its strength says which of the two that is.
        match (strength, unsafe { Object::new(word).zip(Side::new(word)) }) {
            (Strength::Strong, Some((object, _))) => return Ok(self.release(object)?.then_some(object)),
            (Strength::Unowned, Some((object, _))) => self.release_unowned(object)?,
            (Strength::Weak, Some((_, side))) => self.release_weak(side)?,
            (_, None) => {}
        }
        Ok(None)
    }
}
