//! A Swift `String` as an extern sees it. The library's `builtins.swift` gives the layout.

use std::{ptr, slice, str};

use super::unicode;
use crate::guards::{invalid_text, mistake};
use crate::{Bytes, Context, Reader, Stop, TrapKind, WordKind, Words, Writer};

const INLINE_CAPACITY: usize = 15;
const INLINE: u64 = 1 << 63;
/// In the `bytes` word of an inline string, and in the other word of a long one.
const PLAIN: u64 = 1 << 62;
const LENGTH_BITS: u32 = 56;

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
            None => Self::allocated(context, [text].into_iter(), text.len(), text.len(), is_plain),
        }
    }

    /// `text` in its two words, if it fits.
    #[inline]
    pub fn inline(text: &str, is_plain: bool) -> Option<Self> {
        (text.len() <= INLINE_CAPACITY).then(|| {
            let content = text.bytes().rev().fold(0, |content, byte| content << 8 | u128::from(byte));
            Self::from_content(content, text.len(), is_plain)
        })
    }

    /// The parts one after another, in storage that is `growth` times their length.
    #[inline]
    pub fn concatenated<const N: usize>(context: &mut Context, parts: [Self; N], growth: usize) -> Result<Self, Stop> {
        let length: usize = parts.iter().map(Self::len).sum();
        let is_plain = parts.iter().all(Self::is_plain);
        if length > INLINE_CAPACITY {
            return Self::allocated(context, parts.iter().map(Self::as_str), length, length * growth, is_plain);
        }
        let content = parts.iter().rev().fold(0, |rest, part| rest << (8 * part.len()) | part.content());
        Ok(Self::from_content(content, length, is_plain))
    }

    /// The string `count` times over.
    pub fn repeated(&self, context: &mut Context, count: usize) -> Result<Self, Stop> {
        let length = self.len().checked_mul(count).filter(|length| length >> LENGTH_BITS == 0);
        let length = length.ok_or_else(|| Stop::trap(TrapKind::Memory, "the string is too long"))?;
        if length <= INLINE_CAPACITY {
            return Self::new(context, &self.as_str().repeat(count));
        }
        Self::allocated(context, std::iter::repeat_n(self.as_str(), count), length, length, self.is_plain())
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
            if !self.bytes.is_object() || length + added > self.bytes.capacity() {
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

    /// `parts` hold `length` bytes in all, which is too many to be inline and no more than `capacity`.
    #[inline]
    fn allocated<'a>(
        context: &mut Context,
        parts: impl Iterator<Item = &'a str>,
        length: usize,
        capacity: usize,
        is_plain: bool,
    ) -> Result<Self, Stop> {
        let bytes = context.allocate_bytes(capacity)?;
        let mut offset = 0;
        for part in parts {
            assert!(offset + part.len() <= capacity);
            // SAFETY: the storage is new, and the part fits.
            unsafe { ptr::copy_nonoverlapping(part.as_ptr(), bytes.data().add(offset), part.len()) };
            offset += part.len();
        }
        assert_eq!(offset, length);
        Ok(Self { word: length as u64 | plain_flag(is_plain), bytes })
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
        for text in ["", "a", "fifteen letters", "한글\r\n"] {
            assert_eq!(Text::inline(text, false).unwrap().as_str(), text);
        }
    }
}
