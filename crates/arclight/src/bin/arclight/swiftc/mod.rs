//! `--swiftc`: builds the program with the swiftc on the path, with and without `-O`, and counts what each build does.
//!
//! `counter.c` is linked into both builds. `table` reads what it counted, and finds the line of each call stack.

mod table;

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use arclight::inspect::{ChangeKind, OptimizedSwiftc, OutputChange, SwiftcCounts, SwiftcReport};
use arclight::{Language, Project, Trial};
use tempfile::TempDir;

const COUNTER: &str = include_str!("counter.c");

/// The runtime functions that raise a count without passing the runtime's hooks.
const WRAPPED: [&str; 2] = ["swift_weakLoadStrong", "swift_unownedRetainStrong"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("--swiftc needs `swiftc` on the path; install Swift from swift.org, or leave the option out")]
    Missing,
    #[error("--swiftc needs Swift source, and this is IR")]
    NotSwift,
    #[error("--swiftc works only on Linux")]
    NotLinux,
    #[error("swiftc could not build the program:\n{0}")]
    Build(String),
    #[error("--swiftc could not build or run the program in a temporary folder: {0}")]
    Io(#[from] io::Error),
}

/// A program's sources in a temporary folder, where swiftc can read them.
pub struct Workshop<'a> {
    project: &'a Project,
    folder: TempDir,
    /// Where each source was put, and the name that Arclight has for it.
    files: Vec<(PathBuf, &'a str)>,
}

/// What a build printed, and how it ended.
#[derive(PartialEq)]
struct Behaviour(Vec<u8>, String);

impl<'a> Workshop<'a> {
    /// Fails at once if swiftc cannot be used, so that no measurement is wasted.
    pub fn new(project: &'a Project) -> Result<Self, Error> {
        if project.sources().any(|source| source.language() != Language::Swift) {
            return Err(Error::NotSwift);
        }
        if !cfg!(target_os = "linux") {
            return Err(Error::NotLinux);
        }
        run_swiftc(Command::new("swiftc").arg("--version"))?;
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("counter.c"), COUNTER)?;
        let mut files = Vec::new();
        for (index, source) in project.sources().enumerate() {
            // The file's own name decides whether it may hold top-level code, and shows in `#fileID`.
            let name = Path::new(source.name()).file_name().filter(|_| source.name().ends_with(".swift"));
            let home = folder.path().join(index.to_string());
            let path = home.join(name.unwrap_or("main.swift".as_ref()));
            fs::create_dir(home).and_then(|()| fs::write(&path, source.text()))?;
            files.push((path, source.name()));
        }
        Ok(Self { project, folder, files })
    }

    /// Runs both builds on the arguments of `trial`, and on as much input as its runs have read.
    pub fn measure(&self, trial: &Trial) -> Result<SwiftcReport, Error> {
        fs::write(self.folder.path().join("input"), trial.input_so_far())?;
        let (debug, release) = (self.build("-Onone")?, self.build("-O")?);
        let (expected, onone) = (self.run(&debug, trial)?, self.counts(&debug)?);
        let (found, counts) = (self.run(&release, trial)?, self.counts(&release)?);
        let mut difference = OutputChange::between((&expected.0, &expected.1), (&found.0, &found.1));
        if let Some(difference) = &mut difference
            && self.run(&debug, trial)? != expected
        {
            difference.kind = ChangeKind::Unrepeatable;
        }
        Ok(SwiftcReport { onone, o: OptimizedSwiftc { counts, same_output: difference.is_none(), difference } })
    }

    /// Compiles each module after those that it needs, links them with the counter, and gives the executable.
    fn build(&self, level: &str) -> Result<PathBuf, Error> {
        let products = self.folder.path().join(level.trim_start_matches('-'));
        fs::create_dir(&products)?;
        let (project, mut paths) = (self.project.for_checker(), self.files.iter().map(|file| &file.0));
        let (mut objects, mut program) = (Vec::new(), None);
        for (index, module) in project.modules.iter().enumerate() {
            let mut command = Command::new("swiftc");
            command.current_dir(&products).args([level, "-gline-tables-only", "-suppress-warnings", "-I", "."]);
            // The counter follows frame pointers.
            command.args(["-Xcc", "-fno-omit-frame-pointer"]);
            command.args(["-module-name", module.name]).args(paths.by_ref().take(module.files.len()));
            command.args(module.conditions.flags.iter().flat_map(|flag| ["-D", flag]));
            // SwiftPM optimises a module as a whole, and swiftc by itself does not. The two keep different retains.
            if !module.package.is_empty() {
                command.args(["-wmo", "-package-name", module.package]);
            }
            let is_entry = project.entry == Some(index);
            if !is_entry || module.files.iter().any(|file| has_main_type(file.text)) {
                command.arg("-parse-as-library");
            }
            if is_entry {
                program = Some(command);
            } else {
                objects.push(format!("{}.o", module.name));
                run_swiftc(command.args(["-emit-module", "-c", "-o", &objects[objects.len() - 1]]))?;
            }
        }

        // swiftc links by way of clang, which also compiles the counter.
        let mut program = program.expect("only a program with an entry point is measured");
        program.args(
            ["-O2", "-fPIC", "-fno-omit-frame-pointer", "../counter.c"].iter().flat_map(|it| ["-Xclang-linker", it]),
        );
        program.args(WRAPPED.iter().flat_map(|name| ["-Xlinker".into(), format!("--wrap={name}")]));
        run_swiftc(program.args(objects).args(["-o", "program"]))?;
        Ok(products.join("program"))
    }

    fn run(&self, executable: &Path, trial: &Trial) -> io::Result<Behaviour> {
        let mut command = Command::new(executable);
        // Both builds go by the name that Arclight's runs had.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, trial.arguments.first().map_or("", |name| name));
        let done = command
            .args(trial.arguments.iter().skip(1))
            .env("ARCLIGHT_COUNTS", executable.with_extension("counts"))
            .envs([("SWIFT_DETERMINISTIC_HASHING", "1"), ("SWIFT_BACKTRACE", "enable=no")])
            .stdin(File::open(self.folder.path().join("input"))?)
            .stderr(Stdio::null())
            .output()?;
        let ending = match done.status.code() {
            Some(0) => "the end of the program".into(),
            Some(code) => format!("exit({code})"),
            None => "a crash".into(),
        };
        Ok(Behaviour(done.stdout, ending))
    }

    fn counts(&self, executable: &Path) -> io::Result<SwiftcCounts> {
        Ok(table::read(&fs::read(executable.with_extension("counts"))?, executable, &self.files))
    }
}

fn run_swiftc(command: &mut Command) -> Result<(), Error> {
    match command.stdin(Stdio::null()).output() {
        Ok(done) if done.status.success() => Ok(()),
        Ok(done) => Err(Error::Build(String::from_utf8_lossy(&done.stderr).trim_end().into())),
        Err(error) if error.kind() == ErrorKind::NotFound => Err(Error::Missing),
        Err(error) => Err(error.into()),
    }
}

/// Whether a line opens with attributes among which is `@main`.
fn has_main_type(text: &str) -> bool {
    text.lines()
        .any(|line| line.split_whitespace().take_while(|word| word.starts_with('@')).any(|word| word == "@main"))
}
