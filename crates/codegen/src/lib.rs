//! Compiles Arclight's lowered IR to machine code with Cranelift.
