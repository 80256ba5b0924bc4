//! Markdown tables, printed a row at a time, and the figures in them.

use itertools::Itertools;

/// Starts a table whose first column holds names, and the others figures.
pub fn heading(titles: &[&str]) {
    println!("\n| {} |\n| --- |{}", titles.join(" | "), " ---: |".repeat(titles.len() - 1));
}

pub fn row(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}

/// A figure with that many decimals, or a dash if it could not be measured.
pub fn decimal(figure: impl Into<Option<f64>>, decimals: usize) -> String {
    figure.into().map_or("-".into(), |figure| format!("{figure:.decimals$}"))
}

/// A count with commas between its thousands, or a dash if it could not be measured.
pub fn grouped(count: impl Into<Option<u64>>) -> String {
    let Some(count) = count.into() else { return "-".into() };
    count.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// Prints the geometric mean and the least of the ratios that could be measured, if any could.
pub fn summarize(what: &str, ratios: impl Iterator<Item = Option<f64>>) {
    let ratios = ratios.flatten().collect_vec();
    if let Some(worst) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("\n{what}: geometric mean {mean:.2} of {}, worst {worst:.2}", ratios.len());
    }
}
