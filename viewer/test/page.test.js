// The report as its reader meets it. The programs are in `test-programs`.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import { startHarness } from "./harness.js";
import { graphOf, lineOf, texts, variablesOf } from "./looking.js";
import { PROGRAMS } from "./workshop.js";

const HOSTILE_NAME = "</script><img src=x onerror=alert(1)>";

const harness = await startHarness();
after(() => harness.stop());

const { replay } = harness;

test("stepping shows the line, the locals and what changed in the heap", async () => {
  const { page, mishaps } = await replay("Tickets");
  assert.equal(await lineOf(page), 54, "it opens where the assertion fails");
  assert.deepEqual(await texts(page, "#output pre"), ["sold to 2\n"]);

  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  assert.deepEqual(await texts(page, ".step.current .badge"), ["clerk"]);
  while ((await lineOf(page)) !== 29) await page.keyboard.press("n");
  assert.deepEqual(await texts(page, "#source .current code"), [`${" ".repeat(20)}left--;`]);
  assert.deepEqual(await variablesOf(page), {
    this: "show",
    buyer: '"Ada"',
    "Tickets.opened": "1099511627776",
  });
  const show = page.locator("#heap .card", { has: page.getByText("Show", { exact: true }) });
  assert.match(String(await show.textContent()), /held byclerk.*left0/);
  assert.deepEqual(await texts(page, "#heap .card-row.changed"), []);

  await page.keyboard.press("ArrowRight");
  assert.equal(await lineOf(page), 30);
  assert.deepEqual(await texts(page, "#heap .card-row.changed"), ["left-1"]);
  assert.deepEqual(await texts(page, "#heap .card.changed .card-title"), ["show"]);
  assert.match(String(await texts(page, "#heap .card:has-text('ArrayList')")), /"Bob".*"Ada"/);

  await page.getByLabel("Open this").click();
  assert.equal((await variablesOf(page)).left, "-1");
  await page.locator(".variable.changed .origin").click();
  assert.equal(await lineOf(page), 29, "a value leads back to the step that wrote it");
  assert.equal((await variablesOf(page)).left, "0");

  await page
    .locator("#threads .thread", { hasText: "Tickets.main" })
    .getByText("Tickets.main")
    .click();
  assert.equal(await lineOf(page), 52);
  assert.equal((await variablesOf(page)).clerk, "Thread");
  assert.deepEqual(mishaps, []);
});

test("a deadlock is a cycle, and the program's text stays text", async () => {
  const { page, mishaps } = await replay("Crossing");
  assert.deepEqual(await texts(page, "#lanes .badge"), ["main", HOSTILE_NAME]);
  assert.deepEqual(await texts(page, ".thread-heading .badge"), ["main", HOSTILE_NAME]);
  assert.deepEqual((await graphOf(page, "#waits")).fatal, [
    `${HOSTILE_NAME} waits for north main`,
    `main waits for south ${HOSTILE_NAME}`,
  ]);
  assert.equal((await variablesOf(page))["Crossing.sign"], String.raw`"<b>\u001b[2Jstop</b>"`);
  await page.keyboard.press("Home");
  assert.match(String(await texts(page, "#source [data-line='3']")), /<\/script><!-- <img src=x/);
  assert.deepEqual(await texts(page, "#waits .card"), []);

  await page.getByRole("link", { name: "Report" }).click();
  assert.ok((await page.locator("#text").textContent())?.includes(HOSTILE_NAME));
  assert.equal(await page.locator("img, b").count(), 0);
  assert.deepEqual(mishaps, []);
});

test("a stale read is marked, with the value that it sees", async () => {
  const source = join(PROGRAMS, "memory", "ExplainedHandOver.java");
  const { page, mishaps } = await harness.open("check", source);
  await page.locator(".step .stale").first().waitFor();
  assert.deepEqual(await texts(page, ".step:has(.stale) code"), ["assert data == 42;"]);
  assert.match(String(await texts(page, ".stale + .effects")), /\.data as 0, not 42/);
  assert.deepEqual(mishaps, []);
});

