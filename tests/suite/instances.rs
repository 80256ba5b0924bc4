//! An instance keeps its heap between calls, and its host holds objects through handles.

use arclight_codegen::{CallError, Error, Executable, Handle, Instance, Trust, Value, compile_with};
use arclight_ir::Module;
use arclight_runtime::{Environment, Externs, Instrumentation, TrapKind};

const PETS: &str = r#"air 2 uncounted
record String { word: i64, bytes: $Bytes? }
class $Pet {
  field name: String
  field age: i8
  field friend: $Pet?
  field rival: weak $Pet?
  deinit @farewell
}
class $Cat: $Pet {}
class [union] $Fn {}
class [closure] $Adder in $Fn {
  field amount: f64
  method #call = @add
}
selector #call($Fn, f64) -> (f64)
global @favourite: $Pet?
extern @write_line(i64, $Bytes?)
export @cat
export @keep
export @kept
export @adder
export @age
export @spin
export #call
export $Pet.name
export $Pet.age
export $Pet.friend
export $Pet.rival

func @cat(%word: i64, %bytes: @owned $Bytes?) -> ($Pet) {
  %cat = alloc_ref $Cat
  %name = ref_element_addr %cat, $Pet.name
  %0 = struct_element_addr %name, 0
  store [init] %word, %0
  %1 = struct_element_addr %name, 1
  store [init] %bytes, %1
  %2 = ref_element_addr %cat, $Pet.age
  %zero = const 0 : i8
  store [init] %zero, %2
  %3 = ref_element_addr %cat, $Pet.friend
  %nil = const nil : $Pet?
  store [init] %nil, %3
  %4 = ref_element_addr %cat, $Pet.rival
  %none = const nil : weak $Pet?
  store [init] %none, %4
  return %cat
}
func @farewell(%pet: $Pet) {
  %name = ref_element_addr %pet, $Pet.name
  %0 = struct_element_addr %name, 0
  %1 = struct_element_addr %name, 1
  %word = load %0
  %bytes = load %1
  apply extern @write_line(%word, %bytes)
  return
}
func @keep(%pet: $Pet?) {
  %slot = global_addr @favourite
  store [assign] %pet, %slot
  return
}
func @kept() -> ($Pet?) {
  %slot = global_addr @favourite
  %pet = load %slot
  return %pet
}
func @age(%pet: $Pet?) -> (i8) {
  %slot = ref_element_addr %pet, $Pet.age
  %age = load %slot
  return %age
}
func @adder(%amount: f64) -> ($Fn) {
  %adder = alloc_ref $Adder
  %slot = ref_element_addr %adder, $Adder.amount
  store [init] %amount, %slot
  return %adder
}
func @add(%adder: $Adder, %number: f64) -> (f64) {
  %slot = ref_element_addr %adder, $Adder.amount
  %amount = load %slot
  %sum = fadd %amount, %number
  return %sum
}
func @spin(%again: bool) {
  br loop
loop:
  cond_br %again, loop, done
done:
  return
}"#;

const LONG: &str = "a name that is too long for two words";

fn module() -> Module {
    let mut module = arclight_ir::parse(PETS).unwrap();
    arclight_opt::optimize(&mut module, &Default::default());
    module
}

fn compile(module: &Module, trust: Trust) -> Executable<'_> {
    let instrumentation = Instrumentation { counts: trust.is_guarded(), ..Instrumentation::default() };
    compile_with(module, &Externs::standard(), instrumentation, trust).unwrap()
}

fn object(instance: &mut Instance<'_>, name: &str, argument: impl Into<Value>) -> Handle {
    instance.call(name, &[argument.into()]).unwrap()[0].object().unwrap().clone()
}

