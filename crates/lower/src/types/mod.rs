//! How each concrete type is spread over IR values, memory and classes.

mod bytes;
mod classes;
mod enums;
mod limits;
mod shape;
mod swift_layout;

pub use classes::{Classes, FieldInfo};
pub use enums::{CaseForm, EnumForm};
pub use shape::{Form, Number, Shapes, Stored};
