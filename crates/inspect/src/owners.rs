//! Which of the user's functions each source position was written in, wherever inlining has since moved its code.

use std::collections::BTreeMap;

use arclight_ir::{Module, Name, Span};

/// The user's functions, by the positions within them.
#[derive(Clone, Debug)]
pub struct Owners(BTreeMap<Span, Owner>);

/// A function in the source. The instances of a generic function are one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Owner {
    pub name: Name,
    pub declared: Span,
}

impl Owners {
    /// Reads a module in which nothing has been inlined.
    pub fn new(module: &Module) -> Self {
        let mut owners = BTreeMap::<Span, Owner>::new();
        for function in module.functions.values().filter(|function| function.span.is_user()) {
            let owner = || Owner { name: function.name.clone(), declared: function.span };
            for span in function.body().map(|(_, data)| data.span).chain([function.span]).filter(|span| span.is_user())
            {
                // Where functions share a position, the nearest that starts before it has it. So the position of a
                // closure itself belongs to the function that makes the closure.
                let claim = |declared: Span| (declared < span, declared == span, declared);
                let known = owners.entry(span).or_insert_with(owner);
                if claim(function.span) > claim(known.declared) {
                    *known = owner();
                }
            }
        }
        Self(owners)
    }

    /// The name of the function that holds a position, unless that is in the library.
    pub fn name(&self, span: Span) -> Option<&str> {
        self.of(span).map(|owner| &*owner.name)
    }

    pub(crate) fn of(&self, span: Span) -> Option<&Owner> {
        self.0.range(..=span).next_back().map(|(_, owner)| owner)
    }
}
