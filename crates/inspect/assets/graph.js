// Draws the memory graph at one step. `states` maps each box that is there to what it holds.

const COUNTS = ["strong", "unowned", "weak"];

/** How far the graph shrinks before it scrolls, and how far it grows. */
const SCALE = { least: 0.72, most: 1.2 };

function drawGraph(states, changed, size, isLast) {
  const lost = lostObjects(states);
  const boxes = [...states].map(([node, state]) => drawBox(node, state, changed.has(node), lost.has(node)));
  const edges = [...states].flatMap(([node, state]) =>
    state.rows.map((row, index) => {
      const target = targetOf(row);
      const isLeak = [node, target].every((end) => lost.has(end) && end.on_cycle);
      return states.has(target) && drawEdge(node, index, target, row.count, isLeak && row.count === "strong");
    }),
  );
  const canvas = find("#graph svg");
  const scroller = canvas.parentElement;
  const scale = Math.min(SCALE.most, Math.max(SCALE.least, (scroller.offsetWidth - 16) / size.width));
  canvas.replaceChildren();
  fill(
    canvas,
    { viewBox: `0 0 ${size.width} ${size.height}`, width: size.width * scale, height: size.height * scale },
    [edges.flat().filter(isLong), boxes, edges.flat().filter((edge) => !isLong(edge))],
  );
  const focus = [...(isLast ? lost : []), ...changed].find((node) => !isRoot(node) && states.has(node));
  if (focus) reveal(scroller, focus.y * scale, focus.extent * scale);
}

const targetOf = (row) => data.timeline.nodes[row?.target];

/** The objects that the run leaks, and that no variable reaches any more. */
function lostObjects(states) {
  const reached = new Set([...states.keys()].filter((node) => !node.leaks));
  for (const node of reached) {
    for (const row of states.get(node)?.rows ?? []) if (row?.count === "strong") reached.add(targetOf(row));
  }
  return new Set([...states.keys()].filter((node) => !reached.has(node)));
}

