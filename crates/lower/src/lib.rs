//! Lowers Arclight's typed Swift tree to uncounted ownership IR.
