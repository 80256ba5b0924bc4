// The leaks view: each cause with its fix, and why the rest is alive.

const MAX_CARDS = 50;

const census = (counts) =>
  Object.entries(counts)
    .map(([name, count]) => `${grouped(count)} ${name}`)
    .join(", ");

function leaksView() {
  const { cycles, unbalanced, holders, alive } = data.leaks;
  const cards = (items, card) => [
    items.slice(0, MAX_CARDS).map((item) => html("section", { class: "card" }, card(item))),
    items.length > MAX_CARDS &&
      html("p", {}, prose(`${grouped(items.length - MAX_CARDS)} more are left out; \`arclight leaks\` has them.`)),
  ];
  fill(find("#leaks"), {}, [
    html("h2", {}, data.leak_summary),
    data.trap && html("pre", { class: "card trap" }, data.trap),
    cards(cycles, cycleCard),
    cards(unbalanced, retainCard),
    cards(holders, holderCard),
    alive.length > 0 && html("h2", {}, "Still reachable at exit, so not leaked"),
    cards(alive, (group) => [html("h3", {}, `${grouped(group.count)} ${group.class}`), pathTable(group, false)]),
  ]);
  return () => {};
}

function cycleCard(cycle) {
  const members = census(cycle.members) || "closures";
  return [
    html(
      "h3",
      {},
      cycle.count === 1
        ? `A cycle of ${members}`
        : `${grouped(cycle.count)} cycles like this one, of ${members} in all`,
    ),
    cycle.loops.map((loop) => [pathTable(loop, true), fixNote(lineOf(loop.fix), loop.fix.advice)]),
    hangingNote(cycle),
    cycle.seen_by.map((name) =>
      html("p", {}, prose(`\`${name}\` still sees it, but only a strong reference makes an object reachable.`)),
    ),
  ];
}

function retainCard(retain) {
  return [
    html("h3", {}, `${counted(retain.count, "retain")} that nothing balances: ${retain.example}`),
    html("p", {}, sourceOf(lineOf(retain))),
    fixNote(lineOf(retain), retain.advice),
    hangingNote(retain),
  ];
}

function holderCard(held) {
  const others = held.count > 1 ? `, with ${grouped(held.count - 1)} more like it,` : "";
  return [
    html("h3", {}, `A ${held.holder}${others} holds ${census(held.instances)}`),
    html("p", {}, sourceOf(lineOf(held))),
    pathTable(held, false),
    fixNote(lineOf(held), held.advice),
  ];
}

const fixNote = (line, advice) =>
  html("p", { class: "fix" }, html("b", {}, "Fix "), lineLink(line), line > 0 && ": ", prose(advice));

const hangingNote = ({ hanging }) =>
  census(hanging) && html("p", {}, `Hanging off it, and freed with it: ${census(hanging)}.`);

function pathTable({ edges, omitted }, marksLast) {
  const wide = (...content) =>
    html("tr", {}, html("td", { class: "faint", colspan: 3, style: "white-space: normal" }, content));
  const rows = edges.map((link, index) => {
    const isLast = index === edges.length - 1;
    const holder =
      link.from === null
        ? link.via
        : link.is_capture
          ? `${link.from} captures ${link.via}`
          : `${link.from}.${link.via}`;
    const cells = [html("code", {}, `${holder} → ${link.to}`), lineLink(lineOf(link)), sourceOf(lineOf(link))];
    return [
      isLast && omitted > 0 && wide(`${grouped(omitted)} more`),
      html(
        "tr",
        { class: classes(isLast && marksLast && "culprit") },
        cells.map((cell) => html("td", {}, cell)),
      ),
      link.note && wide(prose(link.note)),
    ];
  });
  return html("table", { class: "links" }, rows);
}
