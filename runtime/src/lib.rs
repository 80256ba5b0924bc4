//! Arclight's runtime: strong, unowned and weak counts, side tables, allocation and traps.
