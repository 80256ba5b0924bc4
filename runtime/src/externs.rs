//! Rust functions that a program may call.
//!
//! Arguments and results travel as words in the caller's [`Context`], so one calling convention serves every signature.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::guards::mistake;
use crate::{Context, Site, Stop, TrapKind};

/// The most words that an extern or an exported function takes, and the most that it gives.
pub const MAX_WORDS: usize = 32;

/// Named Rust functions. The compiler checks each signature against the program's declaration.
///
/// ```
/// use arclight_runtime::{Context, Externs, Stop, TrapKind};
///
/// let mut externs = Externs::standard();
/// externs.define("div_mod", |_: &mut Context, a: i64, b: i64| match b {
///     0 => Err(Stop::trap(TrapKind::Divide, format!("cannot divide {a} by zero"))),
///     _ => Ok((a / b, a % b)),
/// });
/// assert_eq!(externs.get("div_mod").unwrap().results.len(), 2);
/// ```
#[derive(Clone, Default)]
pub struct Externs(FxHashMap<String, Extern>);

impl Externs {
    /// The functions that Arclight's own prelude calls.
    pub fn standard() -> Self {
        let mut externs = Self::default();
        crate::library::register(&mut externs);
        crate::threads::register(&mut externs);
        externs
    }

    /// Adds or replaces a function of the form `Fn(&mut Context, A, B, ..) -> Result<R, Stop>`, whose arguments and
    /// result are [`Words`]. A panic in it becomes a trap.
    pub fn define<Args: Words, F: ExternFn<Args>>(&mut self, name: &str, function: F) {
        let (mut params, mut results) = (Vec::new(), Vec::new());
        Args::kinds(&mut params);
        F::Output::kinds(&mut results);
        assert!(params.len().max(results.len()) <= MAX_WORDS, "`{name}` has too many arguments or results");
        let code = shim::<Args, F> as *const () as usize;
        self.0.insert(name.to_owned(), Extern { params, results, code, function: Arc::new(function) });
    }

    /// Every function with its name, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Extern)> {
        self.0.iter().map(|(name, function)| (name.as_str(), function))
    }

    /// The function with this name.
    pub fn get(&self, name: &str) -> Option<&Extern> {
        self.0.get(name)
    }
}

/// A registered function.
#[derive(Clone)]
pub struct Extern {
    /// What it takes.
    pub params: Vec<WordKind>,
    /// What it gives.
    pub results: Vec<WordKind>,
    code: usize,
    function: Arc<dyn Any + Send + Sync>,
}

impl Extern {
    /// The address of a C function that takes the context, the frame pointer, the site and [`Extern::state`].
    pub fn code(&self) -> usize {
        self.code
    }

    /// The address of what the function captured. It is valid while a clone of this value lives.
    pub fn state(&self) -> usize {
        Arc::as_ptr(&self.function).cast::<()>() as usize
    }
}

extern "C" fn shim<Args: Words, F: ExternFn<Args>>(context: &mut Context, frame: usize, site: Site, function: &F) {
    context.serve(frame, site, |context| {
        let call = || {
            let arguments = if context.is_guarded() { read_guarded(context)? } else { read(context) };
            function.call(context, arguments)?.write(&mut Writer(context.words.iter_mut()));
            Ok(())
        };
        catch_unwind(AssertUnwindSafe(call)).map_err(panic_trap)?
    });
}

#[inline(always)]
fn read<Args: Words>(context: &Context) -> Args {
    Args::read(&mut Reader { words: context.words.iter(), guards: None })
}

#[cold]
#[inline(never)]
fn read_guarded<Args: Words>(context: &Context) -> Result<Args, Stop> {
    let mut verdict = Ok(());
    let arguments = Args::read(&mut Reader { words: context.words.iter(), guards: Some((context, &mut verdict)) });
    verdict.map(|()| arguments)
}

#[cold]
pub(crate) fn panic_trap(payload: Box<dyn Any + Send>) -> Stop {
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Stop::trap(TrapKind::Fatal, format!("a host function panicked: {}", text.unwrap_or("no message")))
}

/// A Rust function or closure that can be an extern; see [`Externs::define`].
pub trait ExternFn<Args>: Send + Sync + 'static {
    /// What it gives when it does not end the run.
    type Output: Words;

    /// Calls it.
    fn call(&self, context: &mut Context, arguments: Args) -> Result<Self::Output, Stop>;
}

/// What one word holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum WordKind {
    Bool,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    Reference,
    Address,
}

impl WordKind {
    /// Such as `(i64, reference) -> (bool)`.
    pub fn signature(params: &[Self], results: &[Self]) -> String {
        let list = |kinds: &[Self]| kinds.iter().map(<&str>::from).collect::<Vec<_>>().join(", ");
        if results.is_empty() {
            format!("({})", list(params))
        } else {
            format!("({}) -> ({})", list(params), list(results))
        }
    }
}

