// Places boxes of known sizes, and routes the arrows between them.
//
// Boxes stand in columns, and strong references point to the right wherever no cycle prevents it. Dagre chooses the
// columns, the order within each, and a lane through each column that an arrow passes. An arrow bends only in the gaps
// between columns, so it never runs behind a box.
//
// A box has a `width` and a `height`, and gets an `x` and a `y`. An arrow has boxes `from` and `to`, the height `leaves`
// at which it starts within the one, and the stretch `arrives` of heights at which it may end within the other. It gets
// `points`: its path is level between the first two, bends to the third, is level to the fourth, and so on.

const SPACE = { margin: 14, betweenBoxes: 16, betweenLanes: 12, betweenParts: 22, leastGap: 50, mostGap: 130, loop: 26 };

/** Gives the size of the whole. Unconnected parts stand side by side, as far as `room` allows. */
function layOut(boxes, arrows, room) {
  const whole = { width: 0, height: 0 };
  let [x, y] = [SPACE.margin, SPACE.margin];
  for (const part of connectedParts(boxes, arrows)) {
    const within = arrows.filter((arrow) => part.includes(arrow.from));
    const { width, height } = layOutPart(part, within);
    if (x > SPACE.margin && x + width + SPACE.margin > room) [x, y] = [SPACE.margin, whole.height + SPACE.betweenParts];
    for (const point of [...part, ...within.flatMap((arrow) => arrow.points)]) {
      point.x += x;
      point.y += y;
    }
    whole.width = Math.max(whole.width, x + width);
    whole.height = Math.max(whole.height, y + height);
    x += width + SPACE.betweenParts;
  }
  return { width: whole.width + SPACE.margin, height: whole.height + SPACE.margin };
}

function connectedParts(boxes, arrows) {
  const parts = [];
  for (const first of boxes) {
    if (parts.some((part) => part.includes(first))) continue;
    const part = new Set([first]);
    for (const box of part) {
      for (const { from, to } of arrows) if (from === box || to === box) part.add(from).add(to);
    }
    parts.push(boxes.filter((box) => part.has(box)));
  }
  return parts;
}

/**
 * Dagre knows nothing of the rows at which arrows leave a box. So it is asked in these ways, and the answer in which
 * the fewest arrows cross is kept: in the order of the rows, in its own best order, and in that upside down.
 */
const ORDERINGS = [{ keepsOrder: true }, {}, { isFlipped: true }];

const heightIn = (arrow, column) =>
  column === arrow.from.column ? arrow.from.y + arrow.leaves : column === arrow.to.column ? arrow.endY : arrow.lanes.get(column);

function countCrossings(columns, arrows) {
  const crosses = (a, b, column) => (heightIn(a, column) - heightIn(b, column)) * (heightIn(a, column + 1) - heightIn(b, column + 1)) < 0;
  return sum(columns.flatMap((_, column) => arrows.map((a) => arrows.filter((b) => crosses(a, b, column)).length))) / 2;
}

function layOutPart(boxes, arrows) {
  const orderings = boxes.length > 2 ? ORDERINGS : ORDERINGS.slice(0, 1);
  const crossings = orderings.map((ordering) => countCrossings(arrange(boxes, arrows, ordering), arrows));
  const columns = arrange(boxes, arrows, orderings[crossings.indexOf(Math.min(...crossings))]);

  // Arrows that climb far get a wide gap, or they would merge into one upright band.
  let x = 0;
  for (const [index, column] of columns.entries()) {
    Object.assign(column, { left: x, right: x + Math.max(...column.boxes.map((box) => box.width)) });
    for (const box of column.boxes) Object.assign(box, { x, width: column.right - x });
    const climbs = arrows.map((arrow) => Math.abs(heightIn(arrow, index) - heightIn(arrow, index + 1)) || 0);
    x = column.right + clamp(SPACE.leastGap, 24 + Math.max(0, ...climbs) / 4, SPACE.mostGap);
  }

  for (const arrow of arrows) {
    const { from, to } = arrow;
    const direction = to.column < from.column ? -1 : 1;
    const [near, far] = direction > 0 ? ["left", "right"] : ["right", "left"];
    const start = { x: columns[from.column][far], y: from.y + arrow.leaves };
    arrow.points = [start, { ...start }];
    for (let column = from.column + direction; from !== to && column !== to.column; column += direction) {
      arrow.points.push(...[near, far].map((side) => ({ x: columns[column][side], y: arrow.lanes.get(column) })));
    }
    arrow.points.push({ x: columns[to.column][from === to ? far : near], y: arrow.endY });
  }

  const heights = [...boxes.flatMap((box) => [box.y, box.y + box.height]), ...arrows.flatMap((arrow) => [...arrow.lanes.values()])];
  const top = Math.min(...heights);
  for (const point of [...boxes, ...arrows.flatMap((arrow) => arrow.points)]) point.y -= top;
  const hasLoop = arrows.some(({ from, to }) => from === to && from.column === columns.length - 1);
  return { width: columns.at(-1).right + (hasLoop ? SPACE.loop : 0), height: Math.max(...heights) - top };
}

