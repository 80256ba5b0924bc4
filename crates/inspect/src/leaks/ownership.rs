//! Signs of which references are meant to own their targets. A heap does not say, so these read how it was built.

use arclight_ir::{ClassKind, Function, InstData, Op};

use super::graph::Graph;
use super::links::Hop;

/// By convention, a property whose name holds one of these points back at an owner.
const BACK_REFERENCES: [&str; 5] = ["delegate", "datasource", "parent", "owner", "prev"];

/// By convention, a collection whose name holds one of these does not own its elements.
const REGISTRIES: [&str; 4] = ["observer", "listener", "subscriber", "delegate"];

/// What is known of one link of a loop.
pub(super) struct Signs {
    /// The target was made on the line that stored it here, and for no variable, so this is its only owner.
    pub is_birthplace: bool,
    /// The target was made for a variable or a property, or to have a method called, so that may still hold it.
    pub is_held_elsewhere: bool,
    /// The target stored itself here, as `self`.
    pub is_set_to_self: bool,
    pub has_back_name: bool,
    pub has_registry_name: bool,
}

/// Where a new object first goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// To a variable, a caller or a method of its own.
    Frame,
    /// To a property or a capture.
    Field,
    /// Into a call or a collection, or nowhere.
    Passed,
}

impl Signs {
    pub fn of(graph: &Graph, hops: &[Hop]) -> Self {
        let (names, last) = (graph.names, hops[hops.len() - 1]);
        let path: String =
            hops.iter().filter_map(|hop| hop.slot(graph)).map(|slot| slot.path().to_lowercase()).collect();
        let code_at = |site| names.function(site).zip(names.instruction(site));
        let made = graph.snapshot.objects[last.edge.target as usize].site;
        let home = code_at(made).map_or(Home::Frame, |(function, data)| home(graph, function, data));
        Self {
            is_birthplace: home != Home::Frame && names.span(made).line == names.span(last.edge.site).line,
            is_held_elsewhere: home != Home::Passed,
            is_set_to_self: code_at(last.edge.site).is_some_and(|(function, data)| hands_on_self(function, data)),
            has_back_name: BACK_REFERENCES.iter().any(|word| path.contains(word)),
            has_registry_name: REGISTRIES.iter().any(|word| path.contains(word)),
        }
    }
}

fn home(graph: &Graph, function: &Function, allocation: &InstData) -> Home {
    let (module, Op::AllocRef(..), &[object]) = (graph.names.module, allocation.op, &allocation.results[..]) else {
        return Home::Frame;
    };
    let owner_kind = |address| {
        let owner = function.ty(function.base(address)).strong_class();
        owner.map(|class| module.classes[class].kind)
    };
    let mut uses = function.body().map(|(_, data)| data).filter(|data| data.operands().any(|it| it == object));
    let home = uses.find_map(|data| match data.op {
        Op::Retain | Op::Release | Op::RefElementAddr(..) => None,
        Op::Apply(callee) if data.args[0] == object && module.functions[callee].name.contains(".init(") => None,
        Op::Return if function.name.ends_with(".default") => Some(Home::Field),
        Op::Init => Some(match owner_kind(data.args[1]) {
            Some(ClassKind::Buffer) => Home::Passed,
            Some(ClassKind::Box) | None => Home::Frame,
            Some(_) => Home::Field,
        }),
        op if op.is_call() && data.args[0] != object => Some(Home::Passed),
        _ => Some(Home::Frame),
    });
    home.unwrap_or(Home::Passed)
}

/// Whether an instruction stores its function's `self`, or passes it as an argument.
fn hands_on_self(function: &Function, data: &InstData) -> bool {
    let given = if data.op.is_call() { data.args.get(1..) } else { data.args.get(..1) };
    given.unwrap_or_default().iter().any(|&value| function.values[value].name.as_deref() == Some("self"))
}
