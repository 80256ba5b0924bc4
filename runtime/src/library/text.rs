//! A Swift `String` as an extern sees it. The library's `builtins.swift` gives the layout.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering};
use std::{ptr, slice, str};

use super::unicode;
use crate::guards::{invalid_text, mistake};
use crate::{Bytes, Context, Reader, Stop, TrapKind, WordKind, Words, Writer};

const INLINE_CAPACITY: usize = 15;
const INLINE: u64 = 1 << 63;
/// In the `bytes` word of an inline string, and in the other word of a long one.
const PLAIN: u64 = 1 << 62;
const LENGTH_BITS: u32 = 56;
/// Up to this length, copying a string costs little more than sharing it, and leaves room to append.
const CHEAP_TO_COPY: usize = 256;

const _: () = assert!(cfg!(target_endian = "little"), "inline strings are read in place");

/// Valid UTF-8 whose storage outlives the running extern: one of its arguments, or a string that it has made.
///
/// A string made here owns one count, which passes to the program when the extern returns it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Text {
    word: u64,
    bytes: Bytes,
}

impl Text {
    /// A copy of `text`.
    pub fn new(context: &mut Context, text: &str) -> Result<Self, Stop> {
        Self::copied(context, text, false)
    }

    /// A copy of `text`, which need not be scanned if it is known to be plain.
    #[inline]
    pub fn copied(context: &mut Context, text: &str, is_known_plain: bool) -> Result<Self, Stop> {
        let is_plain = is_known_plain || unicode::is_plain(text);
        match Self::inline(text, is_plain) {
            Some(inline) => Ok(inline),
            None => Self::joined(context, &[text], 1, is_plain),
        }
    }

    /// `text` in its two words, if it fits.
    #[inline]
    pub fn inline(text: &str, is_plain: bool) -> Option<Self> {
        (text.len() <= INLINE_CAPACITY).then(|| Self::from_content(packed(text.as_bytes()), text.len(), is_plain))
    }

    /// The decimal digits of a number, if they and a sign fit inline.
    #[inline]
    pub fn decimal(is_negative: bool, mut magnitude: u64) -> Option<Self> {
        if magnitude >= 10u64.pow(INLINE_CAPACITY as u32 - 1) {
            return None;
        }
        let (mut content, mut length) = (0, 0);
        while length == 0 || magnitude != 0 {
            content = content << 8 | u128::from(b'0' + (magnitude % 10) as u8);
            (magnitude, length) = (magnitude / 10, length + 1);
        }
        if is_negative {
            (content, length) = (content << 8 | u128::from(b'-'), length + 1);
        }
        Some(Self::from_content(content, length, true))
    }

    /// The parts one after another, in storage that is `growth` times their length.
    #[inline]
    pub fn concatenated<const N: usize>(context: &mut Context, parts: [Self; N], growth: usize) -> Result<Self, Stop> {
        let length: usize = parts.iter().map(Self::len).sum();
        let is_plain = parts.iter().all(Self::is_plain);
        if length <= INLINE_CAPACITY {
            let content = parts.iter().rev().fold(0, |rest, part| rest << (8 * part.len()) | part.content());
            return Ok(Self::from_content(content, length, is_plain));
        }
        if length > CHEAP_TO_COPY
            && let Some(only) = parts.iter().find(|part| part.len() == length)
        {
            return only.shared(context);
        }
        Self::allocated(context, length, length * growth, is_plain, |storage| {
            parts.iter().fold(0, |offset, part| part.write_to(&mut storage[offset..]) + offset);
        })
    }

    /// The string `count` times over.
    pub fn repeated(&self, context: &mut Context, count: usize) -> Result<Self, Stop> {
        let length = self.len().checked_mul(count).filter(|length| length >> LENGTH_BITS == 0);
        let length = length.ok_or_else(|| Stop::trap(TrapKind::Memory, "the string is too long"))?;
        if length <= INLINE_CAPACITY {
            let content = (0..count.min(length)).fold(0, |rest, _| rest << (8 * self.len()) | self.content());
            return Ok(Self::from_content(content, length, self.is_plain() || length == 0));
        }
        Self::allocated(context, length, length, self.is_plain(), |storage| match self.as_str().as_bytes() {
            &[byte] => storage.fill(byte),
            _ => {
                let mut filled = self.write_to(storage);
                while filled < length {
                    storage.copy_within(..filled.min(length - filled), filled);
                    filled *= 2;
                }
            }
        })
    }

