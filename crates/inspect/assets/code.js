// The code view: source, naive IR and optimised IR, linked by line.

const isCounting = (row) => row.kind === "retain" || row.kind === "release";

function codeView() {
  const costliest = data.explanation.lines.map(lineOf).find((line) => line > 0);
  const choose = (line) => address.move({ line });
  const columns = [Column.ofSource("#code-source", choose), listingColumn("naive", choose), listingColumn("optimized", choose)];
  const checkbox = find("#only-counting");
  checkbox.addEventListener("change", () => address.move({ only: checkbox.checked ? "counting" : undefined }));

  return () => {
    const line = address.number("line") ?? (data.trap?.line || costliest);
    checkbox.checked = address.place.only === "counting";
    find("#code").classList.toggle("only-counting", checkbox.checked);
    showReasons(line);
    for (const column of columns) column.choose(line);
  };
}

function listingColumn(mode, choose) {
  const { rows, omitted_functions } = data.listings[mode];
  const written = (kind) => counted(rows.filter((row) => row.kind === kind).length, kind);
  find(`#${mode} small`).textContent = `${written("retain")}, ${written("release")} in the code`;

  // A number in the margin is in its function's file, unless the row says otherwise.
  let file;
  const elements = rows.map(({ line, kind, text, removed, cause }) => {
    const own = hasSeveralFiles && line > 0 && fileAt(line)[0];
    const remarks = [cause?.replaceAll("`", ""), (kind === "function" || own !== file) && own].filter(Boolean);
    if (kind === "function") file = own;
    const remark = remarks.length > 0 && [" ", html("span", { class: "remark" }, remarks.join(" · "))];
    return row(line, classes(kind, removed && "removed"), 2, html(removed ? "s" : "span", { class: "op" }, text), remark);
  });
  if (omitted_functions > 0) elements.push(row(0, "function", 0, `A long listing: ${counted(omitted_functions, "more function")} left out.`));
  return new Column(`#${mode}`, elements, choose);
}

function showReasons(line) {
  const cost = data.explanation.lines.find((cost) => line > 0 && lineOf(cost) === line);
  const ran = cost ? ` ran ${counted(cost.naive_retains, "retain")} when naive, and ${grouped(cost.optimized_retains)} when optimized` : "";
  find("#reasons small").textContent = line ? lineLabel(line) + ran : "";

  const at = (mode) => data.listings[mode].rows.filter((row) => line > 0 && row.line === line && isCounting(row));
  const keptBecause = ({ obstacle }) => obstacle && `it stays because ${obstacle}`;
  const inLibrary = (cost?.kept ?? []).filter((kept) => kept.library_function);
  const reasons = [
    ...at("optimized").map((row) => reason("kept", row.kind, mnemonic(row), row.cause, keptBecause(row))),
    ...inLibrary.map((kept) => reason("kept", "retain", "retain", `inside ${libraryPlace(kept)}: ${kept.cause}`, keptBecause(kept))),
    ...at("naive").filter((row) => row.removed).map((row) => reason("removed", row.kind, mnemonic(row), row.cause, row.reason && `it went because ${row.reason}`)),
  ].sort((a, b) => a.outcome.localeCompare(b.outcome) || (a.kind === "release") - (b.kind === "release"));
  const rows = [...Map.groupBy(reasons, (reason) => JSON.stringify(reason)).values()].map((alike) => {
    const { outcome, kind, operation, words } = alike[0];
    const name = html(outcome === "removed" ? "s" : "span", { class: "op" }, operation);
    const cells = [outcome, [name, alike.length > 1 && ` in ${alike.length} places`], prose(words)];
    return html("tr", { class: classes(kind, outcome) }, cells.map((cell) => html("td", {}, cell)));
  });
  const nothing = html("p", { class: "faint" }, line ? "This line has no retain or release." : "Choose a line.");
  refill(find("#reasons .scroll"), rows.length > 0 ? html("table", { class: "notes" }, rows) : nothing);
}

/** A function that only the library knows has a stand-in for its name, in parentheses. */
const libraryPlace = ({ library_function: name }) => (name.startsWith("(") ? "the library" : `\`${name}\``);

const reason = (outcome, kind, operation, ...clauses) => ({ outcome, kind, operation, words: clauses.filter(Boolean).join("; ") });

/** An instruction's name, without the values that tell one copy of it from another. */
const mnemonic = ({ text }) => text.replace(/^.*? = /, "").split(" ")[0];
