//! Puts values and slots in the source's terms.

use std::fmt::{self, Display, Formatter};

use arclight_ir::*;
use rustc_hash::FxHashMap;

use super::source::{Source, Written};

/// How many steps of a path such as `a.b.c.d` are worth spelling out.
const LONGEST_PATH: usize = 8;

/// The library's class for a running task.
const TASK: &str = "_Task";

/// What a reader would call a value, or the slot at an address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// `node`, `self.head`, `items[…]`
    Path(String),
    /// The box in which closures share this variable.
    Box(String),
    /// Something within the indirect enum case at this path.
    Payload(String),
    /// Words with no variable in them: ``the result of `make()` ``, `` `Node.next` ``.
    Phrase(String),
    /// Only its type is known: `` a `Node` ``.
    Some(String),
}

impl Term {
    /// The path in it, if it has one.
    pub fn path(&self) -> Option<&str> {
        if let Self::Path(path) | Self::Box(path) | Self::Payload(path) = self { Some(path) } else { None }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "`{path}`"),
            Self::Box(path) => write!(f, "the box of the captured `{path}`"),
            Self::Payload(path) => write!(f, "the payload of `{path}`"),
            Self::Phrase(words) | Self::Some(words) => f.write_str(words),
        }
    }
}

/// The variable that a path starts with.
pub(super) fn root(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}

/// A value by the names that its function has for it now. After inlining, those may come from anywhere: see [`Line`].
pub(crate) fn describe(module: &Module, function: &Function, value: Value) -> Term {
    Line { module, function, scope: None }.name(value)
}

/// What each value of a function was called by the written instructions that still mention it.
pub(crate) struct Terms<'a> {
    module: &'a Module,
    function: &'a Function,
    source: &'a Source,
    mentions: FxHashMap<Value, Vec<(&'a Written, &'a Term)>>,
}

impl<'a> Terms<'a> {
    pub(super) fn new(module: &'a Module, function: &'a Function, source: &'a Source) -> Self {
        let mut mentions = FxHashMap::<_, Vec<_>>::default();
        for (_, data) in function.body() {
            let Origin::Written(id) = data.origin else { continue };
            let written = &source.insts[id];
            let operands = data.operands().zip(&written.operands).enumerate();
            let operands = operands.filter(|&(index, _)| written.shape.has_operand(data, index)).map(|(_, pair)| pair);
            for (value, term) in operands.chain(data.results.iter().copied().zip(&written.results)) {
                mentions.entry(value).or_default().extend(term.as_ref().map(|term| (written, term)));
            }
        }
        Self { module, function, source, mentions }
    }

    /// The names that can be used on the line of `inst`.
    pub fn at(&self, inst: Inst) -> Line<'_> {
        let scope = self.source.nearest(&self.function.insts[inst]).map(|written| (self, written));
        Line { module: self.module, function: self.function, scope }
    }
}

/// Names the values of a function as one line of the source would.
pub(crate) struct Line<'a> {
    module: &'a Module,
    function: &'a Function,
    /// None in the library, where any name will do.
    scope: Option<(&'a Terms<'a>, &'a Written)>,
}

