//! Swift with holes between backticks. A template is given up if one of its holes cannot be filled.
//!
//! | hole | becomes |
//! | --- | --- |
//! | `TYPE` | its name. `K` is a class, `P` its peer, `E` the class that collections hold, and `T` any type. |
//! | `x=HOLE`, `x` | the hole, and the same text again |
//! | `any TYPE`, `try TYPE` | an expression; one that may throw |
//! | `place TYPE` | a variable or a field |
//! | `slot TYPE`, `strong TYPE` | one that can be written; one that is not weak either |
//! | `own TYPE`, `lent TYPE` | a mutable local or parameter, whose parts can be accessed apart; an `inout` one |
//! | `global TYPE` | a global that is not weak |
//! | `other TYPE x` | a slot that starts at another variable than `x` |
//! | `let TYPE`, `var TYPE`, `weak TYPE`, `inout TYPE` | a new name, in scope from the next line |
//! | `name` | a new name that only the template uses |
//! | `call TYPE`, `call TYPE x` | a call with that result; one that takes `x` first |
//! | `digest TYPE x` | a number that depends on what `x` holds |
//! | `body`, `gap` | some statements; mostly none. |
//! | `body loop`, `body try`, `body sealed` | likewise, if they may leave a loop; may throw; may not leave at all |
//! | `closure`, `closure escaping` | the body of a closure that gives an `Int` |
//! | `condition`, `exit`, `key`, `small` | a `Bool`; a way out; a key of a dictionary; a number below four |
//! | `needs X` | nothing, in a program with that feature or where that is allowed |
//!
//! A line that ends in `{` or `in` opens a scope, one that starts with `}` closes it, and a `case` starts it afresh.

use std::collections::HashMap;

use super::types::{FEATURED, weighted};
use super::*;

