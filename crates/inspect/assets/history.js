// The recorded run, and what memory holds after each of its steps.
//
// Step 0 is before the program starts, and step `END` is after its last line, or at its trap. A *node* is an object,
// a frame or the globals; the last two are *roots*.

const { nodes, steps, is_cut_short: isCutShort } = data.timeline;

const END = steps.length + 1;

const editsAt = (step) => (step === END ? data.timeline.rest : steps[step - 1]) ?? { objects: [], slots: [] };

const isRoot = (node) => node.role === null;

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
      if (reference) state.slots.set(position, { owner, position, name: owner.slots[position], count: reference[0], target: nodes[reference[1]] });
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

  /**
   * The objects that end up leaked or held, and that the program can no longer reach. Temporaries are not recorded,
   * so an object that is still to change counts as reachable.
   */
  findLost() {
    const present = [...this.states.keys()];
    const reached = new Set(present.filter((node) => !node.fate || node.settles > this.step));
    for (const node of reached) {
      for (const slot of this.states.get(node)?.slots.values() ?? []) if (slot.count === "strong") reached.add(slot.target);
    }
    return new Set(present.filter((node) => !reached.has(node)));
  }
}

/** The step at which the program loses an object, if that was recorded. What is lost stays lost. */
function stepThatLoses(node) {
  const isLostAt = (step) => new Memory(step).lost.has(node);
  if (!node?.fate || !isLostAt(isCutShort ? steps.length : END)) return undefined;
  let [low, high] = [node.settles, END];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isLostAt(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The first step at which the most strong, unowned and weak references exist, which has most to show. */
function fullestStep() {
  const references = new Map();
  let [total, best] = [0, { step: END, total: 0 }];
  steps.forEach(({ objects }, index) => {
    for (const [object, { counts }] of objects) {
      total += sum(counts) - (references.get(object) ?? 0);
      references.set(object, sum(counts));
    }
    if (total > best.total) best = { step: index + 1, total };
  });
  return best.step;
}
