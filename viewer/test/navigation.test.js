// The address, the keyboard's focus, and names that do not fit.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startHarness } from "./harness.js";
import { settled, shows, stepOf, texts } from "./looking.js";

const harness = await startHarness();
after(() => harness.stop());

const PACKAGE = "com.example.warehouse.fulfilment.inventory.reservations.internal.concurrency";
const CLASS = "DistributedStockReservationCoordinatorTest";

/** Its last test fails, and the others are there to fill the list. */
const suite = await (async () => {
  const others = Array.from(
    { length: 40 },
    (_, at) => `@Disabled @Test void ${at % 4 ? "keepsTheStock" : "countsTheStock"}${at}() {}`,
  );
  const source = `package ${PACKAGE};
import org.junit.jupiter.api.*;
class ${CLASS} {
  ${others.join("\n  ")}
  @Test void reservesEachItemOnce() {
    int reserved = 1;
    reserved++;
    Assertions.assertEquals(1, reserved);
  }
}`;
  harness.addFile(`${CLASS}.java`, source);
  return harness.open("test", "-cp", harness.junitClassPath(), `${CLASS}.java`);
})();

/** @param {string} hash */
async function visitSuite(hash) {
  const { page } = suite;
  const [file] = page.url().split("#");
  await page.goto("about:blank");
  await page.goto(`${file}#${hash}`);
  await settled(page);
  return page;
}

/** @type {(page: Page, move: () => Promise<unknown>, selector: string) => Promise<void>} */
async function arrive(page, move, selector) {
  await move();
  await page.locator(selector).waitFor();
  await settled(page);
}

