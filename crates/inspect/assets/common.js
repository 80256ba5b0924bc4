// What the views share. Every string from `data` reaches the page as a text node or an attribute's value.

const data = JSON.parse(document.getElementById("data").textContent);

const find = (selector) => document.querySelector(selector);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(3)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(find("#graph svg").namespaceURI, tag), attributes, children);

const classes = (...names) => names.filter(Boolean).join(" ");

const grouped = (number) => number.toLocaleString("en-US");

const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** A sentence whose `quoted` parts are code. */
const prose = (text) => text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

const KEYWORDS =
  "as associatedtype break case catch class continue convenience default defer deinit do else enum extension false " +
  "final for func guard if import in indirect init inout is lazy let mutating nil override private protocol repeat " +
  "required return self static struct subscript super switch throw throws true try typealias unowned var weak where while";

const TOKEN = new RegExp(
  `(?<comment>//.*)|(?<string>"(?:[^"\\\\]|\\\\.)*"?)|\\b(?:(?<keyword>${KEYWORDS.replaceAll(" ", "|")})|` +
    `(?<number>\\d[\\w.]*)|(?<type>[A-Z]\\w*))\\b`,
  "g",
);

/** One line of Swift, coloured. */
function highlighted(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    parts.push(text.slice(end, match.index), html("span", { class: kind }, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}

// The page numbers lines right through all files. Reports give a file and a line in it, and so does what is shown.

const linesBefore = new Map(data.files);

/** The page's number for the `file` and `line` of a report. */
const lineOf = ({ file, line }) => (linesBefore.get(file) ?? 0) + line;

const fileAt = (line) => data.files.findLast(([, before]) => before < line) ?? data.files[0];

const numberInFile = (line) => line - fileAt(line)[1];

const lineLabel = (line) => (data.files.length > 1 ? `${fileAt(line)[0]}:${numberInFile(line)}` : `line ${line}`);

const sourceOf = (line) => html("code", {}, highlighted((data.source[line - 1] ?? "").trim()));

/** A link to a line in the code view. */
const lineLink = (line) => line > 0 && html("a", { href: `#code/${line}` }, lineLabel(line));

/** A scrolling column of rows, each of which belongs to a source line. */
class Column {
  constructor(selector, rows, onClick) {
    this.element = find(`${selector} .scroll`);
    this.byLine = new Map();
    this.chosen = [];
    for (const row of rows) {
      const line = Number(row.dataset.line);
      if (!this.byLine.has(line)) this.byLine.set(line, []);
      this.byLine.get(line).push(row);
      row.dataset.number = numberInFile(line);
      this.element.append(row);
    }
    this.element.addEventListener("click", ({ target }) => {
      const line = Number(target.closest(".row")?.dataset.line);
      if (line > 0) onClick(line, this);
    });
  }

  static ofSource(selector, onClick) {
    const titles = new Map(data.files.length > 1 ? data.files.map(([name, before]) => [before, name]) : []);
    const rows = data.source.flatMap((text, index) => [
      ...(titles.has(index) ? [html("div", { class: "row function", "data-line": 0 }, titles.get(index))] : []),
      html("div", { class: "row", "data-line": index + 1 }, highlighted(text)),
    ]);
    return new Column(selector, rows, onClick);
  }

  choose(line, scrolls = true) {
    for (const row of this.chosen) row.classList.remove("chosen");
    this.chosen = (line > 0 && this.byLine.get(line)) || [];
    for (const row of this.chosen) row.classList.add("chosen");
    const first = this.chosen.find((row) => row.offsetParent);
    if (first && scrolls) reveal(this.element, first.offsetTop, 3 * first.offsetHeight);
  }
}

/** Scrolls only if part of a stretch is out of sight. */
function reveal(scroller, top, height) {
  if (top < scroller.scrollTop || top + height > scroller.scrollTop + scroller.clientHeight) {
    scroller.scrollTop = top - scroller.clientHeight / 3;
  }
}
