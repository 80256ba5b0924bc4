// The report page, in each browser. `npm test` needs `cargo build` first; ONLY_BROWSER=firefox runs only that one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";

import { BROWSERS } from "./browsers.js";
import { PHONE, Reader, WORKSPACE } from "./reader.js";

const own = (name) => `tests/page/programs/${name}`;

const CYCLE = "samples/cycle.swift";
const DANGLING = "samples/dangling_unowned.swift";
const TASK = "samples/task_holds_owner.swift";
const STRENGTHS = "samples/memory_graph.swift";
const CACHE = "tests/bench/lru_cache.swift -- 200";
const TREE = "tests/conformance/leaks/tree_with_strong_parent_links.swift";

/** Past the last step of any run. */
const AT_THE_END = "view=memory&step=99999";

/** Ends a test that waits for what never comes. It is far more than any needs, even on a busy machine. */
const GIVE_UP_MS = 120_000;

const CURRENT_TAB = "nav [aria-current=page]";
const CHOSEN_LINE = "main:not([hidden]) [id$=source] [aria-selected]";

const TESTS = {
  async "opens on the leak, drawn, with its fix"(reader) {
    await reader.open("samples/closure_cycle.swift");
    assert.equal(await reader.text(CURRENT_TAB), "Leaks");
    assert.deepEqual((await reader.texts(".box.leaked .name")).sort(), ["Closure@10#1", "Screen#1"]);
    assert.match(await reader.text(".fix"), /line 10.*\[weak self\]/);
    assert.ok(await reader.isInSight(".fix"));
    await reader.click(".card a[href*=box]");
    assert.match(await reader.text("#chosen"), /^Screen#1[^]*Leaked: it is on a cycle/);
    await reader.press("ArrowLeft");
    assert.deepEqual(await reader.texts(".box.leaked"), []);
    await reader.click(".chip.bad");
    assert.equal(await reader.text(CURRENT_TAB), "Leaks");
  },

  async "opens on the trap, with its cause and its line"(reader) {
    await reader.open(DANGLING);
    assert.match(await reader.text("#outcome"), /traps at line 20: .*unowned/);
    assert.match(await reader.text(CHOSEN_LINE), /^print\(pet.owner.name\)/);
    assert.match(await reader.text("#events"), /Owner#1 lost its last strong reference at step/);
    assert.equal(await reader.text(".box.deinited .name"), "Owner#1");
    assert.equal(await reader.text(".box.variables .name"), "globals");
    for (const selector of ["#outcome", CHOSEN_LINE, ".box.deinited"]) assert.ok(await reader.isInSight(selector), selector);
    await reader.press("Home");
    await reader.click("#code-tab");
    assert.match(await reader.text(CHOSEN_LINE), /^print\(pet.owner.name\)Traps: /);
    await reader.click(".chip.bad");
    assert.equal(await reader.text("#position"), "the trap");
  },

  async "says where a run traps after the recording ends"(reader) {
    await reader.open(own("late_trap.swift"));
    assert.match(await reader.text("#outcome"), /traps at line 6: .*nil/);
    assert.match(await reader.text("#limits"), /Only the first 2,000 steps/);
  },

  async "gives a cycle of closures one verdict"(reader) {
    await reader.open(own("closures_only.swift"));
    assert.deepEqual(await reader.texts(".chip.bad, .chip.good"), ["closures or storage leaked"]);
    assert.match(await reader.text(".box.leaked"), /^Closure@4#1/);
  },

  async "closes a cycle that runs through the library"(reader) {
    await reader.open("samples/sink_holds_owner.swift", AT_THE_END);
    assert.match(await reader.text(".box.leaked"), /through the library/);
    assert.deepEqual(await reader.texts(".box.library"), []);
  },

  async "shows a leak in a heap that is drawn in part"(reader) {
    await reader.open(own("hidden_leak.swift"), AT_THE_END);
    assert.deepEqual(await reader.texts(".box.leaked .name"), ["Node#31", "Node#32"]);
    assert.ok(await reader.isInSight(".box.leaked"));
    await reader.open(own("long_ring.swift"), AT_THE_END);
    assert.deepEqual(await reader.texts(".box:not(.leaked)"), []);
    assert.match(await reader.text("#limits"), /Showing 14 of 41 objects.*not shown: 27/);
  },

  async "draws arrows that can be followed, and text that can be read"(reader) {
    await reader.open(TREE, AT_THE_END);
    assert.ok((await reader.texts("#memory .arrow")).length > 6);
    assert.deepEqual(await reader.faultsOfPicture(), []);
    await reader.open("tests/bench/scene_graph.swift -- 1", "view=memory&step=1500");
    for (let steps = 0; steps < 5; steps++) {
      await reader.press("ArrowRight");
      assert.deepEqual(await reader.faultsOfPicture(), []);
      assert.ok(await reader.isInSight(".box.changed:not(.variables)"));
    }
  },

  async "tells the three strengths apart, and zooms"(reader) {
    await reader.open(STRENGTHS, "view=memory&step=0");
    while ((await reader.texts(".side-table")).length === 0) await reader.press("ArrowRight");
    assert.equal((await reader.styles("#memory .arrow path", "strokeDasharray")).length, 3);
    const scale = async () => Number((await reader.styles("#memory .canvas", "scale"))[0]);
    const usual = await scale();
    await reader.press("=");
    assert.ok((await scale()) > usual);
    await reader.press("0");
    assert.equal(await scale(), usual);
  },

  async "shows what a task holds, and what threads leak"(reader) {
    await reader.open(TASK);
    assert.equal(await reader.text(".chip.bad"), "1 object held");
    assert.equal(await reader.text(".box.held .name"), "Inbox#1");
    assert.match(await reader.text(".card"), /waits at line 17/);
    await reader.open(TASK, AT_THE_END);
    assert.equal(await reader.text(".box.held .name"), "Inbox#1");
    assert.doesNotMatch(await reader.text("#memory .box"), /\b_[A-Za-z]/);
    await reader.open(own("threads.swift"), AT_THE_END);
    assert.deepEqual((await reader.texts(".box.leaked .name")).sort(), ["Node#1", "Node#2", "Node#3"]);
    assert.equal(await reader.text("#output pre"), "joined");
  },

  async "names the file of each line"(reader) {
    await reader.open(own("two_files"));
    assert.equal(await reader.text(".links .to-fix a"), "node.swift:3");
    await reader.click(".links .to-fix a");
    assert.equal(await reader.text(CHOSEN_LINE), "node.next = node");
    assert.equal((await reader.texts(`${CHOSEN_LINE}[data-number="3"]`)).length, 1);
    assert.match(await reader.text("#reasons h2"), /node.swift:3/);
  },

  async "strikes out what is gone, and gives each reason once"(reader) {
    for (const line of [55, 61]) {
      await reader.open(CACHE, `view=code&line=${line}`);
      const struck = await reader.texts("#naive [aria-selected].removed s");
      const reasons = await reader.texts("#reasons tr.removed");
      assert.ok(struck.length > 0);
      assert.equal(reasons.reduce((total, text) => total + Number(text.match(/in (\d+) places/)?.[1] ?? 1), 0), struck.length);
      assert.equal(new Set(reasons).size, reasons.length);
    }
  },

  async "lists every line's count in a stated order, and leads to its retains"(reader) {
    await reader.open(CACHE, "view=counts");
    const lines = async () => (await reader.texts("#counts .label a")).map((text) => Number(text.slice("line ".length)));
    assert.equal(await reader.tab.$eval("#counts select", (menu) => menu.selectedOptions[0].text), "most when optimized");
    const costliestFirst = await lines();
    assert.ok(costliestFirst.length > 15);
    await reader.tab.select("#counts select", "source");
    assert.deepEqual(await lines(), costliestFirst.sort((a, b) => a - b));
    await reader.click("#counts a[href$='line=55']");
    assert.ok(await reader.isInSight("#optimized [aria-selected].retain"));
  },

  async "works by keyboard alone"(reader) {
    await reader.open(CYCLE);
    await reader.tabTo(".card a[href*=box]");
    await reader.press("Enter");
    assert.ok(await reader.hasFocus("#graph .picture"));
    await reader.press("End", "Escape", "ArrowDown");
    assert.equal(await reader.text("#chosen h2 span"), "Person#1");
    await reader.press("ArrowDown");
    assert.equal(await reader.text("#chosen h2 span"), "Apartment#1");
    await reader.tabTo("#chosen a");
    await reader.press("Enter");
    assert.equal(await reader.text("#chosen h2 span"), "Person#1");
    assert.ok(await reader.hasFocus("#graph .picture"));
    await reader.press("?");
    assert.match(await reader.text("#help"), /How to read this page/);
    await reader.press("Escape");
    assert.equal(await reader.text("#help"), "");

    await reader.open(CYCLE, "line=15");
    await reader.tab.focus("#leaks-tab");
    await reader.tabTo("#code-tab");
    await reader.press("Enter");
    await reader.tabTo("#code-source .scroll");
    await reader.press("ArrowDown");
    assert.equal(await reader.text(CHOSEN_LINE), "person.apartment = apartment");
    assert.match(await reader.text("#reasons h2"), /line 16/);
  },

  async "keeps the reader's place through Back and reload"(reader) {
    await reader.open(CYCLE, "view=memory");
    const light = await reader.styles("body", "backgroundColor");
    await reader.press("Home", "ArrowRight", "ArrowRight");
    await reader.click("#code-tab");
    await reader.click("#code-source [data-line='17']");
    await reader.click("#theme");
    await reader.reload("theme=");
    assert.equal(await reader.text(CHOSEN_LINE), "apartment.tenant = person");
    await reader.back("#memory:not([hidden])");
    assert.match(await reader.text("#position"), /^step 2 of/);
    assert.notDeepEqual(await reader.styles("body", "backgroundColor"), light);
  },

  async "fits a step on a phone's screen, and never scrolls sideways"(reader) {
    await reader.open(DANGLING, "", PHONE);
    for (const selector of ["#next", CHOSEN_LINE, ".legend", "#outcome", ".box.deinited", "#events"]) assert.ok(await reader.isInSight(selector), selector);
    for (const program of [TASK, own("two_files")]) {
      await reader.open(program, "", PHONE);
      for (const view of ["leaks", "memory", "code", "counts"]) {
        await reader.click(`#${view}-tab`);
        assert.deepEqual(await reader.tooWide(), [], `${program}, ${view}`);
      }
    }
  },

  async "colours whole comments and strings, keeps long names, and has nothing live at a count of 0"(reader) {
    await reader.open(own("small_things.swift"), "view=memory&step=0");
    assert.equal(await reader.text("#memory [data-line='2'] .comment"), "of two lines. */");
    assert.equal(await reader.text("#memory [data-line='9'] .string"), "two lines");
    const names = new Set();
    while ((await reader.text("#position")) !== "the end") {
      await reader.press("ArrowRight");
      for (const name of await reader.texts(".box .name")) names.add(name);
      assert.ok(!(await reader.texts(".box .counts")).includes("0 strong"));
    }
    assert.ok(names.has("AClassWithAVeryLongNameIndeed#1"));
  },

  async "keeps names, source and output as text"(reader) {
    await reader.open(own("markup.swift"));
    assert.match(await reader.text(".fix"), /노드\.다음/);
    for (const view of ["code", "counts", "memory"]) await reader.click(`#${view}-tab`);
    assert.equal(await reader.text("#memory-source .row"), readFileSync(WORKSPACE + own("markup.swift"), "utf8").trim());
    assert.equal(await reader.text("#output pre"), '</script><b>"안녕"</b> &amp;');
    assert.deepEqual(await reader.tab.$$("img, #output b"), []);
  },

  async "opens with an empty program and an address that makes no sense"(reader) {
    await reader.open(own("empty.swift"), "view=constructor&step=-1&line=99&box=x&order=y");
    assert.equal(await reader.text(CURRENT_TAB), "Memory");
    for (const view of ["code", "counts", "leaks"]) await reader.click(`#${view}-tab`);
    assert.equal(await reader.text("#leaks h2"), "No leaks.");
  },
};

for (const name of process.env.ONLY_BROWSER ? [process.env.ONLY_BROWSER] : Object.keys(BROWSERS)) {
  describe(name, () => {
    let browser, reader;
    before(async () => {
      browser = await BROWSERS[name]();
      reader = new Reader(await browser.newPage());
    });
    after(() => browser?.close());
    for (const [title, test] of Object.entries(TESTS)) {
      it(title, { timeout: GIVE_UP_MS }, async () => {
        reader.errors = [];
        await test(reader);
        assert.deepEqual(reader.errors, []);
      });
    }
  });
}
