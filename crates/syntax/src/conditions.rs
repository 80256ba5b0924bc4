//! The conditions of `#if`. They get the answers of `swiftc` 6.0.3.

use crate::MAX_NESTING;

const COMPILER_VERSION: [u32; 3] = [6, 0, 3];

/// The features that Swift 6 mode turns on.
const SWIFT_6_FEATURES: &[&str] = &[
    "BareSlashRegexLiterals",
    "ConciseMagicFile",
    "DeprecateApplicationMain",
    "DisableOutwardActorInference",
    "ForwardTrailingClosures",
    "GlobalConcurrency",
    "ImplicitOpenExistentials",
    "ImportObjcForwardDeclarations",
    "InferSendableFromCaptures",
    "IsolatedDefaultValues",
    "RegionBasedIsolation",
    "StrictConcurrency",
];

/// The attributes that packages ask `hasAttribute` about, and that the parser accepts.
const ATTRIBUTES: &[&str] =
    &["available", "backDeployed", "discardableResult", "frozen", "inlinable", "main", "preconcurrency", "retroactive"];

/// What a module is compiled with.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// The flags that are set, as by `-D DEBUG`.
    pub flags: Vec<String>,
    /// The modules for which `canImport` holds.
    pub modules: Vec<String>,
    /// The upcoming and experimental features that are turned on.
    pub features: Vec<String>,
    /// What `#if swift(...)` compares with.
    pub language: LanguageMode,
    /// What `#if os(...)` and `#if arch(...)` compare with.
    pub platform: Platform,
}

/// The machine that a program is compiled for. The default is this one.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    pub system: System,
    pub processor: Processor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    MacOs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Processor {
    X86_64,
    Arm64,
}

impl Default for Platform {
    fn default() -> Self {
        Self {
            system: if cfg!(target_os = "macos") { System::MacOs } else { System::Linux },
            processor: if cfg!(target_arch = "aarch64") { Processor::Arm64 } else { Processor::X86_64 },
        }
    }
}

impl System {
    /// What `#if os` calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::MacOs => "macOS",
        }
    }

    /// What a program imports its C library as.
    pub fn c_library(self) -> &'static str {
        match self {
            Self::Linux => "Glibc",
            Self::MacOs => "Darwin",
        }
    }
}

/// The argument of `swiftc -swift-version`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LanguageMode {
    V4,
    V4_2,
    #[default]
    V5,
    V6,
}

impl LanguageMode {
    pub(crate) fn version(self) -> [u32; 3] {
        match self {
            Self::V4 => [4, 1, 50],
            Self::V4_2 => [4, 2, 0],
            Self::V5 => [5, 10, 0],
            Self::V6 => COMPILER_VERSION,
        }
    }
}

impl Conditions {
    /// The value of a condition from which spaces and comments are gone; `None` if it is malformed.
    pub(crate) fn evaluate(&self, text: &str) -> Option<bool> {
        let mut condition = Condition { conditions: self, rest: text };
        condition.disjunction(0).filter(|_| condition.rest.is_empty())
    }

    pub(crate) fn has_feature(&self, name: &str) -> bool {
        self.features.iter().any(|feature| feature == name)
            || (self.language == LanguageMode::V6 && SWIFT_6_FEATURES.contains(&name))
    }

    fn has_flag(&self, name: &str) -> bool {
        name == "true" || self.flags.iter().any(|flag| flag == name)
    }

    fn test(&self, name: &str, argument: &str) -> Option<bool> {
        let Platform { system, processor } = self.platform;
        Some(match name {
            "os" => argument == system.name() || (system, argument) == (System::MacOs, "OSX"),
            "arch" => argument == if processor == Processor::Arm64 { "arm64" } else { "x86_64" },
            // A submodule or a `_version:` may follow the module's name.
            "canImport" => self.modules.iter().any(|module| argument.split(['.', ',']).next() == Some(module)),
            "swift" => version_test(self.language.version(), argument)?,
            "compiler" => version_test(COMPILER_VERSION, argument)?,
            "hasFeature" => self.has_feature(argument),
            "hasAttribute" => ATTRIBUTES.contains(&argument),
            "_endian" => argument == "little",
            "_pointerBitWidth" => argument == "_64",
            "_runtime" => matches!(argument, "_Native" | "_multithreaded"),
            "targetEnvironment" | "_ptrauth" => false,
            _ => return None,
        })
    }
}

/// A cursor in a condition's text.
struct Condition<'t> {
    conditions: &'t Conditions,
    rest: &'t str,
}

impl Condition<'_> {
    fn disjunction(&mut self, depth: u32) -> Option<bool> {
        let mut holds = self.conjunction(depth)?;
        while self.eat("||") {
            holds |= self.conjunction(depth)?;
        }
        Some(holds)
    }

    fn conjunction(&mut self, depth: u32) -> Option<bool> {
        let mut holds = self.term(depth)?;
        while self.eat("&&") {
            holds &= self.term(depth)?;
        }
        Some(holds)
    }

    fn term(&mut self, depth: u32) -> Option<bool> {
        if depth > MAX_NESTING {
            return None;
        }
        if self.eat("!") {
            return Some(!self.term(depth + 1)?);
        }
        if self.eat("(") {
            return self.disjunction(depth + 1).filter(|_| self.eat(")"));
        }
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find(['(', ')', '&', '|']).unwrap_or(self.rest.len()));
        if !self.eat("(") {
            return name
                .starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
                .then(|| self.conditions.has_flag(name));
        }
        let argument;
        (argument, self.rest) = self.rest.split_once(')')?;
        self.conditions.test(name, argument)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }
}

fn version_test(actual: [u32; 3], test: &str) -> Option<bool> {
    match test.strip_prefix(">=") {
        Some(version) => is_at_least(actual, version),
        None => Some(!is_at_least(actual, test.strip_prefix('<')?)?),
    }
}

/// Compares with a version such as `5.9`; `None` if that is malformed.
pub(crate) fn is_at_least(actual: [u32; 3], version: &str) -> Option<bool> {
    let version: Vec<u32> = version.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    Some(actual.as_slice() >= version.as_slice())
}
