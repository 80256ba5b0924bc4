//! A heap and globals that last from one call to the next.

#![allow(unsafe_code)]

use std::sync::Arc;

use arclight_ir::text::type_text;
use arclight_ir::{ClassId, Module, Ownership, Param, Type};
use arclight_runtime::abi::Session;
use arclight_runtime::{Ending, Environment, Fault, Outcome};

use crate::plan::Symbol;
use crate::value::{Dropped, Held};
use crate::{Error, Executable, Handle, Trap, Value};

/// Why a call gave no results.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CallError {
    /// The call was never made, and the instance is as it was.
    #[error(transparent)]
    Refused(#[from] Error),
    /// The program trapped, and what its frames held is lost. A guarded program that starts no threads can be called
    /// again. Any other gives this error from now on.
    #[error(transparent)]
    Trapped(Trap),
    /// The program has exited, or was stopped.
    #[error("the program has ended: {0:?}")]
    Ended(Ending<Trap>),
}

/// A running copy of an [`Executable`], whose heap and globals last until it is dropped. Any threads that it starts
/// take turns, and run only during a call.
pub struct Instance<'a> {
    executable: &'a Executable<'a>,
    session: Session<'a>,
    dropped: Arc<Dropped>,
}

impl Executable<'_> {
    /// Starts an instance, with fresh globals and an empty heap. The environment's time limit holds for each call.
    pub fn instantiate<'a, 'e: 'a>(&'a self, environment: Environment<'e>) -> Result<Instance<'a>, CallError> {
        // SAFETY: the image is of this executable, which the instance borrows.
        let session = unsafe { Session::new(&self.image, environment) }.map_err(|ending| self.call_error(ending))?;
        Ok(Instance { executable: self, session, dropped: Arc::default() })
    }

    fn call_error(&self, ending: Ending<Fault>) -> CallError {
        match self.explain_ending(ending) {
            Ending::Trapped(trap) => CallError::Trapped(trap),
            ending => CallError::Ended(ending),
        }
    }
}

