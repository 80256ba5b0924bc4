// The header, and the choice of view. The address says where the reader is: `#memory/12` is a step, `#code/30` a line.

const makers = { memory: memoryView, code: codeView, counts: countsView, leaks: leaksView };
const views = new Map();
let pendingAddress;

function showView(name, position) {
  for (const tab of document.querySelectorAll("nav button")) {
    tab.setAttribute("aria-selected", tab.dataset.view === name);
    find(`#${tab.dataset.view}`).hidden = tab.dataset.view !== name;
  }
  if (!views.has(name))
    views.set(
      name,
      makers[name]((position) => go(name, position)),
    );
  views.get(name)(position);
}

function go(name, position) {
  showView(name, position);
  // Browsers refuse a flood of history changes, which a dragged slider would be.
  clearTimeout(pendingAddress);
  pendingAddress = setTimeout(() => history.replaceState(null, "", `#${name}/${position ?? ""}`), 200);
}

function openAddress() {
  clearTimeout(pendingAddress);
  const [name, position] = location.hash.slice(1).split("/");
  showView(Object.hasOwn(makers, name) ? name : "memory", /^\d+$/.test(position) ? Number(position) : undefined);
}

function showHeader() {
  const { naive, optimized } = data.comparison;
  const leaked = sum(Object.values(data.leaks.leaked));
  const held = sum(Object.values(data.leaks.held));
  document.title = `${data.file} · Arclight`;
  find("#file").textContent = data.file;
  fill(find("#chips"), {}, [
    html(
      "span",
      { class: "chip" },
      `retains: ${grouped(naive.increments)} naive, ${grouped(optimized.increments)} optimized`,
    ),
    html(
      "span",
      { class: `chip ${leaked ? "bad" : "good"}` },
      leaked ? `${counted(leaked, "object")} leaked` : "no leaks",
    ),
    held > 0 && html("span", { class: "chip bad" }, `${counted(held, "object")} held`),
    data.trap && html("span", { class: "chip bad" }, "trapped"),
  ]);
  for (const tab of document.querySelectorAll("nav button")) tab.addEventListener("click", () => go(tab.dataset.view));
}

function followTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => (dataset.theme = system.matches ? "dark" : "light");
  follow();
  system.addEventListener("change", follow);
  find("#theme").addEventListener("click", () => (dataset.theme = dataset.theme === "dark" ? "light" : "dark"));
}

followTheme();
showHeader();
addEventListener("hashchange", openAddress);
openAddress();
