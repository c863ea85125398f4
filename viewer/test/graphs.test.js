// The wait-for graph, the heap and statecharts, in a window of 1280 by 720.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startHarness } from "./harness.js";
import { graphOf, lineOf, settled, shows, texts } from "./looking.js";

const harness = await startHarness();
after(() => harness.stop());

/** @param {number} size */
const ringOf = (size) =>
  Array.from({ length: size }, (_, at) => {
    const next = (at + 1) % size;
    return `philosopher-${at} waits for forks[${next}] philosopher-${next}`;
  }).sort();

for (const size of [5, 12]) {
  test(`a ring of ${size} with a joining main fits, and no arrow is behind a card`, async () => {
    const { page, mishaps } = await harness.check("Ring", String(size));
    const { arrows, fatal, behindCards, fits, scale } = await graphOf(page, "#waits");
    assert.deepEqual(arrows, ["main joins philosopher-0", ...ringOf(size)]);
    assert.deepEqual([fatal, behindCards, fits], [ringOf(size), [], true]);
    assert.ok(scale > 0.7, `${scale}`);

    assert.equal(await lineOf(page), 14, "it opens on a thread of the cycle");
    assert.deepEqual(await texts(page, ".thread.current .blocked .badge"), ["philosopher-0"]);
    await page.locator("#waits .card", { hasText: "main" }).click();
    assert.equal(await lineOf(page), 34);
    assert.deepEqual(mishaps, []);
  });
}

test("a graph zooms, pans, fits again and fills the window", async () => {
  const { page, mishaps } = await harness.check("Ring", "12");
  const [panel, look] = [page.locator("#waits"), () => graphOf(page, "#waits")];
  const fitted = (await look()).scale;
  await panel.getByLabel("Zoom in").click({ clickCount: 3 });
  assert.ok((await look()).scale > 1.9 * fitted);
  assert.equal((await look()).fits, false);

  const viewport = panel.locator(".viewport");
  const scrolled = () => viewport.evaluate((it) => it.scrollLeft);
  const [before, box] = [await scrolled(), await viewport.boundingBox()];
  assert.ok(box && before > 0, "it zooms round the middle");
  await page.mouse.move(box.x + 200, box.y + 50);
  await page.mouse.down();
  await page.mouse.move(box.x + 150, box.y + 50);
  await page.mouse.up();
  assert.ok((await scrolled()) > before);

  await panel.getByLabel("Fit").click();
  assert.equal((await look()).scale, fitted);
  await panel.getByLabel("Fill the window").click();
  await settled(page);
  assert.ok((await look()).scale > fitted && (await look()).fits);
  await page.keyboard.press("Escape");
  await settled(page);
  assert.equal((await look()).scale, fitted);
  assert.deepEqual(mishaps, []);
});

test("a holder that has ended, futures, a barrier and a queue are drawn", async () => {
  const { page, mishaps } = await harness.check("Standstill");
  const worker = "order-fulfilment-scheduler-pool-1-thread";
  const { cards, arrows, behindCards, fits } = await graphOf(page, "#waits");
  assert.deepEqual(arrows, [
    "main waits in get() order",
    `order run by ${worker}-4`,
    `${worker}-1 waits for ledger quitter`,
    `${worker}-2 waits in await() meeting`,
    `${worker}-3 waits in get() reply`,
    `${worker}-4 waits in take() orders`,
  ]);
  assert.deepEqual([behindCards, fits], [[], true]);
  assert.deepEqual(cards.quitter, ["has ended"]);
  assert.deepEqual(cards.meeting, ["CyclicBarrier", "parties = 2", "missing = 1"]);
  assert.deepEqual(cards.orders, ["ArrayBlockingQueue", "size = 0"]);
  assert.deepEqual(await texts(page, ".thread.current .thread-heading"), [
    `${worker}-1 waits for the lock ledger, held by quitter, which has ended`,
  ]);
  assert.deepEqual(mishaps, []);
});

test("of 12 threads, the one that runs stays in sight, and Variables names its frame", async () => {
  const { page, mishaps } = await harness.check("Ring", "12");
  await page.keyboard.press("Home");
  const seen = new Set();
  for (let switches = 0; switches < 12; switches++) {
    await page.keyboard.press("Shift+ArrowRight");
    await page.keyboard.press("n");
    const [name] = await texts(page, ".thread.current .badge");
    seen.add(name);
    for (const part of [".lane-names .current", ".thread.current .badge", "#variables h2"]) {
      assert.ok(await shows(page.locator(part), name), `${name} in ${part}`);
    }
    assert.ok(await shows(page.locator(".thread.current"), "Ring.java:31"), `${name}'s stack`);
    assert.ok(await shows(page.locator("#variables h2"), "Ring.dine:7"));
  }
  assert.equal(seen.size, 12);
  await page.locator(".frame", { hasText: "Ring.main" }).click();
  assert.deepEqual(await texts(page, "#variables h2"), ["VariablesmainRing.main:34"]);
  assert.deepEqual(mishaps, []);
});

test("the heap has every thread, or says how many it leaves out", async () => {
  /** @param {number} size */
  const heapOf = async (size) => {
    const { page } = await harness.check("Ring", String(size));
    await page.getByRole("button", { name: "Heap" }).click();
    assert.deepEqual((await graphOf(page, "#heap")).behindCards, []);
    const threads = await page.locator("#heap .of-thread").count();
    return [threads, ...(await texts(page, "#heap h2 small"))];
  };
  assert.deepEqual(await heapOf(12), [13, ""]);
  assert.deepEqual(await heapOf(26), [24, "3 threads and far objects left out"]);
});

test("a statechart of 12 states is legible", async () => {
  const { page, mishaps } = await harness.openPassed("check", "-cp", "classes", "Connection");
  const { arrows, behindCards, fits, scale } = await graphOf(page, "#chart");
  assert.deepEqual([await page.locator("#chart .card").count(), arrows.length], [12, 19]);
  for (const arrow of ["Established data Established", "TimeWait timeout Closed"]) {
    assert.ok(arrows.includes(arrow), arrow);
  }
  assert.deepEqual([behindCards, fits], [[], true]);
  assert.ok(scale > 0.8, `${scale}`);
  const overlaps = await page.locator("#chart .graph text").evaluateAll((all) => {
    const boxes = all.map((it) => it.getBoundingClientRect());
    /** @type {(one: DOMRect, other: DOMRect) => boolean} */
    const isBeyond = (one, other) => one.left >= other.right || one.top >= other.bottom;
    return boxes.filter((one) =>
      boxes.some((other) => one !== other && !isBeyond(one, other) && !isBeyond(other, one)),
    );
  });
  assert.deepEqual([overlaps, mishaps], [[], []]);
});