/// Templates, each with its weight.
pub type Choices = [(u8, &'static str)];

/// How many templates are tried before the caller's fallback.
const ATTEMPTS: usize = 12;

/// What the names in one template stand for.
#[derive(Clone)]
pub struct Bindings {
    pub class: usize,
    pub ty: Type,
    pub labels: HashMap<&'static str, String>,
    /// The variables that the current line declares.
    declared: Vec<Variable>,
}

impl Bindings {
    pub fn new(class: usize, ty: Type) -> Self {
        Self { class, ty, labels: HashMap::new(), declared: Vec::new() }
    }

    pub fn with(mut self, label: &'static str, text: String) -> Self {
        self.labels.insert(label, text);
        self
    }
}

impl Generator {
    /// Bindings in which `T` is this type, and `K` is its class if it has one.
    pub(super) fn about(&mut self, ty: Type) -> Bindings {
        match ty {
            Type::Object(class) | Type::Optional(class) => Bindings::new(class, ty),
            _ => Bindings::new(self.rng.usize(..CLASSES), ty),
        }
    }

    /// Fills one of the templates that can be filled.
    pub(super) fn choose(&mut self, choices: &Choices, bindings: &Bindings) -> Option<String> {
        (0..ATTEMPTS).find_map(|_| {
            let template = weighted(&mut self.rng, choices);
            self.fill(template, bindings.clone())
        })
    }

    /// Leaves the template's outermost variables in scope, or else changes nothing.
    pub(super) fn fill(&mut self, template: &'static str, mut bindings: Bindings) -> Option<String> {
        let (variables, functions, statements_left) = (self.scope.len(), self.functions.len(), self.statements_left);
        let mut scopes = Vec::new();
        let lines = template.lines().map(|line| self.fill_line(line.trim(), &mut bindings, &mut scopes));
        let text = lines.collect::<Option<Vec<_>>>().map(|lines| lines.join("\n"));
        if text.is_none() {
            self.scope.truncate(variables);
            self.functions.truncate(functions);
            self.statements_left = statements_left;
        }
        text
    }

    /// `scopes` holds how many variables were in scope where each open one began.
    fn fill_line(&mut self, line: &'static str, bindings: &mut Bindings, scopes: &mut Vec<usize>) -> Option<String> {
        if line.starts_with('}') {
            self.scope.truncate(scopes.pop().expect("a template's braces match"));
        } else if line.starts_with("case ") || line.starts_with("default:") {
            self.scope.truncate(*scopes.last().expect("a case is in a switch"));
        }
        let mut text = String::new();
        for (index, part) in line.split('`').enumerate() {
            text += &if index % 2 == 0 { part.into() } else { self.labelled(part, bindings)? };
        }
        if line.ends_with('{') || line.ends_with(" in") {
            scopes.push(self.scope.len());
        }
        self.scope.append(&mut bindings.declared);
        // Swift rejects assigning something to itself.
        let is_idle = |(target, value): (&str, &str)| target == value.trim_start_matches("try ");
        (!text.split_once(" = ").is_some_and(is_idle)).then_some(text)
    }

    fn labelled(&mut self, hole: &'static str, bindings: &mut Bindings) -> Option<String> {
        let Some((label, hole)) = hole.split_once('=') else { return self.hole(hole, bindings) };
        let text = self.hole(hole, bindings)?;
        bindings.labels.insert(label, text.clone());
        Some(text)
    }

    fn hole(&mut self, hole: &str, bindings: &mut Bindings) -> Option<String> {
        if let Some(text) = bindings.labels.get(hole) {
            return Some(text.clone());
        }
        let mut words = hole.split(' ');
        let (verb, argument) = (words.next()?, words.next().unwrap_or_default());
        let label = words.next().map(|label| bindings.labels[label].clone());
        let kind = match verb {
            "name" => return Some(self.fresh("x")),
            "key" => return Some(self.rng.u8(..self.keys).to_string()),
            "small" => return Some(self.rng.u8(..4).to_string()),
            "condition" => return self.condition(),
            "exit" => return self.exit(),
            "needs" => return self.allows(argument, bindings.class).then(String::new),
            "closure" => return self.closure_body(argument == "escaping"),
            "body" => return self.block(argument),
            "gap" => return self.one_in(4).then(|| self.block(argument)).flatten().or(Some(String::new())),
            "let" => Kind::Constant,
            "var" => Kind::Mutable,
            "weak" => Kind::Weak,
            "inout" => Kind::Inout,
            _ if argument.is_empty() => return self.named_type(verb, bindings).map(Type::name),
            _ => return self.named_type(argument, bindings).and_then(|ty| self.value(verb, ty, label)),
        };
        let variable = self.variable(self.named_type(argument, bindings)?, kind);
        bindings.declared.push(variable.clone());
        Some(variable.name)
    }

    fn value(&mut self, verb: &str, ty: Type, label: Option<String>) -> Option<String> {
        let root = |place: &str| place.split('.').next().map(str::to_owned);
        let is_strong = |place: &Variable| matches!(place.kind, Kind::Mutable | Kind::Inout);
        match verb {
            "any" => Some(self.expression(ty)),
            "try" => {
                let context = Context { is_tried: true, ..self.context };
                self.context.may_throw.then(|| self.nested(context, |this| this.call(ty, None))).flatten()
            }
            "place" => self.place(ty, |_| true),
            "slot" => self.place(ty, Variable::is_writable),
            "strong" => self.place(ty, is_strong),
            "own" => {
                self.place(ty, |place| is_strong(place) && !place.name.contains('.') && !place.name.starts_with('g'))
            }
            "lent" => self.place(ty, |place| place.kind == Kind::Inout && !place.name.contains('.')),
            "global" => {
                let globals = self.globals.iter().filter(|global| global.ty == ty && is_strong(global));
                self.rng.choice(globals.collect::<Vec<_>>()).map(|global| global.name.clone())
            }
            // Swift rejects accesses that it can see overlap.
            "other" => {
                self.place(ty, |place| place.is_writable() && root(&place.name) != label.as_deref().and_then(root))
            }
            "call" => self.call(ty, label),
            "digest" => self.digest(ty, label?),
            _ => panic!("a template has the unknown hole `{verb}`"),
        }
    }

    /// Nothing if the program lacks the type's feature.
    fn named_type(&self, name: &str, bindings: &Bindings) -> Option<Type> {
        let class = match name.trim_end_matches('?') {
            "T" => return Some(bindings.ty),
            "Int" => return Some(Type::Int),
            "K" => bindings.class,
            "P" => self.classes[bindings.class].peer,
            "E" => self.element,
            "K0" => 0,
            "K1" => 1,
            _ => {
                let featured = FEATURED.iter().find(|featured| featured.0 == name);
                let &(_, ty, feature) = featured.unwrap_or_else(|| panic!("a template has the unknown name `{name}`"));
                return self.has(feature).then_some(ty);
            }
        };
        Some(if name.ends_with('?') { Type::Optional(class) } else { Type::Object(class) })
    }

    fn allows(&self, need: &str, class: usize) -> bool {
        match need {
            "watched" => self.classes[class].is_watched,
            "probed" => self.classes[class].is_probed,
            "base" => class == 0,
            "element" => class == self.element,
            "outermost" => self.context.is_outermost,
            "loop" => self.context.in_loop,
            "throws" => self.context.may_throw,
            "result" => self.context.result.is_some(),
            _ => {
                let feature = Feature::ALL.iter().find(|(_, feature)| format!("{feature:?}") == need);
                self.has(feature.unwrap_or_else(|| panic!("a template has the unknown need `{need}`")).1)
            }
        }
    }
}
