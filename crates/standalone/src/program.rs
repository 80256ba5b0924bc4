//! The heap and globals of each object file, which last from its first call until the process ends.

use std::cell::RefCell;
use std::io::{self, BufReader, IsTerminal};

use arclight_runtime::abi::{Image, Session};
use arclight_runtime::object_file::{Description, Header};
use arclight_runtime::{Context, Environment, Extern, Externs, Site};
use parking_lot::{Mutex, ReentrantMutex};

use crate::ending::{self, fail};
use crate::streams::Output;

/// Each with the address of its description. A process may hold several object files.
static PROGRAMS: Mutex<Vec<(usize, &'static Program)>> = Mutex::new(Vec::new());

pub struct Program {
    description: Description,
    /// Another thread waits its turn. The thread that is in a call gets past the lock, and finds the cell borrowed.
    session: ReentrantMutex<RefCell<Session<'static>>>,
}

/// What generated code passes to `call_extern`.
pub struct BoundExtern {
    pub code: ExternCode,
    pub state: usize,
}

type ExternCode = unsafe extern "C" fn(*mut Context, usize, Site, usize);

impl Program {
    /// The program of an object file. The first call starts it, with these `arguments`.
    ///
    /// # Safety
    ///
    /// `header` is the description of an object file that is linked into this process.
    pub unsafe fn of(header: *const Header, arguments: impl Iterator<Item = String>) -> &'static Self {
        let mut programs = PROGRAMS.lock();
        if let Some(&(_, program)) = programs.iter().find(|known| known.0 == header.addr()) {
            return program;
        }
        // SAFETY: as the caller promises.
        let description = unsafe { Description::at(header) }.unwrap_or_else(|| mismatch());
        let program = forever(Self::start(description, arguments.collect()));
        programs.push((header.addr(), program));
        program
    }

    fn start(description: Description, arguments: Vec<String>) -> Self {
        let environment = Environment {
            // C writes through a buffer of its own, so ours must be empty whenever C runs.
            eager_output: description.meets_c || io::stdout().is_terminal(),
            input: Some(forever(BufReader::new(io::stdin()))),
            arguments,
            ..Environment::new(forever(Output))
        };
        // SAFETY: all that the session borrows lasts for good.
        let session = unsafe { Session::in_parallel(forever(link(description)), environment) };
        let session = session.unwrap_or_else(|ending| ending::exit(ending, description));
        Self { description, session: ReentrantMutex::new(RefCell::new(session)) }
    }

    /// Gives the export's results. A trap or an `exit` ends the process.
    ///
    /// # Safety
    ///
    /// `export` is the number of a function that enters the program, and the words fit its signature.
    pub unsafe fn call(&self, export: usize, arguments: &[u64], result_count: usize) -> Vec<u64> {
        let session = self.session.lock();
        // The optimiser takes it that a C function changes no object and no global.
        let Ok(mut session) = session.try_borrow_mut() else {
            fail("a C function that the program called has called one of the program's exports")
        };
        // SAFETY: as the caller promises.
        let results = unsafe { session.call(self.description.addresses[export], arguments, result_count) };
        results.unwrap_or_else(|ending| ending::exit(ending, self.description))
    }
}

fn link(description: Description) -> Image {
    let externs = &*forever(Externs::standard());
    let bound = |name: &str| bind(externs.get(name).unwrap_or_else(|| mismatch()));
    let blueprint = description.blueprint().unwrap_or_else(|| mismatch());
    blueprint.link(description.addresses, |name| std::ptr::from_mut(forever(bound(name))).expose_provenance())
}

fn bind(external: &'static Extern) -> BoundExtern {
    // SAFETY: `Extern::code` is documented to be such a function.
    let code = unsafe { std::mem::transmute::<usize, ExternCode>(external.code()) };
    BoundExtern { code, state: external.state() }
}

fn forever<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

fn mismatch() -> ! {
    fail("this program's object file and its runtime library come from different builds of Arclight")
}
