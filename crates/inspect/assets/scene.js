// What a picture shows. A *scene* is a list of boxes, oldest first, made from memory at one step or from a leak's paths.
//
// A box has a `key`, a `name` and `rows`, and may have a `caption`, a `status`, `counts` and more. A row has a `name`
// and a `count`, which is its strength. Its arrow goes `to` the key of a box; or it names a box that is `elsewhere`.

/** A heap of more boxes than `all` is drawn in part: the `some` that are nearest to what matters. */
const MAX_BOXES = { all: 20, some: 14 };

/** In a part, how many boxes are picked for each reason, and how many neighbours each box brings along. */
const MAX_PICKED = 5;
const MAX_NEIGHBOURS = 4;

/** How many rows a box has: in all, and once those with an arrow are in. */
const MAX_ROWS = { all: 20, plain: 6 };

/** What the names of objects that are not class instances stand for. */
const KINDS = [
  [/^Closure@/, "closure"],
  [/^Frame@/, "async call"],
  [/^Box\(/, "captured variable"],
  [/^Any\(/, "boxed value"],
  [/^Set</, "set storage"],
  [/^\[[^[\]]*:/, "dictionary storage"],
  [/^\[/, "array storage"],
];

const kindOf = (name) => KINDS.find(([pattern]) => pattern.test(name))?.[1];

const fateOf = (node) => (node.fate === "held" || node.fate === "pending" ? node.fate : "leaked");

/** The nodes that a reader should see first: the `chosen` one, what the step changed, and what is lost. */
function nodesThatMatter(memory, chosen) {
  const present = [...memory.states.keys()];
  const cycle = [...memory.lost].filter((node) => node.fate === "on_cycle");
  const lost = cycle.length > 0 ? cycle : [...memory.lost];
  const atTrap = data.trap ? [present.filter((node) => memory.states.get(node).stage === "deinited"), present.filter(isRoot).reverse()] : [];
  const reasons = memory.step === END ? [...atTrap, lost, present.filter(isRoot)] : [[...memory.changed], lost.slice(0, 2)];
  return [...new Set([chosen, ...reasons.flatMap((picked) => picked.slice(0, MAX_PICKED))])].filter((node) => memory.states.has(node));
}

function nodesToDraw(memory, chosen) {
  const present = [...memory.states.keys()];
  if (present.length <= MAX_BOXES.all) return new Set(present);
  // A choice takes the picture with it, so that the reader can walk through the heap.
  const mattering = nodesThatMatter(memory, chosen);
  const drawn = new Set(memory.states.has(chosen) ? [chosen] : mattering.length > 0 ? mattering : present.slice(-1));
  for (const node of drawn) {
    const owners = memory.slotsTo(node).filter((slot) => slot.count === "strong").map((slot) => slot.owner);
    const targets = memory.slotsOf(node).map((slot) => slot.target);
    const neighbours = [owners[0], ...targets, ...owners].filter((other) => memory.states.has(other) && !drawn.has(other));
    for (const other of [...new Set(neighbours)].slice(0, MAX_NEIGHBOURS)) if (drawn.size < MAX_BOXES.some) drawn.add(other);
  }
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
      to: drawn.has(slot.target) ? slot.target.key : undefined,
      elsewhere: !drawn.has(slot.target) && memory.states.has(slot.target) && slot.target.key,
      isChanged: memory.changedSlots.has(slot),
      isLeak: isLost && node.fate === "on_cycle" && slot.target?.fate === "on_cycle" && slot.count === "strong",
    }));
    return {
      key: node.key,
      name: node.name,
      role: node.role ?? "root",
      caption: isRoot(node) || node.role === "instance" ? undefined : kindOf(node.name),
      status: isLost ? fateOf(node) : stage === "live" ? undefined : stage,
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
 * `omitted` before the last of them, and the `status` of its objects. The last edge of a path with a `fix` is marked.
 */
function sceneOfPaths(paths) {
  const boxes = new Map();
  paths.forEach(({ edges, omitted, status, fix, holder, root = "variables" }, number) => {
    const box = (key, rest = { role: "instance", caption: kindOf(key), status }) => {
      if (!boxes.has(key)) boxes.set(key, { key, name: key, rows: [], ...rest });
      return boxes.get(key);
    };
    const join = (from, name, to, isToFix = false) => {
      const known = from.rows.find((row) => row.name === name && row.to === to.key);
      if (known) known.isToFix ||= isToFix;
      else from.rows.push({ name, count: "strong", to: to.key, isLeak: status === "leaked", isToFix });
    };
    edges.forEach(({ from, via, to }, index) => {
      const isLast = index === edges.length - 1;
      const owner = from === null ? box(root, { role: "root" }) : box(from);
      if (holder && index === 0) owner.caption = holder;
      if (isLast && omitted > 0) {
        const gap = box(`gap ${number}`, { name: counted(omitted - 1, "more object"), role: "gap" });
        join(box(edges[index - 1].to), "…", gap);
        join(gap, "…", owner);
      }
      join(owner, via, box(to), isLast && Boolean(fix));
    });
  });
  return [...boxes.values()];
}
