//! The C functions by which an object file is entered. Each hands the export to the runtime, which has a stack for it.

use arclight_ir as ir;
use arclight_runtime::abi::WORD;
use arclight_runtime::link_name;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, InstBuilder, Signature, StackSlotData, StackSlotKind, Type, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_module::{DataId, Linkage, Module as _};

use super::{MAIN, Writer, check_c_signature};
use crate::Error;
use crate::emit::{c_signature, machine_type};
use crate::plan::Symbol;

impl Writer<'_> {
    pub(super) fn define_export(&mut self, export: ir::FuncId, description: DataId) -> Result<(), Error> {
        let ir::Function { name, signature, .. } = &self.plan.module.functions[export];
        let is_main = &**name == MAIN;
        if is_main && !signature.params.is_empty() {
            return Err(Error::ArgumentCount { name: name.clone(), expected: signature.params.len(), given: 0 });
        } else if !is_main {
            check_c_signature(name, signature)?;
        }
        if !self.plan.symbols.contains(&Symbol::Export(export)) {
            return Err(Error::NotCallable(name.clone()));
        }

        let (mut context, mut scratch) = (self.file.make_context(), FunctionBuilderContext::new());
        context.func.signature =
            if is_main { self.signature(&[I32, I64], &[I32]) } else { c_signature(self.file.isa(), signature) };
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let params = builder.block_params(entry).to_vec();
        let description = self.file.declare_data_in_func(description, builder.func);
        let description = builder.ins().symbol_value(I64, description);
        let number = builder.ins().iconst(I64, i64::from(self.plan.index(Symbol::Export(export))));
        let results = match is_main {
            true => {
                self.call(&mut builder, link_name!("main"), &[description, number, params[0], params[1]], &[I32])?
            }
            false => self.call_with_words(&mut builder, [description, number], &params, &signature.results)?,
        };
        builder.ins().return_(&results);
        builder.seal_all_blocks();
        builder.finalize(self.file.target_config());

        let id = self.declare(name, Linkage::Export)?;
        self.file.define_function(id, &mut context).map_err(Error::linking)
    }

    /// Passes the arguments as an array of words, in which the runtime leaves the result.
    fn call_with_words(
        &mut self,
        builder: &mut FunctionBuilder<'_>,
        [description, number]: [Value; 2],
        arguments: &[Value],
        results: &[ir::Param],
    ) -> Result<Vec<Value>, Error> {
        let size = (arguments.len().max(1) * WORD) as u32;
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, size, WORD.ilog2() as u8);
        let (slot, zero) = (builder.create_sized_stack_slot(slot), builder.ins().iconst(I64, 0));
        builder.ins().stack_store(I64, zero, slot, 0);
        for (index, &argument) in arguments.iter().enumerate() {
            // Both targets are little-endian, so this zero-extends the argument.
            builder.ins().stack_store(I64, zero, slot, (index * WORD) as i32);
            builder.ins().stack_store(I64, argument, slot, (index * WORD) as i32);
        }
        let words = builder.ins().stack_addr(I64, slot, 0);
        let counts = [arguments.len(), results.len()].map(|count| builder.ins().iconst(I64, count as i64));
        self.call(builder, link_name!("call_export"), &[description, number, words, counts[0], counts[1]], &[])?;
        Ok(results.iter().map(|result| builder.ins().stack_load(I64, machine_type(result.ty), slot, 0)).collect())
    }

    fn call(
        &mut self,
        builder: &mut FunctionBuilder<'_>,
        name: &str,
        arguments: &[Value],
        results: &[Type],
    ) -> Result<Vec<Value>, Error> {
        let params: Vec<_> = arguments.iter().map(|&argument| builder.func.dfg.value_type(argument)).collect();
        let signature = self.signature(&params, results);
        let callee = self.file.declare_function(name, Linkage::Import, &signature).map_err(Error::linking)?;
        let callee = self.file.declare_func_in_func(callee, builder.func);
        let call = builder.ins().call(callee, arguments);
        Ok(builder.inst_results(call).to_vec())
    }

    fn signature(&self, params: &[Type], results: &[Type]) -> Signature {
        let [params, returns] = [params, results].map(|types| types.iter().copied().map(AbiParam::new).collect());
        Signature { params, returns, ..self.file.make_signature() }
    }
}
