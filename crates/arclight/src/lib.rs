//! A reference-counting optimiser and JIT for a subset of Swift.