test("the theme is the system's until it is switched", async () => {
  const { page } = await replay("Unguarded");
  const isDark = () =>
    page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128);
  assert.equal(await isDark(), false);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true);
  await page.getByLabel("Switch the theme").click();
  assert.equal(await isDark(), false);
});

test("more than 100,000 steps open and scroll", async () => {
  const { page, mishaps } = await harness.open("check", "-cp", "classes", "LongRun", "--", "2500");
  assert.ok(Number(await page.locator("#step-number").inputValue()) > 100_000);
  assert.equal((await variablesOf(page))["LongRun.sum"], String(20 * ((2500 * 2499) / 2)));

  await page.locator("#steps .virtual-list").evaluate((list) => list.scrollTo(0, 24 * 50_000));
  await page.locator("[data-step='50010']").click();
  assert.equal(await page.locator("#step-number").inputValue(), "50010");
  assert.ok([13, 14].includes(await lineOf(page)));
  assert.ok((await page.locator("*").count()) < 2000, "only what is in sight is an element");
  assert.deepEqual(mishaps, []);
});

test("of too many steps the last are kept", async () => {
  const { page } = await harness.open("check", "-cp", "classes", "LongRun", "--", "7000");
  assert.deepEqual(await texts(page, "#steps h2"), ["The last steps of a longer execution"]);
  assert.equal(await page.locator("#step-number").inputValue(), "250000");
  assert.equal((await variablesOf(page))["LongRun.sum"], String(20 * ((7000 * 6999) / 2)));
});

test("a suite has a summary, a schedule for each violation, and coverage", async () => {
  const source = join(PROGRAMS, "junit", "NestedInventoryTest.java");
  const { page, mishaps } = await harness.open("test", "-cp", harness.junitClassPath(), source);
  await page.locator(".result").first().waitFor();
  assert.deepEqual(await texts(page, ".tally"), ["1 violation", "2 verified"]);
  await page.locator(".result").first().click();
  assert.match(String(await page.locator("#source .current").textContent()), /assert/);

  await page.getByRole("link", { name: "Coverage" }).click();
  await page.locator("#covered-source .reach-full.source-row").first().waitFor();
  assert.match(String(await texts(page, "#measures")), /statements\d+ of \d+/);
  assert.deepEqual(mishaps, []);
});

test("an accepted violation is counted, and says what it is", async () => {
  const entry = "test = '*'\nkind = 'assertion'\nmessage = 'expected'\nreason = 'old'";
  harness.addFile("known.toml", `[[accept]]\n${entry}`);
  const source = join(PROGRAMS, "junit", "NestedInventoryTest.java");
  const words = ["--config", "known.toml", "-cp", harness.junitClassPath(), source];
  const { page, mishaps } = await harness.openPassed("test", ...words);
  await page.locator(".result").first().waitFor();
  assert.deepEqual(await texts(page, ".tally"), ["1 accepted", "2 verified"]);
  assert.match((await texts(page, ".result .gist"))[0], /expected/);
  assert.deepEqual(mishaps, []);
});

test("a verified state machine is drawn with its dead parts, and its names stay text", async () => {
  const { page, mishaps } = await harness.openPassed("check", "-cp", "classes", "Gate");
  assert.deepEqual(await texts(page, "#finding .tabs a"), ["<b>gate</b>", "Report"]);
  assert.deepEqual(await texts(page, "#chart .card.reached"), ["Shut", "Open", "Ajar"]);
  assert.deepEqual(await texts(page, "#chart .card.never title"), [HOSTILE_NAME]);
  assert.deepEqual(await texts(page, "#chart .arrow.never"), ["<b>push</b>"]);
  assert.ok((await texts(page, "#sequences tr")).includes("Ajar<b>push</b>"));

  const [outer, inner] = await Promise.all(
    ["Open", "Ajar"].map((hasText) => page.locator("#chart .card", { hasText }).boundingBox()),
  );
  assert.ok(outer && inner && outer.x < inner.x && outer.y < inner.y);
  assert.ok(inner.x + inner.width < outer.x + outer.width);
  assert.ok(inner.y + inner.height < outer.y + outer.height);
  assert.equal(await page.locator("img, b").count(), 0);
  assert.deepEqual(mishaps, []);
});
