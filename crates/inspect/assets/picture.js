// Draws a scene: boxes as ordinary elements, which the browser measures, and arrows as SVG between them.

const COUNTS = ["strong", "unowned", "weak"];

/** A picture shrinks and grows this far to fit by itself, so that its text can be read. The reader may go further. */
const SCALE = { least: 0.92, most: 1.15, leastByHand: 0.3, mostByHand: 2.5 };

const GLIDE_MS = 220;
const ARROWHEAD = { length: 9, width: 8 };

class Picture {
  boxes = new Map();
  arrows = [];

  /** `onChoose` hears of the key of each box that is clicked, and of a click beside all of them. */
  constructor(scroller, onChoose = () => {}) {
    this.scroller = scroller;
    this.onChoose = onChoose;
    this.canvas = html("div", { class: "canvas" });
    this.sizer = html("div", { class: "sizer" }, this.canvas);
    scroller.append(this.sizer);
    this.followDrags();
  }

  followDrags() {
    let dragged = 0;
    fill(this.scroller, {
      pointerdown: () => (dragged = 0),
      pointermove: ({ pointerType, buttons, movementX, movementY }) => {
        if (pointerType !== "mouse" || buttons !== 1) return;
        dragged += Math.hypot(movementX, movementY);
        this.scroller.scrollBy(-movementX, -movementY);
      },
      click: ({ target }) => dragged < 5 && this.onChoose(target.closest("[data-key]")?.dataset.key),
    }, []);
  }

