//! Resolves names and checks types for Arclight's subset of Swift.
