// Takes the README's picture, `docs/report.png`, again.

import { join } from "node:path";

import { BROWSERS } from "./browsers.js";
import { Reader, WORKSPACE } from "./reader.js";

const browser = await BROWSERS.chromium();
try {
  const reader = new Reader(await browser.newPage());
  await reader.open("samples/memory_graph.swift", "view=memory&step=0&theme=light");
  while ((await reader.texts(".side-table")).length === 0) await reader.press("ArrowRight");
  await reader.isInSight(".box");
  await reader.tab.screenshot({ path: join(WORKSPACE, "docs/report.png") });
} finally {
  await browser.close();
}