  /** Scrolls to the boxes whose keys are `inSight`. Those that were there before glide to their new places. */
  draw(scene, inSight, chosenKey) {
    const before = this.boxes;
    const boxes = scene.map((box, index) => ({ ...box, element: this.drawBox(box, index) }));
    this.boxes = new Map(boxes.map((box) => [box.key, box]));
    refill(this.canvas, boxes.map((box) => box.element));
    for (const box of boxes) Object.assign(box, { width: box.element.offsetWidth + 1, height: box.element.offsetHeight });
    this.arrows = boxes.flatMap((from) => from.rows.flatMap((row, index) => (row.to ? [this.measureArrow(from, row, index)] : [])));

    this.size = layOut(boxes, this.arrows, this.scroller.offsetWidth);
    for (const { element, x, y, width } of boxes) element.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px`;
    for (const arrow of this.arrows) arrow.element = drawArrow(arrow);
    const layer = svg("svg", { ...this.size, "aria-hidden": true }, this.arrows.map((arrow) => arrow.element));
    this.canvas.append(layer);
    this.rescale();
    this.chosen = this.boxes.get(chosenKey);
    this.chosen?.element.setAttribute("aria-selected", true);
    this.scroller.setAttribute("aria-activedescendant", this.chosen?.element.id ?? "");
    this.pickOutArrowsOf(this.chosen);
    reveal(this.scroller, inSight.filter((key) => this.boxes.has(key)).map((key) => this.boxes.get(key).element));
    glide(boxes, before, layer);
  }

  drawBox(box, index) {
    const hover = {
      mouseenter: () => this.pickOutArrowsOf(this.boxes.get(box.key)),
      mouseleave: () => this.pickOutArrowsOf(this.chosen),
    };
    const option = this.scroller.role === "listbox" && { role: "option", id: `box-${index}` };
    const figures = (box.counts ?? []).map(
      (figure, count) => (figure > 0 || count === 0) && html("span", { class: COUNTS[count] }, html("b", {}, grouped(figure)), ` ${COUNTS[count]}`),
    );
    return html(
      "div",
      { class: classes("box", box.kind, box.status, box.isChanged && "changed"), "data-key": box.key, ...option, ...hover },
      html(
        "div",
        { class: "body" },
        html(
          "div",
          { class: "head" },
          html("div", { class: "name" }, box.name),
          box.captions.map((caption) => caption && html("div", { class: "caption" }, caption)),
          html("div", { class: "counts" }, figures, box.status && html("b", { class: "status" }, box.status)),
        ),
        box.rows.map(drawRow),
        box.moreRows > 0 && html("div", { class: "more" }, `and ${grouped(box.moreRows)} more`),
      ),
      box.hasSideTable && html("div", { class: "side-table" }, "side table"),
    );
  }

  /** A weak reference ends at its object's side table, and any other at the head of its box. */
  measureArrow(from, row, index) {
    const to = this.boxes.get(row.to);
    const start = from.element.querySelectorAll(".slot")[index];
    const end = (row.count === "weak" && to.element.querySelector(".side-table")) || to.element.querySelector(".head");
    const arrives = [end.offsetTop + 10, end.offsetTop + end.offsetHeight - 5];
    return { ...row, from, to, leaves: start.offsetTop + start.offsetHeight / 2, arrives };
  }

  pickOutArrowsOf(box) {
    for (const { element, from, to } of this.arrows) element.classList.toggle("dimmed", Boolean(box) && from !== box && to !== box);
  }

  /** The scale at which all of it is in sight. */
  fitting() {
    const maxHeight = parseFloat(getComputedStyle(this.scroller).maxHeight) || this.scroller.offsetHeight;
    return Math.min((this.scroller.offsetWidth - 4) / this.size.width, (maxHeight - 4) / this.size.height, SCALE.most);
  }

  rescale() {
    const { width, height } = this.size;
    this.scale = this.scaleByHand ?? Math.max(SCALE.least, this.fitting());
    this.canvas.style.scale = this.scale;
    this.sizer.style.cssText = `width: ${width * this.scale}px; height: ${height * this.scale}px`;
  }

  /** Shows the whole picture, however small that makes it. If the reader has set the scale, it undoes that. */
  fit() {
    this.scaleByHand = this.scaleByHand || this.fitting() >= SCALE.least ? undefined : this.fitting();
    this.rescale();
  }

  /** Keeps the middle of the view where it is. */
  zoom(factor) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
    const before = this.scale;
    this.scaleByHand = clamp(SCALE.leastByHand, before * factor, SCALE.mostByHand);
    this.rescale();
    const moved = (start, length) => ((start + length / 2) * this.scale) / before - length / 2;
    this.scroller.scrollTo(moved(scrollLeft, clientWidth), moved(scrollTop, clientHeight));
  }
}

function drawRow({ name, count, vacancy, elsewhere, isChanged, isToFix }) {
  const note = [isToFix && "fix here", count !== "strong" && count, vacancy].filter(Boolean).join(", ");
  return html(
    "div",
    { class: classes("slot", isChanged && "changed", isToFix && "to-fix") },
    html("span", {}, name),
    html("span", { class: "note" }, note, elsewhere && html("span", { class: "elsewhere", "data-key": elsewhere }, ` → ${elsewhere}`)),
  );
}

function drawArrow({ from, to, points, count, isLeak, isToFix }) {
  const [start, tip] = [points[0], points.at(-1)];
  const heading = tip.x > points.at(-2).x ? 1 : -1;
  const neck = { x: tip.x - heading * ARROWHEAD.length, y: tip.y };
  const stops = [...points.slice(0, -1), neck];
  const bend = (a, b) => {
    const x = from === to ? a.x + SPACE.loop + 4 : (a.x + b.x) / 2;
    return `C${x} ${a.y} ${x} ${b.y} ${b.x} ${b.y}`;
  };
  const path = stops.slice(1).map((stop, index) => (index % 2 ? bend(stops[index], stop) : `H${stop.x}`));
  return svg(
    "g",
    { class: classes("arrow", count, isLeak && "leaked", isToFix && "to-fix") },
    svg("path", { d: `M${start.x} ${start.y}${path.join("")}` }),
    svg("circle", { cx: start.x, cy: start.y, r: 3.5 }),
    svg("polygon", { points: `${tip.x},${tip.y} ${neck.x},${tip.y - ARROWHEAD.width / 2} ${neck.x},${tip.y + ARROWHEAD.width / 2}` }),
  );
}

function glide(boxes, before, arrows) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const moves = boxes.filter(({ key }) => before.has(key)).map(({ key, x, y, element }) => [element, before.get(key).x - x, before.get(key).y - y]);
  if (moves.every(([, x, y]) => Math.hypot(x, y) < 12)) return;
  for (const [element, x, y] of moves) element.animate({ translate: [`${x}px ${y}px`, "0 0"] }, { duration: GLIDE_MS, easing: "ease-out" });
  arrows.animate({ opacity: [0, 0, 1] }, GLIDE_MS * 1.3);
}
