// The leaks view: each cause, drawn, with its fix; and why the rest is alive.

/** How many cards of each kind there are. */
const MAX_CARDS = 50;

const leakedCount = sum(Object.values(data.leaks.leaked));
const heldCount = sum(Object.values(data.leaks.held));
const pendingCount = sum(Object.values(data.leaks.pending));

/** Closures and storage can leak without any class instance. */
const hasLeaks = data.leaks.bytes > 0 || heldCount > 0;

const census = (counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${grouped(count)} ${name}`)
    .join(", ");

const asSentence = (clause) => `${clause[0].toUpperCase()}${clause.slice(1)}.`;

const trapSentence = () => [
  html("b", {}, "The program traps", data.trap.line > 0 && [" at ", lineLink(data.trap.line)], ": "),
  prose(data.trap.message),
];

const pathsOfCycle = ({ loops, standing }) => loops.map((loop) => ({ ...loop, isCycle: true, status: standing !== "reachable" && standing }));

const pathsOfHolder = (held, status) => [{ ...held, status, root: held.holder.replaceAll("`", ""), isHolder: true }];

/** What `sceneOfPaths` needs to draw the whole report, worst first. */
const pathsOfReport = () => [
  ...data.leaks.cycles.flatMap(pathsOfCycle),
  ...data.leaks.unbalanced.flatMap(pathsOfRetain),
  ...data.leaks.holders.flatMap((held) => pathsOfHolder(held, "held")),
  ...data.leaks.pending_work.flatMap((work) => pathsOfHolder(work, "pending")),
  ...data.leaks.alive,
];

function pathsOfRetain(retain) {
  const via = retain.is_manual ? "retained by hand" : "one count too many";
  return [{ edges: [{ from: null, via, to: retain.example }], root: retain.line > 0 ? lineLabel(lineOf(retain)) : "the program", status: "leaked" }];
}

function leaksView() {
  const drawings = [];
  /** A picture can be drawn only once it is on the page, where it can be measured. */
  const figure = (paths) => {
    const picture = new Picture(html("div", { class: "picture", tabindex: 0, role: "img", "aria-label": "The references listed below" }));
    const scene = sceneOfPaths(paths);
    const toFix = scene.filter((box) => box.rows.some((row) => row.isToFix));
    drawings.push(() => picture.draw(scene, [...toFix, ...scene.filter((box) => box.status), ...scene].map((box) => box.key)));
    return picture.scroller;
  };
  /** A card for each entry that `isWanted` in one of the report's lists. */
  const cards = (list, card, isWanted = () => true) => {
    const items = data.leaks[list].map((item, index) => ({ ...item, title: data.leak_titles[list][index] })).filter(isWanted);
    return [
      items.slice(0, MAX_CARDS).map((item) => html("section", { class: "card" }, html("h3", {}, prose(item.title)), card(item, figure))),
      items.length > MAX_CARDS && html("p", {}, prose(`${grouped(items.length - MAX_CARDS)} more are left out; \`arclight leaks --alive --format json\` has them.`)),
    ];
  };
  const latentCycles = (standing) => cards("latent_cycles", cycleCard, (cycle) => cycle.standing === standing);
  refill(
    find("#leaks"),
    data.trap && html("p", { class: "notice bad" }, trapSentence(), " ", link({ view: "memory", step: END }, "See it in memory")),
    html("h2", {}, data.trap && !hasLeaks ? "Nothing had leaked before the trap." : data.leak_summary),
    data.leak_tracing && html("p", { class: "faint" }, data.leak_tracing),
    cards("cycles", cycleCard),
    cards("unbalanced", retainCard),
    cards("holders", holderCard),
    latentCycles("held"),
    pendingCount > 0 && html("h2", {}, `Pending, so not leaked if this work ends: ${census(data.leaks.pending)}.`),
    cards("pending_work", (work) => describeHolder(work, figure(pathsOfHolder(work, "pending")))),
    latentCycles("pending"),
    data.leaks.alive.length > 0 && html("h2", {}, `Still reachable at ${data.trap ? "the trap" : "exit"}, so not leaked`),
    cards("alive", pathTable),
    cards("latent_holders", (held) => describeHolder(held)),
    latentCycles("reachable"),
  );

  let drawnWidth;
  return () => {
    if (drawnWidth !== innerWidth) drawings.forEach((draw) => draw());
    drawnWidth = innerWidth;
  };
}

function cycleCard(cycle, figure) {
  const hasLeaked = cycle.standing === "leaked";
  return [
    hasLeaked && html("p", { class: "faint" }, "Each arrow is a strong reference. They go round, so no count on the way ever falls to 0."),
    figure(pathsOfCycle(cycle)),
    cycle.loops.map((loop) => [fixNote(loop.fix), pathTable({ ...loop, isCycle: true })]),
    hasLeaked && hangingNote(cycle),
    cycle.seen_by.map((name) => html("p", {}, prose(`\`${name}\` still sees it, but only a strong reference makes an object reachable.`))),
    hasLeaked && momentLink(cycle.loops[0]?.edges.map((edge) => edge.to) ?? []),
  ];
}

const retainCard = (retain, figure) => [figure(pathsOfRetain(retain)), fixNote(retain), hangingNote(retain), momentLink([retain.example])];

function holderCard(held, figure) {
  const alternatives = held.capture_fixes.map((fix, index) => fixNote(fix, index === 0 ? "Or" : "And with that", lineOf(held.capture_fixes[index - 1] ?? held.fix)));
  const picture = figure(pathsOfHolder(held, "held"));
  return [describeHolder(held, [picture, fixNote(held.fix), alternatives]), momentLink([held.edges.at(-1).to])];
}

function describeHolder(held, middle) {
  const waitsAt = held.waits_at && lineOf(held.waits_at);
  return [
    waitsAt > 0 && html("p", {}, "It waits at ", lineLink(waitsAt), ": ", quoted(waitsAt)),
    held.reason && html("p", { class: "faint" }, prose(asSentence(held.reason))),
    middle,
    pathTable(held),
  ];
}

function fixNote(fix, label = "Fix", quotedAbove = 0) {
  const line = lineOf(fix);
  const asWritten = line > 0 && line !== quotedAbove && data.source[line - 1] && html("span", { class: "as-written" }, html("small", {}, "As written: "), quoted(line));
  return html("p", { class: "fix" }, html("b", {}, label), line > 0 && [" at ", lineLink(line)], ": ", prose(fix.advice), ".", asWritten);
}

const hangingNote = ({ hanging }) => census(hanging) && html("p", {}, `It also keeps alive ${census(hanging)}.`);

/** Leads to the step at which the program loses the first class instance among the objects of these names. */
function momentLink(names) {
  const name = names.find((name) => nodeNamed.get(name)?.kind === "instance") ?? names[0];
  const step = stepThatLoses(nodeNamed.get(name));
  return step && html("p", {}, link({ view: "memory", step, box: name }, `See the step at which the program loses ${name}`));
}

/** The references of a path, each with the line that made it. */
function pathTable({ edges, omitted, isCycle }) {
  const wide = (...content) => html("tr", {}, html("td", { class: "faint", colspan: 3 }, content));
  const rows = edges.map((edge, index) => {
    const { from, via, through, to, is_capture, note } = edge;
    const isLast = index === edges.length - 1;
    const isRepeat = index > 0 && lineOf(edges[index - 1]) === lineOf(edge);
    const holder = from === null ? via : is_capture ? `${from} captures ${via}` : [from, via].filter(Boolean).join(".");
    const arrow = [holder, through && `(${through})`, to].filter(Boolean).join(" → ");
    const cells = [html("code", {}, arrow), lineLink(lineOf(edge)), !isRepeat && quoted(lineOf(edge))];
    return [
      isLast && omitted > 0 && wide(counted(omitted, "more reference")),
      html("tr", { class: classes(isLast && isCycle && "to-fix") }, cells.map((cell) => html("td", {}, cell))),
      note && wide(prose(note)),
    ];
  });
  return html("table", { class: "links" }, rows);
}
