//! XCTest: the methods of an `XCTestCase` whose names start with `test`.

use super::*;

const TEST_CASE: &str = "XCTestCase";

impl Program {
    pub(crate) fn is_test_case(&self, class: NominalId) -> bool {
        let base = self.prelude_nominal(TEST_CASE);
        self.ancestors(class).any(|id| Some(id) == base)
    }

    /// The tests that `class` declares or inherits. There are none unless it is a test case.
    pub(super) fn test_methods(&self, class: NominalId) -> Vec<Found> {
        if !self.is_test_case(class) || !self.nominal_params(class).is_empty() {
            return Vec::new();
        }
        let base = self.prelude_nominal(TEST_CASE);
        let classes = self.ancestors(class).take_while(|&id| Some(id) != base);
        let members = |id| self.written_member_names(id).into_iter().flat_map(move |it| self.declared_members(id, it));
        let methods = classes.flat_map(members).filter_map(Entity::as_func).collect_vec();

        // Only a class that needs tasks pays for compiling them.
        let is_async_fixture =
            |&id: &FuncId| matches!(self.func(id).name.as_str(), "setUp" | "tearDown") && self.signature(id).is_async;
        let fixtures = if methods.iter().any(is_async_fixture) { "test._useAsyncFixtures()" } else { "" };
        let context = self.nominal(class).detail.context;
        let found = |function| {
            let name = self.func(function).name;
            let mut call = format!("try (test as! Self).`{name}`()");
            if self.signature(function).is_async {
                call = format!("try _await {{ () async throws in {call} }}");
            }
            let text = format!("let test = Self(name: \"{name}\") {{ test in {call} }}\n{fixtures}\ntest._run()");
            let entry = self.declare_entry(function, context, self.generated_function(context, &text));
            Found { function, suite: Some(class), entry }
        };
        let tests = methods.iter().copied().filter(|&id| self.is_test_method(id));
        tests.unique_by(|&id| self.func(id).name).map(found).collect()
    }

    fn is_test_method(&self, id: FuncId) -> bool {
        let (func, exposure) = (self.func(id), self.exposure(Entity::Func(id)));
        func.name.starts_with("test")
            && func.receiver == Receiver::Value
            && exposure.access > ast::Access::FilePrivate
            && !exposure.is_unavailable
            && self.own_params(Entity::Func(id)).is_empty()
            && self.signature(id).params.is_empty()
            && self.signature(id).result == Type::VOID
    }
}
