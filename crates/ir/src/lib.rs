//! Arclight's ownership IR: data, builder, text form and verifier.