/// A Rust value that stands for a run of flattened IR values. A struct can delegate to the tuple of its fields.
pub trait Words: Sized {
    /// Appends the kind of each word.
    fn kinds(kinds: &mut Vec<WordKind>);
    /// Takes the value from the next arguments.
    fn read(reader: &mut Reader<'_>) -> Self;
    /// Gives the value as the next results.
    fn write(self, writer: &mut Writer<'_>);
}

/// The arguments that have not been read yet.
pub struct Reader<'a> {
    words: std::slice::Iter<'a, u64>,
    /// In a guarded run, its context and the first mistake in the arguments. If there is one, the extern is not called.
    guards: Option<(&'a Context, &'a mut Result<(), Stop>)>,
}

impl Reader<'_> {
    /// In a guarded run whose earlier arguments were sound, checks the one that was just read.
    #[inline(always)]
    pub(crate) fn guard<T>(&mut self, check: impl FnOnce(&Context) -> Result<T, Stop>) -> Option<T> {
        let (context, verdict) = self.guards.as_mut().filter(|(_, verdict)| verdict.is_ok())?;
        check(context).map_err(|mistake| **verdict = Err(mistake)).ok()
    }

    /// The read is volatile so that it is not merged with the next. A load that spans two fresh stores stalls.
    #[inline]
    fn word(&mut self) -> u64 {
        let word = self.words.next().expect("signatures are checked");
        // SAFETY: the pointer comes from a reference.
        unsafe { std::ptr::read_volatile(word) }
    }
}

/// The results that have not been written yet.
pub struct Writer<'a>(std::slice::IterMut<'a, u64>);

/// Any reference, as its bare word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference(pub i64);

/// An `inout` argument. A record's parts are in order, each at its natural alignment, as in a `repr(C)` struct.
pub struct Address<T>(usize, PhantomData<*mut T>);

impl<T> Address<T> {
    /// The memory, which is the callee's until it returns.
    pub fn as_ptr(&self) -> *mut T {
        self.0 as *mut T
    }
}

impl<T> Words for Address<T> {
    fn kinds(kinds: &mut Vec<WordKind>) {
        kinds.push(WordKind::Address);
    }

    #[inline]
    fn read(reader: &mut Reader<'_>) -> Self {
        let address = Self(usize::read(reader), PhantomData);
        reader.guard(|context| match address.as_ptr().is_aligned() {
            true => context.writable(address.as_ptr().cast(), size_of::<T>()),
            false => Err(mistake("an extern was given an address that is not aligned")),
        });
        address
    }

    #[inline]
    fn write(self, writer: &mut Writer<'_>) {
        self.0.write(writer);
    }
}

/// An `inout` argument that is the first of any number of bytes, or of none. Unlike an [`Address`] it has not been
/// guarded: that is for [`Context::readable`] or [`Context::writable`].
pub(crate) struct FirstByte(pub *mut u8);

macro_rules! one_word {
    ($($ty:ty: $kind:ident, |$word:ident| $from_word:expr, |$value:ident| $to_word:expr;)*) => {$(
        impl Words for $ty {
            fn kinds(kinds: &mut Vec<WordKind>) {
                kinds.push(WordKind::$kind);
            }

            #[inline]
            fn read(reader: &mut Reader<'_>) -> Self {
                let $word = reader.word();
                $from_word
            }

            #[inline]
            fn write(self, writer: &mut Writer<'_>) {
                let $value = self;
                *writer.0.next().expect("signatures are checked") = $to_word;
            }
        }
    )*};
}

one_word! {
    bool: Bool, |word| word != 0, |value| value.into();
    u8: I8, |word| word as u8, |value| value.into();
    i8: I8, |word| word as i8, |value| value as u64;
    u16: I16, |word| word as u16, |value| value.into();
    i16: I16, |word| word as i16, |value| value as u64;
    u32: I32, |word| word as u32, |value| value.into();
    i32: I32, |word| word as i32, |value| value as u64;
    u64: I64, |word| word, |value| value;
    i64: I64, |word| word as i64, |value| value as u64;
    usize: I64, |word| word as usize, |value| value as u64;
    f32: F32, |word| f32::from_bits(word as u32), |value| value.to_bits().into();
    f64: F64, |word| f64::from_bits(word), |value| value.to_bits();
    Reference: Reference, |word| Reference(word as i64), |value| value.0 as u64;
    FirstByte: Address, |word| FirstByte(word as *mut u8), |value| value.0 as u64;
}

macro_rules! tuples {
    ($(($($part:ident)*))*) => {$(
        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        impl<$($part: Words),*> Words for ($($part,)*) {
            fn kinds(kinds: &mut Vec<WordKind>) {
                $($part::kinds(kinds);)*
            }

            #[inline]
            fn read(reader: &mut Reader<'_>) -> Self {
                ($($part::read(reader),)*)
            }

            #[inline]
            fn write(self, writer: &mut Writer<'_>) {
                let ($($part,)*) = self;
                $($part.write(writer);)*
            }
        }

        #[allow(non_snake_case)]
        impl<Function, Output: Words, $($part),*> ExternFn<($($part,)*)> for Function
        where
            Function: Fn(&mut Context, $($part),*) -> Result<Output, Stop> + Send + Sync + 'static,
        {
            type Output = Output;

            #[inline]
            fn call(&self, context: &mut Context, ($($part,)*): ($($part,)*)) -> Result<Output, Stop> {
                self(context, $($part),*)
            }
        }
    )*};
}

tuples! { () (A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H) }
