//! Inserts and elides reference counting in Arclight's ownership IR.
