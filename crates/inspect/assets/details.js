// The words around the memory view's picture: what a step did, what a chosen box is, and what has been printed.

/** How many references of the chosen box are listed in each direction. */
const MAX_LISTED = 30;

/** How many holders are named for one change. */
const MAX_HOLDERS = 3;

const STAGES = {
  deiniting: "its deinit runs, if it has one, and then it lets go of what it holds",
  deinited: "it is destroyed, but unowned references keep its memory",
  freed: "its memory is freed; weak references to it now read as nil",
  dead: "its memory is freed, and nothing is left of it",
};

const FATES = {
  on_cycle: "Leaked: it is on a cycle of strong references that no variable reaches.",
  leaked: "Leaked: no variable reaches it, but its strong count never falls to 0.",
  held: "Held: the program has lost it, but a task, thread, timer or observer never lets it go.",
};

const boxLink = (node) => link({ view: "memory", box: node.key }, node.name);

const stepLink = (step) => link({ view: "memory", step }, `step ${grouped(step)}`, steps[step - 1]?.line > 0 && `, ${lineLabel(steps[step - 1].line)}`);

function showStep(step, memory) {
  const moment = steps[step - 1];
  const place = moment && [moment.line > 0 ? lineLabel(moment.line) : "in the library", moment.function && `in ${moment.function}`, moment.thread && `on thread ${moment.thread}`];
  find("#events small").textContent = place?.filter(Boolean).join(" ") ?? "";
  refill(find("#events .scroll"), moment ? describeMoment(moment) : [step === END && data.trap && describeTrap(memory), hint()]);
}

const hint = () => html("p", { class: "faint" }, "Go through the run with ← and →, or the slider. Choose a box, by a click or with ↑ and ↓, to see what holds it.");

/** What led up to the trap: where the objects died that unowned references still point to. */
function describeTrap(memory) {
  const dangling = [...(memory?.states ?? [])].filter(([, { stage }]) => stage === "deinited").slice(0, MAX_PICKED);
  const deaths = dangling.map(([node]) => html("p", {}, boxLink(node), " lost its last strong reference at ", stepLink(node.dies), "."));
  const notes = data.trap.notes.filter(([, line]) => line > 0);
  return [deaths, notes.map(([note, line]) => html("p", {}, lineLink(line), `: ${note}: `, quoted(line)))];
}

function describeMoment({ notes, more_notes, output }) {
  const made = new Set(notes.filter(({ state }) => state === "live").map(({ object }) => object));
  const rows = notes.filter(({ state }) => state !== "live").map((note) => {
    const [event, words] = describeChange(note, note.count === "strong" && made.delete(note.object));
    const trend = note.new > note.old ? "retain" : note.new < note.old && "release";
    const cells = [note.object, html("b", { class: classes(trend) }, event), words];
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  });
  return [
    html("table", { class: "notes" }, rows),
    more_notes > 0 && html("p", { class: "faint" }, `and ${counted(more_notes, "more change")}`),
    output && html("p", {}, "Prints ", html("code", { class: "printed" }, output.trimEnd() || "an empty line")),
  ];
}

/** What happened to an object, and how. */
function describeChange({ event, state, count, old, new: now, gained, lost, by }, isNew) {
  if (event === "state") return [state, STAGES[state]];
  if (event === "side_table") return ["side table", "made for the first weak reference to it"];
  if (event === "read_nil") return ["read as nil", ["through ", html("code", {}, by)]];
  const isWaiting = (name) => name.includes(" in Frame@");
  if (old === now && gained.length === 1 && lost.length === 1 && isWaiting(gained[0]) !== isWaiting(lost[0])) {
    const [running, waiting] = isWaiting(gained[0]) ? [lost[0], gained[0]] : [gained[0], lost[0]];
    const verb = isWaiting(gained[0]) ? "suspends" : "resumes";
    if (waiting.startsWith(`${running} in `)) return [`${count} stays ${grouped(now)}`, prose(`\`${running}\` keeps it as the call ${verb}`)];
  }
  const clauses = [holders(gained, "refers to it", "refer to it"), holders(lost, "lets go", "let go")].filter(Boolean);
  const change = old === now ? `${count} stays ${grouped(now)}` : `${count} ${grouped(old)} → ${grouped(now)}`;
  return [isNew ? `new, strong ${grouped(now)}` : change, joined(clauses, "; ")];
}

/** The trace puts a holder in the library in parentheses, and gives one with no name an article. */
function holders(names, ...verbs) {
  const words = (name) => (name.startsWith("(") ? `the ${name.slice(1, -1)}` : name.startsWith("a ") ? name : html("code", {}, name));
  const more = names.length > MAX_HOLDERS && ` and ${grouped(names.length - MAX_HOLDERS)} more`;
  return names.length > 0 && [joined(names.slice(0, MAX_HOLDERS).map(words), ", "), more, ` ${verbs[Number(names.length > 1)]}`];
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
  const unseen = memory.unseenReferences(node);
  const outgoing = memory.slotsOf(node).filter((slot) => memory.states.has(slot.target));
  refill(
    find("#chosen .scroll"),
    memory.lost.has(node) && html("p", { class: "bad" }, FATES[node.fate]),
    !isRoot(node) && state.stage !== "live" && html("p", {}, html("b", {}, state.stage), `: ${STAGES[state.stage]}.`),
    list("Referred to by", memory.slotsTo(node), (slot) => [slot.owner.kind !== "library" && [html("code", {}, slot.name), " in "], boxLink(slot.owner), strength(slot)]),
    unseen > 0 && html("p", {}, `${counted(unseen, "strong reference")} with no arrow: from a temporary value, the library or a manual retain.`),
    list("Refers to", outgoing, (slot) => [boxLink(slot.target), node.kind !== "library" && [" by ", html("code", {}, slot.name)], strength(slot)]),
    !isRoot(node) && html("p", {}, "Made at ", stepLink(node.born), node.dies && ["; loses its last strong reference at ", stepLink(node.dies)], "."),
  );
}

function showOutput(step) {
  const pane = find("#output pre");
  const earlier = steps.slice(0, Math.max(0, step - 1)).map(({ output }) => output);
  const rest = step === END && isCutShort && "[any later output was not recorded]";
  refill(pane, earlier.join(""), html("span", { class: "printed" }, steps[step - 1]?.output), rest);
  pane.scrollTop = pane.scrollHeight;
}