    /// A copy with `new` in place of `range`, whose ends lie between scalars. It has room to grow if it has grown.
    pub fn replaced(
        &self,
        context: &mut Context,
        range: Range<usize>,
        new: &Self,
        growth: usize,
    ) -> Result<Self, Stop> {
        let parts = [&self.as_str()[..range.start], new.as_str(), &self.as_str()[range.end..]];
        let (length, is_plain) = (self.len() - range.len() + new.len(), self.is_plain() && new.is_plain());
        if length > INLINE_CAPACITY {
            return Self::joined(context, &parts, if length > self.len() { growth } else { 1 }, is_plain);
        }
        let content = parts.iter().rev().fold(0, |rest, part| rest << (8 * part.len()) | packed(part.as_bytes()));
        Ok(Self::from_content(content, length, is_plain || parts.into_iter().all(unicode::is_plain)))
    }

    /// A copy of plain text in which `change` has turned each byte into another plain one. It leaves zeros as they are.
    #[inline]
    pub fn mapped(&self, context: &mut Context, change: impl Fn(&mut [u8])) -> Result<Self, Stop> {
        assert!(self.is_plain());
        if let Some(content) = self.inline_content() {
            let mut bytes = content.to_le_bytes();
            change(&mut bytes);
            return Ok(Self::from_content(u128::from_le_bytes(bytes), self.len(), true));
        }
        Self::allocated(context, self.len(), self.len(), true, |storage| {
            self.write_to(storage);
            change(storage);
        })
    }

    /// The same string, with one more count.
    pub fn shared(&self, context: &mut Context) -> Result<Self, Stop> {
        // SAFETY: the storage is alive, by the type's invariant.
        unsafe { context.retain_bytes(self.bytes) }.map(|_| *self)
    }

    /// Writes `suffix` into the spare room, if there is enough, and returns the string's new first word.
    ///
    /// # Safety
    ///
    /// No other string shares its storage, except perhaps `suffix`. In a guarded run one may, since each is checked
    /// again.
    #[inline]
    pub unsafe fn append_in_place(&self, context: &Context, suffix: &Self) -> Result<Option<u64>, Stop> {
        let (length, added) = (self.len(), suffix.len());
        // SAFETY: the storage is a live object, and the bytes written lie past every string that refers to it.
        unsafe {
            if !self.bytes.is_object() || length + added >= self.bytes.capacity() {
                return Ok(None);
            }
            let end = self.bytes.data().add(length);
            if !suffix.bytes.is_object() && length + size_of::<Self>() <= self.bytes.capacity() {
                context.writable(end, size_of::<Self>())?;
                end.cast::<u128>().write_unaligned(suffix.content());
            } else {
                context.writable(end, added)?;
                ptr::copy(suffix.as_str().as_ptr(), end, added);
            }
        }
        Ok(Some((length + added) as u64 | plain_flag(self.is_plain() && suffix.is_plain())))
    }

    /// Like [`Text::replaced`], within the string's own storage if the result is long and fits there. Returns the
    /// string's new first word.
    ///
    /// # Safety
    ///
    /// As for [`Text::append_in_place`].
    #[inline]
    pub unsafe fn replace_in_place(
        &self,
        context: &Context,
        range: Range<usize>,
        new: &Self,
    ) -> Result<Option<u64>, Stop> {
        let length = self.len() - range.len() + new.len();
        // SAFETY: the storage is a live object with room for both the old text and the new, and `new` lies elsewhere.
        unsafe {
            let fits = self.bytes.is_object() && (INLINE_CAPACITY + 1..self.bytes.capacity()).contains(&length);
            if !fits || new.bytes == self.bytes {
                return Ok(None);
            }
            let touched = length.max(self.len());
            context.writable(self.bytes.data().add(range.start), touched - range.start)?;
            let storage = slice::from_raw_parts_mut(self.bytes.data(), touched);
            storage.copy_within(range.end..self.len(), range.start + new.len());
            storage[range.start..][..new.len()].copy_from_slice(new.as_str().as_bytes());
            self.bytes.set_indexed(self.bytes.indexed().min(range.start));
        }
        Ok(Some(length as u64 | plain_flag(self.is_plain() && new.is_plain())))
    }

