//! The traps of a checked run, in which freed memory keeps its header.

use crate::abi::header;
use crate::object::{Object, Side};
use crate::{Context, Site, Stop, TrapKind};

impl Context {
    /// For a use that needs a strong reference.
    #[inline]
    pub(crate) fn check_usable(&self, object: Object) -> Result<(), Stop> {
        self.check_not(header::DEINITED, object)
    }

    /// For a use that needs an unowned reference.
    #[inline]
    pub(crate) fn check_allocated(&self, object: Object) -> Result<(), Stop> {
        self.check_not(header::FREED, object)
    }

    #[inline]
    fn check_not(&self, flag: i64, object: Object) -> Result<(), Stop> {
        if !self.instrumentation.checked {
            return Ok(());
        }
        self.guard_object(object)?;
        if object.has_flag(flag) {
            return Err(self.misuse(object, TrapKind::UseAfterFree, "use of", "that was already destroyed"));
        }
        Ok(())
    }

    /// Before a strong count falls. The last one of a dying or an immortal object is not the program's to give up.
    pub(crate) fn check_release(&self, object: Object) -> Result<(), Stop> {
        self.guard_object(object)?;
        let word = object.header().get();
        if word < header::ONE && (!header::is_live(word) || word & header::IMMORTAL != 0) {
            return Err(self.misuse(object, TrapKind::UseAfterFree, "over-release of", "that has no references left"));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn check_side_table(&self, side: Side) -> Result<(), Stop> {
        if !self.instrumentation.checked {
            return Ok(());
        }
        self.guard_side_table(side)?;
        if side.table().weak.get() <= 0 {
            return Err(Stop::trap(TrapKind::UseAfterFree, "use of a side table that was already freed"));
        }
        Ok(())
    }

    /// A trap that names the object's class and, in a checked run, says where it was made and where it died.
    #[cold]
    pub(crate) fn misuse(&self, object: Object, kind: TrapKind, action: &str, problem: &str) -> Stop {
        let message = format!("{action} an instance of `{}` {problem}", self.class_of(object).name);
        let recorder = self.run().recorder.lock();
        let notes = [
            ("it was made here", Site(recorder.origins.get(object.address()))),
            ("its last strong reference went here", Site(recorder.deaths.get(object.address()))),
        ];
        Stop::fault(Some((kind, message)), notes.into_iter().filter(|note| note.1 != Site::NONE).collect())
    }
}
