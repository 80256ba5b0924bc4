// Gives each box one place for the whole run. Two boxes share a place only if they are never there together.

const BOX = { width: 176, head: 26, counts: 26, row: 20, table: 34, gapX: 76, gapY: 18, margin: 20 };

/** Longer chains wrap around, so that the graph grows downward. */
const HEAP_COLUMNS = 3;

const isRoot = (node) => node.role === null;

/** Adds `x`, `y`, `height`, `column`, `born` and `died` to each node, and gives the size of the whole. */
function layOut({ nodes, steps }) {
  for (const node of nodes)
    Object.assign(node, { born: Infinity, died: Infinity, targets: new Map(), holds: [], since: 0 });
  steps.forEach((step, time) => {
    for (const [index, state] of step.changed) {
      const node = nodes[index];
      node.born = Math.min(node.born, time);
      if (state.stage === "dead") node.died = time;
      node.everHasTable ||= state.has_side_table;
      hold(node, state.rows.map((row) => nodes[row?.target]).filter(Boolean), time);
    }
  });
  for (const node of nodes) hold(node, [], steps.length);
  const shown = nodes.filter((node) => node.born < Infinity);
  assignColumns(shown, steps.length);
  const columns = Array.from({ length: HEAP_COLUMNS + 1 }, () => []);
  const globalsFirst = (node) => (isRoot(node) && node.name === "globals" ? 0 : 1);
  for (const node of shown.sort((a, b) => globalsFirst(a) - globalsFirst(b) || a.depth - b.depth || a.born - b.born)) {
    place(node, columns[node.column]);
  }
  const most = (measure) => shown.reduce((largest, node) => Math.max(largest, measure(node)), 0);
  return {
    width: most((node) => node.x + BOX.width) + BOX.gapX,
    height: most((node) => node.y + node.extent) + BOX.margin,
  };
}

/** Adds up how many steps the node has referred to each target, and notes what it refers to from `time` on. */
function hold(node, targets, time) {
  for (const target of node.holds) node.targets.set(target, (node.targets.get(target) ?? 0) + time - node.since);
  Object.assign(node, { holds: targets, since: time });
}

/**
 * A box goes one column to the right of the nearest box that refers to it. References that last a good part of its life
 * count first, so that a loop variable does not pull each element out of line.
 */
function assignColumns(nodes, end) {
  const spread = (reached, share) => {
    for (const node of reached) {
      for (const [target, duration] of node.targets) {
        if (target.depth !== undefined || duration < share * (Math.min(target.died, end) - target.born)) continue;
        Object.assign(target, { depth: node.depth + 1, parent: node });
        reached.push(target);
      }
    }
    return reached;
  };
  const start = (starts, depth) =>
    spread(
      spread(
        starts.map((node) => Object.assign(node, { depth })),
        1 / 3,
      ),
      0,
    );
  start(nodes.filter(isRoot), 0);
  for (const node of nodes) if (node.depth === undefined) start([node], 1);
  for (const node of nodes) node.column = node.depth && 1 + ((node.depth - 1) % HEAP_COLUMNS);
}

/** Takes the first free stretch of the column, from the level of the box's parent down. */
function place(node, column) {
  const rows = node.rows.length + node.has_more_rows;
  node.rowsTop = BOX.head + (isRoot(node) ? 0 : BOX.counts);
  node.height = node.rowsTop + (rows ? rows * BOX.row + 6 : 0);
  node.extent = node.height + (node.everHasTable ? BOX.table : 0);
  node.x = BOX.margin + node.column * (BOX.width + BOX.gapX);
  node.y = node.parent && !isRoot(node.parent) ? node.parent.y : BOX.margin;
  const neighbours = column.filter((other) => other.born <= node.died && node.born <= other.died);
  for (const other of neighbours.sort((a, b) => a.y - b.y)) {
    const below = other.y + other.extent + BOX.gapY;
    if (node.y < below && other.y < node.y + node.extent + BOX.gapY) node.y = below;
  }
  column.push(node);
}