    /// Writes a null after the text, if it is in storage that has room for one, and tells whether it did.
    pub fn terminate(&self, context: &Context) -> Result<bool, Stop> {
        // SAFETY: the storage is alive. All strings that share it end here, and any other thread writes the same.
        unsafe {
            let has_room = self.bytes.is_object() && self.len() < self.bytes.capacity();
            if has_room {
                let end = self.bytes.data().add(self.len());
                context.writable(end, 1)?;
                AtomicU8::from_ptr(end).store(0, Ordering::Relaxed);
            }
            Ok(has_room)
        }
    }

    /// The storage of a string that is not inline.
    #[inline]
    pub fn storage(&self) -> Option<Bytes> {
        self.bytes.is_object().then_some(self.bytes)
    }

    /// The length in bytes.
    #[inline]
    pub fn len(&self) -> usize {
        let length = match self.bytes.is_object() {
            true => self.word & ((1 << LENGTH_BITS) - 1),
            false => self.bytes.bits() >> LENGTH_BITS & INLINE_CAPACITY as u64,
        };
        length as usize
    }

    /// Whether each byte is known to be one character.
    #[inline]
    pub fn is_plain(&self) -> bool {
        let flags = if self.bytes.is_object() { self.word } else { self.bytes.bits() };
        flags & PLAIN != 0
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        let start = if self.bytes.is_object() { self.bytes.data().cast_const() } else { ptr::from_ref(self).cast() };
        // SAFETY: by the type's invariant, that many bytes of UTF-8 are there.
        unsafe { str::from_utf8_unchecked(slice::from_raw_parts(start, self.len())) }
    }

    /// The string that two words from a guarded program or for the host stand for, if they stand for one. `bytes` has
    /// passed [`Context::guard_bytes`]. A front end may leave a short string in storage, and need not say if it is
    /// plain.
    pub fn validated(context: &Context, word: u64, bytes: Bytes) -> Result<Self, Stop> {
        let claimed = Self { word, bytes };
        let (length, content) = (claimed.len(), claimed.content().to_le_bytes());
        // SAFETY: the bytes are alive.
        let stored = match bytes.is_object().then(|| unsafe { bytes.capacity() }) {
            // SAFETY: that many are there.
            Some(capacity) if length <= capacity => unsafe { slice::from_raw_parts(bytes.data(), length) },
            Some(capacity) => return Err(mistake(format!("expected a string of {length} bytes, found {capacity}"))),
            None if content[length..].iter().all(|&byte| byte == 0) => &content[..length],
            None => return Err(mistake("expected a string, found two words that hold none")),
        };
        let is_plain = match context.tags().filter(|_| length > INLINE_CAPACITY) {
            Some(tags) => tags.text(stored, unicode::is_plain)?,
            None => {
                let text = str::from_utf8(stored).map_err(|_| invalid_text())?;
                if let Some(inline) = Self::inline(text, claimed.is_plain() && unicode::is_plain(text)) {
                    return Ok(inline);
                }
                unicode::is_plain(text)
            }
        };
        Ok(Self { word: length as u64 | plain_flag(claimed.is_plain() && is_plain), bytes })
    }

    /// The two words.
    pub fn words(&self) -> (u64, u64) {
        (self.word, self.bytes.bits())
    }

    /// The bytes of an inline string, first byte lowest.
    #[inline]
    pub fn inline_content(&self) -> Option<u128> {
        (!self.bytes.is_object()).then(|| self.content())
    }

    #[inline]
    fn content(&self) -> u128 {
        u128::from(self.bytes.bits() & ((1 << LENGTH_BITS) - 1)) << 64 | u128::from(self.word)
    }

