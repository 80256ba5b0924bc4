//! The fixes that `arclight leaks` suggests compile, end the leak, and keep what the program prints.

use crate::piped;

/// Checks that the fix holds `advice`, and then makes the `edits` that it asks for, of which the first is on its line.
#[track_caller]
fn follow(source: &str, advice: &str, edits: &[(&str, &str)]) {
    let before = piped("leaks - --format json", source).exits(3);
    let fix = &before.json()["cycles"][0]["loops"][0]["fix"];
    assert!(fix["advice"].as_str().unwrap().contains(advice), "{fix}");
    let line = source.lines().nth(fix["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(line.contains(edits[0].0), "{fix}");
    let mended = edits.iter().fold(source.to_owned(), |text, (old, new)| text.replacen(old, new, 1));
    let after = piped("leaks - --format json", &mended).exits(0);
    assert_eq!((&after.json()["bytes"], after.err), (&0.into(), before.err));
}

#[test]
fn a_method_reference_is_replaced_by_a_call_on_its_own_receiver() {
    for (receiver, entry, short) in [
        ("service", "service", "service"),
        ("self.service", "service = self.service", "service"),
        ("local", "local", "local"),
        ("spare!", "spare", "spare"),
    ] {
        let source = format!(
            "final class Service {{ var onDone: (() -> Void)?; func reset() {{ print(\"service\") }} }}
             final class Owner {{
                 let service = Service()
                 var spare: Service?
                 func reset() {{ print(\"owner\") }}
                 func wire(_ local: Service) {{ spare = local; service.onDone = {receiver}.reset; service.onDone?() }}
             }}
             do {{ let owner = Owner(); owner.wire(owner.service) }}"
        );
        let closure = format!("{{ [weak {entry}] in {short}?.reset(...) }}");
        follow(&source, &closure, &[(&format!("{receiver}.reset"), &closure.replace("...", ""))]);
    }
}

#[test]
fn a_method_of_super_is_not_called_on_self() {
    let source = "class Base { func run() { print(1) } }
        final class Derived: Base { var action: (() -> Void)?
            override func run() { print(2) }
            func arm() { action = super.run; action?() }
        }
        Derived().arm()";
    let edits =
        [("super.run", "{ [weak self] in self?.base() }"), ("func arm", "func base() { super.run() }; func arm")];
    follow(source, "call `super.run` from a new method", &edits);
}

#[test]
fn a_reference_that_was_set_to_self_points_back() {
    for links in ["s.coordinator = self\nscreen = s", "screen = s\ns.coordinator = self"] {
        let source = format!(
            "final class Screen {{ var coordinator: Coordinator? }}
             final class Coordinator {{ var screen: Screen?
                 func start() {{ let s = Screen()\n{links} }}
             }}
             do {{ let c = Coordinator(); c.start(); print(c.screen != nil) }}"
        );
        let advice = "if `Screen.coordinator` is the owner, weaken `Coordinator.screen`";
        follow(&source, advice, &[("var coordinator", "weak var coordinator")]);
    }
}

#[test]
fn the_only_owner_of_an_object_is_left_strong() {
    let source =
        "final class Helper { let host: Host; init(_ host: Host) { self.host = host }; func run() { print(1) } }
        final class Host { var action: (() -> Void)?
            func arm() { action = Helper(self).run }
        }
        do { let host = Host(); host.arm(); host.action?() }";
    follow(source, "`Helper.host` as `unowned`", &[("let host", "unowned let host")]);
}

#[test]
fn a_list_of_observers_does_not_own_them() {
    for view in ["let view = View(Model())", "let model = Model(); let view = View(model)"] {
        let source = format!(
            "protocol Observer: AnyObject {{}}
             struct Weak {{ weak var value: Observer? }}
             final class Model {{ var all: [Observer] = [] }}
             final class View: Observer {{
                 let model: Model
                 init(_ model: Model) {{ self.model = model; model.all.append(self) }}
             }}
             do {{ {view}; print(view.model.all.count) }}"
        );
        let edits = [("append(self)", "append(Weak(value: self))"), ("[Observer]", "[Weak]")];
        follow(&source, "let `Model.all` hold a `struct { weak var value: Observer? }`", &edits);
    }
}

#[test]
fn a_capture_list_is_offered_only_for_a_variable_that_never_changes() {
    let source = "final class Job { var done: (() -> Void)? }
        func go() {
            var job: Job?
            let done = { print(job != nil) }
            job = Job(); job?.done = done; done()
        }
        go()";
    follow(source, "set `job` to nil when done", &[("let done", "defer { job = nil }; let done")]);
    let unchanged = source.replace("var job: Job?", "var job: Job? = Job()").replace("job = Job(); ", "");
    follow(&unchanged, "capture `[weak job]`", &[("{ print", "{ [weak job] in print")]);
}

#[test]
fn a_nested_function_outweighs_other_uses() {
    for call in ["helper()", "[1].forEach { _ in helper() }"] {
        let source = format!(
            "final class Model {{
                 var action: (() -> Void)?, n = 0
                 func bind() {{
                     func helper() {{ n += 1 }}
                     action = {{ self.n = 3; {call} }}
                 }}
             }}
             Model().bind()"
        );
        piped("leaks -", &source).exits(3).prints("make `helper` a method");
    }
}

#[test]
fn a_loop_of_one_link_is_no_ring() {
    let source = "struct Oops: Error { let job: Job }
        final class Job { var error: Error? }
        do { let job = Job(); job.error = Oops(job: job) }";
    follow(source, "`Oops.job` as an optional `weak var`", &[("let job: Job", "weak var job: Job?")]);
}

#[test]
fn a_weak_reference_needs_a_class_type() {
    let source = |bound, ty| {
        format!(
            "protocol Peer{bound} {{}}\nfinal class Job: Peer {{ var me: {ty}? }}\ndo {{ let j = Job(); j.me = j }}"
        )
    };
    let weak = ("var me", "weak var me");
    follow(&source("", "Any"), "`Job` in place of `Any`", &[weak, ("Any?", "Job?")]);
    follow(&source("", "Peer"), "must inherit from `AnyObject`", &[weak, ("Peer {}", "Peer: AnyObject {}")]);
    piped("leaks -", &source(": AnyObject", "Peer")).prints("as a `weak var`\n");
}

#[test]
fn generic_properties_and_wrappers_get_fixes_of_their_own() {
    let generic = "final class Ref<T> { var item: T? }
        final class View { let ref = Ref<View>() }
        do { let view = View(); view.ref.item = view }";
    follow(generic, "to `AnyObject`", &[("<T> { var", "<T: AnyObject> { weak var")]);
    let wrapped = "@propertyWrapper struct Stored<T> { var wrappedValue: T }
        final class Pal { @Stored var friend: Pal? = nil }
        do { let a = Pal(), b = Pal(); a.friend = b; b.friend = a }";
    follow(wrapped, "`@Stored` holds `Pal.friend` strongly", &[("@Stored var", "weak var")]);
}

#[test]
fn listed_captures_and_autoclosures_get_fixes_of_their_own() {
    let source = |body| {
        format!(
            "final class Model {{
                 var action: (() -> String)?, name = \"m\"
                 func later(_ text: @autoclosure @escaping () -> String) {{ action = text }}
                 func arm() {{ {body}; print(action!()) }}
             }}
             do {{ let model = Model(); model.arm() }}"
        )
    };
    let edits = [("[me =", "[weak me ="), ("me.name", "me!.name")];
    follow(&source("action = { [me = self] in me.name }"), "write `weak` before `me`", &edits);
    follow(&source("later(self.name)"), "into a constant", &[("later(self.name)", "let text = name; later(text)")]);
}
