// The leaks view: each cause, drawn, with its fix; and why the rest is alive.

/** How many cards of each kind there are. */
const MAX_CARDS = 50;

const leakedCount = sum(Object.values(data.leaks.leaked));
const heldCount = sum(Object.values(data.leaks.held));

/** Closures and storage can leak without any class instance. */
const hasLeaks = data.leaks.bytes > 0 || heldCount > 0;

const census = (counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${grouped(count)} ${name}`)
    .join(", ");

const trapSentence = () => [
  html("b", {}, "The program traps", data.trap.line > 0 && [" at ", lineLink(data.trap.line)], ": "),
  prose(data.trap.message),
];

const pathsOfCycle = ({ loops }) => loops.map((loop) => ({ ...loop, status: "leaked" }));
const pathsOfHolder = (held) => [{ ...held, status: "held" }];

/** What `sceneOfPaths` needs to draw the whole report, worst first. */
const pathsOfReport = () => [...data.leaks.cycles.flatMap(pathsOfCycle), ...data.leaks.holders.flatMap(pathsOfHolder), ...data.leaks.alive];

function leaksView() {
  const { cycles, unbalanced, holders, alive } = data.leaks;
  const drawings = [];
  /** A picture can be drawn only once it is on the page, where it can be measured. */
  const figure = (paths) => {
    const picture = new Picture(html("div", { class: "picture", tabindex: 0, role: "img", "aria-label": "The references listed below" }));
    const scene = sceneOfPaths(paths);
    const toFix = scene.filter((box) => box.rows.some((row) => row.isToFix));
    drawings.push(() => picture.draw(scene, [...toFix, ...scene].map((box) => box.key)));
    return picture.scroller;
  };
  const cards = (items, card) => [
    items.slice(0, MAX_CARDS).map((item) => html("section", { class: "card" }, card(item, figure))),
    items.length > MAX_CARDS && html("p", {}, prose(`${grouped(items.length - MAX_CARDS)} more are left out; \`arclight leaks --format json\` has them.`)),
  ];
  refill(
    find("#leaks"),
    data.trap && html("p", { class: "notice bad" }, trapSentence(), " ", link({ view: "memory", step: END }, "See it in memory")),
    html("h2", {}, data.trap && !hasLeaks ? "Nothing had leaked before the trap." : data.leak_summary),
    cards(cycles, cycleCard),
    cards(unbalanced, retainCard),
    cards(holders, holderCard),
    alive.length > 0 && html("h2", {}, `Still reachable at ${data.trap ? "the trap" : "exit"}, so not leaked`),
    cards(alive, (group) => [html("h3", {}, `${grouped(group.count)} ${group.class}`), pathTable(group)]),
  );

  let drawnWidth;
  return () => {
    if (drawnWidth !== innerWidth) drawings.forEach((draw) => draw());
    drawnWidth = innerWidth;
  };
}

function cycleCard(cycle, figure) {
  const members = census(cycle.members) || "closures";
  return [
    html("h3", {}, cycle.count === 1 ? `A cycle of ${members}` : `${grouped(cycle.count)} cycles like this one, of ${members} in all`),
    html("p", { class: "faint" }, "Each arrow is a strong reference. They keep each other's counts above 0, so none of these is ever freed."),
    figure(pathsOfCycle(cycle)),
    cycle.loops.map((loop) => [fixNote(lineOf(loop.fix), loop.fix.advice), pathTable(loop)]),
    hangingNote(cycle),
    cycle.seen_by.map((name) => html("p", {}, prose(`\`${name}\` still sees it, but only a strong reference makes an object reachable.`))),
    momentLink(cycle.loops[0]?.edges[0].to),
  ];
}

function retainCard(retain, figure) {
  const line = lineOf(retain);
  const via = retain.is_manual ? "retained by hand" : "one count too many";
  return [
    html("h3", {}, `${counted(retain.count, "retain")} that nothing balances: ${retain.example}`),
    figure([{ edges: [{ from: null, via, to: retain.example }], root: line > 0 ? lineLabel(line) : "the program", status: "leaked" }]),
    fixNote(line, retain.advice),
    html("p", {}, quoted(line)),
    hangingNote(retain),
    momentLink(retain.example),
  ];
}

function holderCard(held, figure) {
  const others = held.count > 1 ? `, with ${grouped(held.count - 1)} more like it,` : "";
  const line = lineOf(held);
  return [
    html("h3", {}, `A ${held.holder}${others} holds ${census(held.instances)}`),
    line > 0 && html("p", {}, `It was ${held.verb} at `, lineLink(line), ": ", quoted(line)),
    figure(pathsOfHolder(held)),
    fixNote(lineOf(held.fix), held.fix.advice),
    pathTable(held),
    momentLink(held.edges.at(-1).to),
  ];
}

const fixNote = (line, advice) => html("p", { class: "fix" }, html("b", {}, "Fix"), line > 0 && [" at ", lineLink(line)], ": ", prose(advice));

const hangingNote = ({ hanging }) => census(hanging) && html("p", {}, `It also keeps alive ${census(hanging)}, which the fix frees too.`);

/** Leads to the step at which the program loses the object of this name. */
function momentLink(name) {
  const step = stepThatLoses(nodeNamed.get(name));
  return step && html("p", {}, link({ view: "memory", step, box: name }, `See the moment when the program loses ${name}`));
}

/** The references of a path, each with the line that made it. */
function pathTable({ edges, omitted, fix }) {
  const wide = (...content) => html("tr", {}, html("td", { class: "faint", colspan: 3 }, content));
  const rows = edges.map((edge, index) => {
    const { from, via, to, is_capture, note } = edge;
    const isLast = index === edges.length - 1;
    const holder = from === null ? via : is_capture ? `${from} captures ${via}` : `${from}.${via}`;
    const cells = [html("code", {}, `${holder} → ${to}`), lineLink(lineOf(edge)), quoted(lineOf(edge))];
    return [
      isLast && omitted > 0 && wide(counted(omitted, "more reference")),
      html("tr", { class: classes(isLast && fix && "to-fix") }, cells.map((cell) => html("td", {}, cell))),
      note && wide(prose(note)),
    ];
  });
  return html("table", { class: "links" }, rows);
}