/** Text that is cut to a width in columns, of which East Asian letters take two. An object keeps its number. */
function label(text, columns, attributes) {
  const [, name, number] = /^(.*?)(#\d+)?$/s.exec(text);
  let used = number?.length ?? 0;
  const kept = [...name].filter((letter) => (used += letter >= "\u1100" && letter !== "…" ? 2 : 1) < columns);
  return svg("text", attributes, used > columns ? [`${kept.join("")}…${number ?? ""}`, svg("title", {}, text)] : text);
}

function drawBox(node, state, isChanged, isLost) {
  const { width, head } = BOX;
  const stage = isLost ? "leaked" : isRoot(node) || node.is_group ? "" : state.stage;
  const style = classes(
    "node",
    node.role,
    state.stage,
    isChanged && "changed",
    isLost && "leaked",
    node.on_cycle && "on-cycle",
  );
  const box = svg(
    "g",
    { class: style },
    svg("rect", { class: "body", width, height: node.height, rx: 7 }),
    svg("path", { class: "head", d: `M0 ${head}V7q0 -7 7 -7H${width - 7}q7 0 7 7V${head}z` }),
    label(node.name, 22 - Math.ceil(stage.length * 0.85), { class: "title", x: 9, y: head / 2 }),
    svg("text", { class: "stage small faint", x: width - 8, y: head / 2, "text-anchor": "end" }, stage),
    !isRoot(node) && drawCounts(node, state),
    node.rows.map((name, index) => drawRow(node, name, index, state.rows[index])),
    node.has_more_rows && svg("text", { class: "small faint", x: 9, y: rowMiddle(node, node.rows.length) }, "and more"),
    svg("rect", { class: "outline", width, height: node.height, rx: 7 }),
  );
  const table = state.has_side_table && state.stage !== "dead" && drawSideTable(node, state);
  const hover = { mouseenter: () => showOnlyEdgesOf(node), mouseleave: () => showOnlyEdgesOf(null) };
  return svg("g", { "data-name": node.name, transform: `translate(${node.x} ${node.y})`, ...hover }, box, table);
}

/** The two boxes that each drawn edge joins. */
const ends = new WeakMap();

/** An edge that crosses a whole column passes behind the boxes there, so that their text stays readable. */
const isLong = (edge) => edge && Math.abs(ends.get(edge)[0].column - ends.get(edge)[1].column) > 1;

function showOnlyEdgesOf(node) {
  for (const edge of document.querySelectorAll(".edge")) {
    edge.classList.toggle("dimmed", node !== null && !ends.get(edge).includes(node));
  }
}

function drawCounts(node, state) {
  const y = BOX.head + BOX.counts / 2;
  if (node.is_group) return svg("text", { x: 9, y }, `${grouped(state.members)} more, grouped`);
  const figures = COUNTS.map((count, index) => [
    svg(
      "tspan",
      { class: classes("figure", count, !state.counts[index] && "zero"), dx: index && 7 },
      grouped(state.counts[index]),
    ),
    svg("tspan", { dx: 3 }, count),
  ]);
  return [
    svg("text", { class: "counts small faint", x: BOX.width / 2, y, "text-anchor": "middle" }, figures),
    node.rows.length > 0 && svg("line", { class: "rule", x2: BOX.width, y1: node.rowsTop, y2: node.rowsTop }),
  ];
}

const rowMiddle = (node, index) => node.rowsTop + 3 + (index + 0.5) * BOX.row;

function drawRow(node, name, index, row) {
  if (!row) return null;
  const y = rowMiddle(node, index);
  const isEmpty = row.target === null;
  const note = isEmpty ? "none" : row.count === "strong" ? "" : row.count;
  return [
    label(name, 22 - note.length, { x: 9, y }),
    svg("text", { class: "small faint", x: BOX.width - 9, y, "text-anchor": "end" }, note),
  ];
}

/** The table hangs below its object, and points at it only while the object is live. */
function drawSideTable(node, state) {
  const [middle, top] = [BOX.width / 2, node.height + 10];
  return svg(
    "g",
    { class: "side-table" },
    state.stage === "live" && svg("line", { x1: middle, x2: middle, y1: node.height, y2: top }),
    svg("rect", { y: top, width: BOX.width, height: 22, rx: 11 }),
    svg(
      "text",
      { class: "small", x: middle, y: top + 11, "text-anchor": "middle" },
      `side table · ${state.counts[2]} weak`,
    ),
  );
}

/** Leaves by the side that faces the target. Within one column it loops out to the right. */
function drawEdge(node, index, target, count, isLeak) {
  const direction = Math.sign(target.column - node.column);
  const [leaves, arrives] = [direction < 0 ? -1 : 1, direction > 0 ? -1 : 1];
  const side = (box, sign) => box.x + (sign > 0 ? BOX.width : 0);
  const [x1, y1] = [side(node, leaves), node.y + rowMiddle(node, index)];
  const toTable = count === "weak" && target.everHasTable;
  const [x2, y2] = [side(target, arrives), target.y + (toTable ? target.height + 21 : BOX.head / 2)];
  const reach = direction ? Math.abs(x2 - x1) / 2 : Math.min(BOX.gapX + 10, 30 + Math.abs(y2 - y1) / 4);
  const tail = x2 + 8 * arrives;
  const edge = svg(
    "g",
    { class: classes("edge", count, isLeak && "leaked") },
    svg("title", {}, `${node.rows[index]}: ${count} reference to ${target.name}`),
    svg("path", { d: `M${x1} ${y1}C${x1 + reach * leaves} ${y1} ${tail + reach * arrives} ${y2} ${tail} ${y2}` }),
    svg("circle", { cx: x1, cy: y1, r: 3.5 }),
    svg("polygon", { points: `${x2},${y2} ${tail + arrives},${y2 - 4.5} ${tail + arrives},${y2 + 4.5}` }),
  );
  ends.set(edge, [node, target]);
  return edge;
}
