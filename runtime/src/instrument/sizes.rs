//! The sizes of the buffers that one place in a program makes or copies, and how they develop.

/// Fewer sizes than this say nothing about growth.
const FEWEST: u64 = 32;

/// A series of sizes in bytes, summed up as it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sizes {
    /// How many there were.
    pub count: u64,
    /// Their sum.
    pub bytes: u64,
    /// The greatest.
    pub largest: u64,
    last: u64,
    /// How many were a little greater than the one before, and how many a little smaller.
    rises: u64,
    falls: u64,
    /// The sum when the count was last a power of two.
    milestone: u64,
    /// How many doublings of the count in a row have about quadrupled the sum: up to now, and at most.
    streak: u8,
    longest_streak: u8,
}

impl Sizes {
    /// Whether the sum grows with the square of the count, because the sizes creep in one direction.
    ///
    /// Either nearly every size is a step on from the last, or doubling the count quadruples the sum. The second test
    /// finds several buffers that grow in turn. A buffer that doubles when it is full passes neither.
    pub fn is_quadratic(&self) -> bool {
        self.count >= FEWEST && (self.rises.max(self.falls) * 4 >= self.count * 3 || self.longest_streak >= 3)
    }

    pub(crate) fn push(&mut self, size: u64) {
        let is_step = size.abs_diff(self.last) * 4 <= self.last;
        self.rises += u64::from(is_step && size > self.last);
        self.falls += u64::from(is_step && size < self.last);
        (self.count, self.bytes, self.largest, self.last) =
            (self.count + 1, self.bytes + size, self.largest.max(size), size);
        if self.count.is_power_of_two() {
            let has_quadrupled = self.count >= FEWEST && (self.milestone * 3..self.milestone * 6).contains(&self.bytes);
            self.streak = if has_quadrupled { self.streak + 1 } else { 0 };
            (self.milestone, self.longest_streak) = (self.bytes, self.longest_streak.max(self.streak));
        }
    }

    /// Adds a series that ran apart from this one.
    pub fn merge(&mut self, other: &Self) {
        (self.count, self.bytes) = (self.count + other.count, self.bytes + other.bytes);
        (self.rises, self.falls) = (self.rises + other.rises, self.falls + other.falls);
        self.largest = self.largest.max(other.largest);
        self.longest_streak = self.longest_streak.max(other.longest_streak);
    }
}

#[cfg(test)]
mod tests {
    fn is_quadratic(size: impl Fn(u64) -> u64) -> bool {
        let mut sizes = super::Sizes::default();
        (0..1000).for_each(|index| sizes.push(size(index)));
        sizes.is_quadratic()
    }

    #[test]
    fn sizes_that_creep_are_quadratic() {
        assert!(is_quadratic(|index| 8 * index));
        assert!(is_quadratic(|index| 1000 - index));
        assert!(is_quadratic(|index| 5000 + index % 100));
        assert!(is_quadratic(|index| index / 10 * (1 + index % 3)));
    }

    #[test]
    fn sizes_that_stay_or_double_are_not() {
        assert!(!is_quadratic(|_| 800));
        assert!(!is_quadratic(|index| 800 + index % 2));
        assert!(!is_quadratic(|index| 4 << (index % 12)));
        assert!(!is_quadratic(|index| if index < 100 { 8 } else { 800 }));
    }
}