test("reload, Back and a link keep the test, the tab and the step", async () => {
  const page = await visitSuite("");
  await arrive(page, () => page.locator(".result").first().click(), "#schedule");
  const step = (await stepOf(page)) - 2;
  await page.keyboard.press("k");
  await page.keyboard.press("k");
  await page.waitForURL(new RegExp(`reservesEachItemOnce.*&tab=schedule&step=${step}$`));
  const link = page.url().split("#")[1];
  await arrive(page, () => page.reload(), "#schedule");
  assert.equal(await stepOf(page), step);

  await page.keyboard.press("j");
  await arrive(page, () => page.getByRole("link", { name: "Report" }).click(), "#text");
  await arrive(page, () => page.reload(), "#text");
  await arrive(page, () => page.goBack(), "#schedule");
  assert.equal(await stepOf(page), step + 1);
  await arrive(page, () => page.goForward(), "#text");
  await arrive(page, () => page.getByRole("link", { name: "Schedule" }).click(), "#schedule");
  assert.equal(await stepOf(page), step + 1, "a tab is as it was left");

  await visitSuite(link);
  assert.equal(await stepOf(page), step);
  assert.match(await page.title(), /^Distributed.*#reservesEachItemOnce/);
  assert.deepEqual(suite.mishaps, []);
});

test("the list keeps its filter and how far it is scrolled", async () => {
  const page = await visitSuite("");
  const list = page.locator("#summary .virtual-list");
  const place = async () => [
    await page.getByLabel("Filter").inputValue(),
    await list.evaluate((it) => it.scrollTop),
  ];
  await page.getByLabel("Filter").fill("keeps");
  await list.evaluate((it) => it.scrollTo(0, 360));
  await settled(page);
  const ways = [() => page.goBack(), () => page.getByRole("link", { name: "Tests" }).click()];
  for (const back of ways) {
    await arrive(page, () => page.locator(".result").nth(15).click(), "#result");
    await arrive(page, back, "#summary");
    assert.deepEqual(await place(), ["keeps", 360]);
  }
  await page.waitForURL(/filter=keeps&scroll=360/);
  await arrive(page, () => page.reload(), "#summary");
  assert.deepEqual(await place(), ["keeps", 360]);
  assert.deepEqual(await texts(page, ".result:not(:has-text('keeps'))"), []);
});

test("an address that fits nothing shows the nearest thing", async () => {
  const page = await visitSuite("test=%&tab=none&step=x&scroll=-");
  assert.ok((await page.locator(".result").count()) > 10);
  const link = await page.locator(".result").first().getAttribute("href");
  await visitSuite(`${link?.slice(1)}&tab=none&step=1e9`);
  assert.match(String(await texts(page, ".step.current")), /The end/);
  assert.deepEqual(suite.mishaps, []);
});

test("a test's name loses its package first", async () => {
  const page = await visitSuite("");
  const row = page.locator(".result code").first();
  const name = `${CLASS}#reservesEachItemOnce`;
  assert.deepEqual([await shows(row, PACKAGE), await shows(row, name)], [false, true]);
  assert.ok(await shows(page.locator(".gist").first(), "expected: <1>"));
  await page.setViewportSize({ width: 800, height: 720 });
  assert.ok(await shows(row, "#reservesEachItemOnce"));
  await arrive(page, () => row.click(), "#schedule");
  assert.ok(await shows(page.locator("h1"), "#reservesEachItemOnce"));
  await page.setViewportSize({ width: 1280, height: 720 });
  await settled(page);
  for (const part of [".frame.current", "#variables h2"]) {
    assert.ok(await shows(page.locator(part), "reservesEachItemOnce"), part);
    assert.ok(await shows(page.locator(part), ":47"), part);
  }
});

test("a thread's name keeps its number, and a frame its line", async () => {
  const { page } = await harness.check("Standstill");
  const places = [".lane-names .current", "#variables h2", "#source .current .badge"];
  for (const badge of [...places, ".thread.current .badge"].map((it) => page.locator(it))) {
    assert.ok(await shows(badge, "thread-1"), String(badge));
  }
  assert.equal(await shows(page.locator("#variables h2"), "scheduler"), false);
  const lastSwitch = page.locator(".step .badge").last();
  assert.ok(await shows(lastSwitch, String(await lastSwitch.textContent()).slice(-8)));
  assert.ok(await shows(page.locator(".frame.current"), ":24"));
  assert.match(
    String(await texts(page, "#waits .current .card-title")),
    /^order.*…1-thread-1order/,
  );
});

test("redrawing keeps the keyboard's focus", async () => {
  const { page } = await harness.replay("Tickets");
  /** @type {(locator: ReturnType<Page["locator"]>, ...keys: string[]) => Promise<void>} */
  const keepsFocus = async (locator, ...keys) => {
    await locator.focus();
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
    assert.ok(await locator.evaluate((it) => it === document.activeElement), String(locator));
  };
  await keepsFocus(page.getByLabel("Open show"), "Enter", "k", "j");
  assert.equal(await page.getByLabel("Open show").getAttribute("aria-expanded"), "true");
  await keepsFocus(page.locator(".frame", { hasText: "Tickets.main" }), "Enter", "k");
  await keepsFocus(page.locator(".thread-heading", { hasText: /^clerk/ }), "Enter", "j");
  await keepsFocus(page.locator("#step-number"), "ArrowDown");

  await page.getByLabel("Open show").focus();
  await page.keyboard.press("Home");
  assert.equal(await page.locator("#variables :focus").count(), 1, "its row is gone");
  await keepsFocus(page.getByRole("link", { name: "Report" }), "Enter");
  assert.equal(await page.locator("#text").count(), 1);
});

test("the page says when it was written", async () => {
  const began = Math.floor(Date.now() / 1000) * 1000;
  const { page } = await harness.replay("Tickets");
  const written = new Date(String(await page.locator("header time").getAttribute("datetime")));
  assert.ok(began <= Number(written) && Number(written) <= Date.now());
  const shown = new RegExp(`^${written.getDate()} \\w+ ${written.getFullYear()}, \\d\\d:\\d\\d `);
  assert.match(await page.locator("header time").innerText(), shown);
});
