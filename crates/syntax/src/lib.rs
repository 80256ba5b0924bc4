//! Parses Arclight's subset of Swift into a syntax tree, with error recovery.
