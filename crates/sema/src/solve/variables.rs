//! What a search needs to know about variables, and the ways in which it saves and restores them.

use rustc_hash::FxHashMap;

use super::{Change, Snapshot, Solver, Variable, Waiting};
use crate::*;

impl Solver<'_> {
    /// Calls `visit` with each variable in `ty` that is still unbound.
    pub fn each_variable(&self, ty: Type, visit: &mut impl FnMut(u32, Type)) {
        if !self.program.contents(ty).variable {
            return;
        }
        let ty = self.shallow(ty);
        match self.program.kind(ty) {
            TypeKind::Variable(index) => visit(*index, ty),
            kind => kind.parts().into_iter().for_each(|part| self.each_variable(part, visit)),
        }
    }

    pub fn is_decided(&self, ty: Type) -> bool {
        let mut is_decided = true;
        self.each_variable(ty, &mut |_, _| is_decided = false);
        is_decided
    }

    pub fn waiting(&self, ty: Type) -> &[Waiting] {
        self.variable(ty).map_or(&[], |index| &self.variables[index as usize].waiting)
    }

    pub(super) fn waiting_protocols(&self, ty: Type) -> impl Iterator<Item = NominalId> {
        self.waiting(ty).iter().filter_map(|it| if let Waiting::Conforms(id) = *it { Some(id) } else { None })
    }

    /// The variables that have been bound since the snapshot, or of which more has been required.
    pub fn changed_since(&self, snapshot: Snapshot) -> impl Iterator<Item = u32> {
        self.trail[snapshot.0..].iter().map(|&(Change::Bound(it) | Change::Literals(it, _) | Change::Waiting(it))| it)
    }

    pub fn bindings_since(&self, snapshot: Snapshot) -> Vec<(u32, Type)> {
        let binding = |change: &Change| match *change {
            Change::Bound(index) => Some((index, self.variables[index as usize].binding?)),
            _ => None,
        };
        self.trail[snapshot.0..].iter().filter_map(binding).collect()
    }

    /// Makes bindings again that held before they were rolled back, so nothing is checked.
    pub fn rebind(&mut self, bindings: &[(u32, Type)]) {
        for &(index, ty) in bindings {
            self.variables[index as usize].binding = Some(ty);
            self.trail.push(Change::Bound(index));
        }
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// Goes back to the snapshot, at which there were `count` variables, and frees the later ones for reuse.
    pub fn discard(&mut self, snapshot: Snapshot, count: usize) {
        self.roll_back(snapshot);
        self.variables.truncate(count);
    }

    /// `ty` with a new variable in place of each of its own. Only the requirements that name no other variable go along.
    pub fn detach(&mut self, ty: Type, copies: &mut FxHashMap<Type, Type>) -> Type {
        let ty = self.shallow(ty);
        if !self.is_unknown(ty) {
            let has_variables = self.program.contents(ty).variable;
            return if has_variables { self.program.map_parts(ty, |part| self.detach(part, copies)) } else { ty };
        }
        let waiting = self.waiting(ty).iter().filter(|it| it.ty().is_none_or(|ty| self.is_decided(ty)));
        let waiting = waiting.map(|it| it.map(|ty| self.resolve(ty))).collect();
        *copies.entry(ty).or_insert_with(|| self.add_variable(Variable { waiting, ..Variable::default() }))
    }
}

impl Waiting {
    /// The other type that it names.
    pub fn ty(mut self) -> Option<Type> {
        self.ty_mut().copied()
    }

    pub fn map(mut self, replace: impl FnOnce(Type) -> Type) -> Waiting {
        if let Some(ty) = self.ty_mut() {
            *ty = replace(*ty);
        }
        self
    }

    fn ty_mut(&mut self) -> Option<&mut Type> {
        match self {
            Waiting::Subclass(ty) | Waiting::Projects(_, ty) | Waiting::ProjectionOf(ty) => Some(ty),
            Waiting::Conforms(_) | Waiting::Class => None,
        }
    }
}
