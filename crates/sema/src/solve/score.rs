//! What a solution gives up, in the order in which swiftc minds it.

use std::ops::{Add, AddAssign, Sub};

/// A row of counters packed into one number, so that one of a kind outweighs any number of the kinds below it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) struct Score(u128);

impl Score {
    pub const ZERO: Score = Score(0);
    /// A function that is named and not called.
    pub const UNAPPLIED: Score = Score(1);
    /// An argument that becomes a pointer.
    pub const TO_POINTER: Score = Score(1 << 6);
    /// A value that becomes an `Any`.
    pub const TO_ANY: Score = Score(1 << 10);
    /// A value that becomes an optional.
    pub const WRAP: Score = Score(1 << 26);
    /// A collection whose elements are converted one by one.
    pub const COLLECTION_UPCAST: Score = Score(1 << 42);
    /// A literal that does not get its default type.
    pub const OTHER_LITERAL_TYPE: Score = Score(1 << 52);
    /// A closure whose result is ignored, or a function whose parameters stand for one tuple.
    pub const FUNCTION_CONVERSION: Score = Score(1 << 70);
    /// A value that becomes an `AnyHashable`.
    pub const TO_HASHABLE: Score = Score(1 << 80);
    /// A `CGFloat` that becomes a `Double`. The other way counts twice.
    pub const TO_DOUBLE: Score = Score(1 << 85);
    /// A `T!` that is unwrapped.
    pub const FORCE: Score = Score(1 << 92);
    /// A `.name` that is found in the payload of the optional that is expected.
    pub const THROUGH_OPTIONAL: Score = Score(1 << 102);
    /// A declaration marked `@_disfavoredOverload`.
    pub const DISFAVORED: Score = Score(1 << 112);
    /// A trailing closure that goes to the first parameter that could take it, where a later one could too.
    pub const FORWARD_TRAILING_CLOSURE: Score = Score(1 << 118);
    /// A synchronous overload in async code, or a synchronous function where an async one is expected.
    pub const SYNC_IN_ASYNC: Score = Score(1 << 122);
    /// An async overload in synchronous code.
    pub const ASYNC_IN_SYNC: Score = Score(1 << 126);
    /// More than any solution has.
    pub const UNLIMITED: Score = Score(u128::MAX);

    /// Whether the counter of `kind` is above zero. `above` is the next kind up.
    pub fn counts(self, kind: Score, above: Score) -> bool {
        self.0 % above.0 >= kind.0
    }

    /// The lowest score that is worse than this one.
    pub fn next(self) -> Score {
        self + Score(1)
    }
}

impl Add for Score {
    type Output = Score;

    fn add(self, other: Score) -> Score {
        Score(self.0.saturating_add(other.0))
    }
}

impl Sub for Score {
    type Output = Score;

    fn sub(self, other: Score) -> Score {
        Score(self.0.saturating_sub(other.0))
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        *self = *self + other;
    }
}
