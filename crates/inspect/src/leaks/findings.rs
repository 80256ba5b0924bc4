//! The causes that make a check fail, in one shape whatever their kind.

use std::collections::BTreeSet;

use arclight_ir::SourceMap;
use itertools::Itertools;
use serde::Serialize;

use super::text::{self, list};
use super::{Action, Alive, Census, Cycle, Fix, Held, Leaks, Link, Loss, Path, Standing, Unbalanced};

/// One reason why class instances are never freed.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// What sort of reason it is.
    pub kind: FindingKind,
    /// The reason, in a line.
    pub title: String,
    /// The same for the same mistake in another run or test. It has no line or object numbers.
    pub key: String,
    /// The class instances that it keeps alive.
    pub instances: Census,
    /// For a cycle, one fix for each loop. For a holder, how to end it, and then what to capture weakly instead.
    pub fixes: Vec<Fix>,
    /// The references that keep them.
    pub path: Option<Path>,
    #[serde(skip)]
    pub(super) cause: Cause,
}

/// The kinds of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    /// Objects that hold each other, and have leaked or are held.
    Cycle,
    /// A retain that nothing balanced.
    UnbalancedRetain,
    /// Something that will never let go.
    Held,
    /// A root or pending work that keeps an object which was expected to be freed.
    NotFreed,
}

/// What a finding was made from.
#[derive(Clone, Debug)]
pub(super) enum Cause {
    Cycle(Cycle),
    Unbalanced(Unbalanced),
    Holder(Box<Held>),
    Root(Alive),
}

impl Leaks {
    /// Whether any class instance leaked, is held, or was expected to be freed and is not.
    pub fn found_any(&self) -> bool {
        !self.leaked.is_empty() || !self.held.is_empty() || !self.not_freed.is_empty()
    }

    /// Every cause of that.
    pub fn findings(&self) -> Vec<Finding> {
        let is_unexpected = |census: &Census| census.keys().any(|class| self.not_freed.contains_key(class));
        let latent = self.latent_cycles.iter();
        let latent = latent.filter(|cycle| cycle.standing == Standing::Held || is_unexpected(&instances(&cycle.loss)));
        let others = self.pending_work.iter().chain(&self.latent_holders).filter(|it| is_unexpected(&it.instances));
        let roots = self.alive.iter().flatten().filter(|alive| self.not_freed.contains_key(&alive.class));
        let findings = (self.cycles.iter().map(of_cycle))
            .chain(self.unbalanced.iter().map(of_retain))
            .chain(self.holders.iter().map(|held| of_holder(held, FindingKind::Held, &self.sources)))
            .chain(roots.map(of_root))
            .chain(others.map(|held| of_holder(held, FindingKind::NotFreed, &self.sources)))
            .chain(latent.map(of_cycle));
        findings.filter(|finding| !finding.instances.is_empty()).collect()
    }
}

impl Finding {
    /// Whether the same edits mend both.
    pub fn is_like(&self, other: &Self) -> bool {
        let places = |it: &Self| it.fixes.iter().map(|fix| (fix.file.clone(), fix.line)).collect::<BTreeSet<_>>();
        self.key == other.key && places(self) == places(other)
    }
}

fn instances(loss: &Loss) -> Census {
    let mut all = loss.members.clone();
    loss.hanging.iter().for_each(|(class, count)| *all.entry(class.clone()).or_default() += count);
    all
}

/// `Clock` for `Clock#2` and `Clock<Int>#1`, and `Closure` for `Closure@18#1`.
fn class_of(object: &str) -> &str {
    object.split(['#', '@', '<', '/']).next().unwrap_or(object)
}

fn of_cycle(cycle: &Cycle) -> Finding {
    Finding {
        kind: FindingKind::Cycle,
        title: text::cycle_heading(cycle),
        key: format!("cycle: {}", cycle.loops.iter().map(|way| closing(&way.path)).sorted().dedup().format("; ")),
        instances: instances(&cycle.loss),
        fixes: cycle.loops.iter().map(|way| way.fix.clone()).collect(),
        path: cycle.loops.first().map(|way| way.path.clone()),
        cause: Cause::Cycle(cycle.clone()),
    }
}

/// The end of a loop, where its fix is: `Cart.onChange captures self -> Badge`. The rest of the loop is left out, since
/// one mistake closes many loops.
fn closing(path: &Path) -> String {
    let name = |link: &Link| link.via.split(['.', '[']).next().unwrap_or_default().to_owned();
    let field = path.edges.iter().rev().find(|link| !link.is_capture);
    let field = field.map(|link| format!("{}.{}", class_of(link.from.as_deref().unwrap_or_default()), name(link)));
    let capture = path.edges.last().filter(|link| link.is_capture).map(|link| format!("captures {}", name(link)));
    let target = path.edges.last().map(|link| format!("-> {}", class_of(&link.to)));
    [field, capture, target].into_iter().flatten().join(" ")
}

fn of_retain(retain: &Unbalanced) -> Finding {
    let Unbalanced { file, line, advice, .. } = retain.clone();
    let subject = class_of(&retain.example).to_owned();
    Finding {
        kind: FindingKind::UnbalancedRetain,
        title: text::retain_heading(retain),
        key: format!("unbalanced retain of {subject}"),
        instances: instances(&retain.loss),
        fixes: vec![Fix { action: Action::Release, subject, file, line, advice }],
        path: None,
        cause: Cause::Unbalanced(retain.clone()),
    }
}

fn of_holder(held: &Held, kind: FindingKind, sources: &SourceMap) -> Finding {
    let nearest = held.path.edges.last().map_or("", |link| class_of(&link.to));
    Finding {
        kind,
        title: text::holder_heading(held, sources),
        key: format!("{} holds {nearest}", held.holder),
        instances: held.instances.clone(),
        fixes: [&held.fix].into_iter().chain(&held.capture_fixes).cloned().collect(),
        path: Some(held.path.clone()),
        cause: Cause::Holder(Box::new(held.clone())),
    }
}

fn of_root(alive: &Alive) -> Finding {
    let (instances, root) = (Census::from([(alive.class.clone(), alive.count)]), &alive.path.edges[0].via);
    let root = root.split('[').next().unwrap_or(root);
    Finding {
        kind: FindingKind::NotFreed,
        title: format!("`{root}` keeps {}", list(&instances)),
        key: format!("{root} keeps {} through {}", alive.class, alive.fix.subject),
        instances,
        fixes: vec![alive.fix.clone()],
        path: Some(alive.path.clone()),
        cause: Cause::Root(alive.clone()),
    }
}
