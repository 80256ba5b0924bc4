// The memory view: the source, the graph and the output at one step. Step 0 is before the program starts.

function memoryView(go) {
  const { nodes, steps } = data.timeline;
  const size = layOut(data.timeline);
  const slider = find("#slider");
  let current = 0;

  const source = Column.ofSource("#memory-source", (line) => {
    const next = steps.findIndex((step, index) => index >= current && step.line === line);
    const found = next >= 0 ? next : steps.findIndex((step) => step.line === line);
    if (found >= 0) go(found + 1);
  });
  const moves = { first: () => 0, back: () => current - 1, next: () => current + 1, last: () => steps.length };
  const keys = { Home: moves.first, ArrowLeft: moves.back, ArrowRight: moves.next, End: moves.last };
  const move = (to) => go(Math.max(0, Math.min(steps.length, to)));
  for (const [id, to] of Object.entries(moves)) find(`#${id}`).addEventListener("click", () => move(to()));
  slider.max = steps.length;
  slider.addEventListener("input", () => move(Number(slider.value)));
  addEventListener("keydown", (event) => {
    if (find("#memory").hidden || !keys[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    move(keys[event.key]());
  });
  addEventListener("resize", () => show(current));
  showLimits();

  function show(position = current) {
    current = Math.min(position, steps.length);
    const step = steps[current - 1];
    const changed = new Set(step?.changed.map(([index]) => nodes[index]));
    const states = new Map();
    for (const past of steps.slice(0, current))
      for (const [index, state] of past.changed) states.set(nodes[index], state);
    // A dead object lingers for the step in which it dies.
    for (const [node, { stage }] of states)
      if (stage === "dead" && (isRoot(node) || !changed.has(node))) states.delete(node);

    slider.value = current;
    find("#position").textContent = `step ${grouped(current)} of ${grouped(steps.length)}`;
    find("#first").disabled = find("#back").disabled = current === 0;
    find("#next").disabled = find("#last").disabled = current === steps.length;
    source.choose(step?.line);
    drawGraph(states, changed, size, current === steps.length);
    showEvents(step);
    showOutput(steps.slice(0, current));
  }
  return show;
}

function showEvents(step) {
  const place = step && [
    lineLabel(step.line),
    step.function && `in ${step.function}`,
    step.thread && `on thread ${step.thread}`,
  ];
  find("#events small").textContent = place?.filter(Boolean).join(" ") ?? "";
  const pane = find("#events .scroll");
  if (!step) {
    const help = "Press → or drag the slider to run the program. A step is a line that changes a count or prints.";
    const rule = "Counts are a textbook's: one for each variable, field, element or capture that holds the object.";
    return pane.replaceChildren(html("p", {}, help), html("p", { class: "faint" }, rule));
  }
  const rows = step.notes.map(([object, event, how]) => {
    const [, old, now] = /(\d+) -> (\d+)/.exec(event) ?? [];
    const trend = old && (Number(now) > Number(old) ? "up" : "down");
    return html(
      "tr",
      {},
      html("td", {}, object),
      html("td", { class: classes(trend) }, event.replace("->", "→")),
      html("td", {}, how),
    );
  });
  const rest = step.more_notes
    ? `and ${counted(step.more_notes, "more change")}`
    : rows.length
      ? ""
      : step.output
        ? "This line only prints."
        : "This line traps.";
  pane.replaceChildren(html("table", { class: "notes" }, rows), html("p", { class: "faint" }, rest));
}

function showOutput(past) {
  const pane = find("#output pre");
  const isOver = past.length === data.timeline.steps.length && !data.timeline.is_cut_short;
  pane.replaceChildren(
    past
      .slice(0, -1)
      .map((step) => step.output)
      .join(""),
    html("span", { class: "new" }, past.at(-1)?.output),
    html("span", { class: "trap" }, isOver && data.trap),
  );
  pane.scrollTop = pane.scrollHeight;
}

function showLimits() {
  const { nodes, steps, is_cut_short, hides_frames } = data.timeline;
  const limits = [
    is_cut_short &&
      `This long run is shown for its first ${counted(steps.length, "step")}; the other tabs cover all of it.`,
    nodes.some((node) => node.is_group) && "Crowded classes are grouped, and a group's own references are not drawn.",
    nodes.some((node) => node.has_more_rows) && "Long boxes show their first rows.",
    hides_frames && "Deep frames are left out.",
  ].filter(Boolean);
  find("#limits").textContent = limits.join(" ");
  find("#limits").hidden = limits.length === 0;
}