/** Gives each box its `column` and `y`, and each arrow its `endY` and `lanes`: a height for each column that it passes. */
function arrange(boxes, arrows, { keepsOrder, isFlipped }) {
  const order = ownersFirst(boxes, arrows);
  const endsOf = ({ from, to }) => [from, to].sort((a, b) => order.indexOf(a) - order.indexOf(b)).map((box) => `box ${boxes.indexOf(box)}`);
  const bundles = Map.groupBy(arrows.filter(({ from, to }) => from !== to), (arrow) => endsOf(arrow).join());

  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", align: isFlipped ? "UR" : "UL", nodesep: SPACE.betweenBoxes, edgesep: SPACE.betweenLanes });
  const placed = boxes.map(({ width, height }) => ({ width, height }));
  placed.forEach((size, index) => graph.setNode(`box ${index}`, size));
  for (const [arrow] of bundles.values()) graph.setEdge(...endsOf(arrow), { weight: arrow.count === "strong" ? 2 : 1 });
  dagre.layout(graph, { disableOptimalOrderHeuristic: keepsOrder });
  const down = isFlipped ? -1 : 1;

  const middles = [...new Set(placed.map(({ x }) => x))].sort((a, b) => a - b);
  boxes.forEach((box, index) => Object.assign(box, { column: middles.indexOf(placed[index].x), y: down * placed[index].y - box.height / 2 }));
  for (const arrow of arrows) arrow.lanes = new Map();
  for (const bundle of bundles.values()) {
    const passed = graph.edge(...endsOf(bundle[0])).points.slice(1, -1).filter(({ x }) => middles.includes(x));
    bundle.forEach((arrow, index) => {
      const offset = SPACE.betweenLanes * ((index + 0.5) / bundle.length - 0.5);
      for (const { x, y } of passed) arrow.lanes.set(middles.indexOf(x), down * y + offset);
    });
  }
  spreadArrivals(arrows);
  return middles.map((_, column) => ({ boxes: boxes.filter((box) => box.column === column) }));
}

/** An order in which strong references lead forward, but for those that close a cycle by going back to an older box. */
function ownersFirst(boxes, arrows) {
  const [seen, order] = [new Set(), []];
  const visit = (box) => {
    if (seen.has(box)) return;
    seen.add(box);
    for (const arrow of arrows) if (arrow.from === box && arrow.count === "strong") visit(arrow.to);
    order.unshift(box);
  };
  boxes.filter((box) => !isRoot(box)).forEach(visit);
  return [...boxes.filter(isRoot), ...order];
}

/** Gives each arrow an `endY` of its own, in the order in which those that reach one side of a box come in. */
function spreadArrivals(arrows) {
  const comesFromLeft = ({ from, to }) => from.column < to.column;
  const comesInAt = (arrow) => arrow.lanes.get(arrow.to.column + (comesFromLeft(arrow) ? -1 : 1)) ?? arrow.from.y + arrow.leaves;
  for (const toBox of Map.groupBy(arrows, (arrow) => arrow.to).values()) {
    for (const together of Map.groupBy(toBox, (arrow) => `${comesFromLeft(arrow)} ${arrow.arrives}`).values()) {
      const [top, bottom] = together[0].arrives;
      const pitch = Math.min(SPACE.betweenLanes, (bottom - top) / Math.max(1, together.length - 1));
      together.sort((a, b) => comesInAt(a) - comesInAt(b));
      together.forEach((arrow, index) => (arrow.endY = arrow.to.y + top + index * pitch));
    }
  }
}
