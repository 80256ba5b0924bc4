// The counts view: what the naive and the optimised build executed.

/** The ways to sort the lines. The first is the default. */
const ORDERS = {
  optimized: { title: "most when optimized", compare: (a, b) => b.optimized_retains - a.optimized_retains || b.naive_retains - a.naive_retains },
  naive: { title: "most when naive", compare: (a, b) => b.naive_retains - a.naive_retains },
  source: { title: "as in the source", compare: (a, b) => lineOf(a) - lineOf(b) },
};

function countsView() {
  const { naive, optimized, same_output } = data.comparison;
  const totals = [
    ["retains", naive.increments, optimized.increments],
    ["heap allocations", naive.allocations, optimized.allocations],
    ["objects alive at exit", naive.live_at_exit, optimized.live_at_exit],
  ];
  const instructions = Object.keys({ ...naive.executed, ...optimized.executed })
    .map((name) => [html("code", {}, name), naive.executed[name] ?? 0, optimized.executed[name] ?? 0])
    .filter(([, before, after]) => before + after > 0);
  const costs = data.explanation.lines.filter((cost) => cost.naive_retains + cost.optimized_retains > 0);

  const options = Object.entries(ORDERS).map(([value, { title }]) => html("option", { value }, title));
  const menu = html("select", { change: () => address.move({ order: menu.value }) }, options);
  const byLine = html("div");
  const behaviour = same_output ? "Both builds printed the same and ended alike." : "The two runs differed; `arclight compare` says where and why.";
  refill(
    find("#counts"),
    html("h2", {}, `Naive counting runs ${counted(naive.increments, "retain")}. Optimized, it runs ${grouped(optimized.increments)}.`),
    html("p", { class: "faint" }, "A retain adds one to an object's strong count. Naive counting retains at every copy of a reference, which is more than swiftc does even at -Onone. ", prose(behaviour)),
    chartCard("The whole run", bars(totals)),
    costs.length > 0 && chartCard("Retains by line", html("p", {}, html("label", {}, "Every line that retains, with the library's work for it. Order: ", menu)), byLine),
    instructions.length > 0 && chartCard("Instructions executed", html("p", {}, "These include runs on nil and on constants, which change no count."), bars(instructions)),
  );

  let shownOrder;
  return () => {
    menu.value = Object.hasOwn(ORDERS, address.place.order) ? address.place.order : Object.keys(ORDERS)[0];
    if (shownOrder === menu.value) return;
    shownOrder = menu.value;
    const label = (line) => (line > 0 ? [lineLink(line), " ", quoted(line)] : "in the library, for no one line");
    const sorted = costs.toSorted(ORDERS[shownOrder].compare);
    refill(byLine, bars(sorted.map((cost) => [label(lineOf(cost)), cost.naive_retains, cost.optimized_retains])));
  };
}

function chartCard(title, ...content) {
  const legend = ["naive", "optimized"].map((mode) => [html("span", { class: `swatch ${mode}` }), mode]);
  return html("section", { class: "card" }, html("h3", {}, title, html("small", {}, legend)), content);
}

/** A pair of bars for each `[label, naive, optimized]`, all on one linear scale. */
function bars(rows) {
  const largest = rows.reduce((most, [, ...figures]) => Math.max(most, ...figures), 1);
  const bar = (mode, figure) =>
    html("div", { class: `bar ${mode}` }, html("i", { style: `width: ${(75 * figure) / largest}%`, role: "img", "aria-label": mode }), grouped(figure));
  const cells = rows.map(([name, before, after]) => [
    html("div", { class: "label" }, name),
    html("div", {}, bar("naive", before), bar("optimized", after)),
  ]);
  return html("div", { class: "chart" }, cells);
}
