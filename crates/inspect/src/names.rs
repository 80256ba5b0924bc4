//! What a Swift programmer would call the objects and slots that the runtime reports by number.

use arclight_codegen::{Executable, SlotName, SlotRoot};
pub(crate) use arclight_ir::without_repeat;
use arclight_ir::{Class, ClassId, ClassKind, Function, InstData, Layout, LayoutId, Module, Name, Op, SourceMap, Span};
use arclight_runtime::{ObjectId, Owner, Place, Site};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// Stands for any function, object or slot that only the library knows.
pub(crate) const LIBRARY: &str = "(library)";

/// The [purpose](Names::purpose) of the objects between a publisher and its subscriber.
pub(crate) const SUBSCRIPTION: &str = "Combine subscription";

/// What a method reference is said to capture, if its receiver has no name.
pub(crate) const RECEIVER: &str = "receiver";

/// What an object stands for in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// An instance of a class.
    Instance,
    /// A closure's captures, or the variables of a suspended function.
    Closure,
    /// A `var` that closures share.
    Variable,
    /// The value inside an existential or an indirect enum case.
    Value,
    /// The storage of an array, a dictionary or a set.
    Collection,
    /// The bytes of a string, the index of a dictionary, or a class or closure that only the library knows.
    Plumbing,
}

/// A slot, without the parts that only the compiler and the library know.
pub(crate) struct Slot {
    pub root: SlotRoot,
    /// The name of the field, capture or variable, or the element's `[index]`.
    pub name: String,
    /// The members that lead from there to the reference, each with the type that declares it.
    pub members: Vec<(Name, Name)>,
    /// Whether the reference is an enum's payload, which cannot be declared weak.
    pub is_payload: bool,
    /// Whether all that it can hold is [`Role::Plumbing`].
    pub holds_plumbing: bool,
    /// The class or union that it is declared to hold, if it is strong.
    pub class: Option<ClassId>,
}

impl Slot {
    /// `banner.alarm`, `[3].value`
    pub fn path(&self) -> String {
        self.name.clone() + &self.member_path()
    }

    /// `.alarm`
    pub fn member_path(&self) -> String {
        self.members.iter().map(|(_, member)| format!(".{member}")).collect()
    }
}

/// The names in one compiled program.
pub(crate) struct Names<'a> {
    executable: &'a Executable<'a>,
    pub module: &'a Module,
    /// The role and the unique short name of each class.
    classes: Vec<(Role, String)>,
    globals: FxHashSet<&'a str>,
    /// Classes that are written in the IR's text may have none.
    classes_have_positions: bool,
}

impl<'a> Names<'a> {
    pub fn new(executable: &'a Executable<'a>) -> Self {
        let (module, mut taken) = (executable.module(), FxHashMap::default());
        let classes = module.classes.iter().map(|(id, class)| {
            let (role, mut name) = present(module, id);
            if class.kind != ClassKind::Union {
                let namesakes = taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
                if *namesakes > 1 {
                    name = format!("{name}/{namesakes}");
                }
            }
            (role, name)
        });
        let globals = module.globals.values().map(|global| &*global.name).collect();
        let classes_have_positions = module.classes.values().any(|class| class.span.is_user());
        Self { executable, module, classes: classes.collect(), globals, classes_have_positions }
    }

    pub fn role(&self, class: u32) -> Role {
        self.classes[class as usize].0
    }

    /// Whether the program, and not the library, declares the class or the closure.
    pub fn is_own(&self, class: u32) -> bool {
        !self.classes_have_positions || self.module.classes[ClassId::from_u32(class)].span.is_user()
    }

    pub fn is_own_instance(&self, class: u32) -> bool {
        self.role(class) == Role::Instance && self.is_own(class)
    }

    /// `Person`, `Closure@12`, `[Person]`
    pub fn class(&self, class: u32) -> &str {
        &self.classes[class as usize].1
    }

