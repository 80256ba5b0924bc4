//! UTF-16 offsets into UTF-8 text, without a pass over the text for each.
//!
//! A unit *starts* at the first byte of each scalar, and at the third byte of one that needs a surrogate pair. For the
//! long strings that it was last asked about, a run keeps how many units start before each block of bytes.

use super::text::Text;
use crate::{Context, Externs};

/// The most bytes that a query scans once the index is built, but for spans so short that they are scanned whole.
const BLOCK: usize = 64;
const SHORT_SPAN: usize = 2 * BLOCK;
/// How many strings a run keeps an index for.
const KEPT: usize = 61;

pub(super) fn register(externs: &mut Externs) {
    externs.define("string_utf16_count", |context: &mut Context, text: Text, start: usize, end: usize| {
        let (bytes, end) = (text.as_str().as_bytes(), end.min(text.len()));
        Ok(match end.saturating_sub(start) {
            0..=SHORT_SPAN => count(bytes, start.min(end), end),
            // Guarded IR can change the bytes behind the index's back.
            _ => with_index(context, &text, |index| index.units_before(end).saturating_sub(index.units_before(start))),
        })
    });
    externs.define("string_utf16_advance", |context: &mut Context, text: Text, start: usize, distance: i64| {
        let (bytes, start) = (text.as_str().as_bytes(), start.min(text.len()));
        let distance = distance as isize;
        let offset = match usize::try_from(distance) {
            Ok(forward) if forward <= BLOCK => advance(bytes, start, forward),
            _ if bytes.len() <= SHORT_SPAN => {
                count(bytes, 0, start).checked_add_signed(distance).and_then(|unit| advance(bytes, 0, unit))
            }
            _ => with_index(context, &text, |index| {
                index.offset_of(index.units_before(start).checked_add_signed(distance)?)
            }),
        };
        Ok(offset.map_or(-1, |offset| offset as i64))
    });
}

/// By the address of a string's storage, the number of units before each of its blocks.
///
/// An address may since have been reused, or the text changed. The storage itself says how much of the index holds.
#[derive(Default)]
pub struct Indexes(Vec<(u64, Vec<usize>)>);

struct Index<'a> {
    bytes: &'a [u8],
    units_before_block: &'a [usize],
}

fn with_index<T>(context: &Context, text: &Text, query: impl FnOnce(Index) -> T) -> T {
    let (bytes, storage) = (text.as_str().as_bytes(), text.storage().expect("only long strings are indexed"));
    let mut indexes = context.run().utf16_indexes.lock();
    indexes.0.resize_with(KEPT, Default::default);
    let (address, units) = &mut indexes.0[storage.bits() as usize % KEPT];
    // SAFETY: the storage is alive, and the lock is held.
    let unchanged = unsafe { storage.indexed() };
    let is_same = std::mem::replace(address, storage.bits()) == storage.bits();
    units.truncate(if is_same { unchanged / BLOCK + 1 } else { 0 });
    extend(units, bytes);
    if unchanged < bytes.len() {
        // SAFETY: as above. A literal is unchanged to its end.
        unsafe { storage.set_indexed(bytes.len()) };
    }
    query(Index { bytes, units_before_block: &units[..=bytes.len() / BLOCK] })
}

/// Adds the blocks that the index lacks.
fn extend(units: &mut Vec<usize>, bytes: &[u8]) {
    for block in units.len()..=bytes.len() / BLOCK {
        let start = block * BLOCK;
        units.push(units.last().map_or(0, |before| before + count(bytes, start - BLOCK, start)));
    }
}

impl Index<'_> {
    fn units_before(&self, offset: usize) -> usize {
        self.units_before_block[offset / BLOCK] + count(self.bytes, offset / BLOCK * BLOCK, offset)
    }

    fn offset_of(&self, unit: usize) -> Option<usize> {
        let block = self.units_before_block.partition_point(|&before| before <= unit) - 1;
        advance(self.bytes, block * BLOCK, unit - self.units_before_block[block])
    }
}

fn starts_scalar(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

fn starts_pair(byte: u8) -> bool {
    byte >= 0xF0
}

/// How many units start in a span of fewer than 256 bytes. Sums of one byte let the loops be vectorised.
fn count(bytes: &[u8], start: usize, end: usize) -> usize {
    let scalars: u8 = bytes[start..end].iter().map(|&byte| u8::from(starts_scalar(byte))).sum();
    let earlier = &bytes[start.saturating_sub(2)..end.saturating_sub(2)];
    usize::from(scalars) + usize::from(earlier.iter().map(|&byte| u8::from(starts_pair(byte))).sum::<u8>())
}

/// Where unit number `distance` starts, counting from `start`. The end of the text follows the last unit.
fn advance(bytes: &[u8], start: usize, distance: usize) -> Option<usize> {
    let starts_unit = |&offset: &usize| {
        bytes.get(offset).is_none_or(|&byte| starts_scalar(byte)) || offset >= 2 && starts_pair(bytes[offset - 2])
    };
    (start..=bytes.len()).filter(starts_unit).nth(distance)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_agrees_with_encoding() {
        for padding in 0..4 {
            let text = "x".repeat(padding) + &"a😀é한😀".repeat(40);
            let mut units = Vec::new();
            extend(&mut units, &text.as_bytes()[..100]);
            extend(&mut units, text.as_bytes());
            let index = Index { bytes: text.as_bytes(), units_before_block: &units };
            for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
                let unit = text[..offset].encode_utf16().count();
                assert_eq!((index.units_before(offset), index.offset_of(unit)), (unit, Some(offset)));
                if text[offset..].starts_with('😀') {
                    assert_eq!(
                        (index.units_before(offset + 2), index.offset_of(unit + 1)),
                        (unit + 1, Some(offset + 2))
                    );
                }
            }
            assert_eq!(index.offset_of(text.encode_utf16().count() + 1), None);
        }
    }
}
