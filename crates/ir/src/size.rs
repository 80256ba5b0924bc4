//! How many bytes a slot or record takes, which a front end needs for arithmetic on pointers.

use crate::Type;

impl Type {
    /// The size of a value, which is also its alignment.
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 | Self::Ref(_) | Self::Addr(_) => 8,
        }
    }
}

/// Where a slot or record lies in memory.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// A multiple of the alignment.
    pub size: usize,
    /// A power of two.
    pub align: usize,
    /// The offset of each part of a record.
    pub parts: Vec<usize>,
}

impl Extent {
    /// That of a slot.
    pub fn of_slot(ty: Type) -> Self {
        Self { size: ty.bytes(), align: ty.bytes(), parts: Vec::new() }
    }

    /// That of a record whose parts have these sizes and alignments. They lie in order, as in C.
    pub fn of_record(parts: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut record = Self { align: 1, ..Self::default() };
        for (size, align) in parts {
            let offset = record.size.next_multiple_of(align);
            record.parts.push(offset);
            record.size = offset + size;
            record.align = record.align.max(align);
        }
        record.size = record.size.next_multiple_of(record.align);
        record
    }
}