    pub fn declaration(&self, object: ObjectId) -> &'a Class {
        &self.module.classes[ClassId::from_u32(object.class)]
    }

    /// `Person#2`
    pub fn object(&self, object: ObjectId) -> String {
        format!("{}#{}", self.class(object.class), object.number)
    }

    /// The file and its own line for a span's `line`, as reports hold them.
    pub fn file_and_line(&self, line: u32) -> (Option<String>, u32) {
        let (file, line) = self.module.sources.file_and_line(line);
        (file.map(String::from), line)
    }

    pub fn span(&self, site: Site) -> Span {
        self.executable.span(site)
    }

    pub fn function(&self, site: Site) -> Option<&'a Function> {
        self.executable.locate(site).map(|(function, _)| &self.module.functions[function])
    }

    pub fn instruction(&self, site: Site) -> Option<&'a InstData> {
        self.executable.locate(site).map(|(function, inst)| &self.module.functions[function].insts[inst])
    }

    /// `%root`, for the reference that the instruction at `site` makes, stores or counts, in a program written as IR.
    pub fn value(&self, site: Site) -> Option<String> {
        let (function, data) =
            (self.function(site).filter(|_| is_written_as_ir(&self.module.sources))?, self.instruction(site)?);
        let is_reference = |value: &&arclight_ir::Value| function.ty(**value).is_counted();
        let value = data.results.iter().chain(&data.args).find(is_reference)?;
        Some(format!("%{}", function.values[*value].name.as_ref()?))
    }

    /// `strong_retain`
    pub fn mnemonic(&self, site: Site) -> &'static str {
        self.executable.locate(site).map_or("", |(function, inst)| self.module.functions[function].mnemonic(inst))
    }

    /// The function and the name of the variable whose slot or box is made at `site`, if the user declared it.
    pub fn variable(&self, site: Site) -> Option<(&'a Function, &'a str)> {
        let (function, data) = (self.function(site)?, self.instruction(site).filter(|data| data.span.is_user())?);
        Some((function, function.values[*data.results.first()?].name.as_deref()?))
    }

    /// Whether a variable is a global that lives in the frame of the top-level code while that runs.
    pub fn is_top_level(&self, function: &Function, variable: &str) -> bool {
        &*function.name == "main" && self.globals.contains(variable)
    }

    /// Why the counting instruction at `site` is there, if the module was built with remarks.
    pub fn cause(&self, site: Site) -> Option<&'a str> {
        let (function, inst) = self.executable.locate(site)?;
        self.module.functions[function].remarks.get(&inst).map(|remark| &*remark.cause)
    }

    pub fn slot(&self, place: Place) -> Option<Slot> {
        if let Owner::Variable { site, .. } = place.owner
            && let Some(slot) = self.boxed_variable(site)
        {
            return Some(slot);
        }
        let SlotName { root, parts, .. } = self.executable.slot_name(place.owner, place.offset)?;
        let (name, mut layout) = self.root(root, place.owner)?;
        let name = source_name(&name).to_owned();
        let mut slot = Slot { root, name, members: Vec::new(), is_payload: false, holds_plumbing: false, class: None };
        for part in parts {
            let Layout::Record { name: record, parts: declared } = &self.module.layouts[layout] else { break };
            layout = declared.iter().find(|declared| declared.0 == part)?.1;
            match &*declared[0].0 {
                "tag" if part.trim_start_matches('_').parse::<u32>().is_ok() => slot.is_payload = true,
                _ if &*part == "_table" => slot.holds_plumbing = true,
                _ if part.starts_with('_') => {}
                _ => slot.members.push((record.clone(), source_name(&part).into())),
            }
        }
        slot.class = self.module.slot_type(layout).and_then(|ty| ty.strong_class());
        slot.holds_plumbing |= slot.class.is_some_and(|class| self.role(class.as_u32()) == Role::Plumbing);
        Some(slot)
    }

    /// `john`, `Person#1.apartment`, `[Person]#1[0]`, `self in Closure@12#1`
    pub fn place(&self, place: Place) -> String {
        let path = self.slot(place).map_or_else(|| "?".to_owned(), |slot| slot.path());
        let Owner::Object(owner) = place.owner else { return path };
        match self.role(owner.class) {
            Role::Closure | Role::Variable => format!("{path} in {}", self.object(owner)),
            _ if path.starts_with('[') => self.object(owner) + &path,
            _ => format!("{}.{path}", self.object(owner)),
        }
    }

    /// The same, but what only the library knows is named for its purpose.
    pub fn holder(&self, place: Place) -> String {
        match place.owner {
            Owner::Object(owner) if self.role(owner.class) == Role::Plumbing => {
                self.purpose(owner.class).map_or(LIBRARY.to_owned(), |purpose| format!("({purpose})"))
            }
            _ => self.place(place),
        }
    }

    /// What one of the library's classes is to the program, if a program can tell.
    pub fn purpose(&self, class: u32) -> Option<&str> {
        let name = self.class(class).split('<').next().filter(|_| !self.is_own(class))?;
        Some(match name {
            "_Timers" | "[_Timer]" | "_Timer" => "pending asyncAfter",
            "_Pool" => "task that is ready",
            "_Turn" => "queued block",
            "_Task" | "_Future" | "_GroupChild" => "task",
            "_Group" => "task group",
            "_Binding" => "task-local value",
            "_StreamState" | "_StreamSource" => "stream",
            "_Observer" => "notification observer",
            "AnyCancellable" | "Sink" | "_Outlet" => SUBSCRIPTION,
            "_Broadcast" => "Combine subject",
            _ if self.role(class) == Role::Instance => name,
            _ => return None,
        })
    }

    /// A captured `var` has no slot in its frame, which holds the box that is made at `site`.
    fn boxed_variable(&self, site: Site) -> Option<Slot> {
        let ((function, _), data) = (self.executable.locate(site)?, self.instruction(site)?);
        let Op::AllocRef(class, _) = data.op else { return None };
        Some(Slot {
            root: SlotRoot::Variable(function, data.results[0]),
            name: self.variable(site)?.1.to_owned(),
            members: Vec::new(),
            is_payload: false,
            holds_plumbing: false,
            class: Some(class),
        })
    }

    fn root(&self, root: SlotRoot, owner: Owner) -> Option<(Name, LayoutId)> {
        let module = self.module;
        Some(match (root, owner) {
            (SlotRoot::Field(field), _) => (module.fields[field].name.clone(), module.fields[field].layout),
            (SlotRoot::Global(global), _) => (module.globals[global].name.clone(), module.globals[global].layout),
            (SlotRoot::Variable(function, address), _) => {
                let value = &module.functions[function].values[address];
                (value.name.clone().unwrap_or_else(|| "a temporary".into()), value.ty.pointee()?)
            }
            (SlotRoot::Element(index), Owner::Object(buffer)) => {
                (format!("[{index}]").into(), self.declaration(buffer).element?)
            }
            (SlotRoot::Element(_), _) => return None,
        })
    }
}

