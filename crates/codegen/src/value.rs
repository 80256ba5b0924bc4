//! What a host passes to an [`Instance`](crate::Instance), and gets back.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use arclight_ir::{ClassId, Name};

/// An argument, a result, or the contents of a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any width. A narrow one may be given with or without a sign, and comes back with one.
    Int(i64),
    /// An `f32` or an `f64`.
    Float(f64),
    /// An `i64` and the `$Bytes?` right after it, as the runtime's externs take a string. The text is copied.
    String(String),
    /// The reference to nothing.
    Nil,
    /// A negative word in the place of a reference.
    Immediate(i64),
    /// An object.
    Object(Handle),
}

impl Value {
    /// The object, if this is one.
    pub fn object(&self) -> Option<&Handle> {
        if let Self::Object(handle) = self { Some(handle) } else { None }
    }
}

macro_rules! conversions {
    ($($ty:ty => $variant:ident),*) => {$(
        impl From<$ty> for Value {
            fn from(value: $ty) -> Self {
                Self::$variant(value.to_owned())
            }
        }
    )*};
}

conversions!(bool => Bool, i64 => Int, f64 => Float, &str => String, Handle => Object, &Handle => Object);

/// A strong reference that the host holds. Clones share one count. When the last is dropped, the instance gives that
/// count up before it next does anything. Two handles are equal if they hold the same object.
#[derive(Clone)]
pub struct Handle(pub(crate) Arc<Held>);

pub(crate) struct Held {
    pub word: u64,
    pub class: ClassId,
    pub class_name: Name,
    /// Also says which instance the object is in.
    pub dropped: Arc<Dropped>,
}

/// The references that an instance has still to release, oldest first. A handle cannot do that itself, since a `deinit`
/// may write, trap or wait.
#[derive(Default)]
pub(crate) struct Dropped(Mutex<Vec<u64>>);

impl Dropped {
    pub fn take(&self) -> Vec<u64> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.dropped.0.lock().unwrap_or_else(PoisonError::into_inner).push(self.word);
    }
}

impl Handle {
    /// The name of the object's own class.
    pub fn class(&self) -> &str {
        &self.0.class_name
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.0.word == other.0.word && Arc::ptr_eq(&self.0.dropped, &other.0.dropped)
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "${}", self.class())
    }
}
