//! Running a program with naive and with optimised counting at once, to see that nothing differs.

use arclight_codegen::Trap;
use arclight_runtime::{Environment, Outcome};

use crate::program::on_large_stack;
use crate::{Build, ENTRY, Error, Mode, PassOptions, Program};

/// Two builds with probes wherever the language could observe a death.
///
/// ```
/// use arclight::{Ending, Environment, PassOptions, Program, Source};
///
/// let source = Source::new("main.swift", "class Lamp { deinit {} }\n_ = Lamp()\nprint(\"dark\")");
/// let audit = Program::new(source)?.audit(&PassOptions::default());
/// let mut output = Vec::new();
/// assert_eq!(audit.run(Environment::new(&mut output))?.ending, Ending::Returned(Vec::new()));
/// assert_eq!(output, b"dark\n");
/// # Ok::<(), arclight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Audit {
    naive: Build,
    optimized: Build,
}

impl Program {
    /// Prepares to check the optimised program against naive counting of itself.
    pub fn audit(self, options: &PassOptions) -> Audit {
        self.clone().audit_against(self, options)
    }

    /// The same against another program, such as the IR that this one's was made from by hand or by another optimiser.
    /// The positions of both are taken to be in this one's source.
    pub fn audit_against(self, reference: Self, options: &PassOptions) -> Audit {
        let build = |mut program: Self, mode| {
            arclight_audit::plant_probes(program.module_mut());
            program.build(mode, options)
        };
        Audit { naive: build(reference, Mode::Naive), optimized: build(self, Mode::Optimized) }
    }
}

impl Audit {
    /// The build that is checked, which can [locate](Build::locate) a trap.
    pub fn optimized(&self) -> &Build {
        &self.optimized
    }

    /// Runs both builds. The input is read once and the output is written once. At the first difference, the run ends
    /// with a trap of the kind [`Audit`](crate::TrapKind::Audit).
    pub fn run(&self, environment: Environment<'_>) -> Result<Outcome<Trap>, Error> {
        let Self { naive, optimized } = self;
        let trust = if naive.trust().is_guarded() { naive.trust() } else { optimized.trust() };
        Ok(on_large_stack(|| arclight_audit::run(naive.module(), optimized.module(), ENTRY, trust, environment))?)
    }
}
