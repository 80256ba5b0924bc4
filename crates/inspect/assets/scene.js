// What a picture shows. A *scene* is a list of boxes, oldest first, made from memory at one step or from a leak's paths.
//
// A box has a `key`, a `name` and `rows`, and may have `captions`, a `status`, `counts` and more. A row has a `name`
// and a `count`, which is its strength. Its arrow goes `to` the key of a box; or it names a box that is `elsewhere`.

/** In a part, how many boxes are picked for each reason, and how many neighbours each box brings along. */
const MAX_PICKED = 5;
const MAX_NEIGHBOURS = 4;

/** How many rows a box has: in all, and once those with an arrow are in. */
const MAX_ROWS = { all: 20, plain: 6 };

/** What the names of objects that are not class instances stand for. */
const CAPTIONS = [
  [/^Closure@(?:.*:)?(\d+)\b.*/, "closure on line $1"],
  [/^Frame@(?:.*:)?(\d+)\b.*/, "async call, waiting on line $1"],
  [/^Box\(.*/, "captured variable"],
  [/^Any\(.*/, "boxed value"],
  [/^Set<.*/, "set storage"],
  [/^\[[^[\](]*:.*/, "dictionary storage"],
  [/^\[.*/, "array storage"],
];

const KIND_CAPTIONS = { library: "tasks, queues, timers, observers", library_instance: "a library class" };

const isEnumCase = ({ kind, name }) => kind === "storage" && /\.\w+#\d+$/.test(name);

function captionOf(name) {
  const known = CAPTIONS.find(([pattern]) => pattern.test(name));
  return known && name.replace(...known);
}

/** The names of the objects that the program retains by hand. */
const retainedByHand = new Set(steps.flatMap(({ notes }) => notes.filter(({ gained }) => gained?.includes("a manual retain")).map(({ object }) => object)));

/** What keeps an object that no arrow accounts for. */
function unseenHolder(memory, node) {
  if (memory.unseenReferences(node) <= 0 || node.kind === "library_instance") return undefined;
  if (memory.lost.has(node)) return node.fate === "leaked" && "retained, never released";
  return !retainedByHand.has(node.name) && "kept by a temporary";
}

function statusOf(memory, node) {
  const { stage = "live" } = memory.states.get(node);
  if (memory.lost.has(node)) return node.fate === "held" ? "held" : "leaked";
  if (memory.step === END && node.fate === "pending" && node.kind === "instance") return "pending";
  return stage === "live" ? undefined : stage;
}

/** The nodes that a reader should see first: the `chosen` one, what the step changed, and what is lost. */
function nodesThatMatter(memory, chosen) {
  const present = [...memory.states.keys()];
  const cycle = [...memory.lost].filter((node) => node.fate === "on_cycle");
  const lost = cycle.length > 0 ? cycle : [...memory.lost];
  const atTrap = data.trap ? [present.filter((node) => memory.states.get(node).stage === "deinited"), present.filter(isRoot).reverse()] : [];
  const pending = present.filter((node) => node.fate === "pending");
  const reasons = memory.step === END ? [...atTrap, lost, pending, present.filter(isRoot)] : [[...memory.changed], lost.slice(0, 2)];
  return [...new Set([chosen, ...reasons.flatMap((picked) => picked.slice(0, MAX_PICKED))])].filter((node) => memory.states.has(node));
}

function nodesToDraw(memory, chosen) {
  const present = [...memory.states.keys()];
  if (present.length <= MAX_BOXES.all) return new Set(present);
  // A choice takes the picture with it, so that the reader can walk through the heap.
  const mattering = nodesThatMatter(memory, chosen);
  const drawn = new Set();
  const drawAround = (seeds) => {
    const added = new Set(seeds);
    for (const node of added) {
      const owners = memory.slotsTo(node).filter((slot) => slot.count === "strong").map((slot) => slot.owner);
      const targets = memory.slotsOf(node).map((slot) => slot.target);
      const neighbours = [owners[0], ...targets, ...owners].filter((other) => memory.states.has(other) && !added.has(other) && !drawn.has(other));
      for (const other of [...new Set(neighbours)].slice(0, MAX_NEIGHBOURS)) if (drawn.size + added.size < MAX_BOXES.some) added.add(other);
    }
    for (const node of added) drawn.add(node);
  };
  drawAround(memory.states.has(chosen) ? [chosen] : mattering.length > 0 ? mattering : present.slice(-1));
  // A small island, such as a new object, would leave no way to the rest. The variables give one, innermost first.
  for (const root of present.filter(isRoot).reverse()) if (drawn.size < MAX_BOXES.some && !drawn.has(root)) drawAround([root]);
  return drawn;
}

function sceneOfMemory(memory, drawn) {
  const roots = [...memory.states.keys()].filter((node) => isRoot(node) && drawn.has(node));
  const objects = [...drawn].filter((node) => !isRoot(node)).sort((a, b) => a.index - b.index);
  return [...roots, ...objects].map((node) => {
    const { stage, counts, has_side_table } = memory.states.get(node);
    const slots = memory.slotsOf(node);
    const isLost = memory.lost.has(node);
    const rows = slotsToShow(slots, drawn, memory.changedSlots).map((slot) => ({
      name: slot.name,
      count: slot.count,
      vacancy: slot.vacancy,
      to: drawn.has(slot.target) ? slot.target.key : undefined,
      elsewhere: !drawn.has(slot.target) && memory.states.has(slot.target) && slot.target.key,
      isChanged: memory.changedSlots.has(slot),
      isLeak: isLost && node.fate === "on_cycle" && slot.target?.fate === "on_cycle" && slot.count === "strong",
    }));
    return {
      key: node.key,
      name: node.name,
      kind: node.kind,
      captions: [captionOf(node.name) ?? (isEnumCase(node) && "indirect enum case"), KIND_CAPTIONS[node.kind], unseenHolder(memory, node)],
      status: statusOf(memory, node),
      counts,
      hasSideTable: has_side_table && stage !== "dead",
      isChanged: memory.changed.has(node),
      rows,
      moreRows: slots.length - rows.length,
    };
  });
}

function slotsToShow(slots, drawn, changed) {
  const shown = new Set();
  const add = (most, isWanted) => {
    for (const slot of slots) if (shown.size < most && isWanted(slot)) shown.add(slot);
  };
  add(MAX_ROWS.plain, (slot) => changed.has(slot));
  add(MAX_ROWS.all, (slot) => drawn.has(slot.target));
  add(MAX_ROWS.plain, (slot) => slot.target);
  add(MAX_ROWS.plain, () => true);
  return slots.filter((slot) => shown.has(slot));
}

/**
 * The references along some paths of the leak report, as the source shows them. Each path has `edges`, a number
 * `omitted` before the last of them, the `status` of its objects, and the name of its `root`. The last edge of a path
 * that `isCycle` is the one to fix, and the first of one that `isHolder` only names the root again.
 */
function sceneOfPaths(paths) {
  const boxes = new Map();
  const box = (key, details) => {
    if (!boxes.has(key)) boxes.set(key, { key, name: key, rows: [], captions: [], ...details });
    return boxes.get(key);
  };
  paths.forEach(({ edges, omitted, status, isCycle, isHolder, root = "variables" }, number) => {
    const object = (name) => {
      const caption = captionOf(name);
      return box(name, { kind: caption ? "closure" : "instance", captions: [caption], status: (status === "leaked" || !caption) && status });
    };
    const join = (from, name, to, isToFix = false) => {
      const known = from.rows.find((row) => row.name === name && row.to === to.key);
      if (known) known.isToFix ||= isToFix;
      else from.rows.push({ name, count: "strong", to: to.key, isLeak: status === "leaked" || status === "held", isToFix });
    };
    edges.forEach(({ from, via, through, to }, index) => {
      const isLast = index === edges.length - 1;
      const owner = from === null ? box(root, { kind: "variables" }) : object(from);
      if (isLast && omitted > 0) {
        const gap = box(`gap ${number}`, { name: counted(omitted, "more reference"), kind: "gap" });
        join(object(edges[index - 1].to), "…", gap);
        join(gap, "…", owner);
      }
      const name = [!(isHolder && from === null && via.startsWith("the ")) && via, through && `(${through})`].filter(Boolean).join(" ");
      join(owner, name || "holds", object(to), isLast && isCycle);
    });
  });
  return [...boxes.values()];
}
