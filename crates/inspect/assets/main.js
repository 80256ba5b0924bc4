// The header, and the choice of view.

/** Each view is made when it is first shown. Making it gives a function that brings it up to date with the address. */
const VIEWS = {
  leaks: { title: "Leaks", make: leaksView },
  memory: { title: "Memory", make: memoryView },
  code: { title: "Code", make: codeView },
  counts: { title: "Counts", make: countsView },
};

const OPENING_VIEW = hasLeaks && !data.trap ? "leaks" : "memory";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

const isDark = () => (address.place.theme ? address.place.theme === "dark" : prefersDark.matches);

function show() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  const current = Object.hasOwn(VIEWS, address.place.view) ? address.place.view : OPENING_VIEW;
  for (const [name, { tab }] of Object.entries(VIEWS)) {
    tab.setAttribute("aria-current", name === current && "page");
    find(`#${name}`).hidden = name !== current;
  }
  (VIEWS[current].update ??= VIEWS[current].make())();
}

function showHeader() {
  const { naive, optimized } = data.comparison;
  const chip = (style, changes, text) => fill(link(changes, text), { class: `chip ${style}` }, []);
  document.title = `${data.file} · Arclight`;
  fill(find("#file"), { title: data.file }, [html("bdi", {}, data.file)]);
  for (const [name, view] of Object.entries(VIEWS)) find("nav").append((view.tab = link({ view: name }, view.title)));
  const toLeaks = { view: "leaks" };
  refill(
    find("#chips"),
    chip("wide", { view: "counts" }, `retains: ${grouped(naive.increments)} naive, ${grouped(optimized.increments)} optimized`),
    data.trap && chip("bad", { view: "memory", step: END }, "trapped"),
    data.leaks.bytes > 0 && chip("bad", toLeaks, `${leakedCount > 0 ? counted(leakedCount, "object") : "closures or storage"} leaked`),
    heldCount > 0 && chip("bad", toLeaks, `${counted(heldCount, "object")} held`),
    !data.trap && !hasLeaks && chip("good", toLeaks, "no leaks"),
  );
  find("#theme").addEventListener("click", () => address.move({ theme: isDark() ? "light" : "dark" }));
}

showHeader();
address.start(show);
focusView();
prefersDark.addEventListener("change", show);
addEventListener("resize", show);
