// The words around the memory view's picture: what a step did, what a chosen box is, and what has been printed.

/** How many references of the chosen box are listed in each direction. */
const MAX_LISTED = 30;

const STAGES = {
  live: "it has just been made",
  deiniting: "its deinit runs, and then its fields let go",
  deinited: "its deinit has run; unowned references keep its memory",
  freed: "its memory is freed; weak references keep its side table",
  dead: "nothing is left of it",
};

const FATES = {
  on_cycle: "Leaked: it is on a cycle of strong references that no variable reaches.",
  leaked: "Leaked: no variable reaches it, but its strong count never falls to 0.",
  held: "Held: no variable reaches it, but a task, timer or observer never lets it go.",
  pending: "Pending: no variable reaches it, but work that can still end does.",
};

const boxLink = (node) => link({ view: "memory", box: node.key }, node.name);

const stepLink = (step) => link({ view: "memory", step }, `step ${grouped(step)}`, steps[step - 1]?.line > 0 && `, ${lineLabel(steps[step - 1].line)}`);

function showStep(step) {
  const moment = steps[step - 1];
  const place = moment && [moment.line > 0 && lineLabel(moment.line), moment.function && `in ${moment.function}`, moment.thread && `on thread ${moment.thread}`];
  find("#events small").textContent = place?.filter(Boolean).join(" ") ?? "";
  refill(find("#events .scroll"), moment ? describeMoment(moment) : help());
}

const help = () => [
  html("p", {}, "Press ← and →, or drag the slider, to go through the run. A step is a line that changes a count or prints."),
  html("p", {}, "Choose a box, by a click or with ↑ and ↓, to see what holds it."),
  html("p", { class: "faint" }, "An object's strong count is one for each variable, field, element or capture that holds it strongly."),
];

function describeMoment({ notes, more_notes, output }) {
  const rows = notes.map(([object, event, how]) => {
    const [, old, now] = /(\d+) -> (\d+)/.exec(event) ?? [];
    const trend = old && (Number(now) > Number(old) ? "retain" : "release");
    const words = how.replace(/(^|  )([+-]) /g, (_, gap, sign) => `${gap && "; "}${sign === "+" ? "held by" : "let go by"} `);
    const cells = [object, html("b", { class: classes(trend) }, event.replace("->", "→")), words || STAGES[event]];
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  });
  return [
    html("table", { class: "notes" }, rows),
    more_notes > 0 && html("p", { class: "faint" }, `and ${counted(more_notes, "more change")}`),
    output && html("p", {}, "Prints ", html("code", { class: "printed" }, output.trimEnd() || "an empty line")),
  ];
}

function showChosen(node, memory) {
  const state = memory?.states.get(node);
  find("#chosen").hidden = !state;
  if (!state) return;
  find("#chosen h2 span").textContent = node.name;
  const strength = (slot) => slot.count !== "strong" && ` (${slot.count})`;
  const list = (title, slots, item) =>
    slots.length > 0 &&
    html("p", {}, `${title} `, joined(slots.slice(0, MAX_LISTED).map(item), ", "), slots.length > MAX_LISTED && ` and ${grouped(slots.length - MAX_LISTED)} more`, ".");
  const incoming = memory.slotsTo(node);
  const unseen = isRoot(node) ? 0 : state.counts[0] - incoming.filter((slot) => slot.count === "strong").length;
  const outgoing = memory.slotsOf(node).filter((slot) => memory.states.has(slot.target));
  refill(
    find("#chosen .scroll"),
    memory.lost.has(node) && html("p", { class: "bad" }, FATES[node.fate]),
    !isRoot(node) && state.stage !== "live" && html("p", {}, html("b", {}, state.stage), `: ${STAGES[state.stage]}.`),
    list("Referred to by", incoming, (slot) => [html("code", {}, slot.name), " in ", boxLink(slot.owner), strength(slot)]),
    unseen > 0 && html("p", {}, `${counted(unseen, "strong reference")} with no arrow: from a temporary value, the library or a manual retain.`),
    list("Refers to", outgoing, (slot) => [boxLink(slot.target), " by ", html("code", {}, slot.name), strength(slot)]),
    node.born && html("p", {}, "Made at ", stepLink(node.born), node.dies && ["; loses its last strong reference at ", stepLink(node.dies)], "."),
  );
}

function showOutput(step) {
  const pane = find("#output pre");
  const earlier = steps.slice(0, Math.max(0, step - 1)).map(({ output }) => output);
  const rest = step === END && isCutShort && "[any later output was not recorded]";
  refill(pane, earlier.join(""), html("span", { class: "printed" }, steps[step - 1]?.output), rest);
  pane.scrollTop = pane.scrollHeight;
}
