//! A tiny Lisp with pairs and closures, whose memory Arclight manages. It uses none of the Swift front end.
//!
//! `cargo run -p arclight-lisp -- [FILE]` runs a program with naive and with optimised counting, and prints the counts.
//! With `--prompt` it reads forms from standard input, and prints the value of each.
//! The forms are `define`, `lambda`, `let`, `if`, `cons`, `car`, `cdr`, `print`, `+`, `-`, `*`, `=` and `<`.

mod compile;
mod prompt;
mod reader;
mod values;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use arclight_arc::Options;
use arclight_ir::Module;
use arclight_runtime::{Context, Counts, Ending, Environment, Externs, Instrumentation};
use prompt::Prompt;

type Error = Box<dyn std::error::Error>;

/// A way to insert counting.
type Counter = fn(&mut Module, &Options);

const MODES: [(&str, Counter); 2] = [("naive", arclight_arc::count_naively), ("optimized", arclight_opt::optimize)];
const EXAMPLE: &str = include_str!("../lists.lisp");

fn main() -> ExitCode {
    let done = if std::env::args().nth(1).is_some_and(|first| first == "--prompt") { converse() } else { report() };
    done.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn report() -> Result<(), Error> {
    let source = std::env::args().nth(1).map_or(Ok(EXAMPLE.into()), std::fs::read_to_string)?;
    for (mode, count) in MODES {
        let (output, counts) = run(&source, count)?;
        let alive: u64 = counts.live_at_exit.iter().map(|class| class.objects).sum();
        println!(
            "{output}{mode}: {} retains, {} allocations, {alive} alive",
            counts.increments(),
            counts.allocations()
        );
    }
    Ok(())
}

/// Gathers lines until their parentheses close, and evaluates them. After an error the definitions are still there.
fn converse() -> Result<(), Error> {
    let (module, mut output) = (prompt::module()?, io::stdout());
    let executable = arclight_codegen::compile(&module, &externs(), Instrumentation::default())?;
    let mut prompt = Prompt::new(executable.instantiate(Environment::new(&mut output))?)?;
    let (mut text, mut has_ended) = (String::new(), false);
    while !has_ended {
        if io::stdin().is_terminal() {
            eprint!("{}", if text.is_empty() { "> " } else { "  " });
        }
        has_ended = io::stdin().read_line(&mut text)? == 0;
        if has_ended || !reader::is_open(&text) {
            let answered = reader::read(&text).and_then(|forms| {
                forms.iter().try_for_each(|form| prompt.evaluate(form).map(|value| println!("{value}")))
            });
            answered.unwrap_or_else(|error| eprintln!("error: {error}"));
            text.clear();
        }
    }
    prompt.close().map(drop)
}

fn externs() -> Externs {
    let mut externs = Externs::default();
    externs.define("print", |context: &mut Context, number: i64| context.write(&[format!("{number}\n").as_bytes()]));
    externs
}

/// Gives the program's output and its counts.
fn run(source: &str, count: Counter) -> Result<(String, Counts), Error> {
    let mut module = compile::compile("main.lisp", &reader::read(source)?)?;
    arclight_ir::verify(&module)?;
    count(&mut module, &Options::default());

    let instrumentation = Instrumentation { counts: true, checked: true, ..Instrumentation::default() };
    let executable = arclight_codegen::compile(&module, &externs(), instrumentation)?;

    let mut output = Vec::new();
    let outcome = executable.run("main", &[], Environment::new(&mut output))?;
    match outcome.ending {
        Ending::Trapped(trap) => Err(reader::error(trap.span, &trap.message)),
        _ => Ok((String::from_utf8(output)?, outcome.counts.unwrap_or_default())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the naive and the optimised number of retains.
    fn prints_and_frees_everything(source: &str, expected: &str) -> [u64; 2] {
        MODES.map(|(mode, count)| {
            let (output, counts) = run(source, count).unwrap();
            assert_eq!((&*output, &counts.live_at_exit[..]), (expected, &[][..]), "{mode}");
            counts.increments()
        })
    }

    #[test]
    fn the_example_loses_most_of_its_retains() {
        let [naive, optimized] = prints_and_frees_everything(EXAMPLE, "499500\n-1498500\n");
        assert!(optimized * 10 < naive, "{naive} retains became {optimized}");
    }

    #[test]
    fn closures_keep_what_they_capture() {
        let source = "(define (keep pair) (lambda (x) (lambda () (cons x pair))))
            (let ((f ((keep (cons 1 2)) 3)) (f (f))) (print (car f)) (print (cdr (cdr f))))";
        prints_and_frees_everything(source, "3\n2\n");
    }

    #[test]
    fn definitions_last_at_the_prompt() {
        let module = prompt::module().unwrap();
        let instrumentation = Instrumentation { counts: true, ..Instrumentation::default() };
        let executable = arclight_codegen::compile(&module, &externs(), instrumentation).unwrap();
        let talk = |dialogue: &[(&str, &str)]| {
            let mut output = io::sink();
            let mut prompt = Prompt::new(executable.instantiate(Environment::new(&mut output)).unwrap()).unwrap();
            for (line, expected) in dialogue {
                let answer = prompt.evaluate(&reader::read(line).unwrap()[0]);
                assert_eq!(answer.unwrap_or_else(|error| error.to_string()), *expected);
            }
            prompt.close().unwrap().finish().counts.unwrap().live_at_exit
        };
        let alive = talk(&[
            ("(define (down n) (if (= n 0) nil (cons (scale n) (down (- n 1)))))", "down"),
            ("(define scale (let ((k -2)) (lambda (x) (* k x))))", "scale"),
            ("(define list (down 3))", "list"),
            ("(define (scale x) (cons x x))", "scale"),
            ("(cons list (down 1))", "((-6 -4 -2) (1 . 1))"),
            ("missing", "1:1: no such variable"),
        ]);
        assert_eq!(alive, []);
        talk(&[("(define x (cons 1 2))", "x"), ("(car (car x))", "1:1: expected a pair"), ("(cdr x)", "2")]);
    }

    #[test]
    fn errors_and_traps_have_positions() {
        let cases = [
            ("(print 1", "1:1: this `(` is never closed"),
            ("(print x)", "1:8: no such variable"),
            ("(cons 1)", "1:2: no function `cons` takes 1 arguments"),
            ("\n (car 5)", "2:2: expected a pair"),
            ("((lambda (x) x) 1 2)", "1:1: expected a function of 2 arguments"),
            ("(+ 1 (cons 1 2))", "1:1: expected a number"),
        ];
        for ((source, message), (_, count)) in cases.into_iter().flat_map(|case| MODES.map(|mode| (case, mode))) {
            assert_eq!(run(source, count).unwrap_err().to_string(), message);
        }
    }
}
