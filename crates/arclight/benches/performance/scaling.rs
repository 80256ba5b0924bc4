//! Times generated programs of two sizes from source to output. Nearly all of that is compiling.

use crate::generate::SHAPES;
use crate::process::{arclight, best_of};
use crate::table::{self, decimal, grouped};

const RUNS: usize = 3;

pub fn print(filter: &str) {
    table::heading(&["Program", "Lines", "Seconds", "CPU seconds", "Peak MB"]);
    for shape in SHAPES.iter().filter(|shape| shape.name.contains(filter)) {
        for lines in [shape.most_lines / 10, shape.most_lines] {
            let best = best_of(RUNS, &mut arclight("run", &shape.write(lines), &[]));
            let [wall, cpu] = [best.wall, best.cpu].map(|time| decimal(time.as_secs_f64(), 2));
            table::row(shape.name, &[grouped(lines as u64), wall, cpu, decimal(best.peak_megabytes, 0)]);
        }
    }
}
