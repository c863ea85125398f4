// Writes, the steps that have made them, and the names of objects.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startHarness } from "./harness.js";
import { lineOf, stepOf, texts, variablesOf } from "./looking.js";

const harness = await startHarness();
after(() => harness.stop());

/** @type {(page: Page, name: string) => ReturnType<Page["locator"]>} */
const originOf = (page, name) =>
  page.locator(".variable", { has: page.getByTitle(name, { exact: true }) }).locator(".origin");

test("both writes of a lost update show, and the value leads to the second", async () => {
  const { page, mishaps } = await harness.check("LostUpdate");
  const writes = page.locator(".step", { hasText: "LostUpdate.count = 1" });
  assert.deepEqual(await writes.locator(".effects").allTextContents(), [
    "LostUpdate.count = 1",
    "LostUpdate.count = 1 again",
  ]);
  const second = Number(await writes.last().getAttribute("data-step"));
  await originOf(page, "LostUpdate.count").click();
  assert.deepEqual([await stepOf(page), await lineOf(page)], [second, 8]);
  assert.equal((await variablesOf(page)).seen, "0");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual(await texts(page, "#heap .card-row.changed"), ["count1"]);
  assert.deepEqual(mishaps, []);
});

test("what a thread starts with leads to no step, and an argument leads to its call", async () => {
  const { page } = await harness.check("LostUpdate");
  assert.equal((await variablesOf(page)).args, "String[]#1");
  assert.equal(await originOf(page, "args").count(), 0);
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  assert.deepEqual(await variablesOf(page), { amount: "1", "LostUpdate.count": "0" });
  assert.deepEqual(await texts(page, ".origin"), []);

  const call = await stepOf(page);
  await page.keyboard.press("n");
  assert.equal(await lineOf(page), 7);
  assert.equal(await originOf(page, "amount").textContent(), `step ${call}`);
});

test("every kind of cell shows a write of the value that it has", async () => {
  const { page } = await harness.check("Rewrites");
  const effects = {
    "local = one;": ["local = 1 again"],
    "field = one;": ["Rewrites#1.field = 1 again"],
    "array[1] = one;": ["array[1] = 1 again"],
    "atomic.set(one);": ["atomic.value = 1 again"],
    "atomic.compareAndSet(2, one);": [],
    'stock.put("rum", one);': ['stock["rum"] = 1 again'],
    "list.set(1, one);": ["list[1] = 1 again"],
  };
  for (const [hasText, expected] of Object.entries(effects)) {
    const step = page.locator(".step", { hasText });
    assert.equal(await step.count(), 1, hasText);
    assert.deepEqual(await step.locator(".effects").allTextContents(), expected);
  }
});

test("what a lambda or an inner class captures has its name from the source", async () => {
  const { page } = await harness.check("Rewrites");
  await page.setViewportSize({ width: 1280, height: 1600 });
  const captures = {
    lambda: ["enclosing", "one"],
    reference: ["receiver"],
    inner: ["enclosing", "one"],
  };
  for (const [name, expected] of Object.entries(captures)) {
    await page.getByLabel(`Open ${name}`).click();
    const inside = await texts(page, ".variable[style*='--depth: 1'] .name");
    assert.deepEqual(inside.sort(), expected);
    await page.getByLabel(`Open ${name}`).click();
  }
  assert.doesNotMatch(String(await page.locator("main").textContent()), /(arg|val|this)\$/);
});

test("an object has the name that the text gives it", async () => {
  const { page } = await harness.check("Namesakes");
  const { held, wanted } = await variablesOf(page);
  await page.getByRole("link", { name: "Report" }).click();
  const text = await page.locator("#text").innerText();
  const sentence = `holds \`${held}\` and waits for the monitor of \`${wanted}\``;
  assert.match(held, /^Node#\d$/);
  assert.ok(text.includes(`main ${sentence}`), `${sentence} is not in ${text}`);
});
