// The recorded run, and what memory holds after each of its steps.
//
// Step 0 is before the program starts, and step `END` is after its last line, or at its trap. A *node* is an object,
// or a *root*: the globals, a frame, or the library.

const { nodes, steps, is_cut_short: isCutShort } = data.timeline;

const END = steps.length + 1;

const editsAt = (step) => (step === END ? data.timeline.rest : steps[step - 1]) ?? { objects: [], slots: [] };

const isRoot = (node) => ["variables", "suspended", "library"].includes(node.kind);

/** A heap of more boxes than `all` is drawn in part: the `some` that are nearest to what matters. */
const MAX_BOXES = { all: 20, some: 14 };

const libraryNode = nodes.find((node) => node.kind === "library");

const nodeNamed = new Map();

// Each node gets a `key` for the address, the steps at which it is `born` and `dies`, and the last step that changes
// what holds it or what it holds. Frames of one function have the same name.
nodes.forEach((node, index) => {
  Object.assign(node, { index, key: nodeNamed.has(node.name) ? `${node.name} ${index}` : node.name, settles: 0 });
  nodeNamed.set(node.key, node);
});
for (let step = 1, strongCounts = new Map(); step <= END; step++) {
  for (const [index, { stage, counts }] of editsAt(step).objects) {
    nodes[index].born ??= step;
    if (stage !== "live") nodes[index].dies ??= step;
    if (strongCounts.get(index) !== counts[0]) nodes[index].settles = step;
    strongCounts.set(index, counts[0]);
  }
  for (const [[index]] of editsAt(step).slots) nodes[index].settles = step;
}

/** A set's elements have no `key` in the source, and the library's hidden fields no name at all. */
function slotName({ name, kind, slots }, position) {
  if (kind === "library_instance" && slots[position].startsWith("_")) return "(a private field)";
  return name.startsWith("Set<") ? slots[position].replace("].key", "]") : slots[position];
}

/** Memory after one step. */
class Memory {
  /** For each node that is there: its `stage` and `counts` if it is an object, and its `slots` by position. */
  states = new Map();

  constructor(step) {
    this.step = step;
    for (let past = 1; past <= step; past++) this.apply(editsAt(past), past === step);
    const { objects, slots } = editsAt(step);
    const touched = [...objects.map(([index]) => nodes[index]), ...slots.map(([[index]]) => nodes[index])];
    this.changed = new Set(touched.filter((node) => this.states.has(node)));
    this.changedSlots = new Set(slots.map(([[index, position]]) => this.states.get(nodes[index])?.slots.get(position)));
    this.lost = this.findLost();
    this.closeHiddenCycles();
  }

  /** A leaked object is not the library's to keep. What holds it is another, by way of the library's internals. */
  closeHiddenCycles() {
    for (const slot of this.slotsOf(libraryNode).filter(({ target, count }) => count === "strong" && this.lost.has(target))) {
      const owner = slot.target.keepers?.map((index) => nodes[index]).find((keeper) => this.lost.has(keeper));
      if (!owner) continue;
      const { slots } = this.states.get(libraryNode);
      slots.delete(slot.position);
      if (slots.size === 0) this.states.delete(libraryNode);
      const position = owner.slots.length + slot.position;
      this.states.get(owner).slots.set(position, { ...slot, owner, position, name: "(through the library)" });
    }
  }

  apply({ objects, slots }, isLatest) {
    for (const [index, state] of objects) {
      const hasFields = state.stage === "live" || state.stage === "deiniting";
      const kept = hasFields && this.states.get(nodes[index])?.slots;
      // A dead object lingers for the step in which it dies.
      if (state.stage === "dead" && !isLatest) this.states.delete(nodes[index]);
      else this.states.set(nodes[index], { ...state, hasFields, slots: kept || new Map() });
    }
    for (const [[index, position], reference] of slots) {
      const owner = nodes[index];
      if (isRoot(owner) && !this.states.has(owner)) this.states.set(owner, { hasFields: true, slots: new Map() });
      const state = this.states.get(owner);
      if (!state?.hasFields) continue;
      const [count, content] = reference ?? [];
      const held = typeof content === "number" ? { target: nodes[content] } : { vacancy: content };
      if (reference) state.slots.set(position, { owner, position, name: slotName(owner, position), count, ...held });
      else state.slots.delete(position);
      if (isRoot(owner) && state.slots.size === 0) this.states.delete(owner);
    }
  }

  slotsOf(node) {
    return [...(this.states.get(node)?.slots.values() ?? [])].sort((a, b) => a.position - b.position);
  }

  /** The slots that refer to a node. */
  slotsTo(node) {
    this.incoming ??= Map.groupBy([...this.states.keys()].flatMap((owner) => this.slotsOf(owner)), (slot) => slot.target);
    return this.incoming.get(node) ?? [];
  }

  /** How many of an object's strong references come from no slot: a temporary's, or a manual retain's. */
  unseenReferences(node) {
    return isRoot(node) ? 0 : this.states.get(node).counts[0] - this.slotsTo(node).filter((slot) => slot.count === "strong").length;
  }

  /**
   * The objects that end up leaked or held, and that the program can no longer reach. Temporaries are not recorded,
   * so an object that is still to change counts as reachable.
   */
  findLost() {
    const present = [...this.states.keys()].filter((node) => node.kind !== "library");
    if (this.step === END) return new Set(present.filter(endsUpLost));
    const reached = new Set(present.filter((node) => !node.fate || node.settles > this.step));
    for (const node of reached) {
      for (const slot of this.states.get(node)?.slots.values() ?? []) if (slot.count === "strong") reached.add(slot.target);
    }
    return new Set(present.filter((node) => endsUpLost(node) && !reached.has(node)));
  }
}

/** A timer's or a task's own closure is where it should be. Only the instances that it keeps count as held. */
const endsUpLost = (node) => (node.fate === "held" ? node.kind === "instance" : ["leaked", "on_cycle"].includes(node.fate) && !isRoot(node));

/** The step at which the program loses an object, if that was recorded. What is lost stays lost. */
function stepThatLoses(node) {
  const isLostAt = (step) => new Memory(step).lost.has(node);
  if (!node || !endsUpLost(node) || !isLostAt(steps.length)) return undefined;
  let [low, high] = [node.settles, steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isLostAt(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The step with the most references, among those with so few objects that all are drawn. It has most to show. */
function fullestStep() {
  const references = new Map();
  let [total, best] = [0, { step: END, total: 0 }];
  steps.forEach(({ objects }, index) => {
    for (const [object, { stage, counts }] of objects) {
      total += sum(counts) - (references.get(object) ?? 0);
      if (stage === "dead") references.delete(object);
      else references.set(object, sum(counts));
    }
    if (total > best.total && (references.size <= MAX_BOXES.some || best.total === 0)) best = { step: index + 1, total };
  });
  return best.step;
}
