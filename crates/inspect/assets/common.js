// What every part shares. Every string from `data` reaches the page as a text node or an attribute's value.

const data = withShortPaths(JSON.parse(document.getElementById("data").textContent));

/** Drops the folder that all of a program's files share from each mention of one, but not from the program's own words. */
function withShortPaths(whole) {
  const paths = whole.files.map(([path]) => path);
  const folders = [...paths[0].matchAll(/\//g)].map(({ index }) => paths[0].slice(0, index + 1));
  const shared = folders.findLast((folder) => paths.every((path) => path.startsWith(folder)));
  if (paths.length === 1 || !shared) return whole;
  const shorten = (text) => paths.reduce((text, path) => text.replaceAll(path, () => path.slice(shared.length)), text);
  const walk = (value, key) => {
    if (["source", "output", "text", "message"].includes(key) || value === null) return value;
    if (typeof value === "string") return value.includes(shared) ? shorten(value) : value;
    if (Array.isArray(value)) return value.map(walk);
    return typeof value === "object" ? Object.fromEntries(Object.entries(value).map(([key, part]) => [key, walk(part, key)])) : value;
  };
  return walk(whole);
}

const find = (selector) => document.querySelector(selector);

/** A function among the `attributes` listens for that event. Children may be nested lists; false ones are skipped. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function refill(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const classes = (...names) => names.filter(Boolean).join(" ");

const grouped = (number) => number.toLocaleString("en-US");

const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const clamp = (least, number, most) => Math.max(least, Math.min(number, most));

const joined = (parts, separator) => parts.map((part, index) => [index > 0 && separator, part]);

/** A sentence whose `quoted` parts are code. */
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

/** Runs the action for each plain key that is pressed within `target`. Shortcuts are left to the browser. */
function onKeys(target, actions, isActive = () => true) {
  target.addEventListener("keydown", (event) => {
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (isShortcut || event.target.tagName === "SELECT" || !actions[event.key] || !isActive()) return;
    event.preventDefault();
    actions[event.key]();
  });
}

/** Scrolls so that `elements` are in sight: as many of them as fit together, from the first on. */
function reveal(scroller, elements) {
  const view = scroller.getBoundingClientRect();
  const rectangles = elements.map((element) => element.getBoundingClientRect());
  const shift = (start, end, room) => {
    if (rectangles.length === 0) return 0;
    let [low, high] = [rectangles[0][start], rectangles[0][end]];
    for (const next of rectangles) {
      const wider = [Math.min(low, next[start]), Math.max(high, next[end])];
      if (wider[1] - wider[0] <= room) [low, high] = wider;
    }
    if (low >= view[start] && high <= view[start] + room) return 0;
    return low - view[start] - Math.max(0, room - (high - low)) / 2;
  };
  scroller.scrollBy(shift("left", "right", scroller.clientWidth), shift("top", "bottom", scroller.clientHeight));
}
