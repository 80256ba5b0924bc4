//! Uses an address again, in place of a raw pointer to it that never leaves the function.
//!
//! ```text
//! %pointer = address_to_pointer %total
//! %slot = pointer_to_address %pointer : *i64    =>   store [assign] %sum, %total
//! store [assign] %sum, %slot
//! %again = address_to_pointer %total
//! ```
//!
//! This is what is left of a closure that captured an `inout` parameter, once it has been inlined. The pointers to one
//! variable go all together or not at all: while one is left, each `address_to_pointer` marks where its uses end.

use arclight_arc::facts::Location;
use arclight_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Tells whether any pointer was removed.
pub(crate) fn fold_pointers(module: &Module, function: &mut Function) -> bool {
    let exposures = function.body().filter(|(_, data)| data.op == Op::AddressToPointer);
    let mut addresses: FxHashMap<Value, Value> = exposures.map(|(_, data)| (data.results[0], data.args[0])).collect();
    if addresses.is_empty() {
        return false;
    }
    let root = |address| Location::of(module, function, address).root;
    let mut kept = FxHashSet::default();
    for (_, data) in function.body() {
        for &address in data.operands().filter_map(|operand| addresses.get(&operand)) {
            if data.op != Op::PointerToAddress || function.ty(data.results[0]) != function.ty(address) {
                kept.insert(root(address));
            }
        }
    }
    addresses.retain(|_, &mut address| !kept.contains(&root(address)));

    let mut replacements = FxHashMap::default();
    for &block in &function.order {
        function.blocks[block].insts.retain(|&inst| {
            let data = &function.insts[inst];
            match data.op {
                Op::AddressToPointer => !addresses.contains_key(&data.results[0]),
                Op::PointerToAddress if let Some(&address) = addresses.get(&data.args[0]) => {
                    replacements.insert(data.results[0], address);
                    false
                }
                _ => true,
            }
        });
    }
    function.replace_values(&replacements);
    !addresses.is_empty()
}
