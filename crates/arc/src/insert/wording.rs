//! The remark on each copy and destroy.

use arclight_ir::*;

use crate::Notes;
use crate::notes::{callee_name, describe};

/// Where a count is needed.
#[derive(Clone, Copy)]
pub(super) enum Site {
    /// The instruction's result is owned.
    Read(Inst),
    /// The instruction consumes an operand.
    Operand(Inst),
    /// The branch passes a value to this owned parameter.
    Merge(Inst, Value),
}

impl Site {
    pub fn inst(self) -> Inst {
        let (Self::Read(inst) | Self::Operand(inst) | Self::Merge(inst, _)) = self;
        inst
    }
}

pub(super) fn copy(module: &Module, function: &Function, notes: &Notes, value: Value, site: Site) -> Remark {
    let name = |value| describe(module, function, value);
    let data = &function.insts[site.inst()];
    let stays = || match function.ownership(value) {
        Ownership::Owned => format!("`{}` stays alive after this", name(value)),
        _ if function.params().contains(&value) => format!("the caller keeps its own reference to `{}`", name(value)),
        _ => format!("`{}` is also still held where it came from", name(value)),
    };
    let (subject, cause, obstacle) = match (site, data.op) {
        (Site::Read(_), Op::Weaken) => (name(value), format!("makes a new reference to `{}`", name(value)), None),
        (Site::Read(load), _) if notes.is_read_back(function, load) => {
            let because =
                notes.obstacle(function, value).map(|obstacle| format!(", and {obstacle}")).unwrap_or_default();
            (
                name(data.args[0]),
                format!("stores `{}` in `{}`", name(value), name(data.args[0])),
                Some(stays() + &because),
            )
        }
        (Site::Read(_), op) => {
            let source = if op.is_call() { callee_name(module, op).into() } else { name(data.args[0]) };
            let cause =
                if op.is_call() { format!("keeps the result of `{source}`") } else { format!("reads `{source}`") };
            (source, cause, notes.obstacle(function, value))
        }
        (Site::Merge(_, param), _) => (
            name(param),
            match name(param) == name(value) {
                true => format!("carries `{}` on to where paths meet", name(value)),
                false => format!("`{}` becomes `{}`", name(value), name(param)),
            },
            notes.obstacle(function, param).or_else(|| Some(stays())),
        ),
        (_, Op::Init | Op::Assign) => {
            (name(data.args[1]), format!("stores `{}` in `{}`", name(value), name(data.args[1])), Some(stays()))
        }
        (_, Op::Return) => (name(value), format!("returns `{}`", name(value)), Some(stays())),
        (_, Op::BeginCow(_)) => (name(value), format!("tests whether `{}` is shared", name(value)), Some(stays())),
        (_, Op::MoveValue) => match notes.obstacle(function, data.results[0]) {
            None => (name(value), format!("passes `{}`", name(value)), None),
            obstacle => (name(value), format!("keeps `{}` on this path", name(value)), obstacle),
        },
        (_, op) => (name(value), format!("hands `{}` to `{}`", name(value), callee_name(module, op)), Some(stays())),
    };
    Remark { subject, cause, obstacle: obstacle.filter(|_| notes.is_optimising) }
}

pub(super) fn overwrite(module: &Module, function: &Function, address: Value) -> Remark {
    let subject = describe(module, function, address);
    Remark { cause: format!("`{subject}` lets go of what it held"), subject, obstacle: None }
}

pub(super) fn destroy(module: &Module, function: &Function, value: Value, last_use: Inst) -> Remark {
    let subject = describe(module, function, value);
    let is_taken = function.def_inst(value).is_some_and(|data| data.op == Op::Take);
    let cause = match function.insts[last_use].op {
        _ if is_taken => format!("`{subject}` lets go of what it held"),
        Op::EndLifetime if function.values[value].name.is_some() => format!("`{subject}` ends here"),
        Op::EndLifetime => format!("the temporary `{subject}` ends here"),
        op if op.is_terminator() => format!("`{subject}` is not used on this path"),
        _ => format!("last use of `{subject}`"),
    };
    Remark { subject, cause, obstacle: None }
}
