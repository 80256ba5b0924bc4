//! Lets a host reach methods and fields.
//!
//! The optimiser sees the whole program: it drops a method that nothing calls, and relies on a field that nothing
//! assigns. So the host goes through small exported functions, which make its uses part of the program.

use crate::*;

impl Module {
    /// The name of the export through which a host calls a selector.
    pub fn method_export(selector: &str) -> String {
        format!("call #{selector}")
    }

    /// The names of the exports through which a host reads and writes a field.
    pub fn field_exports(class: &str, field: &str) -> [String; 2] {
        ["get", "set"].map(|verb| format!("{verb} ${class}.{field}"))
    }

    /// Lets the host call a method or a closure. The module must be uncounted.
    pub fn export_method(&mut self, selector: SelectorId) {
        let Selector { name, signature } = self.selectors[selector].clone();
        let types = |params: &[Param]| params.iter().map(|param| param.ty).collect::<Vec<_>>();
        let signature = Signature::new(types(&signature.params), types(&signature.results));
        self.add_export(Self::method_export(&name), signature, |module, code, params| {
            code.call(module, Op::ClassMethod(selector), params).to_vec()
        });
    }

    /// Lets the host read and write a field, as one value for each of its slots. The host's references are always
    /// strong. The module must be uncounted.
    pub fn export_field(&mut self, field: FieldId) {
        let Field { class, name, layout } = self.fields[field].clone();
        let [getter, setter] = Self::field_exports(&self.classes[class].name, &name);
        let strong = |ty: Type| ty.reference().map_or(ty, |reference| Type::nullable(reference.class));
        let (object, values) = ([Type::object(class)], self.leaves(layout).into_iter().map(strong));
        self.add_export(getter, Signature::new(object, values.clone()), |module, code, params| {
            let slots = slots(module, code, params[0], field);
            let read = |(address, ty): (Value, Type)| match code.value(Op::Load, &[address], ty) {
                value if ty == strong(ty) => value,
                weaker => code.value(Op::Strengthen, &[weaker], strong(ty)),
            };
            slots.into_iter().map(read).collect()
        });
        self.add_export(setter, Signature::new(object.into_iter().chain(values), []), |module, code, params| {
            for ((address, ty), &value) in slots(module, code, params[0], field).into_iter().zip(&params[1..]) {
                let value = if ty == strong(ty) { value } else { code.value(Op::Weaken, &[value], ty) };
                code.effect(Op::Assign, &[value, address]);
            }
            Vec::new()
        });
    }

    fn add_export(
        &mut self,
        name: String,
        signature: Signature,
        body: impl FnOnce(&Self, &mut Builder, &[Value]) -> Vec<Value>,
    ) {
        if self.export(&name).is_none() {
            let mut code = Builder::new(Function::new(name, signature, Span::LIBRARY));
            let params = code.function.params().to_vec();
            let results = body(self, &mut code, &params);
            code.ret(&results);
            self.exports.push(self.functions.push(code.finish()));
        }
    }
}

/// The address and the type of each slot of a field, in the order of [`Module::leaves`].
fn slots(module: &Module, code: &mut Builder, object: Value, field: FieldId) -> Vec<(Value, Type)> {
    let (mut slots, mut pending) =
        (Vec::new(), vec![(code.field_addr(module, object, field), module.fields[field].layout)]);
    while let Some((address, layout)) = pending.pop() {
        slots.extend(module.slot_type(layout).map(|ty| (address, ty)));
        let parts = module.parts(layout).iter().enumerate().rev();
        pending.extend(parts.map(|(index, part)| (code.part_addr(module, address, index), part.1)));
    }
    slots
}