impl<'a> Line<'a> {
    pub fn module(&self) -> &'a Module {
        self.module
    }

    pub fn function(&self) -> &'a Function {
        self.function
    }

    /// A value, or the slot at an address.
    pub fn name(&self, value: Value) -> Term {
        self.name_within(value, LONGEST_PATH)
    }

    /// What the source calls the `index`th operand of `inst`, if this line can call it so too.
    pub fn operand(&self, inst: Inst, index: usize) -> Option<Term> {
        let (data, (terms, _)) = (&self.function.insts[inst], self.scope?);
        let Origin::Written(id) = data.origin else { return None };
        let written = Some(&terms.source.insts[id]).filter(|written| written.shape.has_operand(data, index))?;
        written.operands[index].clone().filter(|term| self.can_repeat(written, term))
    }

    /// The function that the source calls at `inst`, which may have been inlined since.
    pub fn callee(&self, inst: Inst) -> Option<&'a Name> {
        let data = &self.function.insts[inst];
        match (data.origin, self.scope) {
            (Origin::Inside(call), Some((terms, _))) => terms.source.insts[call].callee.as_ref(),
            _ => self.module.callee_name(data.op),
        }
    }

    /// Whether `inst` is library code that was inlined into one of the user's lines.
    pub fn is_inside_library(&self, inst: Inst) -> bool {
        matches!(self.function.insts[inst].origin, Origin::Inside(_))
    }

    /// Where this line changes a variable: another that later lines know `value` by.
    pub fn other_holder(&self, value: Value) -> Option<&'a Term> {
        let (terms, here) = self.scope?;
        let changed = self.changed()?;
        let is_other = |term: &Term| {
            matches!(term, Term::Path(path) if root(path) == path && terms.source.is_in_scope(path, here) == Some(true))
                && *term != changed
        };
        let later =
            terms.mentions.get(&value)?.iter().filter(|(it, _)| it.function == here.function && it.line > here.line);
        later.map(|&(_, term)| term).find(|term| is_other(term))
    }

    /// What this line's call is given to change: `items`, in `items.append(x)`.
    pub fn changed(&self) -> Option<Term> {
        let (_, written) = self.scope?;
        written.operands[written.first_address?].clone()
    }

    /// ` on line 12`, or nothing for an instruction of the library.
    pub fn on_line(&self, inst: Inst) -> String {
        let data = &self.function.insts[inst];
        if !data.span.is_user() {
            return String::new();
        }
        // After inlining, the line may be in a function that this one calls, or in one that calls it.
        let elsewhere = self.scope.and_then(|(terms, here)| {
            let there = terms.source.nearest(data).filter(|there| there.function != here.function)?;
            Some(match &*terms.source.function_names[&there.function] {
                "main" | "top-level code" => " (in the top-level code)".into(),
                name if name.starts_with("closure #") => " (in a closure)".into(),
                name => format!(" (in {})", called(name)),
            })
        });
        format!(" on {}{}", self.label(data.span.line), elsewhere.unwrap_or_default())
    }

    /// `line 12`, with the file's name only if that is another than this line's.
    pub fn label(&self, line: u32) -> String {
        let sources = &self.module.sources;
        match (sources.locate(line), self.scope.and_then(|(_, here)| sources.locate(here.line))) {
            (Some((file, line)), Some((own_file, _))) if file == own_file => format!("line {line}"),
            _ => sources.label(line),
        }
    }

    /// Whether a line calls an `async` function.
    pub fn has_await(&self, line: u32) -> bool {
        self.scope.is_some_and(|(terms, _)| terms.source.awaits.contains(&line))
    }

    /// The variable whose life `inst` ends, if this line knows it.
    pub fn variable_ended_by(&self, inst: Inst) -> Option<Term> {
        let Origin::Written(id) = self.function.insts[inst].origin else { return None };
        self.operand(inst, 0).filter(|_| self.scope.is_some_and(|(terms, _)| terms.source.insts[id].ends_variable))
    }

    /// A field by its declaration, as `` `Node.left` ``, unless only the compiler or the library knows it.
    pub fn declared(&self, field: FieldId) -> Option<Term> {
        let Field { class, ref name, .. } = self.module.fields[field];
        let (class, name) = (&self.module.classes[class], property(name)?);
        let is_known = class.kind == ClassKind::Instance && !is_private(&class.name);
        is_known.then(|| Term::Phrase(format!("`{}.{name}`", without_repeat(&class.name))))
    }

    /// Whether what `written` says holds on this line too.
    fn can_repeat(&self, written: &Written, term: &Term) -> bool {
        self.scope.is_some_and(|(terms, here)| {
            let is_visible = |path| written.line == here.line || terms.source.is_in_scope(path, here) != Some(false);
            written.function == here.function && term.path().is_none_or(is_visible)
        })
    }

    fn name_within(&self, value: Value, steps: usize) -> Term {
        let mentioned = self.mentioned(value);
        match mentioned {
            // A pattern may have given the payload a name of its own.
            Some(term @ Term::Payload(_)) => return self.variable(value).unwrap_or_else(|| term.clone()),
            Some(term) if term.path().is_some() => return term.clone(),
            _ => {}
        }
        let data = self.function.def_inst(value).filter(|_| steps > 0);
        let derived = data.and_then(|data| self.derive(value, data, steps - 1));
        // A front end may name a read after its field alone, which says less than the path to it.
        let is_read = data.is_some_and(|data| {
            matches!(data.op, Op::Load | Op::Take | Op::Strengthen)
                || self.module.callee_name(data.op).is_some_and(|callee| callee.contains(".getter"))
        });
        let term = match (derived, self.variable(value)) {
            // What the library has moved out of a collection is no longer there.
            (_, Some(variable))
                if data.is_some_and(|it| it.op == Op::Take && matches!(it.origin, Origin::Inside(_))) =>
            {
                variable
            }
            (Some(derived), _) if is_read && (self.scope.is_none() || derived.path().is_some()) => derived,
            (derived, variable) => variable.or(mentioned.cloned()).or(derived).unwrap_or_else(|| self.by_type(value)),
        };
        match term {
            Term::Path(path) if self.is_box_of(value, &path) => Term::Box(path),
            term => term,
        }
    }

    /// What the nearest instruction of this line's function calls `value`.
    fn mentioned(&self, value: Value) -> Option<&'a Term> {
        let (terms, here) = self.scope?;
        let mentions = terms.mentions.get(&value)?.iter().filter(|(written, term)| self.can_repeat(written, term));
        let distance = |(written, term): &&(&Written, &Term)| {
            (term.path().is_none(), !std::ptr::eq(*written, here), written.line.abs_diff(here.line))
        };
        mentions.min_by_key(distance).map(|&(_, term)| term)
    }

    /// The variable that `value` is named after, unless it is another function's or out of scope.
    fn variable(&self, value: Value) -> Option<Term> {
        let name = self.function.values[value].name.as_ref().filter(|name| !is_generated(name))?;
        if is_hidden(self.module, self.function, value) {
            return None;
        }
        let is_visible = |(terms, here): (&Terms, &Written)| {
            let definition = match self.function.values[value].def {
                Def::Result(inst) => inst,
                Def::Param(block) => self.function.terminator(block),
            };
            let is_own =
                terms.source.nearest(&self.function.insts[definition]).is_some_and(|it| it.function == here.function);
            terms
                .source
                .is_in_scope(name, here)
                .map_or(terms.source.is_global(name), |is_in_scope| is_in_scope && is_own)
        };
        self.scope.is_none_or(is_visible).then(|| Term::Path(name.to_string()))
    }

    /// Names `value` after what it was computed from.
    fn derive(&self, value: Value, data: &InstData, steps: usize) -> Option<Term> {
        let operand =
            || Some(self.name_within(*data.args.first()?, steps)).filter(|term| !matches!(term, Term::Some(_)));
        let extended = |suffix: &str| match operand()? {
            Term::Path(path) => Some(Term::Path(path + suffix)),
            _ => None,
        };
        match data.op {
            Op::Load | Op::Take | Op::Weaken | Op::Strengthen | Op::BeginCow(_) | Op::MoveValue | Op::CopyValue => {
                operand()
            }
            Op::GlobalAddr(global) => {
                let name = without_repeat(&self.module.globals[global].name);
                (self.scope.is_none() || !is_private(name)).then(|| Term::Path(name.into()))
            }
            Op::StaticRef(_) if self.is_collection(Some(value)) => {
                Some(Term::Phrase(format!("an empty {}", self.kind_of(value).1)))
            }
            Op::TailAddr(..) => extended("[…]"),
            Op::RefElementAddr(id, _) => {
                let field = &self.module.fields[id];
                let (class, name) = (&self.module.classes[field.class], property(&field.name));
                match (class.kind, name) {
                    (ClassKind::Closure, name) => self.capture(name?),
                    (ClassKind::Box, _) => match operand()? {
                        Term::Box(path) => Some(Term::Path(path)),
                        Term::Path(path)
                            if !class.name.starts_with("boxed ") && !class.name.starts_with("captured ") =>
                        {
                            Some(Term::Payload(path))
                        }
                        whole => Some(whole),
                    },
                    (_, Some(name)) => extended(&format!(".{name}")).or_else(|| self.declared(id)),
                    (_, None) => operand(),
                }
            }
            Op::StructElementAddr(index) => {
                let parts = self.module.parts(self.function.ty(data.args[0]).pointee()?);
                let name = property(&parts[index as usize].0).filter(|_| &*parts[0].0 != "tag");
                name.and_then(|name| extended(&format!(".{name}"))).or_else(operand)
            }
            Op::AllocRef(..) => {
                let (article, noun) = self.kind_of(value);
                Some(Term::Phrase(if article.is_empty() { noun } else { format!("the new {noun}") }))
            }
            op => {
                let callee = self.module.callee_name(op)?;
                let of_library = |suffix| callee.contains(suffix) && self.is_collection(data.args.first().copied());
                match () {
                    () if of_library(".subscript.address") => operand(),
                    () if of_library(".subscript.getter") => extended("[…]"),
                    () if matches!(op, Op::ApplyExtern(_)) || called(callee) == "the library" => None,
                    () if plain_function_name(callee).ends_with(".default") => {
                        Some(Term::Phrase("a default value".into()))
                    }
                    () if callee.contains(".getter") => Some(Term::Phrase(called(callee))),
                    () => Some(Term::Phrase(format!("the result of {}", called(callee)))),
                }
            }
        }
    }

    /// A closure's field, or a suspended function's, is named after the variable that it holds.
    fn capture(&self, name: &str) -> Option<Term> {
        let is_visible = |(terms, here): (&Terms, &Written)| terms.source.is_in_scope(name, here) == Some(true);
        (name != "temporary" && self.scope.is_none_or(is_visible)).then(|| Term::Path(name.into()))
    }

    fn by_type(&self, value: Value) -> Term {
        let (article, noun) = self.kind_of(value);
        Term::Some(format!("{article}{noun}"))
    }

    /// A noun for a value's type, and the indefinite article that it takes, if it takes one.
    fn kind_of(&self, value: Value) -> (&'static str, String) {
        let Some(id) = self.class_of(value) else { return ("a ", "value".into()) };
        let class = &self.module.classes[id];
        let name = without_repeat(&class.name);
        match class.kind {
            _ if id == ClassId::BYTES => ("a ", "string".into()),
            _ if class.is_frame() || self.module.is_base_of_frames(id) => ("a ", "frame".into()),
            _ if name == TASK => ("a ", "task".into()),
            _ if name == "_ActorState" => ("an ", "actor".into()),
            ClassKind::Closure => ("a ", "closure".into()),
            ClassKind::Box => ("a ", "box".into()),
            _ if id == ClassId::ANY || name.contains(" payload ") => ("an ", "object".into()),
            _ if is_private(name) || name.contains("[_") => ("", "an object of the library's".into()),
            _ if name.starts_with(['A', 'E', 'I', 'O', 'a']) => ("an ", format!("`{name}`")),
            _ => ("a ", format!("`{name}`")),
        }
    }

    /// The class of a reference, or of the one in the slot at an address.
    fn class_of(&self, value: Value) -> Option<ClassId> {
        let ty = self.module.type_at(self.function, value).unwrap_or(self.function.ty(value));
        ty.reference().map(|reference| reference.class)
    }

    fn is_collection(&self, value: Option<Value>) -> bool {
        value.and_then(|value| self.class_of(value)).is_some_and(|id| self.module.classes[id].kind == ClassKind::Buffer)
    }

    /// Whether `value` refers to a box whose one field is the variable `name`.
    fn is_box_of(&self, value: Value, name: &str) -> bool {
        let class = self.class_of(value).map(|class| &self.module.classes[class]);
        class.is_some_and(|class| {
            class.kind == ClassKind::Box
                && matches!(class.fields[..], [field] if &*self.module.fields[field].name == name)
        })
    }
}

