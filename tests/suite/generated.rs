//! Runs a few generated programs under the audit, with the verifier on. `arclight-generate` runs more of them.

use arclight::PassOptions;
use arclight_generator::{Order, audit, effective_passes, generate, shrink};
use libtest_mimic::{Arguments, Failed, Trial};

const SEEDS: u64 = 100;
const SEEDS_PER_TEST: u64 = 10;

fn main() {
    let batches = (0..SEEDS).step_by(SEEDS_PER_TEST as usize).map(|first| first..first + SEEDS_PER_TEST);
    let mut trials: Vec<_> = batches
        .map(|seeds| Trial::test(format!("seeds {seeds:?}"), || seeds.into_iter().try_for_each(passes)))
        .collect();
    trials.extend([Trial::test("every ARC pass has work", every_pass_has_work), Trial::test("shrinking", shrinks)]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn passes(seed: u64) -> Result<(), Failed> {
    let options = PassOptions { verify: true, ..PassOptions::default() };
    let hint = format!("`arclight-generate audit {seed} --verify` shrinks it");
    audit(&generate(seed, Order::Any), seed, &options)
        .map(drop)
        .map_err(|fault| format!("{}\n{hint}", fault.detail).into())
}

fn every_pass_has_work() -> Result<(), Failed> {
    let mut idle = arclight_arc::PASSES.to_vec();
    for seed in 0..SEEDS {
        let effective = effective_passes(&generate(seed, Order::Any), &idle).map_err(|fault| fault.detail)?;
        idle.retain(|pass| !effective.contains(pass));
        if idle.is_empty() {
            return Ok(());
        }
    }
    Err(format!("no generated program gives these passes anything to do: {idle:?}").into())
}

fn shrinks() -> Result<(), Failed> {
    let program = "func run() {\n  a()\n  if b {\n    c()\n    fault()\n  }\n}\nfunc d() {\n  e()\n}\n";
    let shrunk = shrink(program, |smaller| smaller.iter().position(|text| text.contains("fault")));
    if shrunk == "func run() {\n    fault()\n}\n" { Ok(()) } else { Err(shrunk.into()) }
}
