//! Inlining, devirtualising and folding for Arclight's ownership IR.
