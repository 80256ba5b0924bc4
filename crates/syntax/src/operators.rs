//! The operators in scope, and how their precedence groups relate.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ast::{Fixity, Ident};
use crate::{Diagnostic, Name};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Associativity {
    Left,
    Right,
    #[default]
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GroupId(usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub associativity: Associativity,
    /// Its operators continue an optional chain on their left, as `=` does.
    pub is_assignment: bool,
    pub higher_than: Vec<GroupId>,
}

/// Which of two neighbouring operators takes the operand between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winner {
    Left,
    Right,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Operators {
    groups: Vec<Group>,
    group_names: FxHashMap<Name, GroupId>,
    infix: FxHashMap<Name, GroupId>,
    unary: FxHashSet<(Name, Fixity)>,
    /// As an attribute, one of these names is no property wrapper.
    pub global_actors: FxHashSet<Name>,
}

/// From the loosest to the tightest.
const STANDARD_GROUPS: [(&str, Associativity, &str); 11] = [
    ("Assignment", Associativity::Right, "*= /= %= += -= <<= >>= &= |= ^= &*= &+= &-= &<<= &>>="),
    ("Ternary", Associativity::Right, ""),
    ("LogicalDisjunction", Associativity::Left, "||"),
    ("LogicalConjunction", Associativity::Left, "&&"),
    ("Comparison", Associativity::None, "< <= > >= == != === !== ~="),
    ("NilCoalescing", Associativity::Right, "??"),
    ("Casting", Associativity::Left, ""),
    ("RangeFormation", Associativity::None, "..< ..."),
    ("Addition", Associativity::Left, "+ - &+ &- | ^"),
    ("Multiplication", Associativity::Left, "* / % &* &"),
    ("BitwiseShift", Associativity::None, "<< >> &<< &>>"),
];

impl GroupId {
    pub const ASSIGNMENT: GroupId = GroupId(0);
    pub const TERNARY: GroupId = GroupId(1);
    pub const CASTING: GroupId = GroupId(6);
    /// For an infix operator declared without a group.
    pub const DEFAULT: GroupId = GroupId(STANDARD_GROUPS.len());
}

pub(crate) static STANDARD: LazyLock<Arc<Operators>> = LazyLock::new(|| {
    let mut table = Operators::default();
    let mut looser = None;
    for (name, associativity, operators) in STANDARD_GROUPS {
        let id = table.declare_group(Name::new(&format!("{name}Precedence")));
        let higher_than = Vec::from_iter(looser.replace(id));
        *table.group_mut(id) = Group { associativity, is_assignment: id == GroupId::ASSIGNMENT, higher_than };
        operators.split_whitespace().for_each(|operator| table.declare_infix(operator.into(), id));
    }
    let default = table.declare_group("DefaultPrecedence".into());
    table.group_mut(default).higher_than.push(GroupId::TERNARY);
    let arrow = table.declare_group("FunctionArrowPrecedence".into());
    *table.group_mut(arrow) =
        Group { associativity: Associativity::Right, is_assignment: false, higher_than: vec![GroupId::ASSIGNMENT] };
    table.group_mut(GroupId::TERNARY).higher_than.push(arrow);
    for operator in ["!", "~", "+", "-", "...", "..<"] {
        table.declare_unary(operator.into(), Fixity::Prefix);
    }
    table.declare_unary("...".into(), Fixity::Postfix);
    Arc::new(table)
});

/// The declarations of one module that change how code parses: `operator`, `precedencegroup` and `@globalActor`.
#[derive(Debug, Default)]
pub struct OperatorDeclarations {
    pub(crate) operators: Vec<(Fixity, OperatorDecl)>,
    pub(crate) groups: Vec<GroupDecl>,
    pub(crate) global_actors: Vec<Name>,
}

#[derive(Debug)]
pub(crate) struct OperatorDecl {
    pub operator: Ident,
    pub group: Option<Ident>,
}

#[derive(Debug)]
pub(crate) struct GroupDecl {
    pub name: Ident,
    pub associativity: Associativity,
    pub is_assignment: bool,
    pub higher_than: Vec<Ident>,
    pub lower_than: Vec<Ident>,
}

impl OperatorDeclarations {
    /// Adds them to a table, where they replace those of the same name. Returns the errors in them.
    pub(crate) fn add_to(&self, table: &mut Arc<Operators>) -> Vec<Diagnostic> {
        for &name in &self.global_actors {
            Arc::make_mut(table).global_actors.insert(name);
        }
        let mut errors = Vec::new();
        if self.operators.is_empty() && self.groups.is_empty() {
            return errors;
        }
        let table = Arc::make_mut(table);
        let mut resolve = |table: &Operators, Ident { name, span }| {
            table.group_named(name).unwrap_or_else(|| {
                errors.push(Diagnostic::error(span, format!("unknown precedence group '{name}'")));
                GroupId::DEFAULT
            })
        };
        let ids: Vec<_> = self.groups.iter().map(|group| table.declare_group(group.name.name)).collect();
        for (decl, id) in self.groups.iter().zip(ids) {
            for &name in &decl.lower_than {
                table.group_mut(resolve(table, name)).higher_than.push(id);
            }
            let lower: Vec<_> = decl.higher_than.iter().map(|&name| resolve(table, name)).collect();
            let group = table.group_mut(id);
            group.associativity = decl.associativity;
            group.is_assignment = decl.is_assignment;
            group.higher_than.extend(lower);
        }
        for &(fixity, OperatorDecl { operator, group }) in &self.operators {
            let group = group.map_or(GroupId::DEFAULT, |group| resolve(table, group));
            match fixity {
                Fixity::Infix => table.declare_infix(operator.name, group),
                _ => table.declare_unary(operator.name, fixity),
            }
        }
        errors
    }
}

impl Operators {
    pub fn infix(&self, operator: Name) -> Option<GroupId> {
        self.infix.get(&operator).copied()
    }

    pub fn is_declared(&self, operator: Name, fixity: Fixity) -> bool {
        match fixity {
            Fixity::Infix => self.infix.contains_key(&operator),
            _ => self.unary.contains(&(operator, fixity)),
        }
    }

    pub fn group(&self, id: GroupId) -> &Group {
        &self.groups[id.0]
    }

    fn group_named(&self, name: Name) -> Option<GroupId> {
        self.group_names.get(&name).copied()
    }

    /// `None` when the two need parentheses.
    pub fn winner(&self, left: GroupId, right: GroupId) -> Option<Winner> {
        if left == right {
            return match self.group(left).associativity {
                Associativity::Left => Some(Winner::Left),
                Associativity::Right => Some(Winner::Right),
                Associativity::None => None,
            };
        }
        if self.is_higher(left, right) {
            return Some(Winner::Left);
        }
        self.is_higher(right, left).then_some(Winner::Right)
    }

    fn is_higher(&self, high: GroupId, low: GroupId) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![high];
        while let Some(id) = pending.pop() {
            if id == low {
                return true;
            }
            pending.extend(self.group(id).higher_than.iter().filter(|&&lower| seen.insert(lower)));
        }
        false
    }

    fn declare_infix(&mut self, operator: Name, group: GroupId) {
        self.infix.insert(operator, group);
    }

    fn declare_unary(&mut self, operator: Name, fixity: Fixity) {
        self.unary.insert((operator, fixity));
    }

    fn declare_group(&mut self, name: Name) -> GroupId {
        let id = GroupId(self.groups.len());
        self.groups.push(Group::default());
        self.group_names.insert(name, id);
        id
    }

    fn group_mut(&mut self, id: GroupId) -> &mut Group {
        &mut self.groups[id.0]
    }
}
