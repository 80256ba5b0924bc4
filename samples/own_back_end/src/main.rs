//! A compiler with a Cranelift back end and a runtime of its own, which takes only its counting from Arclight.
//!
//! It hands over IR that never mentions a retain, gets it back with retains and releases, and translates that. Its
//! objects are Rust's `Rc`s.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::rc::Rc;

use arclight_arc::Options;
use arclight_ir::{self as ir, BinaryOp, Op};
use cranelift_codegen::ir::{AbiParam, BlockArg, InstBuilder, MemFlagsData, Value, types::I64};
use cranelift_entity::EntityRef;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module as _, default_libcall_names};

type Error = Box<dyn std::error::Error>;

/// Builds the list 1, 2, ... n, and adds it up.
const PROGRAM: &str = "air 2 uncounted
class $Node {
  field value: i64
  field next: $Node?
}
export @sum
func @sum(%n: i64) -> (i64) {
  %nil = const nil : $Node?
  %zero = const 0 : i64
  %one = const 1 : i64
  br build(%n, %nil)
build(%left: i64, %list: $Node?):
  %done = cmp [eq] %left, %zero
  cond_br %done, walk(%zero, %list), push
push:
  %new = alloc_ref $Node
  %0 = ref_element_addr %new, $Node.value
  store [init] %left, %0
  %1 = ref_element_addr %new, $Node.next
  store [init] %list, %1
  %fewer = sub %left, %one
  br build(%fewer, %new)
walk(%total: i64, %node: $Node?):
  %more = is_object %node
  cond_br %more, step, finish
step:
  %2 = ref_element_addr %node, $Node.value
  %value = load %2
  %3 = ref_element_addr %node, $Node.next
  %next = load %3
  %sum = add %total, %value
  br walk(%sum, %next)
finish:
  end_lifetime %list
  return %total
}";

/// The fields are words, in the IR's order.
#[repr(C)]
struct Node {
    value: Cell<i64>,
    next: Cell<*const Node>,
}

thread_local! {
    static RETAINS: Cell<u64> = const { Cell::new(0) };
    static ALIVE: Cell<u64> = const { Cell::new(0) };
}

extern "C" fn allocate() -> *const Node {
    ALIVE.set(ALIVE.get() + 1);
    Rc::into_raw(Rc::new(Node { value: Cell::new(0), next: Cell::new(std::ptr::null()) }))
}

unsafe extern "C" fn retain(node: *const Node) {
    if !node.is_null() {
        RETAINS.set(RETAINS.get() + 1);
        // SAFETY: the pass retains only an object that is alive.
        unsafe { Rc::increment_strong_count(node) };
    }
}

unsafe extern "C" fn release(mut node: *const Node) {
    // SAFETY: the pass releases each count once, and a dead node's `next` holds one.
    while let Some(dead) = (!node.is_null()).then(|| unsafe { Rc::from_raw(node) }).and_then(Rc::into_inner) {
        ALIVE.set(ALIVE.get() - 1);
        node = dead.next.get();
    }
}

