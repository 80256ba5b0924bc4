//! Tokens.

use crate::ast::Fixity;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Tok,
    pub spacing: Spacing,
    pub start: u32,
    pub end: u32,
}

/// What separates a token from the one before it. Comments count as space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spacing {
    Joined,
    Space,
    Newline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tok {
    /// Also contextual keywords, `$0` and names in backticks.
    Ident,
    Keyword(Kw),
    /// `#name`
    Pound,
    Int,
    Float,
    /// A string is `Quote`, `Text`, any number of `( … ) Text`, and `Unquote`.
    Quote,
    /// Its decoded text is in the lexer, under the token's start.
    Text,
    Unquote,
    /// The fixity is the one that the surrounding whitespace gives.
    Operator(Fixity),
    /// A `?` joined to what precedes it.
    PostfixQuestion,
    /// A `!` joined to what precedes it.
    PostfixBang,
    /// The `?` of the ternary operator.
    Question,
    Equals,
    Arrow,
    Dot,
    Comma,
    Colon,
    Semicolon,
    At,
    Backslash,
    Underscore,
    LParen,
    RParen,
    LBracket,
    RBracket,
    LBrace,
    RBrace,
    /// Already reported.
    Error,
    Eof,
}

/// The reserved words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kw {
    As,
    Associatedtype,
    Break,
    Case,
    Catch,
    Class,
    Continue,
    Default,
    Defer,
    Deinit,
    Do,
    Else,
    Enum,
    Extension,
    Fallthrough,
    False,
    Fileprivate,
    For,
    Func,
    Guard,
    If,
    Import,
    In,
    Init,
    Inout,
    Internal,
    Is,
    Let,
    Nil,
    Operator,
    Precedencegroup,
    Private,
    Protocol,
    Public,
    Repeat,
    Rethrows,
    Return,
    SelfValue,
    Static,
    Struct,
    Subscript,
    Super,
    Switch,
    Throw,
    Throws,
    True,
    Try,
    Typealias,
    Var,
    Where,
    While,
}

impl Token {
    pub fn starts_line(self) -> bool {
        self.spacing == Spacing::Newline
    }

    pub fn is_joined(self) -> bool {
        self.spacing == Spacing::Joined
    }

    pub fn text(self, source: &str) -> &str {
        &source[self.start as usize..self.end as usize]
    }
}

impl Tok {
    pub fn of_word(word: &str) -> Tok {
        Tok::Keyword(match word {
            "as" => Kw::As,
            "associatedtype" => Kw::Associatedtype,
            "break" => Kw::Break,
            "case" => Kw::Case,
            "catch" => Kw::Catch,
            "class" => Kw::Class,
            "continue" => Kw::Continue,
            "default" => Kw::Default,
            "defer" => Kw::Defer,
            "deinit" => Kw::Deinit,
            "do" => Kw::Do,
            "else" => Kw::Else,
            "enum" => Kw::Enum,
            "extension" => Kw::Extension,
            "fallthrough" => Kw::Fallthrough,
            "false" => Kw::False,
            "fileprivate" => Kw::Fileprivate,
            "for" => Kw::For,
            "func" => Kw::Func,
            "guard" => Kw::Guard,
            "if" => Kw::If,
            "import" => Kw::Import,
            "in" => Kw::In,
            "init" => Kw::Init,
            "inout" => Kw::Inout,
            "internal" => Kw::Internal,
            "is" => Kw::Is,
            "let" => Kw::Let,
            "nil" => Kw::Nil,
            "operator" => Kw::Operator,
            "precedencegroup" => Kw::Precedencegroup,
            "private" => Kw::Private,
            "protocol" => Kw::Protocol,
            "public" => Kw::Public,
            "repeat" => Kw::Repeat,
            "rethrows" => Kw::Rethrows,
            "return" => Kw::Return,
            "static" => Kw::Static,
            "struct" => Kw::Struct,
            "subscript" => Kw::Subscript,
            "super" => Kw::Super,
            "switch" => Kw::Switch,
            "throw" => Kw::Throw,
            "throws" => Kw::Throws,
            "true" => Kw::True,
            "try" => Kw::Try,
            "typealias" => Kw::Typealias,
            "var" => Kw::Var,
            "where" => Kw::Where,
            "while" => Kw::While,
            "self" => Kw::SelfValue,
            "_" => return Tok::Underscore,
            _ => return Tok::Ident,
        })
    }

    pub fn opens_group(self) -> bool {
        matches!(self, Tok::LParen | Tok::LBracket | Tok::LBrace)
    }

    pub fn closes_group(self) -> bool {
        matches!(self, Tok::RParen | Tok::RBracket | Tok::RBrace)
    }

    /// Whether the token may be an argument label, as nearly every keyword may.
    pub fn is_label(self) -> bool {
        matches!(self, Tok::Ident | Tok::Underscore | Tok::Keyword(_)) && self != Tok::Keyword(Kw::Inout)
    }
}

impl Kw {
    /// Whether the word begins a declaration, as its keyword or as a modifier.
    pub fn starts_declaration(self) -> bool {
        use Kw::*;
        matches!(
            self,
            Associatedtype
                | Case
                | Class
                | Deinit
                | Enum
                | Extension
                | Fileprivate
                | Func
                | Import
                | Init
                | Internal
                | Let
                | Operator
                | Precedencegroup
                | Private
                | Protocol
                | Public
                | Static
                | Struct
                | Subscript
                | Typealias
                | Var
        )
    }

    pub fn starts_statement(self) -> bool {
        use Kw::*;
        matches!(
            self,
            Break | Continue | Defer | Do | Fallthrough | For | Guard | If | Repeat | Return | Switch | Throw | While
        )
    }
}
