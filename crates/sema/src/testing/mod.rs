//! Finds the tests of the test modules, and writes for each a function that runs it.
//!
//! Such a function stands where its test does, so it can name what is private there. It only hands the test to the
//! library's `XCTest` or `Testing`, which do the rest.

mod swift_testing;
mod xctest;

use std::rc::Rc;

use arclight_syntax::{Span, ast};
use itertools::Itertools;

pub(crate) use self::swift_testing::is_test_attribute;
use crate::declare::{Entity, FuncSource};
use crate::modules::user_module;
use crate::*;

/// A test method of an `XCTestCase`, or a `@Test` function.
#[derive(Clone, Debug)]
pub struct Test {
    /// `Suite.function`. It has its labels, or starts with its module, only where that tells it from another.
    pub name: String,
    pub module: Name,
    /// The type that it runs in, as `Outer.Inner`.
    pub suite: Option<String>,
    /// The name in its declaration.
    pub span: Span,
    /// A synchronous function with no parameters, which runs it.
    pub entry: FuncId,
}

/// A test, before it has a name of its own.
struct Found {
    function: FuncId,
    /// The type that it runs in, which may have inherited it.
    suite: Option<NominalId>,
    entry: FuncId,
}

impl Program {
    /// The tests of the project's test modules, in the order of their names.
    pub fn tests(&self) -> &[Test] {
        self.tests.get().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn find_tests(&self, project: &Project) -> Vec<Test> {
        let modules = project.modules.iter().positions(|module| module.is_test).map(user_module).collect_vec();
        if modules.is_empty() {
            return Vec::new();
        }
        let is_in_tests = |context| modules.contains(&self.module_of(context));
        let mut found = Vec::new();
        for id in self.nominals.ids().collect_vec() {
            if is_in_tests(self.nominal(id).detail.context) {
                found.extend(self.test_methods(id));
            }
            // Functions are declared at the first look at their type.
            if self.nominal(id).detail.parts.borrow().iter().any(|&part| is_in_tests(part)) {
                self.members(id);
            }
        }
        let functions = self.funcs.ids().filter(|&id| is_in_tests(self.func(id).detail.context)).collect_vec();
        found.extend(functions.into_iter().filter_map(|id| self.test_function(id)));
        self.name_tests(&found).into_iter().sorted_by(|a, b| a.name.cmp(&b.name)).collect()
    }

    /// Gives each test the shortest of its spellings that no other test shares.
    fn name_tests(&self, found: &[Found]) -> Vec<Test> {
        let module = |test: &Found| self.modules.get(self.module_of(self.func(test.entry).detail.context)).name;
        let spell = |(index, test): (usize, &Found)| {
            let suite = test.suite.map(|suite| self.suite_name(suite) + ".").unwrap_or_default();
            let (bare, full) = (self.func(test.function).name, self.full_name(Entity::Func(test.function)));
            let (bare, full, module) = (format!("{suite}{bare}"), format!("{suite}{full}"), module(test));
            [bare.clone(), full.clone(), format!("{module}.{bare}"), format!("{module}.{full}#{index}")]
        };
        let spellings = found.iter().enumerate().map(spell).collect_vec();
        let uses = spellings.iter().flatten().counts();
        let test = |(test, spellings): (&Found, &[String; 4])| Test {
            name: spellings.iter().find(|name| uses[name] == 1).unwrap_or(&spellings[3]).clone(),
            module: module(test),
            suite: test.suite.map(|suite| self.suite_name(suite)),
            span: self.func(test.function).span,
            entry: test.entry,
        };
        found.iter().zip(&spellings).map(test).collect()
    }

    /// `Outer.Inner`
    fn suite_name(&self, suite: NominalId) -> String {
        self.suites_around(suite).into_iter().map(|id| self.nominal(id).name).join(".")
    }

    /// The types that `suite` is declared in, outermost first, and then itself.
    fn suites_around(&self, suite: NominalId) -> Vec<NominalId> {
        let outer = |&id: &NominalId| self.enclosing_types(self.nominal(id).detail.context).nth(1);
        std::iter::successors(Some(suite), outer).collect_vec().into_iter().rev().collect()
    }

    /// The statements of `text`, as code generated for `context`.
    fn generated_function(&self, context: ContextId, text: &str) -> ast::Decl {
        self.parse_member(context, &format!("func test() {{\n{text}\n}}")).expect("a test's runner parses")
    }

    /// Declares the function that runs `test`. It is no member, so nothing else can name it.
    fn declare_entry(&self, test: FuncId, context: ContextId, decl: ast::Decl) -> FuncId {
        let (name, source) = (Name::new("test"), FuncSource::Decl(Rc::new(decl)));
        self.funcs.push(self.new_func(name, FuncKind::Function, self.func(test).span, context, source))
    }
}
