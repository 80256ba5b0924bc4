//! A test program, and the files beside it that say what it must do. A program is a `.swift` or `.air` file, or a folder
//! with a `.out` or `.tests` beside it: a package, or loose files.
//!
//! | file | holds |
//! | --- | --- |
//! | `x.out` | its output; for a benchmark, `x.small.out` at the first of the `// sizes:` in its header |
//! | `x.in` | its standard input |
//! | `x.trap` | the kind of trap that ends it |
//! | `x.error` | the line of its error |
//! | `x.leaks` | each class that it leaks, and how many instances |
//! | `x.held` | the same for what it holds for good |
//! | `x.tests` | each of its tests, with the verdict and the instances that it never frees |

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use arclight::{Build, Ending, Environment, Error, Instrumentation, Outcome, Project, Source, Targets, Trap, Trial};
use libtest_mimic::Failed;
use walkdir::WalkDir;

const FOLDERS: [&str; 5] = ["samples", "tests/conformance", "tests/programs", "tests/bench", "tests/released"];

#[derive(Clone)]
pub struct Case {
    /// Its path from the root of the workspace.
    pub name: String,
    path: PathBuf,
}

impl Case {
    pub fn all() -> Vec<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the workspace");
        let mut cases = Vec::new();
        for folder in FOLDERS {
            let mut entries = WalkDir::new(root.join(folder)).sort_by_file_name().into_iter();
            while let Some(entry) = entries.next() {
                let path = entry.expect("a readable folder").into_path();
                if path.join("main.c").exists() {
                    // The command line's tests link such a program with its C.
                    entries.skip_current_dir();
                    continue;
                } else if path.is_dir() && ["out", "tests"].iter().any(|it| path.with_extension(it).exists()) {
                    entries.skip_current_dir();
                } else if !path.extension().is_some_and(|extension| extension == "swift" || extension == "air") {
                    continue;
                }
                cases.push(Self { name: path.strip_prefix(root).expect("a path within").display().to_string(), path });
            }
        }
        cases
    }

    /// A single file goes by the case's name, since programs print `#file`.
    pub fn source(&self) -> Result<Project, Failed> {
        if self.path.is_dir() {
            let targets = if self.expected("tests").is_some() { Targets::Tests } else { Targets::Executable };
            return Ok(Project::open(&[&self.path], &targets)?);
        }
        Ok(Source::decode(&self.name, fs::read(&self.path)?)?.into())
    }

    /// The text of the file beside the program that has this extension.
    pub fn expected(&self, extension: &str) -> Option<String> {
        fs::read_to_string(self.path.with_extension(extension)).ok()
    }

    /// The program's arguments and input.
    pub fn trial(&self) -> Result<Trial<'static>, Failed> {
        let text = fs::read_to_string(&self.path).unwrap_or_default();
        let sizes = text.lines().find_map(|line| line.strip_prefix("// sizes: "));
        let size = sizes.and_then(|sizes| sizes.split(' ').next());
        let mut trial = Trial::with_input(Cursor::new(self.expected("in").unwrap_or_default()));
        trial.arguments = [&*self.name].into_iter().chain(size).map(String::from).collect();
        Ok(trial)
    }

    /// Runs a build of the program, and checks its output and its ending.
    pub fn run(&self, build: &Build, instrumentation: Instrumentation) -> Result<Outcome<Trap>, Failed> {
        self.expect(build, |environment| build.run(instrumentation, environment))
    }

    /// The same for any way to run a build.
    pub fn expect(
        &self,
        build: &Build,
        run: impl FnOnce(Environment<'_>) -> Result<Outcome<Trap>, Error>,
    ) -> Result<Outcome<Trap>, Failed> {
        let mut output = Vec::new();
        let outcome = run(self.trial()?.environment(&mut output))?;
        match (&outcome.ending, self.expected("trap")) {
            (Ending::Returned(_) | Ending::Exited(0), None) => {}
            (Ending::Trapped(trap), Some(kind)) if trap.kind.to_string() == kind.trim() => {}
            (Ending::Trapped(trap), _) => return Err(build.locate(trap.clone()).into()),
            (ending, _) => return Err(format!("unexpected ending: {ending:?}").into()),
        }
        self.expect_output(&output)?;
        Ok(outcome)
    }

    pub fn expect_output(&self, output: &[u8]) -> Result<(), Failed> {
        let expected = self.expected("out").or(self.expected("small.out")).ok_or("there is no .out file")?;
        same_text(&expected, &String::from_utf8_lossy(output))
    }
}

/// Fails with the first line that differs.
pub fn same_text(expected: &str, actual: &str) -> Result<(), Failed> {
    if expected == actual {
        return Ok(());
    }
    let index = expected.split('\n').zip(actual.split('\n')).take_while(|(a, b)| a == b).count();
    let [expected, actual] = [expected, actual].map(|text| text.split('\n').nth(index));
    Err(format!("line {}:\n  expected {expected:?}\n  found    {actual:?}", index + 1).into())
}
