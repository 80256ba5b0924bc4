//! Prints a module's declarations, and the names and types that functions mention too.

use std::fmt::{self, Display, Formatter, from_fn};

use itertools::Itertools;

use super::{FORMAT_VERSION, FunctionText, SCALARS, sources};
use crate::*;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}", Declarations(self))?;
        self.functions.values().try_for_each(|function| write!(f, "\n{}", FunctionText::new(self, function)))
    }
}

/// Displays all of a module but its functions.
pub struct Declarations<'a>(pub &'a Module);

impl Display for Declarations<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let module = self.0;
        writeln!(f, "air {FORMAT_VERSION} {}\n{}", word(module.form), sources::declarations(&module.sources))?;
        for record in module.layouts.values() {
            if let Layout::Record { name: record, parts } = record {
                let parts = parts.iter().map(|(part, shape)| format!("{}: {}", name(part), layout(module, *shape)));
                writeln!(f, "record {} {{ {} }}", name(record), parts.format(", "))?;
            }
        }
        for id in module.classes.keys().filter(|id| ![ClassId::ANY, ClassId::BYTES].contains(id)) {
            write_class(f, module, &module.classes[id])?;
        }
        let in_unions = &module.classes[ClassId::BYTES].unions;
        if !in_unions.is_empty() {
            writeln!(f, "bytes in {}", in_unions.iter().map(|&union| class(module, union)).format(", "))?;
        }
        for global in module.globals.values() {
            writeln!(f, "global @{}: {}", name(&global.name), layout(module, global.layout))?;
        }
        for selector in module.selectors.values() {
            writeln!(f, "selector #{}{}", name(&selector.name), signature(module, &selector.signature))?;
        }
        for external in module.externs.values() {
            write!(f, "extern [{}] @{}", word(external.effect), name(&external.name))?;
            write!(f, "{}", signature(module, &external.signature))?;
            if let Some(selector) = external.spawns {
                write!(f, " spawns #{}", name(&module.selectors[selector].name))?;
            }
            writeln!(f)?;
        }
        module.exports.iter().try_for_each(|&export| writeln!(f, "export @{}", name(&module.functions[export].name)))
    }
}

fn write_class(f: &mut Formatter, module: &Module, declared: &Class) -> fmt::Result {
    write!(f, "class ")?;
    if declared.kind != ClassKind::Instance {
        write!(f, "[{}] ", word(declared.kind))?;
    }
    write!(f, "${}", name(&declared.name))?;
    if let Some(superclass) = declared.superclass {
        write!(f, ": {}", class(module, superclass))?;
    }
    if !declared.unions.is_empty() {
        write!(f, " in {}", declared.unions.iter().map(|&union| class(module, union)).format(", "))?;
    }
    if declared.span.is_user() {
        write!(f, "{}", sources::position(&module.sources, declared.span))?;
    }

    let function = |id: FuncId| name(&module.functions[id].name);
    let fields = declared.fields.iter().map(|&field| &module.fields[field]);
    let members = (fields.map(|field| format!("field {}: {}", name(&field.name), layout(module, field.layout))))
        .chain(declared.element.map(|element| format!("elements {}", layout(module, element))))
        .chain(declared.deinit.map(|deinit| format!("deinit @{}", function(deinit))))
        .chain((declared.methods.iter()).map(|&(selector, method)| {
            format!("method #{} = @{}", name(&module.selectors[selector].name), function(method))
        }))
        .join("\n  ");
    if members.is_empty() { writeln!(f, " {{}}") } else { writeln!(f, " {{\n  {members}\n}}") }
}

pub(super) fn word(choice: impl Into<&'static str>) -> &'static str {
    choice.into()
}

pub(super) fn quoted(text: &str) -> impl Display {
    from_fn(move |f| f.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?))
}

/// A name, in quotes unless it is a plain word that cannot be mistaken for a type.
pub(super) fn name(text: &str) -> impl Display {
    let is_word =
        text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_reserved = SCALARS.iter().any(|scalar| scalar.0 == text) || text.parse::<Strength>().is_ok();
    from_fn(move |f| if is_word && !is_reserved { f.write_str(text) } else { quoted(text).fmt(f) })
}

pub(super) fn class(module: &Module, class: ClassId) -> impl Display {
    from_fn(move |f| write!(f, "${}", name(&module.classes[class].name)))
}

fn layout(module: &Module, layout: LayoutId) -> impl Display {
    from_fn(move |f| match &module.layouts[layout] {
        Layout::Slot(slot) => write_type(f, module, *slot),
        Layout::Record { name: record, .. } => name(record).fmt(f),
    })
}

/// A type as the text form writes it.
pub fn ty(module: &Module, ty: Type) -> impl Display {
    from_fn(move |f| write_type(f, module, ty))
}

fn write_type(f: &mut Formatter, module: &Module, ty: Type) -> fmt::Result {
    match ty {
        Type::Addr(pointee) => write!(f, "*{}", layout(module, pointee)),
        Type::Ref(reference) => {
            if reference.strength != Strength::Strong {
                write!(f, "{} ", word(reference.strength))?;
            }
            write!(f, "{}{}", class(module, reference.class), if reference.nullable { "?" } else { "" })
        }
        scalar => SCALARS.iter().filter(|entry| entry.1 == scalar).try_for_each(|entry| f.write_str(entry.0)),
    }
}

fn params<'a>(module: &'a Module, params: &'a [Param]) -> impl Display {
    params.iter().format_with(", ", |param, write| match param.ownership {
        Ownership::Trivial => write(&ty(module, param.ty)),
        ownership => write(&format_args!("@{} {}", word(ownership), ty(module, param.ty))),
    })
}

pub(super) fn results<'a>(module: &'a Module, results: &'a [Param]) -> impl Display {
    from_fn(move |f| if results.is_empty() { Ok(()) } else { write!(f, " -> ({})", params(module, results)) })
}

pub(crate) fn signature<'a>(module: &'a Module, signature: &'a Signature) -> impl Display {
    from_fn(move |f| write!(f, "({}){}", params(module, &signature.params), results(module, &signature.results)))
}
