//! The layout that swiftc gives a type on 64-bit Linux, which `MemoryLayout` reports.
//!
//! Values are held in another way here (see `shape`), so nothing is stored by it.

use std::rc::Rc;

use arclight_sema::{NominalId, NominalKind, Strength, Type, TypeKind};

use super::Stored;
use crate::context::Lowering;

const WORD: usize = 8;
/// No object lies in the first page, so these addresses can stand for cases.
const INVALID_ADDRESSES: u64 = 4096;
/// The bits that are zero in the address of every object.
const SPARE_ADDRESS_BITS: [u8; WORD] = [0x07, 0, 0, 0, 0, 0, 0, 0xff];

/// Swift's layout of a type of the library whose stored properties differ from those of Swift's own.
fn library_layout(name: &str) -> Option<SwiftLayout> {
    Some(match name {
        "Array" | "ContiguousArray" => SwiftLayout::addresses(1),
        "Dictionary" | "Set" => SwiftLayout::words(1),
        "String" | "Character" => SwiftLayout::words(2),
        "ArraySlice" | "Substring" => SwiftLayout::words(4),
        "AnyHashable" => SwiftLayout::words(5),
        "ObjectIdentifier" => SwiftLayout::dense(WORD, WORD, 1),
        "Scalar" => SwiftLayout::dense(4, 4, 0),
        _ => return None,
    })
}

pub struct SwiftLayout {
    pub size: usize,
    pub alignment: usize,
    /// Where each part of a struct or tuple is.
    pub offsets: Vec<usize>,
    /// How many bit patterns are no value, and so can stand for the empty cases of an enum around it.
    extra_inhabitants: u64,
    /// For each byte, the bits that no value sets, which can hold the tag of an enum with several payloads.
    spare_bits: Vec<u8>,
}

impl SwiftLayout {
    /// One that uses all its bits.
    fn dense(size: usize, alignment: usize, extra_inhabitants: u64) -> Self {
        Self { size, alignment, offsets: Vec::new(), extra_inhabitants, spare_bits: vec![0; size] }
    }

    fn words(count: usize) -> Self {
        Self::dense(count * WORD, WORD, INVALID_ADDRESSES)
    }

    /// Words of which each is a plain address.
    fn addresses(count: usize) -> Self {
        Self { spare_bits: SPARE_ADDRESS_BITS.repeat(count), ..Self::words(count) }
    }

    /// A number that is less than `values`.
    fn tag(values: u64) -> Self {
        let bits = bits_for(values);
        let size = if bits == 0 { 0 } else { (bits.div_ceil(8) as usize).next_power_of_two() };
        let spare_bits = (u64::MAX << bits).to_le_bytes()[..size].to_vec();
        let extra_inhabitants = if size == 0 { 0 } else { (1 << (8 * size)) - values };
        Self { spare_bits, ..Self::dense(size, size.max(1), extra_inhabitants) }
    }

    /// Parts in order. A part may use the padding at the end of the one before.
    fn aggregate(parts: &[Rc<Self>]) -> Self {
        let mut whole = Self::dense(0, 1, 0);
        for part in parts {
            let offset = if part.size == 0 { whole.size } else { whole.size.next_multiple_of(part.alignment) };
            whole.spare_bits.resize(offset, 0xff);
            whole.spare_bits.extend(&part.spare_bits);
            whole.offsets.push(offset);
            whole.size = offset + part.size;
            whole.alignment = whole.alignment.max(part.alignment);
            whole.extra_inhabitants = whole.extra_inhabitants.max(part.extra_inhabitants);
        }
        whole
    }

    /// How many values of the tag `empty` cases need, when each value leaves `bits` to tell them apart.
    fn tags_for(empty: u64, bits: usize) -> u64 {
        if bits >= 32 { empty.min(1) } else { empty.div_ceil(1 << bits) }
    }

    fn single_payload(payload: &Self, empty: u64) -> Self {
        let left_over = empty.saturating_sub(payload.extra_inhabitants);
        let tag = Self::tag(1 + Self::tags_for(left_over, 8 * payload.size));
        let mut whole = Self::dense(payload.size, payload.alignment, payload.extra_inhabitants.saturating_sub(empty));
        if empty == 0 {
            whole.spare_bits.clone_from(&payload.spare_bits);
        }
        whole.size += tag.size;
        whole.spare_bits.extend(tag.spare_bits);
        whole
    }

    /// The tag goes in the bits that all payloads spare, unless they depend on generic arguments, and else after them.
    fn multiple_payloads(payloads: &[Self], empty: u64, is_generic: bool) -> Self {
        let size = payloads.iter().map(|payload| payload.size).max().unwrap_or(0);
        let alignment = payloads.iter().map(|payload| payload.alignment).max().unwrap_or(1);
        let common = |index| payloads.iter().fold(0xff, |all, it| all & it.spare_bits.get(index).unwrap_or(&0xff));
        let mut spare_bits: Vec<u8> = (0..size).map(|index| if is_generic { 0 } else { common(index) }).collect();
        let spare: u32 = spare_bits.iter().map(|byte| byte.count_ones()).sum();
        let tags = payloads.len() as u64 + Self::tags_for(empty, 8 * size - spare as usize);
        let extra = Self::tag(1 << bits_for(tags).saturating_sub(spare));
        for _ in 0..bits_for(tags).min(spare) {
            let byte = spare_bits.iter_mut().rfind(|byte| **byte != 0).expect("a spare bit");
            *byte &= !(1 << byte.ilog2());
        }
        spare_bits.extend(extra.spare_bits);
        let extra_inhabitants = (1 << (spare + 8 * extra.size as u32).min(31)) - tags;
        Self { spare_bits, ..Self::dense(size + extra.size, alignment, extra_inhabitants) }
    }
}

