// Writes report pages, and uses them as a reader does: by real keys and clicks.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const WORKSPACE = fileURLToPath(new URL("../..", import.meta.url));
export const DESKTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 720 };

const ARCLIGHT = process.env.ARCLIGHT ?? join(WORKSPACE, "target/debug/arclight");
const EXIT_TRAPPED = 4;

const folder = mkdtempSync(join(tmpdir(), "arclight-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

const addresses = new Map();

/** The address of the page for a program and its arguments. Each is written once, for all browsers. */
export function reportOf(program) {
  if (!addresses.has(program)) {
    const file = join(folder, `${addresses.size}.html`);
    const { error, status, stderr } = spawnSync(ARCLIGHT, ["report", "-o", file, ...program.split(" ")], { cwd: WORKSPACE });
    if (status !== 0 && status !== EXIT_TRAPPED) throw error ?? new Error(`no report of ${program}: ${stderr}`);
    addresses.set(program, pathToFileURL(file).href);
  }
  return addresses.get(program);
}

/** One tab. The page draws before a key or a click returns, so only Back and reload need waiting for. */
export class Reader {
  /** What the page has thrown. */
  errors = [];

  constructor(tab) {
    this.tab = tab;
    tab.on("pageerror", (error) => this.errors.push(error.message));
  }

  /** `place` is what follows the `#`. */
  async open(program, place = "", size = DESKTOP) {
    if (this.size !== size) await this.tab.setViewport((this.size = size));
    // A new query makes the browser load the page afresh, even if it is the one in the tab.
    this.loads = (this.loads ?? 0) + 1;
    await this.tab.goto(`${reportOf(program)}?${this.loads}${place && "#"}${place}`);
  }

  async press(...keys) {
    for (const key of keys) await this.tab.keyboard.press(key);
  }

  click(selector) {
    return this.tab.click(selector);
  }

  /** Presses Tab until the focus is on what `selector` matches. */
  async tabTo(selector) {
    for (let presses = 0; !(await this.hasFocus(selector)); presses++) {
      if (presses === 30) throw new Error(`Tab does not reach ${selector}`);
      await this.press("Tab");
    }
  }

  hasFocus(selector) {
    return this.tab.evaluate((selector) => document.activeElement.matches(selector), selector);
  }

  /** Goes back, and waits for what `selector` matches. */
  async back(selector) {
    await this.tab.evaluate(() => history.back());
    await this.tab.waitForSelector(selector);
  }

  /** Reloads once the address holds `part`, which it does a moment after a move. */
  async reload(part) {
    await this.tab.waitForFunction((part) => location.hash.includes(part), { polling: 20 }, part);
    await this.tab.reload();
  }

  /** The text of each match that is displayed. */
  texts(selector) {
    return this.tab.$$eval(selector, (all) => all.filter((one) => one.checkVisibility()).map((one) => one.textContent.trim()));
  }

  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** The distinct values that a property of style has among the matches. */
  styles(selector, property) {
    return this.tab.$$eval(selector, (all, property) => [...new Set(all.map((one) => getComputedStyle(one)[property]))], property);
  }

  /** Whether all of the first match can be seen without scrolling anything. */
  isInSight(selector) {
    return this.tab.$eval(selector, (element) => {
      document.getAnimations().forEach((animation) => animation.finish());
      return new Promise((resolve) => new IntersectionObserver(([seen]) => resolve(seen.intersectionRatio > 0.97)).observe(element));
    });
  }

  /** What makes the picture hard to read: boxes that overlap, arrows behind boxes, and text that is small or cut. */
  faultsOfPicture() {
    return this.tab.$eval("main:not([hidden]) .canvas", (canvas) => {
      document.getAnimations().forEach((animation) => animation.finish());
      const boxes = [...canvas.querySelectorAll(".box")];
      const isWithin = (box, x, y) =>
        x > box.offsetLeft + 2 && x < box.offsetLeft + box.offsetWidth - 2 && y > box.offsetTop && y < box.offsetTop + box.offsetHeight;
      const overlap = (a, b) =>
        a.offsetLeft < b.offsetLeft + b.offsetWidth && b.offsetLeft < a.offsetLeft + a.offsetWidth &&
        a.offsetTop < b.offsetTop + b.offsetHeight && b.offsetTop < a.offsetTop + a.offsetHeight;
      const points = [...canvas.querySelectorAll(".arrow path")].flatMap((path) =>
        Array.from({ length: path.getTotalLength() / 12 }, (_, index) => path.getPointAtLength(12 * index)),
      );
      const scale = Number(getComputedStyle(canvas).scale);
      const faults = (box) => [
        boxes.some((other) => other !== box && overlap(box, other)) && "overlaps another",
        points.some(({ x, y }) => isWithin(box, x, y)) && "hides an arrow",
        parseFloat(getComputedStyle(box).fontSize) * scale < 11 && "has small text",
        box.firstChild.scrollWidth > box.firstChild.clientWidth && "has cut text",
      ];
      return boxes.flatMap((box) => faults(box).filter(Boolean).map((fault) => `${box.dataset.key} ${fault}`));
    });
  }

  /** The elements that scroll sideways, other than pictures. */
  tooWide() {
    return this.tab.$$eval("html, header, main, .pane, .pane h2, .scroll:not(.picture), .card", (all) =>
      all.filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.outerHTML.slice(0, 60)),
    );
  }
}
