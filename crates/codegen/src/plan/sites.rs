//! One dense numbering of the instructions of all compiled functions.

use arclight_ir::{FuncId, Inst, Module};
use arclight_runtime::Site;
use cranelift_entity::SecondaryMap;

pub struct Sites {
    firsts: SecondaryMap<FuncId, u32>,
    /// In the order of their sites.
    functions: Vec<FuncId>,
    /// One more than the greatest site.
    pub count: u32,
}

impl Sites {
    pub fn new<'a>(module: &Module, functions: impl IntoIterator<Item = &'a FuncId>) -> Self {
        let mut sites = Self { firsts: SecondaryMap::new(), functions: Vec::new(), count: Site::NONE.0 + 1 };
        for &function in functions {
            sites.firsts[function] = sites.count;
            sites.functions.push(function);
            sites.count += module.functions[function].insts.len() as u32;
        }
        sites
    }

    pub fn site(&self, function: FuncId, inst: Inst) -> Site {
        Site(self.firsts[function] + inst.as_u32())
    }

    pub fn locate(&self, Site(site): Site) -> Option<(FuncId, Inst)> {
        let index = self.functions.partition_point(|&function| self.firsts[function] <= site).checked_sub(1)?;
        let function = self.functions[index];
        (site < self.count).then(|| (function, Inst::from_u32(site - self.firsts[function])))
    }
}
