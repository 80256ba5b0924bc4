//! Which of a module's functions a reader asks for.

use arclight_ir::{FuncId, Function, Module};
use itertools::Itertools;

/// Which functions to show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// Those that the user wrote.
    #[default]
    User,
    /// Those with this name: `List.append(_:)`, `List.append`, `append`, or `List` for all its members.
    Named(String),
    /// The whole module, with its declarations and source positions.
    All,
}

impl Selection {
    /// Whether a function of the user's is among those chosen.
    pub(super) fn includes(&self, function: &Function) -> bool {
        if let Self::Named(name) = self { is_named(function, name) } else { true }
    }

    /// The chosen functions: in source order with the exports last, or for the whole module in its own order.
    pub fn functions(&self, module: &Module) -> Vec<FuncId> {
        let those = |wanted: &dyn Fn(&Function) -> bool| {
            let found = module.functions.keys().filter(|&id| wanted(&module.functions[id]));
            found.sorted_by_key(|&id| (module.exports.contains(&id), module.functions[id].span)).collect_vec()
        };
        match self {
            Self::All => module.functions.keys().collect(),
            Self::User => those(&|function| function.span.is_user()),
            Self::Named(name) => match those(&|function| function.span.is_user() && is_named(function, name)) {
                none if none.is_empty() => those(&|function| is_named(function, name)),
                users => users,
            },
        }
    }
}

fn is_named(function: &Function, name: &str) -> bool {
    let mut depth = 0;
    let outside_angles = |&c: &char| {
        let was_outside = depth == 0;
        depth += i32::from(c == '<') - i32::from(c == '>' && !was_outside);
        was_outside && depth == 0
    };
    let plain: String = function.name.chars().filter(outside_angles).collect();
    let is_whole_part = |full: &str| {
        full.match_indices(name).any(|(at, _)| {
            (at == 0 || full[..at].ends_with('.'))
                && full[at + name.len()..].chars().next().is_none_or(|next| !next.is_alphanumeric() && next != '_')
        })
    };
    is_whole_part(&function.name) || is_whole_part(&plain)
}
