//! Which of the user's functions each source position was written in, wherever inlining has since moved its code.

use std::collections::{BTreeMap, BTreeSet};

use arclight_ir::{Module, Name, Span};

/// The user's functions, by the positions within them.
#[derive(Clone, Debug)]
pub struct Owners {
    by_position: BTreeMap<Span, Owner>,
    /// Where each function is declared, with each position that it holds. Some positions are in several functions.
    held: BTreeSet<(Span, Span)>,
}

/// A function in the source. The instances of a generic function are one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Owner {
    pub name: Name,
    pub declared: Span,
    /// Whether it is a getter that has a choice to make, as a lazy property's has.
    is_lazy: bool,
}

impl Owners {
    /// Reads a module in which nothing has been inlined.
    pub fn new(module: &Module) -> Self {
        let (mut owners, mut held) = (BTreeMap::<Span, Owner>::new(), BTreeSet::new());
        for function in module.functions.values().filter(|function| function.span.is_user()) {
            let is_lazy = function.name.contains(".getter") && function.order.len() > 1;
            let owner = Owner { name: function.name.clone(), declared: function.span, is_lazy };
            for span in function.body().map(|(_, data)| data.span).chain([function.span]).filter(|span| span.is_user())
            {
                // Where functions share a position, the nearest that starts before it has it. So the position of a
                // closure itself belongs to the function that makes the closure.
                // A lazy property's getter has its own position, although the initialiser stores to the property there.
                let claim = |&Owner { declared, is_lazy, .. }: &Owner| {
                    (declared == span && is_lazy, declared < span, declared == span, declared)
                };
                let known = owners.entry(span).or_insert_with(|| owner.clone());
                if claim(&owner) > claim(known) {
                    *known = owner.clone();
                }
                held.insert((function.span, span));
            }
        }
        Self { by_position: owners, held }
    }

    /// The name of the function that holds a position, unless that is in the library.
    pub fn name(&self, span: Span) -> Option<&str> {
        self.of(span).map(|owner| &*owner.name)
    }

    /// Whether the function that is `declared` there had code at `span` before any inlining.
    pub(crate) fn holds(&self, declared: Span, span: Span) -> bool {
        self.held.contains(&(declared, span))
    }

    pub(crate) fn of(&self, span: Span) -> Option<&Owner> {
        self.by_position.range(..=span).next_back().map(|(_, owner)| owner)
    }
}
