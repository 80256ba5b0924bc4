// The program's text: its lines, their colours, and the scrolling columns that show them.
//
// The page numbers lines right through all files. Reports give a file and a line in it, and so does what is shown.

const linesBefore = new Map(data.files);

const hasSeveralFiles = data.files.length > 1;

/** The page's number for the `file` and `line` of a report, or 0 if it has no line. */
const lineOf = ({ file, line }) => line && (linesBefore.get(file) ?? 0) + line;

const fileAt = (line) => data.files.findLast(([, before]) => before < line) ?? data.files[0];

const numberInFile = (line) => line - fileAt(line)[1];

const lineLabel = (line) => (hasSeveralFiles ? `${fileAt(line)[0]}:${numberInFile(line)}` : `line ${line}`);

const lineLink = (line) => line > 0 && link({ view: "code", line }, lineLabel(line));

const KEYWORDS = `actor any as associatedtype async await break case catch class continue convenience default defer deinit
  do else enum extension false fileprivate final for func guard if import in indirect init inout internal is lazy let
  mutating nil nonisolated override private protocol public repeat required return self some static struct subscript
  super switch throw throws true try typealias unowned var weak where while`.split(/\s+/);

const TOKENS = {
  comment: /\/\/.*|\/\*/,
  // A raw string, a multi-line one, and a plain one, whose interpolations may hold strings.
  string: /(#+)"[^]*?(?:"\3|$)|"""(?:\\[^]|[^\\])*?(?:"""|$)|"(?:\\\((?:[^()\n]|\([^()\n]*\))*\)|\\.|[^"\\\n])*"?/,
  keyword: new RegExp(`\\b(?:${KEYWORDS.join("|")})\\b`),
  number: /(?<!\$)\b\d\w*(?:\.\d\w*)?/,
  type: /\b[A-Z]\w*/,
};

/** For each line, its pieces as `[text, kind]`. Comments and strings may span lines, so all are read together. */
const sourceTokens = (() => {
  const text = data.source.join("\n");
  const token = new RegExp(Object.entries(TOKENS).map(([kind, { source }]) => `(?<${kind}>${source})`).join("|"), "g");
  const lines = [[]];
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1).push([part, kind]);
    });
  let end = 0;
  for (let match; (match = token.exec(text)); end = token.lastIndex) {
    if (match[0] === "/*") token.lastIndex = endOfComment(text, match.index);
    add(text.slice(end, match.index));
    add(text.slice(match.index, token.lastIndex), Object.keys(TOKENS).find((kind) => match.groups[kind]));
  }
  add(text.slice(end));
  return lines;
})();

