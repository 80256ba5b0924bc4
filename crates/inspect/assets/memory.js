// The memory view: the source, the picture and the output at one step.

const ZOOM_STEP = 1.25;

function memoryView() {
  const opening = data.trap || hasLeaks ? END : fullestStep();
  const current = () => Math.min(address.number("step") ?? opening, END);
  const moveTo = (step) => address.move({ step: clamp(0, step, END) });
  const choose = (box) => address.move({ box });

  const lineAt = (step) => (step === END ? data.trap?.line : steps[step - 1]?.line);
  const stepsOfLine = Map.groupBy(Array.from({ length: END }, (_, index) => index + 1), lineAt);
  const goToLine = (line) => {
    const candidates = stepsOfLine.get(line);
    if (candidates) moveTo(candidates.find((step) => step > current()) ?? candidates[0]);
  };
  const source = Column.ofSource("#memory-source", goToLine, (line) => stepsOfLine.has(line));
  for (const row of source.rows) row.classList.toggle("idle", !stepsOfLine.has(Number(row.dataset.line)));

  const picture = new Picture(find("#graph .picture"), choose);
  /** The keys of the boxes that the arrow keys go through. */
  let tour = [];
  const chooseNext = (offset) => {
    const index = tour.indexOf(address.place.box);
    choose(tour.at(index < 0 ? Math.min(offset, 0) : (index + offset) % tour.length));
  };
  onKeys(picture.scroller, { ArrowDown: () => chooseNext(1), ArrowUp: () => chooseNext(-1) });

  const actions = {
    first: () => moveTo(0),
    back: () => moveTo(current() - 1),
    next: () => moveTo(current() + 1),
    last: () => moveTo(END),
    smaller: () => picture.zoom(1 / ZOOM_STEP),
    larger: () => picture.zoom(ZOOM_STEP),
    fit: () => picture.fit(),
    close: () => {
      choose(undefined);
      focusView();
    },
  };
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).addEventListener("click", action);
  const { first, back, next, last, smaller, larger, fit, close } = actions;
  const keys = { Home: first, ArrowLeft: back, ArrowRight: next, End: last, "-": smaller, "+": larger, "=": larger, 0: fit, Escape: close };
  onKeys(document, keys, () => !find("#memory").hidden && !find("#help").open);
  fill(find("#slider"), { max: END, input: ({ target }) => moveTo(Number(target.value)) }, []);

  /** The end of a run that was cut short is known only from the leak report. */
  function showUnrecordedEnd() {
    const scene = sceneOfPaths(pathsOfReport().slice(0, MAX_PICKED));
    tour = scene.map((box) => box.key);
    showStep(END);
    showChosen();
    const left = scene.length > 0 ? ", with examples of what is left" : data.trap ? "" : ", when no instance of the program's classes is left";
    const lastRecorded = link({ view: "memory", step: steps.length }, "See the last recorded step");
    showLimits([`Only the first ${counted(steps.length, "step")} were recorded. This is the end of the whole run${left}. `, lastRecorded]);
    picture.draw(scene, tour, address.place.box);
  }

  function showMemory(step) {
    const memory = new Memory(step);
    const chosen = nodeNamed.get(address.place.box);
    const usual = nodesToDraw(memory);
    const drawn = memory.states.has(chosen) && !usual.has(chosen) ? nodesToDraw(memory, chosen) : usual;
    const scene = sceneOfMemory(memory, drawn);
    tour = scene.map((box) => box.key);
    showStep(step, memory);
    showChosen(chosen, memory);
    showLimits(describeUndrawn(memory, drawn));
    picture.draw(scene, nodesThatMatter(memory, chosen).map((node) => node.key), address.place.box);
  }

  return () => {
    const step = current();
    showControls(step);
    showOutcome(step);
    showOutput(step);
    if (step === END && isCutShort) showUnrecordedEnd();
    else showMemory(step);
    source.choose(lineAt(step));
  };
}

function showControls(step) {
  find("#slider").value = step;
  const total = grouped(steps.length) + (isCutShort ? "+" : "");
  find("#position").textContent = step === 0 ? "the start" : step < END ? `step ${grouped(step)} of ${total}` : data.trap ? "the trap" : "the end";
  // A button that is really disabled would drop the focus.
  for (const id of ["#first", "#back"]) find(id).setAttribute("aria-disabled", step === 0);
  for (const id of ["#next", "#last"]) find(id).setAttribute("aria-disabled", step === END);
}

function showOutcome(step) {
  const notice = find("#outcome");
  notice.hidden = step !== END;
  notice.classList.add(data.trap || hasLeaks ? "bad" : "good");
  if (data.trap) refill(notice, trapSentence());
  else refill(notice, data.leak_summary, hasLeaks && [" ", link({ view: "leaks" }, "Why, and the fix")]);
}

function describeUndrawn(memory, drawn) {
  const objects = [...memory.states.keys()].filter((node) => !isRoot(node));
  const shown = objects.filter((node) => drawn.has(node)).length;
  const lost = [...memory.lost].filter((node) => !drawn.has(node)).length;
  if (memory.states.size === 0) return memory.step === 0 ? "The program has made no object yet." : "No object is alive.";
  return (
    drawn.size < memory.states.size && [
      `Showing ${shown} of ${counted(objects.length, "object")}. `,
      lost > 0 && html("span", { class: "bad" }, `Leaked or held, and not shown: ${grouped(lost)}. `),
      html("span", { class: "wide" }, "Choose a box, and follow its references to see others."),
    ]
  );
}

function showLimits(words) {
  refill(find("#limits"), words);
  find("#limits").hidden = !words;
}
