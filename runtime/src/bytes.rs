//! String bytes: the only objects that externs allocate and release.

use crate::abi::{bytes, header};
use crate::object::Object;
use crate::{Context, Reader, Reference, Stop, WordKind, Words, Writer};

/// A strong reference to string bytes, or nil, or an immediate. Copying it counts nothing.
///
/// # Safety
///
/// The unsafe methods need the reference to be alive: an argument of the running extern, or allocated or retained by
/// it and not yet released. Those that touch the contents also need [`Bytes::is_object`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Bytes(u64);

#[allow(clippy::missing_safety_doc)]
impl Bytes {
    /// The reference with this word. An immediate has its top bit set.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The word itself.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Whether it is neither nil nor an immediate.
    #[inline]
    pub const fn is_object(self) -> bool {
        self.0 as i64 > 0
    }

    /// The first byte, which is aligned to a word. The runtime never reads the bytes, nor keeps their length.
    #[inline]
    pub fn data(self) -> *mut u8 {
        (self.0 as usize).wrapping_add(bytes::DATA) as *mut u8
    }

    /// How many bytes there is room for. For a literal, its length.
    #[inline]
    pub unsafe fn capacity(self) -> usize {
        // SAFETY: the caller promises a live object, and all string bytes have a capacity.
        unsafe { *((self.0 as usize + bytes::CAPACITY) as *const usize) }
    }

    /// How many of the first bytes have not changed since they were indexed for UTF-16. New storage has none, and a
    /// literal never changes.
    #[inline]
    pub(crate) unsafe fn indexed(self) -> usize {
        // SAFETY: the caller promises a live object, and all string bytes have a count.
        unsafe { *((self.0 as usize + bytes::COUNT) as *const usize) }
    }

    /// The caller holds the only reference, or the lock on the run's indexes. The storage is no literal.
    #[inline]
    pub(crate) unsafe fn set_indexed(self, count: usize) {
        // SAFETY: as above, and no other thread reads the count meanwhile.
        unsafe { *((self.0 as usize + bytes::COUNT) as *mut usize) = count };
    }

    /// Whether this is the only reference. False for nil, an immediate and a literal.
    #[inline]
    pub unsafe fn is_unique(self) -> bool {
        // SAFETY: the caller promises a live reference.
        unsafe { Object::new(self.0 as usize) }.is_some_and(|object| object.header().get() < header::ONE)
    }
}

impl Words for Bytes {
    fn kinds(kinds: &mut Vec<WordKind>) {
        Reference::kinds(kinds);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Self {
        let bytes = Self(u64::read(reader));
        reader.guard(|context| context.guard_bytes(bytes));
        bytes
    }

    #[inline]
    fn write(self, writer: &mut Writer<'_>) {
        self.0.write(writer);
    }
}

#[allow(clippy::missing_safety_doc)]
impl Context {
    /// Makes sure that a reference which points at anything points at string bytes that are alive.
    pub(crate) fn guard_bytes(&self, bytes: Bytes) -> Result<(), Stop> {
        // SAFETY: the reference is held, or else the run is guarded and the check comes first.
        let Some(object) = (unsafe { Object::new(bytes.0 as usize) }) else { return Ok(()) };
        self.check_usable(object)?;
        match object.class_number() {
            bytes::CLASS => Ok(()),
            _ => Err(self.unexpected(object.address(), "string bytes")),
        }
    }

    /// New, uninitialised bytes with room for at least `capacity`, and one count for the caller.
    #[inline]
    pub fn allocate_bytes(&mut self, capacity: usize) -> Result<Bytes, Stop> {
        let capacity = capacity.checked_next_multiple_of(8).unwrap_or(usize::MAX);
        Ok(Bytes(self.allocate(bytes::CLASS, capacity)?.address() as u64))
    }

    /// Adds a count, as when an extern returns its borrowed argument. See [`Bytes`] for what makes this safe.
    #[inline]
    pub unsafe fn retain_bytes(&mut self, bytes: Bytes) -> Result<Bytes, Stop> {
        // SAFETY: the caller promises a live reference.
        if let Some(object) = unsafe { Object::new(bytes.0 as usize) } {
            self.retain(object)?;
        }
        Ok(bytes)
    }

    /// Gives up a count that the caller owns. See [`Bytes`] for what makes this safe.
    #[inline]
    pub unsafe fn release_bytes(&mut self, bytes: Bytes) -> Result<(), Stop> {
        // SAFETY: the caller promises a live reference.
        match unsafe { Object::new(bytes.0 as usize) } {
            Some(object) if self.release(object)? => {
                self.begin_deinit(object)?;
                self.end_deinit(object)
            }
            _ => Ok(()),
        }
    }
}