/// Whether a module's positions point into its own text, so that all its names are its author's.
pub(crate) fn is_written_as_ir(sources: &SourceMap) -> bool {
    sources.files()[0].name.ends_with(".air")
}

/// Recognises the classes that the Swift front end makes. Those of another front end keep their names.
pub(crate) fn present(module: &Module, id: ClassId) -> (Role, String) {
    let class = &module.classes[id];
    let name = without_repeat(&class.name);
    match class.kind {
        ClassKind::Instance if name.starts_with('_') && !class.span.is_user() => (Role::Plumbing, name.to_owned()),
        ClassKind::Instance | ClassKind::Metatype | ClassKind::Union => (Role::Instance, class.name.to_string()),
        ClassKind::Closure if is_written_as_ir(&module.sources) => (Role::Closure, class.name.to_string()),
        ClassKind::Closure if class.span.is_user() => {
            let kind = if class.is_frame() { "Frame" } else { "Closure" };
            let place = module.sources.brief_label(class.span.line);
            (Role::Closure, format!("{kind}@{}", place.strip_prefix("line ").unwrap_or(&place)))
        }
        ClassKind::Closure if class.is_frame() => (Role::Plumbing, "LibraryFrame".to_owned()),
        ClassKind::Closure => (Role::Plumbing, "LibraryClosure".to_owned()),
        ClassKind::Box => match (name.strip_prefix("captured "), name.strip_prefix("boxed ")) {
            (Some(variable), _) => (Role::Variable, format!("Box({variable})")),
            (_, Some(value)) => (Role::Value, format!("Any({value})")),
            _ => (Role::Value, name.to_owned()),
        },
        ClassKind::Buffer if id == ClassId::BYTES => (Role::Plumbing, "String".to_owned()),
        ClassKind::Buffer if name.starts_with("[_") => (Role::Plumbing, name.to_owned()),
        ClassKind::Buffer => (Role::Collection, name.to_owned()),
    }
}