    #[inline]
    fn from_content(content: u128, length: usize, is_plain: bool) -> Self {
        let flags = INLINE | plain_flag(is_plain) | (length as u64) << LENGTH_BITS;
        Self { word: content as u64, bytes: Bytes::from_bits(flags | (content >> 64) as u64) }
    }

    /// Copies the text to the start of `room`, whose other bytes it may overwrite, and returns its length.
    #[inline]
    fn write_to(&self, room: &mut [u8]) -> usize {
        match (self.inline_content(), room.first_chunk_mut()) {
            (Some(content), Some(words)) => *words = content.to_le_bytes(),
            _ => room[..self.len()].copy_from_slice(self.as_str().as_bytes()),
        }
        self.len()
    }

    /// Parts that are too long together to be inline, in storage that is `growth` times their length.
    #[inline]
    fn joined(context: &mut Context, parts: &[&str], growth: usize, is_plain: bool) -> Result<Self, Stop> {
        let length = parts.iter().map(|part| part.len()).sum();
        Self::allocated(context, length, length * growth, is_plain, |mut storage| {
            for part in parts {
                storage.split_off_mut(..part.len()).expect("the parts fit").copy_from_slice(part.as_bytes());
            }
        })
    }

    /// A long string. `fill` gets `capacity` bytes, reads none that it has not written, and leaves UTF-8 in the first
    /// `length`.
    #[inline]
    fn allocated(
        context: &mut Context,
        length: usize,
        capacity: usize,
        is_plain: bool,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<Self, Stop> {
        // One byte more, so that the text can be lent as a C string.
        let bytes = context.allocate_bytes(capacity.max(length + 1))?;
        // SAFETY: the storage is new, and has that much room.
        fill(unsafe { slice::from_raw_parts_mut(bytes.data(), capacity) });
        Ok(Self { word: length as u64 | plain_flag(is_plain), bytes })
    }
}

/// Up to 16 bytes as a number, first byte lowest. Two loads that overlap take the place of a loop.
#[inline]
fn packed(bytes: &[u8]) -> u128 {
    let overlapped = |first: u64, last: u64, width| u128::from(first) | u128::from(last) << (8 * (bytes.len() - width));
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        overlapped(u64::from_le_bytes(first), u64::from_le_bytes(last), 8)
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        overlapped(u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into(), 4)
    } else {
        bytes.iter().rev().fold(0, |content, &byte| content << 8 | u32::from(byte)).into()
    }
}

#[inline]
fn plain_flag(is_plain: bool) -> u64 {
    if is_plain { PLAIN } else { 0 }
}

impl Words for Text {
    fn kinds(kinds: &mut Vec<WordKind>) {
        <(u64, Bytes)>::kinds(kinds);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Self {
        let (word, bytes) = Words::read(reader);
        reader.guard(|context| Self::validated(context, word, bytes)).unwrap_or(Self { word, bytes })
    }

    #[inline]
    fn write(self, writer: &mut Writer<'_>) {
        (self.word, self.bytes).write(writer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_strings_have_the_documented_words() {
        let words = |text| Text::inline(text, unicode::is_plain(text)).map(|text| text.words());
        assert_eq!(words(""), Some((0, 0xC0 << 56)));
        assert_eq!(words("abcdefghi"), Some((0x6867_6665_6463_6261, 0xC9 << 56 | 0x69)));
        assert_eq!(words("é"), Some((0xA9C3, 0x82 << 56)));
        assert_eq!(words("sixteen letters!"), None);
    }

    #[test]
    fn inline_strings_read_back() {
        for text in (0..=15).map(|length| &"fifteen letters"[..length]).chain(["한글\r\n"]) {
            assert_eq!(Text::inline(text, false).unwrap().as_str(), text);
        }
    }

    #[test]
    fn short_numbers_are_written_inline() {
        for number in [0i64, 7, -7, 10, 99_999_999_999_999, -99_999_999_999_999] {
            let written = Text::decimal(number < 0, number.unsigned_abs()).unwrap();
            assert_eq!(written.words(), Text::inline(&number.to_string(), true).unwrap().words());
        }
        assert!(Text::decimal(true, 100_000_000_000_000).is_none());
    }
}
