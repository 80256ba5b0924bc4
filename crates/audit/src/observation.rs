//! What a run can be seen to do.

use std::fmt;

use arclight_ir::Name;
use arclight_runtime::Site;

/// How much of some output a message quotes.
const MAX_QUOTED: usize = 60;

/// A thing that a run did, and the user's instruction that it did it for.
#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub event: Event,
    /// [`Site::NONE`] for input and output.
    pub site: Site,
}

/// Two runs agree while their events are equal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    /// The deinit that the subject's class declares starts.
    Deinit(Subject),
    /// A weak or unowned reference is read.
    Read(Option<Subject>),
    /// The program asks whether a reference is the only one, and gets this answer.
    Unique(Option<Subject>, bool),
    /// A variable that may hold an object with a deinit is about to let go of it.
    ScopeEnd,
    /// An extern with this name is called.
    Call(Name),
    Output(Vec<u8>),
    Input(Replayed<Vec<u8>>),
    /// An address, a time or a random number.
    Word(Replayed<i64>),
}

/// What the candidate takes from the reference, and so is not compared.
#[derive(Clone, Debug)]
pub(crate) struct Replayed<T>(pub T);

impl<T> PartialEq for Replayed<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The object that an event is about.
#[derive(Clone, Debug)]
pub(crate) struct Subject {
    pub class: Name,
    /// The same in both runs for the same object.
    pub label: u64,
    /// Where it was made. Each build has sites of its own.
    pub origin: Site,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        self.label == other.label && self.class == other.class
    }
}

impl From<Event> for Observation {
    fn from(event: Event) -> Self {
        Self { event, site: Site::NONE }
    }
}

impl Event {
    pub fn subject(&self) -> Option<&Subject> {
        match self {
            Self::Deinit(subject) => Some(subject),
            Self::Read(subject) | Self::Unique(subject, _) => subject.as_ref(),
            _ => None,
        }
    }
}

/// What the run does, as the rest of a sentence.
impl fmt::Display for Event {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Deinit(subject) => write!(formatter, "runs the deinit of {subject}"),
            Self::Read(Some(subject)) => write!(formatter, "finds {subject} through a weak or unowned reference"),
            Self::Read(None) => write!(formatter, "finds nil in a weak or unowned reference"),
            Self::Unique(Some(subject), true) => write!(formatter, "finds {subject} uniquely referenced"),
            Self::Unique(Some(subject), false) => write!(formatter, "finds {subject} shared"),
            Self::Unique(None, _) => write!(formatter, "tests nil for uniqueness"),
            Self::ScopeEnd => write!(formatter, "reaches the end of a variable's scope"),
            Self::Call(name) => write!(formatter, "calls the extern `{name}`"),
            Self::Output(text) => {
                let quoted = String::from_utf8_lossy(&text[..text.len().min(MAX_QUOTED)]);
                write!(formatter, "prints {quoted:?}{}", if text.len() > MAX_QUOTED { "..." } else { "" })
            }
            Self::Input(_) => write!(formatter, "reads input"),
            Self::Word(_) => write!(formatter, "looks at an address or an extern's result"),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an instance of `{}`", self.class)
    }
}
