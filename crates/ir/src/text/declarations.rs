//! Parses a module: first the names that it declares, so that order does not matter, then the declarations, then the
//! bodies.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::parse_function::{Positions, parse_body};
use super::sources::Sources;
use super::tokens::{Cursor, Kind, ParseError, Parsed};
use super::{FORMAT_VERSION, SCALARS};
use crate::verify::verify_rules;
use crate::*;

/// Parses and verifies `.air` text. Without a `source` line, the module's spans are positions in the text itself, and
/// its source name is empty.
pub fn parse(text: &str) -> Result<Module, ParseError> {
    let mut parser = Parser {
        cursor: Cursor::new(text)?,
        module: Module::new(""),
        names: Names::default(),
        sources: Sources::default(),
        host_uses: Vec::new(),
    };
    let version = parser.preamble()?;
    parser.collect_names()?;
    let mut bodies = Vec::new();
    while parser.cursor.peek().kind != Kind::End {
        bodies.extend(parser.declaration()?);
        parser.cursor.expect_line_end()?;
    }

    let mut positions = SecondaryMap::<FuncId, Positions>::new();
    for (function, start) in parser.module.functions.keys().zip(bodies) {
        parser.cursor.index = start;
        positions[function] = parse_body(&mut parser, function)?;
    }
    let Parser { mut module, sources, host_uses, .. } = parser;
    let locate = |error: VerifyError| {
        let in_body = error.function.map(|function| positions[function].of(error.inst));
        let position =
            in_body.or_else(|| error.declaration.and_then(|(keyword, name)| declared_at(text, keyword, &name)));
        ParseError { position: position.unwrap_or(Span { line: 1, column: 1 }), message: error.message }
    };
    // What the first release dumped must always open, and it did not look for mistakes on paths that are never taken.
    let is_old_dump = version == 1 && sources.map.is_some();
    if is_old_dump { verify_rules(&module) } else { verify(&module) }.map_err(locate)?;
    for (position, host_use) in host_uses {
        host_use.export(&mut module).map_err(|message| ParseError { position, message })?;
    }
    Ok(module)
}

/// Where `.air` text declares `name`, in a declaration that opens with `keyword`, such as `extern`.
pub fn declared_at(text: &str, keyword: &str, name: &str) -> Option<Span> {
    let mut cursor = Cursor::new(text).ok()?;
    while cursor.peek().kind != Kind::End {
        cursor.skip_newlines();
        if cursor.eat(keyword) {
            cursor.attribute::<String>("an attribute").ok()?;
            let position = cursor.peek().position;
            _ = cursor.eat("@") || cursor.eat("$") || cursor.eat("#");
            if *cursor.name().ok()? == *name {
                return Some(position);
            }
        }
        skip_declaration(&mut cursor);
    }
    None
}

/// An `export` of something other than a function. It stands for functions, which are made once all else is verified.
enum HostUse {
    Method(SelectorId),
    Field(ClassId, Name),
}

impl HostUse {
    fn export(self, module: &mut Module) -> Result<(), String> {
        if module.form != Form::Uncounted {
            return Err("only an uncounted module can export a method or a field".into());
        }
        let first_new = module.functions.len();
        match self {
            Self::Method(selector) => module.export_method(selector),
            Self::Field(class, name) => {
                let field = module.classes[class].fields.iter().find(|&&field| module.fields[field].name == name);
                module.export_field(*field.ok_or_else(|| format!("the class has no field `{name}`"))?);
            }
        }
        let mut added = module.functions.values().skip(first_new);
        let verified = added.try_for_each(|function| verify_function(module, function, module.form));
        verified.and_then(|()| verify_declarations(module)).map_err(|error| error.message)
    }
}

/// The entities of one kind, by name.
pub(super) struct Table<Id>(FxHashMap<Name, Id>);