/** Swift's block comments nest. */
function endOfComment(text, start) {
  const bracket = Object.assign(/\/\*|\*\//g, { lastIndex: start });
  let depth = 0;
  for (const match of text.matchAll(bracket)) {
    depth += match[0] === "/*" ? 1 : -1;
    if (depth === 0) return match.index + 2;
  }
  return text.length;
}

const coloured = (line) =>
  (sourceTokens[line - 1] ?? []).map(([text, kind]) => (kind ? html("span", { class: kind }, text) : text));

/** A line as it is quoted among other text, which drops its indentation. */
const quoted = (line) => html("code", { class: "quoted" }, coloured(line));

/** A row of a column. A long one wraps, and goes on a little to the right of where it started. */
function row(line, style, indent, ...children) {
  const attributes = { class: classes("row", style), role: "option", "data-line": line };
  if (line > 0) attributes["data-number"] = numberInFile(line);
  return html("div", attributes, html("span", { class: "text", style: `--indent: ${indent + 2}ch` }, children));
}

/** A scrolling column of rows, most of which belong to a source line. A click or an arrow key chooses a line. */
class Column {
  /** The arrow keys pass over the lines that are not `isWorthAStop`. */
  constructor(selector, rows, onChoose, isWorthAStop = () => true) {
    this.element = fill(find(`${selector} .scroll`), { tabindex: 0, role: "listbox" }, rows);
    this.rows = rows;
    this.chosen = [];
    rows.forEach((row, index) => (row.id = `${selector.slice(1)}-${index}`));
    this.byLine = Map.groupBy(rows, (row) => Number(row.dataset.line));

    const pick = (row) => {
      if (!(row?.dataset.line > 0)) return;
      this.cursor = row;
      onChoose(Number(row.dataset.line));
    };
    const isStop = (row) => {
      const line = Number(row.dataset.line);
      return line > 0 && line !== this.line && isWorthAStop(line) && row.offsetParent;
    };
    const before = () => rows.slice(0, Math.max(0, rows.indexOf(this.cursor)));
    const after = () => rows.slice(rows.indexOf(this.cursor) + 1);
    this.element.addEventListener("click", ({ target }) => pick(target.closest(".row")));
    onKeys(this.element, {
      ArrowUp: () => pick(before().findLast(isStop)),
      ArrowDown: () => pick(after().find(isStop)),
      Enter: () => pick(this.cursor),
    });
  }

  static ofSource(selector, onChoose, isWorthAStop) {
    const titles = new Map(hasSeveralFiles ? data.files.map(([name, before]) => [before, row(0, "function", 0, name)]) : []);
    const rows = data.source.flatMap((text, index) => {
      // What follows a file's last line break is no line.
      if (text === "" && titles.has(index + 1)) return titles.get(index) ?? [];
      const traps = data.trap?.line === index + 1;
      const message = traps && html("span", { class: "trap-message" }, prose(`Traps: ${data.trap.message}`));
      const indent = Math.min(text.length - text.trimStart().length, 12);
      return [titles.get(index), row(index + 1, traps && "traps", indent, coloured(index + 1), message)].filter(Boolean);
    });
    const column = new Column(selector, rows, onChoose, isWorthAStop);
    if (hasSeveralFiles) find(`${selector} h2 small`).replaceWith(column.fileMenu(titles));
    return column;
  }

  /** Names the file that is in sight, and scrolls to another. `titles` holds each file's first row. */
  fileMenu(titles) {
    const starts = [...titles.values()].filter((title) => title.isConnected);
    const change = () => {
      this.cursor = starts[menu.selectedIndex];
      this.element.scrollTop = this.cursor.offsetTop;
    };
    const menu = html("select", { "aria-label": "File", change }, starts.map((title) => html("option", {}, title.textContent)));
    this.followFile = () => {
      const { scrollTop, clientHeight } = this.element;
      const cursorTop = this.cursor?.offsetTop;
      const top = cursorTop >= scrollTop && cursorTop < scrollTop + clientHeight ? cursorTop : scrollTop;
      menu.selectedIndex = Math.max(0, starts.findLastIndex((title) => title.offsetTop <= top));
    };
    this.element.addEventListener("scroll", this.followFile);
    return menu;
  }

  /** Marks the rows of a line, and shows the one that the reader picked, or else the one that says most. */
  choose(line) {
    for (const row of this.chosen) row.removeAttribute("aria-selected");
    this.line = line;
    this.chosen = (line > 0 && this.byLine.get(line)) || [];
    for (const row of this.chosen) row.setAttribute("aria-selected", true);
    const shown = this.chosen.filter((row) => row.offsetParent);
    if (shown.length === 0) return;
    if (!shown.includes(this.cursor)) {
      const first = (selector) => shown.find((row) => row.matches(selector));
      this.cursor = first(".retain") ?? first(".release") ?? shown[0];
    }
    this.element.setAttribute("aria-activedescendant", this.cursor.id);
    const neighbours = [this.cursor.nextSibling, this.cursor.previousSibling].filter((row) => row?.offsetParent);
    reveal(this.element, [this.cursor, ...neighbours]);
    this.followFile?.();
  }
}
