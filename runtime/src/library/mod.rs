//! The externs that Arclight's prelude calls.

use crate::Externs;

pub(crate) fn register(_externs: &mut Externs) {}