impl Instance<'_> {
    /// Calls an exported function. The host keeps its handles, whatever the ownership of the parameters.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Vec<Value>, CallError> {
        let executable = self.executable;
        let (function, code) = executable.entry(name)?;
        let (params, results) = (&function.signature.params, &function.signature.results);
        if results.iter().any(|result| result.ty.reference().is_some() && result.ty.strong_class().is_none()) {
            return Err(Error::NotCallable(function.name.clone()).into());
        }
        if groups(params).count() != arguments.len() {
            let (name, expected) = (function.name.clone(), groups(params).count());
            return Err(Error::ArgumentCount { name, expected, given: arguments.len() }.into());
        }
        for (position, (group, argument)) in (1..).zip(groups(params).zip(arguments)) {
            if let Some(found) = self.misfit(group, argument) {
                let expected = match group {
                    [param] => format!("`{}`", type_text(executable.module(), param.ty)),
                    _ => "a string".into(),
                };
                return Err(Error::Argument { name: function.name.clone(), position, expected, found }.into());
            }
        }
        let call = |this: &mut Self| -> Result<Vec<Value>, Ending<Fault>> {
            this.release_all()?;
            let (mut words, mut temporaries) = (Vec::new(), Vec::new());
            for (group, argument) in groups(params).zip(arguments) {
                this.pass(group, argument, &mut words, &mut temporaries)?;
            }
            // SAFETY: the code is this image's entry for the function, and each word suits its parameter.
            let words = unsafe { this.session.call(code, &words, results.len()) }?;
            let mut words = words.into_iter();
            groups(results).map(|group| this.receive(group, &mut words)).collect()
        };
        call(self).map_err(|ending| executable.call_error(ending))
    }

    /// Calls a closure, or any method, whose selector the module [exports](Module::export_method).
    pub fn call_method(
        &mut self,
        receiver: &Handle,
        selector: &str,
        arguments: &[Value],
    ) -> Result<Vec<Value>, CallError> {
        self.call(&Module::method_export(selector), &[&[receiver.into()], arguments].concat())
    }

    /// Reads a field that the module [exports](Module::export_field), and that holds one value.
    pub fn get(&mut self, object: &Handle, field: &str) -> Result<Value, CallError> {
        let [getter, _] = self.accessors(object, field)?;
        let values: Result<[Value; 1], _> = self.call(&getter, &[object.into()])?.try_into();
        values.map(|[value]| value).map_err(|_| Error::SeveralValues(getter).into())
    }

    /// Assigns to such a field, and releases what it held.
    pub fn set(&mut self, object: &Handle, field: &str, value: impl Into<Value>) -> Result<(), CallError> {
        let [_, setter] = self.accessors(object, field)?;
        self.call(&setter, &[object.into(), value.into()]).map(drop)
    }

    /// Releases now what dropped handles held. Every other method begins with this.
    pub fn release_dropped(&mut self) -> Result<(), CallError> {
        self.release_all().map_err(|ending| self.executable.call_error(ending))
    }

    /// Ends the instance, and says what its instruments have seen. An object that a handle still holds is alive there.
    pub fn finish(mut self) -> Outcome<Trap> {
        let released = self.release_all();
        let Outcome { ending, counts, snapshot } = self.session.finish(Vec::new());
        Outcome { ending: self.executable.explain_ending(released.err().unwrap_or(ending)), counts, snapshot }
    }

    /// A trap in one `deinit` does not keep the other objects alive.
    fn release_all(&mut self) -> Result<(), Ending<Fault>> {
        let release = self.executable.address(Symbol::HostRelease).expect("every program has it");
        // SAFETY: the code takes one strong reference, and a handle held a count of each of these.
        let release = |word| unsafe { self.session.call(release, &[word], 0) }.map(drop);
        let outcomes: Vec<_> = self.dropped.take().into_iter().map(release).collect();
        outcomes.into_iter().collect()
    }

    fn accessors(&self, object: &Handle, field: &str) -> Result<[String; 2], Error> {
        let module = self.executable.module();
        let classes = self.owns(object).then(|| module.ancestry(object.0.class)).into_iter().flatten();
        let mut names = classes.map(|class| Module::field_exports(&module.classes[class].name, field));
        names
            .find(|[getter, _]| module.export(getter).is_some())
            .ok_or_else(|| Error::UnknownField { class: object.0.class_name.clone(), field: field.to_owned() })
    }

    fn owns(&self, handle: &Handle) -> bool {
        Arc::ptr_eq(&handle.0.dropped, &self.dropped)
    }

    /// What the argument is, if it does not suit its parameters.
    fn misfit(&self, group: &[Param], argument: &Value) -> Option<String> {
        let fits = match (group, group[0].ty, argument) {
            (.., Value::Object(handle)) if !self.owns(handle) => return Some("an object of another instance".into()),
            ([_, _], _, argument) => matches!(argument, Value::String(_)),
            (_, Type::Bool, argument) => matches!(argument, Value::Bool(_)),
            (_, ty, Value::Float(_)) => ty.is_float(),
            (_, ty, &Value::Int(number)) => {
                ty.int_bits().is_some_and(|bits| (-1 << (bits - 1)..1 << bits).contains(&i128::from(number)))
            }
            (_, Type::Ref(ty), Value::Nil | Value::Immediate(..0)) => ty.nullable,
            (_, Type::Ref(ty), Value::Object(handle)) => {
                self.executable.module().supertypes(handle.0.class).contains(&ty.class)
            }
            _ => false,
        };
        (!fits).then(|| format!("{argument:?}"))
    }

    /// Appends the words of an argument that suits its parameters. `temporaries` keeps what was made for the call.
    fn pass(
        &mut self,
        group: &[Param],
        argument: &Value,
        words: &mut Vec<u64>,
        temporaries: &mut Vec<Value>,
    ) -> Result<(), Ending<Fault>> {
        let last = group[group.len() - 1];
        let word = match *argument {
            Value::Bool(flag) => flag.into(),
            Value::Int(number) | Value::Immediate(number) => number as u64,
            Value::Float(number) if last.ty == Type::F32 => (number as f32).to_bits().into(),
            Value::Float(number) => number.to_bits(),
            Value::Nil => 0,
            Value::Object(ref handle) => handle.0.word,
            Value::String(ref text) => {
                let (first, storage) = self.session.new_string(text)?;
                words.push(first);
                temporaries.push(self.adopt(storage)?);
                storage
            }
        };
        if last.ownership == Ownership::Owned {
            // SAFETY: the word is a reference that a handle holds, or nil or an immediate.
            unsafe { self.session.retain(word) }?;
        }
        words.push(word);
        Ok(())
    }

    fn receive(&mut self, group: &[Param], words: &mut impl Iterator<Item = u64>) -> Result<Value, Ending<Fault>> {
        let words: Vec<_> = words.take(group.len()).collect();
        let (last, word) = (group[group.len() - 1], words[group.len() - 1]);
        let value = match last.ty {
            Type::Bool => Value::Bool(word != 0),
            Type::I8 => Value::Int((word as i8).into()),
            Type::I16 => Value::Int((word as i16).into()),
            Type::I32 => Value::Int((word as i32).into()),
            Type::I64 | Type::Addr(_) => Value::Int(word as i64),
            Type::F32 => Value::Float(f32::from_bits(word as u32).into()),
            Type::F64 => Value::Float(f64::from_bits(word)),
            Type::Ref(_) => {
                if last.ownership == Ownership::Guaranteed {
                    // SAFETY: the function has just lent this strong reference, and no code has run since.
                    unsafe { self.session.retain(word) }?;
                }
                self.adopt(word)?
            }
        };
        match words[..] {
            // SAFETY: `value` holds the storage.
            [first, storage] => unsafe { self.session.read_string(first, storage) }.map(Value::String),
            _ => Ok(value),
        }
    }

    /// Takes over a strong reference's count.
    fn adopt(&mut self, word: u64) -> Result<Value, Ending<Fault>> {
        // SAFETY: the host now holds the reference.
        Ok(match unsafe { self.session.class_of(word) }?.map(ClassId::from_u32) {
            None if word == 0 => Value::Nil,
            None => Value::Immediate(word as i64),
            Some(class) => {
                let class_name = self.executable.module().classes[class].name.clone();
                Value::Object(Handle(Arc::new(Held { word, class, class_name, dropped: self.dropped.clone() })))
            }
        })
    }
}

/// The parameters or results that stand for each of the host's values: two for a string, and otherwise one.
fn groups(params: &[Param]) -> impl Iterator<Item = &[Param]> {
    params.chunk_by(|first, second| first.ty == Type::I64 && second.ty == Type::nullable(ClassId::BYTES))
}
