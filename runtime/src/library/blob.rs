//! Bytes that need not be text, on their way between an array and an extern.

use std::slice;

use crate::externs::FirstByte;
use crate::guards::mistake;
use crate::{Bytes, Context, Externs, Reader, Stop, WordKind, Words, Writer};

pub(super) fn register(externs: &mut Externs) {
    externs.define("blob_new", |context: &mut Context, FirstByte(first), count| {
        // SAFETY: the library passes the start of an array with that many bytes.
        Blob::new(context, unsafe { context.readable(first, count) }?)
    });
}

/// The library's `_Blob`. Its storage outlives the running extern, of which it is an argument or the result.
pub struct Blob {
    storage: Bytes,
    count: usize,
}

impl Blob {
    /// A copy of `bytes`, with one count that passes to the program.
    pub fn new(context: &mut Context, bytes: &[u8]) -> Result<Self, Stop> {
        let storage = context.allocate_bytes(bytes.len())?;
        // SAFETY: the storage is new, and has room for them.
        unsafe { storage.data().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(Self { storage, count: bytes.len() })
    }

    pub fn as_slice(&self) -> &[u8] {
        // SAFETY: only `new` makes a blob, and nothing changes one afterwards.
        unsafe { slice::from_raw_parts(self.storage.data(), self.count) }
    }
}

impl Words for Blob {
    fn kinds(kinds: &mut Vec<WordKind>) {
        <(Bytes, usize)>::kinds(kinds);
    }

    fn read(reader: &mut Reader<'_>) -> Self {
        let (storage, count): (Bytes, usize) = Words::read(reader);
        // SAFETY: the storage has passed its own guard.
        let fits = || storage.is_object() && count <= unsafe { storage.capacity() };
        reader.guard(|_| if fits() { Ok(()) } else { Err(mistake(format!("expected storage for {count} bytes"))) });
        Self { storage, count }
    }

    fn write(self, writer: &mut Writer<'_>) {
        (self.storage, self.count).write(writer);
    }
}