/// With guards and without, `work` prints `expected` and leaves nothing alive.
fn assert_prints(expected: &str, work: impl Fn(&mut Instance<'_>)) {
    #[allow(unsafe_code)]
    // SAFETY: the module keeps the contract, as long as `age` is given an object.
    let vouched = unsafe { Trust::vouched() };
    let module = module();
    for trust in [Trust::GUARDED, vouched] {
        let (executable, mut output) = (compile(&module, trust), Vec::new());
        let mut instance = executable.instantiate(Environment::new(&mut output)).unwrap();
        work(&mut instance);
        assert_eq!(instance.finish().counts.unwrap_or_default().live_at_exit, []);
        assert_eq!(String::from_utf8(output).unwrap(), expected);
    }
}

#[test]
fn an_object_lives_while_a_handle_or_a_global_holds_it() {
    assert_prints("first\nkept\nlast\n", |instance| {
        let [first, kept, last] = ["first", "kept", "last"].map(|name| object(instance, "cat", name));
        let copy = last.clone();
        instance.call("keep", &[kept.into()]).unwrap();
        drop((last, first));
        let kept = instance.call("kept", &[]).unwrap().remove(0);
        assert_eq!(instance.get(kept.object().unwrap(), "name"), Ok("kept".into()));
        drop(kept);
        instance.call("keep", &[Value::Nil]).unwrap();
        assert_eq!(copy.class(), "Cat");
    });
}

#[test]
fn fields_of_every_kind_are_read_and_written() {
    assert_prints("Tom\n고양이\n", |instance| {
        let [cat, other] = [LONG, "Tom"].map(|name| object(instance, "cat", name));
        assert_eq!(instance.get(&cat, "name"), Ok(LONG.into()));
        instance.set(&cat, "name", "고양이").unwrap();
        instance.set(&cat, "age", -3).unwrap();
        assert_eq!(instance.call("age", &[(&cat).into()]), Ok(vec![Value::Int(-3)]));
        instance.set(&cat, "friend", &other).unwrap();
        instance.set(&cat, "rival", other).unwrap();
        assert_eq!(instance.get(&cat, "rival"), instance.get(&cat, "friend"));
        instance.set(&cat, "friend", Value::Nil).unwrap();
        assert_eq!(instance.get(&cat, "rival"), Ok(Value::Nil));
    });
}

#[test]
fn a_closure_is_called() {
    assert_prints("", |instance| {
        let adder = object(instance, "adder", 1.5);
        assert_eq!(instance.call_method(&adder, "call", &[2.0.into()]), Ok(vec![3.5.into()]));
    });
}

#[test]
fn a_wrong_argument_is_refused() {
    let module = module();
    let (executable, mut outputs) = (compile(&module, Trust::GUARDED), [std::io::sink(); 2]);
    let [mut instance, mut other] = outputs.each_mut().map(|it| executable.instantiate(Environment::new(it)).unwrap());
    let (cat, adder) = (object(&mut instance, "cat", "Tom"), object(&mut instance, "adder", 1.0));
    let refusals = [
        (
            instance.call("keep", &[adder.into()]).map(drop),
            "expected `$Pet?` as argument 1 of `keep`, found Object($Adder)",
        ),
        (instance.call("cat", &[1.into()]).map(drop), "expected a string as argument 1 of `cat`, found Int(1)"),
        (instance.call("keep", &[Value::Immediate(8)]).map(drop), "found Immediate(8)"),
        (instance.set(&cat, "age", 256), "expected `i8` as argument 2 of `set $Pet.age`"),
        (instance.set(&cat, "owner", 1), "no field `owner` of this `Cat`"),
        (other.call("keep", &[cat.into()]).map(drop), "found an object of another instance"),
    ];
    for (refusal, message) in refusals {
        assert!(refusal.as_ref().unwrap_err().to_string().contains(message), "{refusal:?}");
    }
    assert_eq!(instance.call("farewell", &[]), Err(Error::UnknownExport("farewell".into()).into()));
}

#[test]
fn a_guarded_instance_outlasts_a_trap_and_a_time_limit() {
    let (module, mut output) = (module(), std::io::sink());
    let executable = compile(&module, Trust::GUARDED);
    let time_limit = Some(std::time::Duration::from_millis(300));
    let mut instance = executable.instantiate(Environment { time_limit, ..Environment::new(&mut output) }).unwrap();
    let cat = object(&mut instance, "cat", LONG);
    for (name, argument, kind) in [("age", Value::Nil, TrapKind::Guard), ("spin", true.into(), TrapKind::Timeout)] {
        let outcome = instance.call(name, &[argument]);
        assert!(matches!(&outcome, Err(CallError::Trapped(trap)) if trap.kind == kind), "{outcome:?}");
        assert_eq!(instance.get(&cat, "name"), Ok(LONG.into()));
    }
}
