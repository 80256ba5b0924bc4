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
  for (const name of Object.keys(VIEWS)) {
    find(`#${name}-tab`).setAttribute("aria-current", name === current && "page");
    find(`#${name}`).hidden = name !== current;
  }
  (VIEWS[current].update ??= VIEWS[current].make())();
}

function showHeader() {
  const { naive, optimized } = data.comparison;
  const chip = (style, changes, text) => fill(link(changes, text), { class: `chip ${style}` }, []);
  document.title = `${data.file} · Arclight`;
  fill(find("#file"), { title: data.file }, [html("bdi", {}, data.file)]);
  refill(find("nav"), Object.entries(VIEWS).map(([view, { title }]) => fill(link({ view }, title), { id: `${view}-tab` }, [])));
  const toLeaks = { view: "leaks" };
  refill(
    find("#chips"),
    chip("wide", { view: "counts" }, `retains run: ${grouped(naive.increments)} naive, ${grouped(optimized.increments)} optimized`),
    data.trap && chip("bad", { view: "memory", step: END, box: undefined }, "trapped"),
    data.leaks.bytes > 0 && chip("bad", toLeaks, `${leakedCount > 0 ? counted(leakedCount, "object") : "closures or storage"} leaked`),
    heldCount > 0 && chip("bad", toLeaks, `${counted(heldCount, "object")} held`),
    pendingCount > 0 && chip("wide", toLeaks, `${counted(pendingCount, "object")} pending`),
    !data.trap && !hasLeaks && chip("good", toLeaks, "no leaks"),
  );
  find("#theme").addEventListener("click", () => address.move({ theme: isDark() ? "light" : "dark" }));
  find("#ask").addEventListener("click", () => find("#help").showModal());
  onKeys(document, { "?": () => find("#help").showModal() });
}

showHeader();
address.start(show);
focusView({ focusVisible: false });
prefersDark.addEventListener("change", show);
addEventListener("resize", show);