/// Translates the lowered instructions that the program needs.
fn translate(function: &ir::Function, code: &mut FunctionBuilder<'_>) {
    use cranelift_codegen::ir::condcodes::IntCC::{Equal, SignedGreaterThan};
    let mut values = vec![Value::new(0); function.values.len()];
    let blocks: Vec<_> = function.blocks.keys().map(|_| code.create_block()).collect();
    for &block in &function.order {
        for param in &function.blocks[block].params {
            values[param.index()] = code.append_block_param(blocks[block.index()], I64);
        }
    }
    for block in ir::analysis::Cfg::new(function).order {
        code.switch_to_block(blocks[block.index()]);
        for data in function.blocks[block].insts.iter().map(|&inst| &function.insts[inst]) {
            let args: Vec<_> = data.args.iter().map(|arg| values[arg.index()]).collect();
            let passed = |edge: &ir::Edge| edge.args.iter().map(|arg| BlockArg::from(values[arg.index()])).collect();
            let edges: Vec<(_, Vec<_>)> = data.edges.iter().map(|it| (blocks[it.target.index()], passed(it))).collect();
            let result = match data.op {
                Op::Const(bits) => code.ins().iconst(I64, bits),
                Op::Binary(BinaryOp::Add) => code.ins().iadd(args[0], args[1]),
                Op::Binary(BinaryOp::Sub) => code.ins().isub(args[0], args[1]),
                Op::Compare(ir::Comparison::Eq) => code.ins().icmp(Equal, args[0], args[1]),
                Op::IsObject => code.ins().icmp_imm_s(SignedGreaterThan, args[0], 0),
                Op::RefElementAddr(field, _) => code.ins().iadd_imm_s(args[0], 8 * field.index() as i64),
                Op::Load | Op::Take => code.ins().load(I64, MemFlagsData::trusted(), args[0], 0),
                Op::AllocRef(..) => call(code, allocate as *const (), &[], 1)[0],
                op => {
                    match op {
                        Op::Init | Op::Assign => _ = code.ins().store(MemFlagsData::trusted(), args[0], args[1], 0),
                        Op::Retain => _ = call(code, retain as *const (), &args, 0),
                        Op::Release => _ = call(code, release as *const (), &args, 0),
                        Op::Br => _ = code.ins().jump(edges[0].0, &edges[0].1),
                        Op::CondBr => _ = code.ins().brif(args[0], edges[0].0, &edges[0].1, edges[1].0, &edges[1].1),
                        Op::Return => _ = code.ins().return_(&args),
                        _ => panic!("this back end has no {op:?}"),
                    }
                    continue;
                }
            };
            values[data.results[0].index()] = result;
        }
    }
    code.seal_all_blocks();
}

/// Calls a C function that takes and gives words.
fn call(code: &mut FunctionBuilder<'_>, callee: *const (), args: &[Value], result_count: usize) -> Vec<Value> {
    let mut signature = code.func.signature.clone();
    [signature.params, signature.returns] = [args.len(), result_count].map(|count| vec![AbiParam::new(I64); count]);
    let (signature, callee) = (code.import_signature(signature), code.ins().iconst(I64, callee as i64));
    let call = code.ins().call_indirect(signature, callee, args);
    code.inst_results(call).to_vec()
}

/// The sum up to `n`, how many retains it took, and how many objects it left alive.
fn sum(n: i64, count: fn(&mut ir::Module, &Options)) -> Result<(i64, u64, u64), Error> {
    let mut module = ir::parse(PROGRAM)?;
    // These two passes ask more of a runtime than counting: objects in frames, and freeing without destroying.
    count(&mut module, &Options { disabled: vec!["stack".into(), "reuse".into()], ..Options::default() });

    let mut jit = JITModule::new(JITBuilder::new(default_libcall_names())?);
    let (mut context, mut scratch) = (jit.make_context(), FunctionBuilderContext::new());
    context.func.signature.params.push(AbiParam::new(I64));
    context.func.signature.returns.push(AbiParam::new(I64));
    let mut code = FunctionBuilder::new(&mut context.func, &mut scratch);
    translate(&module.functions[module.exports[0]], &mut code);
    code.finalize(jit.target_config());
    let id = jit.declare_anonymous_function(&context.func.signature)?;
    jit.define_function(id, &mut context)?;
    jit.finalize_definitions()?;
    // SAFETY: the function has this signature, in the platform's convention.
    let sum = unsafe { std::mem::transmute::<*const u8, extern "C" fn(i64) -> i64>(jit.get_finalized_function(id)) };
    Ok((sum(n), RETAINS.take(), ALIVE.get()))
}

fn main() -> Result<(), Error> {
    let runs =
        [("naive", sum(1000, arclight_arc::count_naively)?), ("optimized", sum(1000, arclight_arc::count_optimally)?)];
    for (mode, (sum, retains, alive)) in runs {
        println!("{mode}: the sum is {sum}, with {retains} retains and {alive} objects alive");
    }
    Ok(())
}

#[test]
fn elision_keeps_the_sum_frees_everything_and_saves_retains() {
    let (total, naive_retains, alive) = sum(100, arclight_arc::count_naively).unwrap();
    assert_eq!((total, alive), (5050, 0));
    let (total, retains, alive) = sum(100, arclight_arc::count_optimally).unwrap();
    assert_eq!((total, alive), (5050, 0));
    assert!(retains * 10 < naive_retains, "{naive_retains} retains became {retains}");
}
