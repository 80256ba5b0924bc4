//! The library's declarations that are parsed when their name is first looked up; see [`arclight_syntax::outline`].

use std::cell::RefCell;
use std::rc::Rc;

use arclight_library::{FILES, File};
use arclight_syntax::FileId;
use arclight_syntax::outline::Deferred;

use super::*;

/// The deferred members of one type, or the deferred globals.
#[derive(Default)]
pub(crate) struct DeferredDecls {
    groups: RefCell<Vec<Group>>,
    declared: RefCell<FxHashMap<Name, Vec<Entity>>>,
}

/// Those of one file, type body or extension.
struct Group {
    file: FileId,
    source: &'static File,
    context: ContextId,
    decls: &'static [Deferred],
}

impl DeferredDecls {
    /// Adds what was left out of the declaration that starts at `container`, or else out of the file's own scope.
    pub(super) fn add(&self, file: FileId, container: Option<u32>, context: ContextId) {
        let Some(source) = file.prelude_index().map(|index| &FILES[index]) else { return };
        self.groups.borrow_mut().push(Group { file, source, context, decls: source.deferred_in(container) });
    }

    /// The names of those that stand in a context that is `wanted`, in source order and with repeats.
    pub(super) fn names(&self, wanted: impl Fn(ContextId) -> bool) -> Vec<Name> {
        let groups = self.groups.borrow();
        let decls = groups.iter().filter(|group| wanted(group.context)).flat_map(|group| group.decls);
        decls.map(|decl| Name::new(decl.name)).collect()
    }

    pub(super) fn named(&self, program: &Program, name: Name) -> Vec<Entity> {
        let groups = self.groups.borrow();
        if groups.is_empty() {
            return Vec::new();
        }
        if let Some(known) = self.declared.borrow().get(&name) {
            return known.clone();
        }
        let mut entities = Vec::new();
        for group in groups.iter() {
            for deferred in group.decls.iter().filter(|deferred| name == deferred.name) {
                let decl = deferred.parse(group.source.text, group.file).expect("it parsed when it was outlined");
                entities.append(&mut program.declare_value(group.context, Rc::new(decl)));
            }
        }
        self.declared.borrow_mut().insert(name, entities.clone());
        entities
    }
}