impl<Id> Default for Table<Id> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Id: EntityRef> Table<Id> {
    /// Gives the next name the next handle, which is the one that its declaration will get.
    fn declare(&mut self, cursor: &mut Cursor, sigil: &str) -> Parsed<()> {
        cursor.expect(sigil)?;
        let name = cursor.name()?;
        match self.0.insert(name.clone(), Id::new(self.0.len())) {
            Some(_) => Err(cursor.reject(format!("`{sigil}{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    pub fn read(&self, cursor: &mut Cursor, sigil: &str) -> Parsed<Id> {
        cursor.expect(sigil)?;
        let name = cursor.name()?;
        self.0.get(&name).copied().ok_or_else(|| cursor.reject(format!("`{sigil}{name}` is not declared")))
    }
}

#[derive(Default)]
pub(super) struct Names {
    pub classes: Table<ClassId>,
    pub globals: Table<GlobalId>,
    pub selectors: Table<SelectorId>,
    pub externs: Table<ExternId>,
    pub functions: Table<FuncId>,
    records: FxHashMap<Name, LayoutId>,
}

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub module: Module,
    pub names: Names,
    sources: Sources,
    host_uses: Vec<(Span, HostUse)>,
}

impl Parser<'_> {
    /// Gives the version.
    fn preamble(&mut self) -> Parsed<u32> {
        self.cursor.skip_newlines();
        self.cursor.expect("air")?;
        let version: u32 = self.cursor.literal("a format version")?;
        if !(1..=FORMAT_VERSION).contains(&version) {
            return Err(self
                .cursor
                .reject(format!("this is format version {version}; this release reads 1 to {FORMAT_VERSION}")));
        }
        self.module.form = self.cursor.literal("`uncounted`, `counted` or `lowered`")?;
        self.cursor.expect_line_end()?;
        self.sources = Sources::read(&mut self.cursor, version)?;
        self.module.sources = self.sources.map.clone().unwrap_or_default();
        Ok(version)
    }

    fn collect_names(&mut self) -> Parsed<()> {
        let (cursor, names) = (&mut self.cursor, &mut self.names);
        names.classes.0.extend(self.module.classes.iter().map(|(id, class)| (class.name.clone(), id)));
        let start = cursor.index;
        while cursor.peek().kind != Kind::End {
            let keyword = cursor.advance().text;
            cursor.attribute::<String>("an attribute")?;
            match keyword {
                "class" => names.classes.declare(cursor, "$")?,
                "global" => names.globals.declare(cursor, "@")?,
                "selector" => names.selectors.declare(cursor, "#")?,
                "extern" => names.externs.declare(cursor, "@")?,
                "func" => names.functions.declare(cursor, "@")?,
                _ => {}
            }
            skip_declaration(cursor);
            cursor.skip_newlines();
        }
        cursor.index = start;
        Ok(())
    }

    /// Reads one declaration. For a function, gives the token from which to read its body later.
    fn declaration(&mut self) -> Parsed<Option<usize>> {
        match self.cursor.take(Kind::Word, "a declaration")? {
            "record" => self.record()?,
            "class" => self.class()?,
            "bytes" => self.unions(ClassId::BYTES)?,
            "global" => {
                self.cursor.expect("@")?;
                let (name, layout) = self.named_layout()?;
                self.module.globals.push(Global { name, layout });
            }
            "selector" => {
                self.cursor.expect("#")?;
                let selector = Selector { name: self.cursor.name()?, signature: self.signature()? };
                self.module.selectors.push(selector);
            }
            "extern" => {
                let effect = self.cursor.attribute("`pure`, `io` or `sync`")?.unwrap_or(ExternEffect::Io);
                self.cursor.expect("@")?;
                let (name, signature) = (self.cursor.name()?, self.signature()?);
                let spawns = self.cursor.eat("spawns").then(|| self.names.selectors.read(&mut self.cursor, "#"));
                self.module.externs.push(Extern { name, signature, effect, spawns: spawns.transpose()? });
            }
            "export" => self.export()?,
            "func" => return self.function().map(Some),
            other => return Err(self.cursor.reject(format!("`{other}` does not begin a declaration"))),
        }
        Ok(None)
    }

    fn export(&mut self) -> Parsed<()> {
        let Self { cursor, names, .. } = self;
        let position = cursor.peek().position;
        if cursor.at("#") {
            self.host_uses.push((position, HostUse::Method(names.selectors.read(cursor, "#")?)));
        } else if cursor.at("$") {
            let class = names.classes.read(cursor, "$")?;
            cursor.expect(".")?;
            self.host_uses.push((position, HostUse::Field(class, cursor.name()?)));
        } else {
            self.module.exports.push(names.functions.read(cursor, "@")?);
        }
        Ok(())
    }

    fn record(&mut self) -> Parsed<()> {
        let name = self.cursor.name()?;
        if self.names.records.contains_key(&name) {
            return Err(self.cursor.reject(format!("`{name}` is declared twice")));
        }
        let parts = self.list("{", "}", Self::named_layout)?;
        self.names.records.insert(name.clone(), self.module.layouts.push(Layout::Record { name, parts }));
        Ok(())
    }

    fn class(&mut self) -> Parsed<()> {
        let kind = self.cursor.attribute("a kind of class")?.unwrap_or(ClassKind::Instance);
        self.cursor.expect("$")?;
        let id = self.module.classes.push(Class::new(self.cursor.name()?, kind));
        if self.cursor.eat(":") {
            self.module.classes[id].superclass = Some(self.names.classes.read(&mut self.cursor, "$")?);
        }
        self.unions(id)?;
        self.module.classes[id].span = self.sources.position(&mut self.cursor)?.unwrap_or_default();
        self.cursor.expect("{")?;
        loop {
            self.cursor.skip_newlines();
            match self.cursor.advance().text {
                "}" => return Ok(()),
                "field" => {
                    let (name, layout) = self.named_layout()?;
                    self.module.add_field(id, name, layout);
                }
                "elements" => self.module.classes[id].element = Some(self.layout()?),
                "deinit" => self.module.classes[id].deinit = Some(self.names.functions.read(&mut self.cursor, "@")?),
                "method" => {
                    let selector = self.names.selectors.read(&mut self.cursor, "#")?;
                    self.cursor.expect("=")?;
                    self.module.classes[id].methods.push((selector, self.names.functions.read(&mut self.cursor, "@")?));
                }
                _ => return Err(self.cursor.reject("expected `field`, `elements`, `deinit`, `method` or `}`".into())),
            }
        }
    }

    fn unions(&mut self, member: ClassId) -> Parsed<()> {
        let mut separator = "in";
        while self.cursor.eat(std::mem::replace(&mut separator, ",")) {
            self.module.classes[member].unions.push(self.names.classes.read(&mut self.cursor, "$")?);
        }
        Ok(())
    }

    fn function(&mut self) -> Parsed<usize> {
        let inline = self.cursor.attribute("`always` or `never`")?.unwrap_or(Inline::Auto);
        let here = self.cursor.peek().position;
        self.cursor.expect("@")?;
        let (name, start) = (self.cursor.name()?, self.cursor.index);
        let signature = self.signature()?;
        let relocates = self.cursor.eat("relocates");
        let span = self.span(here, Span::LIBRARY)?;
        self.module.functions.push(Function { inline, relocates, ..Function::new(name, signature, span) });
        skip_declaration(&mut self.cursor);
        Ok(start)
    }

    /// The position that follows, or else `previous` if positions refer to another file, or else `here`.
    pub fn span(&mut self, here: Span, previous: Span) -> Parsed<Span> {
        Ok(self.sources.position(&mut self.cursor)?.unwrap_or(if self.sources.map.is_some() { previous } else { here }))
    }

    fn signature(&mut self) -> Parsed<Signature> {
        let params = self.list("(", ")", |parser| {
            if parser.cursor.peek().kind == Kind::Value {
                parser.cursor.advance();
                parser.cursor.expect(":")?;
            }
            let (ownership, ty) = (parser.ownership()?, parser.ty()?);
            Ok(ownership.map_or(Param::guaranteed(ty), |ownership| Param { ty, ownership }))
        })?;
        let result = |parser: &mut Self| {
            let (ownership, ty) = (parser.ownership()?, parser.ty()?);
            Ok(ownership.map_or(Param::owned(ty), |ownership| Param { ty, ownership }))
        };
        Ok(Signature { params, results: if self.cursor.eat("->") { self.list("(", ")", result)? } else { Vec::new() } })
    }

    pub fn list<T>(&mut self, open: &str, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.cursor.expect(open)?;
        let mut items = Vec::new();
        while !self.cursor.eat(close) {
            if !items.is_empty() {
                self.cursor.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn ownership(&mut self) -> Parsed<Option<Ownership>> {
        self.cursor.eat("@").then(|| self.cursor.literal("`owned` or `guaranteed`")).transpose()
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        if self.cursor.eat("*") { self.layout().map(Type::Addr) } else { self.slot_type() }
    }

    fn slot_type(&mut self) -> Parsed<Type> {
        if let Some(&(_, scalar)) = SCALARS.iter().find(|scalar| self.cursor.eat(scalar.0)) {
            return Ok(scalar);
        }
        let strength = if self.cursor.at("$") { Strength::Strong } else { self.cursor.literal("a type")? };
        let class = self.names.classes.read(&mut self.cursor, "$")?;
        Ok(Type::Ref(RefType { class, strength, nullable: self.cursor.eat("?") }))
    }

    fn layout(&mut self) -> Parsed<LayoutId> {
        let start = self.cursor.index;
        let is_scalar = SCALARS.iter().any(|scalar| self.cursor.at(scalar.0));
        if let Some(&record) =
            self.cursor.name().ok().filter(|_| !is_scalar).and_then(|name| self.names.records.get(&name))
        {
            return Ok(record);
        }
        self.cursor.index = start;
        let ty = self.slot_type()?;
        Ok(self.module.slot(ty))
    }

    fn named_layout(&mut self) -> Parsed<(Name, LayoutId)> {
        let name = self.cursor.name()?;
        self.cursor.expect(":")?;
        Ok((name, self.layout()?))
    }
}

/// Moves to the end of the line, or of the braces that open on it.
fn skip_declaration(cursor: &mut Cursor) {
    let mut in_braces = false;
    while !cursor.at_line_end() || (in_braces && cursor.peek().kind != Kind::End) {
        match cursor.advance().text {
            "{" => in_braces = true,
            "}" => in_braces = false,
            _ => {}
        }
    }
}
