//! The program's data: the stop flag, globals, immortal objects and the tables behind dynamic dispatch.

use std::cmp::Reverse;
use std::ops::Range;

use arclight_ir::*;
use arclight_runtime::abi::{STOP_FLAG, Slot, UNOWNED_COUNT, WORD, bytes, header};
use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::classes::untyped;
use super::layout::MAX_SIZE;
use super::{Classes, Layouts, Reach};
use crate::Error;

/// Every thread keeps reading the stop flag, so nothing that is written shares its cache line.
const CACHE_LINE: usize = 128;
/// How many places a row of the method table tries before it goes to the end.
const PACKING_TRIES: usize = 64;

/// Offsets are in bytes from the start of the data.
#[derive(Default)]
pub struct Data {
    /// The initial contents, without the addresses of code.
    pub words: Vec<u64>,
    pub globals: SecondaryMap<GlobalId, usize>,
    /// Where the globals are, all together.
    pub all_globals: Range<usize>,
    pub roots: Vec<Slot>,
    pub statics: FxHashMap<ClassId, usize>,
    pub strings: FxHashMap<StringId, usize>,
    pub memberships: FxHashMap<ClassId, Membership>,
    /// In a guarded program, the classes that meet each expectation. The runtime knows one by its index here.
    pub expectations: IndexMap<Expectation, Membership, FxBuildHasher>,
    /// Where the address of what each extern captured is.
    pub extern_states: SecondaryMap<ExternId, usize>,
    /// Where the destroy function of each class is, by its number.
    pub destroyers: usize,
    /// Where a selector's method for the class numbered zero would be. The rows overlap wherever they have gaps.
    pub rows: SecondaryMap<SelectorId, i64>,
    /// The index of each word that holds the address of a method.
    pub methods: Vec<(usize, FuncId)>,
}

/// What a guard may require of an object.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Expectation {
    Class(ClassId),
    Method(SelectorId),
}

impl Expectation {
    pub fn describe(self, module: &Module) -> String {
        match self {
            Self::Class(ClassId::ANY) => "an object".into(),
            Self::Class(class) => format!("an instance of `{}`", module.classes[class].name),
            Self::Method(selector) => format!("an object with the method `#{}`", module.selectors[selector].name),
        }
    }
}

/// How to tell from a class's number whether it belongs to a class or a union.
#[derive(Clone, Copy)]
pub enum Membership {
    Range {
        first: usize,
        count: usize,
    },
    /// The offset of a set with a bit for each class.
    Bits(usize),
}

impl Data {
    pub fn new(module: &Module, reach: &Reach, layouts: &Layouts, classes: &Classes) -> Result<Self, Error> {
        let mut data = Self::default();
        let (mut end, mut roots) = (STOP_FLAG + CACHE_LINE, Vec::new());
        for (id, global) in &module.globals {
            data.globals[id] = layouts.shapes[global.layout].place(&mut end);
            if end > MAX_SIZE {
                return Err(too_large());
            }
            layouts.references(module, global.layout, data.globals[id], &mut roots);
        }
        data.roots = untyped(&roots);
        data.reserve(end);
        data.all_globals = STOP_FLAG + CACHE_LINE..end;
        reach.statics.iter().for_each(|&class| data.add_static(classes, class));
        reach.strings.iter().for_each(|&text| data.add_string(text, module.string(text).as_bytes()));
        for &class in &reach.tested {
            let membership = data.add_membership(classes, classes.members(class));
            data.memberships.insert(class, membership);
        }
        reach.externs.iter().for_each(|&external| data.extern_states[external] = data.reserve(WORD));
        data.destroyers = data.reserve(classes.infos.len() * WORD);
        data.add_methods(reach, classes);
        data.check_size().map(|()| data)
    }

