//! The guards of references, and of an object's birth and death.

use super::tag::*;
use super::{Tags, mistake};
use crate::abi::{WORD, bytes, header};
use crate::object::{Object, Side};
use crate::{Context, Stop};

impl Context {
    /// Makes sure that a word which stands for an object is the address of one, dead or alive.
    #[inline]
    pub(crate) fn guard_object(&self, object: Object) -> Result<(), Stop> {
        match self.tags() {
            Some(tags) if tags.get(object.address()) != OBJECT => Err(self.unexpected(object.address(), "an object")),
            _ => Ok(()),
        }
    }

    /// The same for a side table.
    #[inline]
    pub(crate) fn guard_side_table(&self, side: Side) -> Result<(), Stop> {
        match self.tags() {
            Some(tags) if !matches!(tags.get(side.address()), HELD_TABLE | LOOSE_TABLE) => {
                Err(self.unexpected(side.address(), "a weak reference"))
            }
            _ => Ok(()),
        }
    }

    /// Before an unowned count changes.
    pub(crate) fn guard_unowned_count(&self, object: Object) -> Result<(), Stop> {
        match self.is_guarded() && !self.class_of(object).has_unowned_count {
            true => Err(self.unexpected(object.address(), "an unowned reference")),
            false => Ok(()),
        }
    }

    /// Before a weak count falls. The last one belongs to the object's memory, for as long as that lasts.
    pub(crate) fn guard_weak_release(&self, side: Side) -> Result<(), Stop> {
        match self.tags() {
            Some(tags) if tags.get(side.address()) == HELD_TABLE && side.table().weak.get() == 1 => {
                Err(mistake("over-release of a side table with no weak references"))
            }
            _ => Ok(()),
        }
    }

    /// Before `dealloc_ref` frees an object that has not been destroyed.
    pub(crate) fn guard_deallocation(&self, object: Object, class: usize) -> Result<(), Stop> {
        self.check_usable(object)?;
        let info = self.class_of(object);
        let has_weaker =
            object.side_table(info).is_some() || info.has_unowned_count && object.unowned_count().get() > 1;
        match object.header().get() == header::new(class) && !has_weaker {
            true => Ok(()),
            false => {
                Err(self.unexpected(object.address(), "the only reference to a live object of exactly this class"))
            }
        }
    }

    /// Before a dying object lets go of the reference at `offset`.
    #[inline]
    pub(crate) fn guard_slot(&self, object: Object, offset: usize) -> Result<(), Stop> {
        if self.tags().is_none_or(|tags| tags.read(object.address() + offset, WORD).is_ok()) {
            return Ok(());
        }
        let part = if offset < self.class_of(object).size { "a field" } else { "an element within its count" };
        Err(self.misuse(object, crate::TrapKind::Guard, "death of", &format!("while {part} holds no value")))
    }

    /// The trap for a word that is not what an instruction needs.
    #[cold]
    pub(crate) fn unexpected(&self, word: usize, expected: &str) -> Stop {
        let tag = self.tags().map_or(FOREIGN, |tags| tags.get(word));
        // SAFETY: the object is only looked at if its tag says that it is one.
        let found = match (unsafe { Object::new(word) }, tag) {
            (None, _) if word == 0 => "nil".into(),
            (None, _) => "an immediate".into(),
            (Some(object), OBJECT) => format!("an instance of `{}`", self.class_of(object).name),
            (Some(_), HELD_TABLE | LOOSE_TABLE) => "a weak reference".into(),
            (Some(_), _) => "a word that points at no object".to_owned(),
        };
        mistake(format!("expected {expected}, found {found}"))
    }

    /// Hands a new object to the program. String bytes start as zeros, since externs read them without asking.
    pub(crate) fn tag_allocation(&self, tags: &Tags, object: Object) {
        let (class, is_bytes) = (self.class_of(object), object.class_number() == bytes::CLASS);
        if is_bytes {
            // SAFETY: the object is new, and has room for that many.
            unsafe { ((object.address() + bytes::DATA) as *mut u8).write_bytes(0, object.capacity(class)) };
        }
        tags.add_object(object, class, if is_bytes { FULL } else { EMPTY });
    }
}
