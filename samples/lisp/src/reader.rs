//! Text to S-expressions.

use std::iter::Peekable;

use arclight_ir::Span;

use crate::Error;

const MAX_NESTING: usize = 200;

pub struct Expr<'a> {
    pub span: Span,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Atom(&'a str),
    List(Vec<Expr<'a>>),
}

pub fn read(source: &str) -> Result<Vec<Expr<'_>>, Error> {
    let mut tokens = tokens(source).peekable();
    let forms = sequence(&mut tokens, 0)?;
    tokens.next().map_or(Ok(forms), |(span, _)| Err(error(span, "this `)` closes nothing")))
}

/// Whether more text could close a `(`.
pub fn is_open(source: &str) -> bool {
    let count = |parenthesis| tokens(source).filter(|&(_, token)| token == parenthesis).count();
    count("(") > count(")")
}

/// Reads up to the end of the text, or to a `)`.
fn sequence<'a>(
    tokens: &mut Peekable<impl Iterator<Item = (Span, &'a str)>>,
    depth: usize,
) -> Result<Vec<Expr<'a>>, Error> {
    let mut items = Vec::new();
    while let Some((span, token)) = tokens.next_if(|&(_, token)| token != ")") {
        let kind = match token {
            "(" if depth == MAX_NESTING => return Err(error(span, "this is nested too deeply")),
            "(" => {
                let list = sequence(tokens, depth + 1)?;
                tokens.next().ok_or_else(|| error(span, "this `(` is never closed"))?;
                Kind::List(list)
            }
            atom => Kind::Atom(atom),
        };
        items.push(Expr { span, kind });
    }
    Ok(items)
}

fn tokens(source: &str) -> impl Iterator<Item = (Span, &str)> {
    (1..).zip(source.lines()).flat_map(|(line, text)| {
        let (mut rest, mut column) = (text.split(';').next().unwrap_or_default(), 1);
        let pieces = std::iter::from_fn(move || {
            let delimiter = rest.find(|c: char| c.is_whitespace() || "()".contains(c)).unwrap_or(rest.len());
            let (piece, span);
            (piece, rest) = rest.split_at(delimiter.max(rest.chars().next()?.len_utf8()));
            (span, column) = (Span { line, column }, column + piece.chars().count() as u32);
            Some((span, piece))
        });
        pieces.filter(|(_, piece)| !piece.trim().is_empty())
    })
}

pub fn error(span: Span, message: &str) -> Error {
    format!("{}:{}: {message}", span.line, span.column).into()
}

impl<'a> Expr<'a> {
    pub fn atom(&self) -> Result<&'a str, Error> {
        if let Kind::Atom(atom) = self.kind { Ok(atom) } else { Err(error(self.span, "expected a name")) }
    }

    pub fn list(&self) -> Result<&[Self], Error> {
        if let Kind::List(items) = &self.kind { Ok(items) } else { Err(error(self.span, "expected a list")) }
    }

    pub fn mentions(&self, name: &str) -> bool {
        match &self.kind {
            Kind::Atom(atom) => *atom == name,
            Kind::List(items) => items.iter().any(|item| item.mentions(name)),
        }
    }
}
