// The counts view: what the naive and the optimised build executed.

const HOTTEST_LINES = 15;

function countsView() {
  const { naive, optimized, same_output } = data.comparison;
  const totals = [
    ["strong increments", naive.increments, optimized.increments],
    ["heap allocations", naive.allocations, optimized.allocations],
    ["objects alive at exit", naive.live_at_exit, optimized.live_at_exit],
  ];
  const instructions = Object.keys({ ...naive.executed, ...optimized.executed })
    .map((name) => [html("code", {}, name), naive.executed[name] ?? 0, optimized.executed[name] ?? 0])
    .filter(([, before, after]) => before + after > 0);
  const lines = data.explanation.lines
    .filter((cost) => cost.line > 0 && cost.naive_retains + cost.optimized_retains > 0)
    .slice(0, HOTTEST_LINES)
    .map((cost) => [[lineLink(lineOf(cost)), " ", sourceOf(lineOf(cost))], cost.naive_retains, cost.optimized_retains]);
  const behaviour = same_output
    ? "Both builds printed the same and ended alike."
    : "The two runs differed; `arclight compare` says where and why.";
  fill(find("#counts"), {}, [
    html(
      "h2",
      {},
      `Naive counting runs ${counted(naive.increments, "retain")}. Optimized, it runs ${grouped(optimized.increments)}.`,
    ),
    html("p", { class: "faint" }, prose(behaviour)),
    chart("The whole run", totals),
    chart("Instructions executed", instructions),
    chart("Retains by line, hottest first", lines),
  ]);
  return () => {};
}

/** A pair of bars for each `[label, naive, optimized]`, all on one linear scale. */
function chart(title, rows) {
  const largest = Math.max(1, ...rows.flatMap(([, ...figures]) => figures));
  const bar = (mode, figure) =>
    html("div", { class: `bar ${mode}` }, html("i", { style: `width: ${(80 * figure) / largest}%` }), grouped(figure));
  const legend = ["naive", "optimized"].map((mode) => [html("span", { class: `swatch ${mode}` }), mode]);
  const cells = rows.map(([name, before, after]) => [
    html("div", { class: "label" }, name),
    html("div", {}, bar("naive", before), bar("optimized", after)),
  ]);
  return (
    rows.length > 0 &&
    html(
      "section",
      { class: "card" },
      html("h3", {}, title, html("small", {}, legend)),
      html("div", { class: "chart" }, cells),
    )
  );
}
