//! The guards of loads and stores, the program's own and those of externs.

use std::ops::Range;

use super::tag::*;
use super::{Tags, invalid_text, mistake};
use crate::{Context, Stop};

impl Tags {
    /// Before a load.
    pub fn read(&self, address: usize, size: usize) -> Result<(), Stop> {
        self.find_other(address, size, |tag| tag & READABLE != 0).map_or(Ok(()), |tag| Err(refusal("read", tag)))
    }

    /// Before a store, which leaves the bytes `FULL`, or a move out, which leaves them `EMPTY`.
    pub fn write(&self, address: usize, size: usize, leaves: u8) -> Result<(), Stop> {
        self.open(address, size, "write")?;
        self.fill(address..address + size, leaves);
        Ok(())
    }

    /// Before elements move, with or without values in them. If they `hold_counts`, those go with them.
    pub fn move_elements(&self, target: usize, source: usize, size: usize, hold_counts: bool) -> Result<(), Stop> {
        self.open(source, size, "move")?;
        self.open(target, size, "move")?;
        self.copy(target, source, size);
        if hold_counts {
            let (source_end, target_end) = (source + size, target + size);
            self.fill(source..source_end.min(target), EMPTY);
            self.fill(source.max(target_end)..source_end, EMPTY);
        }
        Ok(())
    }

    /// Makes sure that the bytes may change. If they are part of a string, the rest of it is no longer known to be
    /// text.
    fn open(&self, address: usize, size: usize, action: &str) -> Result<(), Stop> {
        if let Some(tag) = self.find_other(address, size, |tag| tag & WRITABLE != 0 || is_text(tag)) {
            return Err(refusal(action, tag));
        }
        let text = (address..).take_while(|&byte| size > 0 && is_text(self.get(byte))).count();
        self.fill(address..address + text, FULL);
        Ok(())
    }

    /// Makes sure that string storage opens with `bytes` of UTF-8, and says whether they are plain by `is_plain`. It
    /// looks only at what has changed since the last time, so a loop over a long string stays linear.
    pub fn text(&self, bytes: &[u8], is_plain: impl Fn(&str) -> bool) -> Result<bool, Stop> {
        let Range { start, end } = bytes.as_ptr_range();
        let (start, end) = (start as usize, end as usize);
        let known = (start..end).rev().find(|&byte| is_text(self.get(byte))).map_or(0, |byte| byte + 1 - start);
        // The last scalar that is known may be cut short, so it is read again.
        let resume = bytes[..known].iter().rposition(|&byte| !is_continuation(byte)).unwrap_or(0);
        let rest = str::from_utf8(&bytes[resume..]).map_err(|_| invalid_text())?;
        let was_plain = known == 0 || self.get(start + known - 1) == PLAIN_TEXT;
        let plain = match was_plain && is_plain(rest) {
            true => bytes.len(),
            false if was_plain => resume + rest.split_inclusive(|_| true).take_while(|part| is_plain(part)).count(),
            false => 0,
        };
        self.fill(start + known..start + plain.max(known), PLAIN_TEXT);
        self.fill(start + plain.max(known)..end, TEXT);
        Ok(plain == bytes.len())
    }
}

fn is_text(tag: u8) -> bool {
    matches!(tag, TEXT | PLAIN_TEXT)
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

#[cold]
fn refusal(action: &str, tag: u8) -> Stop {
    mistake(match tag {
        EMPTY => format!("{action} of memory that holds no value: it was never initialised, or was taken or destroyed"),
        CAPACITY => format!("{action} of a buffer's capacity, which only `alloc_ref` sets"),
        _ => format!("{action} outside every live variable, field and element"),
    })
}

impl Context {
    /// The `size` bytes at `start`, for an extern to read. A guarded run traps unless they are the program's, and hold
    /// values.
    ///
    /// # Safety
    ///
    /// That much is so in a run without guards, and nothing changes the bytes while the result is used.
    #[inline]
    pub(crate) unsafe fn readable<'a>(&self, start: *const u8, size: usize) -> Result<&'a [u8], Stop> {
        self.tags().map_or(Ok(()), |tags| tags.read(start as usize, size))?;
        // SAFETY: the tags or the caller say so. An empty range may start anywhere, even at zero.
        Ok(if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, size) } })
    }

    /// Goes before an extern writes `size` bytes at `start`. A guarded run traps unless they are the program's.
    #[inline]
    pub(crate) fn writable(&self, start: *mut u8, size: usize) -> Result<(), Stop> {
        self.tags().map_or(Ok(()), |tags| tags.write(start as usize, size, FULL))
    }
}