/// The front end has names of its own for the storage of a `lazy` property, and for a method reference's receiver.
pub(crate) fn source_name(name: &str) -> &str {
    match without_repeat(name) {
        "$temporary" => RECEIVER,
        name => name.strip_prefix("$__lazy_storage_$_").unwrap_or(name),
    }
}

/// The objects that a user asks about: `Person` for a class, `Person#2` for one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    class: String,
    number: Option<u64>,
}

impl From<&str> for Subject {
    fn from(text: &str) -> Self {
        match text.rsplit_once('#').and_then(|(class, number)| Some((class, number.parse().ok()?))) {
            Some((class, number)) => Self { class: class.to_owned(), number: Some(number) },
            None => Self { class: text.to_owned(), number: None },
        }
    }
}

impl Subject {
    /// Which classes are meant: the named one, its subclasses, and every instance of a generic one.
    pub(crate) fn resolve(&self, names: &Names) -> Result<Wanted, UnknownClass> {
        let is_named = |class: ClassId| {
            let rest = names.class(class.as_u32()).strip_prefix(&self.class);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['<', '@', '/']))
        };
        let is_meant = |class| match self.number {
            Some(_) => is_named(class),
            None => names.module.ancestry(class).any(is_named),
        };
        let classes: Vec<_> = names.module.classes.keys().map(is_meant).collect();
        if !classes.contains(&true) {
            let known = names.module.classes.values().filter(|class| class.kind == ClassKind::Instance);
            let known = known.filter(|class| class.span.is_user()).map(|class| class.name.to_string());
            return Err(UnknownClass { name: self.class.clone(), known: known.collect() });
        }
        Ok(Wanted { classes, number: self.number })
    }
}

/// A [`Subject`] in one program.
pub(crate) struct Wanted {
    classes: Vec<bool>,
    number: Option<u64>,
}

impl Wanted {
    pub fn includes(&self, object: ObjectId) -> bool {
        self.classes[object.class as usize] && self.number.is_none_or(|number| number == object.number)
    }
}

/// A [`Subject`] named a class that the program does not use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownClass {
    name: String,
    known: Vec<String>,
}

impl std::fmt::Display for UnknownClass {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        const MAX_LISTED: usize = 12;
        write!(f, "the program uses no class named `{}`", self.name)?;
        match self.known.len() {
            0 => Ok(()),
            1..=MAX_LISTED => write!(f, "; it has {}", self.known.join(", ")),
            count => write!(f, "; it has {} and {} more", self.known[..MAX_LISTED].join(", "), count - MAX_LISTED),
        }
    }
}

impl std::error::Error for UnknownClass {}