/// Whether `value` is named after a parameter that the source does not have: a closure's captures, or the task and the
/// frame of an `async` function.
pub(super) fn is_hidden(module: &Module, function: &Function, value: Value) -> bool {
    function.ty(value).strong_class().is_some_and(|id| {
        let (class, name) = (&module.classes[id], function.values[value].name.as_deref());
        module.is_base_of_frames(id)
            || &*class.name == TASK
            || (class.kind == ClassKind::Closure && name == Some("captures"))
    })
}

/// A function for a sentence: `` `Array.append(_:)` ``, `the closure` or `the library`.
pub(crate) fn called(name: &str) -> String {
    match plain_function_name(name) {
        name if name.starts_with("call ") || name.starts_with("closure #") => "the closure".into(),
        name if is_private(name) || name.contains(" description of ") => "the library".into(),
        name => format!("`{name}`"),
    }
}

/// The name of a field or a part, unless it is the library's own plumbing.
fn property(name: &str) -> Option<&str> {
    Some(without_repeat(name).trim_start_matches("$__lazy_storage_$_")).filter(|name| !name.starts_with(['_', '$']))
}

/// Whether the front end made up a variable's name. A closure's `$0` is the source's own.
fn is_generated(name: &str) -> bool {
    name.strip_prefix('$').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}