    pub fn add_expectations(
        &mut self,
        module: &Module,
        reach: &Reach,
        layouts: &Layouts,
        classes: &Classes,
    ) -> Result<(), Error> {
        // Buffers of one shape may stand for each other, as arrays of tuples with different labels do.
        let shape = |class: ClassId| {
            let element = module.classes[class].element?;
            Some((layouts.objects[class].size(), layouts.capacity_offset(module, class), layouts.shapes[element].size))
        };
        let mut by_shape = FxHashMap::<_, Vec<usize>>::default();
        (0..classes.infos.len()).for_each(|number| by_shape.entry(shape(classes.id(number))).or_default().push(number));
        let of_classes = module.classes.keys().map(|class| {
            let alike = by_shape.get(&shape(class)).filter(|_| shape(class).is_some());
            (Expectation::Class(class), alike.map_or(classes.members(class), Vec::as_slice).to_vec())
        });
        let of_methods = reach.selectors.iter().map(|&selector| {
            let mut numbers: Vec<_> =
                reach.implementations[selector].iter().filter_map(|it| classes.number(it.0)).collect();
            numbers.sort_unstable();
            (Expectation::Method(selector), numbers)
        });
        for (expectation, members) in of_classes.chain(of_methods) {
            let membership = self.add_membership(classes, &members);
            self.expectations.insert(expectation, membership);
            self.check_size()?;
        }
        Ok(())
    }

    fn check_size(&self) -> Result<(), Error> {
        if self.words.len() * WORD > MAX_SIZE { Err(too_large()) } else { Ok(()) }
    }

    fn reserve(&mut self, size: usize) -> usize {
        let start = self.words.len();
        self.words.resize(start + size.div_ceil(WORD), 0);
        start * WORD
    }

    fn set(&mut self, offset: usize, word: u64) {
        self.words[offset / WORD] = word;
    }

    fn add_static(&mut self, classes: &Classes, class: ClassId) {
        let number = classes.number(class).expect("it is instantiated");
        let object = self.reserve(classes.infos[number].size);
        self.set(object, header::immortal(number) as u64);
        if classes.infos[number].has_unowned_count {
            self.set(object + UNOWNED_COUNT, 1);
        }
        self.statics.insert(class, object);
    }

    fn add_string(&mut self, id: StringId, text: &[u8]) {
        let object = self.reserve(bytes::DATA + text.len());
        self.set(object, header::immortal(bytes::CLASS) as u64);
        self.set(object + bytes::COUNT, text.len() as u64);
        self.set(object + bytes::CAPACITY, text.len() as u64);
        for (word, chunk) in self.words[(object + bytes::DATA) / WORD..].iter_mut().zip(text.chunks(WORD)) {
            *word = chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        }
        self.strings.insert(id, object);
    }

    /// `members` are the numbers of classes, in ascending order.
    fn add_membership(&mut self, classes: &Classes, members: &[usize]) -> Membership {
        let first = members.first().copied().unwrap_or(0);
        if members.last().is_none_or(|last| last - first + 1 == members.len()) {
            Membership::Range { first, count: members.len() }
        } else {
            let bits = self.reserve(classes.infos.len().div_ceil(8));
            members.iter().for_each(|member| self.words[bits / WORD + member / 64] |= 1 << (member % 64));
            Membership::Bits(bits)
        }
    }

    /// Packs a row for each selector into one table, the fullest rows first, so that its size follows the number of
    /// methods and not classes times selectors.
    fn add_methods(&mut self, reach: &Reach, classes: &Classes) {
        let mut selectors: Vec<_> = reach.selectors.iter().copied().collect();
        selectors.sort_by_key(|&selector| Reverse(reach.implementations[selector].len()));
        let (table, mut taken, mut first_free) = (self.words.len(), Vec::<bool>::new(), 0);
        for selector in selectors {
            let numbered = |&(class, method)| Some((classes.number(class)?, method));
            let row: Vec<_> = reach.implementations[selector].iter().filter_map(numbered).collect();
            let Some(lowest) = row.iter().map(|entry| entry.0).min() else { continue };
            let fits = |start: &usize| row.iter().all(|entry| taken.get(start + entry.0 - lowest) != Some(&true));
            let start = (first_free..).take(PACKING_TRIES).find(fits).unwrap_or(taken.len());
            for &(number, method) in &row {
                let cell = start + number - lowest;
                taken.resize(taken.len().max(cell + 1), false);
                taken[cell] = true;
                self.methods.push((table + cell, method));
            }
            first_free += taken[first_free..].iter().take_while(|&&taken| taken).count();
            self.rows[selector] = ((table + start) as i64 - lowest as i64) * WORD as i64;
        }
        self.reserve(taken.len() * WORD);
    }
}

fn too_large() -> Error {
    Error::TooLarge("the program's data".into())
}
