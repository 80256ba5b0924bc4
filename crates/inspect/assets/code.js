// The code view: source, naive IR and optimised IR, linked by line.

const isCounting = (row) => row.kind === "retain" || row.kind === "release";

function codeView(go) {
  let clicked = null;
  let current = lineOf(data.explanation.lines[0] ?? { line: 0 });
  const onClick = (line, column) => {
    clicked = column;
    go(line);
  };
  const columns = [
    Column.ofSource("#code-source", onClick),
    listingColumn("naive", onClick),
    listingColumn("optimized", onClick),
  ];
  find("#only-counting").addEventListener("change", ({ target }) => {
    find("#code").classList.toggle("only-counting", target.checked);
    show();
  });

  function show(line = current) {
    current = line;
    for (const column of columns) column.choose(line, column !== clicked);
    clicked = null;
    showReasons(line);
  }
  return show;
}

function listingColumn(mode, onClick) {
  const { rows, omitted_functions } = data.listings[mode];
  const operations = counted(rows.filter(isCounting).length, "counting operation");
  find(`#${mode} small`).textContent = omitted_functions
    ? `${operations}; a long listing, so ${counted(omitted_functions, "function")} left out`
    : operations;
  const elements = rows.map((row) =>
    html(
      "div",
      { class: classes("row", row.kind, row.removed && "removed"), "data-line": row.line, title: verdict(row) },
      html("span", { class: "op" }, row.text),
      row.cause && html("span", { class: "remark" }, row.cause.replaceAll("`", "")),
    ),
  );
  return new Column(`#${mode}`, elements, onClick);
}

function verdict(row) {
  if (row.removed) return row.reason ? `removed: ${row.reason}` : "the optimized build has none here";
  return row.obstacle ? `kept, because ${row.obstacle}` : "";
}

function showReasons(line) {
  const cost = data.explanation.lines.find((cost) => lineOf(cost) === line);
  const ran = cost
    ? `: ran ${counted(cost.naive_retains, "retain")} naive, ${grouped(cost.optimized_retains)} optimized`
    : "";
  find("#reasons small").textContent = line ? lineLabel(line) + ran : "";

  const at = (mode) => data.listings[mode].rows.filter((row) => line > 0 && row.line === line && isCounting(row));
  const sentence = (...parts) => html("td", { class: "prose" }, prose(parts.filter(Boolean).join("; ")));
  const operation = (row) =>
    html(
      "tr",
      { class: classes(row.kind, row.removed && "removed") },
      html("td", {}, html("span", { class: "op" }, row.text)),
      sentence(row.cause, verdict(row) || "kept"),
    );
  const inLibrary = (kept) =>
    html(
      "tr",
      { class: "retain" },
      html("td", {}, html("span", { class: "op" }, counted(kept.retains, "retain"))),
      sentence(`inside \`${kept.library_function}\`: ${kept.cause}`, verdict(kept)),
    );
  const rows = [
    ...at("optimized").map(operation),
    ...(cost?.kept ?? []).filter((kept) => kept.library_function).map(inLibrary),
    ...at("naive")
      .filter((row) => row.removed)
      .map(operation),
  ];
  const nothing = html("p", { class: "faint" }, line ? "This line has no retain or release." : "Click a line.");
  find("#reasons .scroll").replaceChildren(rows.length ? html("table", { class: "notes" }, rows) : nothing);
}