/// How many bits tell `values` things apart.
fn bits_for(values: u64) -> u32 {
    values.next_power_of_two().ilog2()
}

impl Lowering<'_> {
    /// `None`, with a refusal, for a library type whose layout in Swift is not known here.
    pub fn swift_layout(&mut self, ty: Type) -> Option<Rc<SwiftLayout>> {
        if let Some(layout) = self.shapes.swift_layouts.get(&ty) {
            return Some(layout.clone());
        }
        let (program, shape) = (self.program, self.shape(ty));
        let layout = match program.kind(ty) {
            _ if self.is_refused() => return None,
            _ if let Some(number) = shape.number() => match number.leaf.bytes() {
                _ if number.leaf == arclight_ir::Type::Bool => SwiftLayout::tag(2),
                size => SwiftLayout::dense(size, size, shape.never_nil.map_or(0, |_| 1)),
            },
            TypeKind::Tuple(_) => self.swift_aggregate(shape.parts().iter().map(|part| part.stored))?,
            TypeKind::Function(_) => SwiftLayout::words(2),
            TypeKind::Existential(_) if ty == self.error_type() => SwiftLayout::addresses(1),
            TypeKind::Existential(_) if program.is_reference(ty) => SwiftLayout::addresses(1 + self.witness_tables(ty)),
            TypeKind::Existential(_) => SwiftLayout::words(4 + self.witness_tables(ty)),
            TypeKind::Metatype(instance) => SwiftLayout::addresses(1 + self.witness_tables(*instance)),
            TypeKind::Nominal(id, _) => self.swift_nominal(ty, *id)?,
            _ => SwiftLayout::dense(0, 1, 0),
        };
        Some(self.shapes.swift_layouts.entry(ty).or_insert(Rc::new(layout)).clone())
    }

    fn library_layout(&self, id: NominalId) -> Option<SwiftLayout> {
        let nominal = self.program.nominal(id);
        library_layout(&nominal.name).filter(|_| nominal.in_prelude)
    }

    fn witness_tables(&self, ty: Type) -> usize {
        let TypeKind::Existential(any) = self.program.kind(ty) else { return 0 };
        any.protocols.iter().filter(|&&protocol| !self.program.is_universal(protocol)).count()
    }

    fn swift_nominal(&mut self, ty: Type, id: NominalId) -> Option<SwiftLayout> {
        let (program, nominal) = (self.program, self.program.nominal(id));
        if let Some(layout) = self.library_layout(id) {
            return Some(layout);
        }
        let is_pointer =
            nominal.name.starts_with("Unsafe") || nominal.name == "OpaquePointer" || nominal.name == "Unmanaged";
        let is_hidden = |&field: &_| program.var(field).name.starts_with('_');
        match nominal.kind {
            NominalKind::Enum => self.swift_enum(ty, id),
            NominalKind::Class | NominalKind::Protocol => Some(SwiftLayout::addresses(1)),
            _ if nominal.in_prelude && !is_pointer && program.fields(id).iter().any(is_hidden) => {
                let message = format!("the memory layout of '{}' is not supported", program.display_type(ty));
                self.refuse(message, "it is known for numbers, pointers, strings, collections and your own types");
                None
            }
            _ => {
                let fields: Vec<_> = program.fields(id).iter().map(|&field| self.stored(ty, field)).collect();
                self.swift_aggregate(fields)
            }
        }
    }

    fn swift_aggregate(&mut self, parts: impl IntoIterator<Item = Stored>) -> Option<SwiftLayout> {
        let layout = |part: Stored| match part.strength {
            Strength::Weak => Some(Rc::new(SwiftLayout::dense(self.swift_layout(part.ty)?.size, WORD, 0))),
            _ => self.swift_layout(part.ty),
        };
        Some(SwiftLayout::aggregate(&parts.into_iter().map(layout).collect::<Option<Vec<_>>>()?))
    }

    fn swift_enum(&mut self, ty: Type, id: NominalId) -> Option<SwiftLayout> {
        let (program, mut payloads, mut is_generic) = (self.program, Vec::new(), false);
        for &case in program.cases(id) {
            let types = program.payload_types(ty, case);
            let depends = program.payload(case).iter().any(|declared| self.has_generic_layout(declared.ty));
            let (payload, depends) = match program.case(case).is_indirect {
                true => (SwiftLayout::addresses(1), false),
                false => (self.swift_aggregate(types.into_iter().map(Stored::from))?, depends),
            };
            is_generic |= depends;
            payloads.extend((payload.size > 0 || depends).then_some(payload));
        }
        let empty = (program.cases(id).len() - payloads.len()) as u64;
        Some(match &payloads[..] {
            [] => SwiftLayout::tag(empty),
            [payload] => SwiftLayout::single_payload(payload, empty),
            _ => SwiftLayout::multiple_payloads(&payloads, empty, is_generic),
        })
    }

    /// Whether a declared type holds a generic argument inline.
    fn has_generic_layout(&self, declared: Type) -> bool {
        let kind = self.program.kind(declared);
        match kind {
            TypeKind::Param(_) | TypeKind::Associated(..) => true,
            TypeKind::Nominal(id, _) if self.program.is_class(declared) || self.library_layout(*id).is_some() => false,
            TypeKind::Nominal(..) | TypeKind::Tuple(_) => {
                kind.parts().into_iter().any(|part| self.has_generic_layout(part))
            }
            _ => false,
        }
    }
}
