// What a reader sees of a page.

/** @import { Locator, Page } from "playwright-core" */

/** @type {(page: Page, selector: string) => Promise<string[]>} */
export const texts = (page, selector) => page.locator(selector).allTextContents();

/** @type {(page: Page) => Promise<number>} */
export const lineOf = async (page) =>
  Number(await page.locator("#source .current").getAttribute("data-line"));

/** @type {(page: Page) => Promise<number>} */
export const stepOf = async (page) => Number(await page.locator("#step-number").inputValue());

/** @type {(page: Page) => Promise<Record<string, string>>} */
export const variablesOf = async (page) => {
  const values = await texts(page, ".variable .value");
  return Object.fromEntries(
    (await texts(page, ".variable .name")).map((it, at) => [it, values[at]]),
  );
};

/**
 * Lists fill once they have a size, which is a frame after they are made.
 * @param {Page} page
 */
export const settled = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

/**
 * Whether the last occurrence of some text in an element is in sight, with nothing of it cut off.
 * @param {Locator} locator
 * @param {string} text
 */
export function shows(locator, text) {
  return locator.evaluate((element, text) => {
    const start = String(element.textContent).lastIndexOf(text);
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let before = 0, node; (node = walker.nextNode());) {
      const [range, { length }] = [new Range(), String(node.textContent)];
      const [from, to] = [
        Math.max(start - before, 0),
        Math.min(start + text.length - before, length),
      ];
      before += length;
      if (from >= to) continue;
      range.setStart(node, from);
      range.setEnd(node, to);
      const inner = range.getBoundingClientRect();
      for (let around = node.parentElement; around; around = around.parentElement) {
        if (getComputedStyle(around).overflow === "visible") continue;
        const { left, right, top, bottom } = around.getBoundingClientRect();
        const beyond = [
          left - inner.left,
          inner.right - right,
          top - inner.top,
          inner.bottom - bottom,
        ];
        if (Math.max(...beyond) > 1) return false;
      }
    }
    return start >= 0;
  }, text);
}

/**
 * Reads a graph from its picture alone. An arrow is `from label to`, by the cards that it touches.
 * @param {Page} page
 * @param {string} panel
 */
export function graphOf(page, panel) {
  return page.locator(`${panel} .graph`).evaluate((graph) => {
    /** @type {(element: Element | null) => string} */
    const whole = (element) => String((element?.querySelector("title") ?? element)?.textContent);
    /** @type {(box: DOMRect, point: DOMPoint, margin: number) => boolean} */
    const holds = (box, { x, y }, margin) =>
      Math.abs(x - box.x - box.width / 2) < box.width / 2 + margin &&
      Math.abs(y - box.y - box.height / 2) < box.height / 2 + margin;
    const cards = [...graph.querySelectorAll(".card:not(.outer)")].map((card) => ({
      title: whole(card.querySelector(".card-title")),
      rows: [...card.querySelectorAll(".card-label")].map(whole),
      box: /** @type {SVGRectElement} */ (card.querySelector("rect")).getBBox(),
    }));
    const arrows = [...graph.querySelectorAll(".arrow")].map((arrow) => {
      const line = /** @type {SVGPathElement} */ (arrow.querySelector("path"));
      const length = line.getTotalLength();
      const points = Array.from({ length: 201 }, (_, at) =>
        line.getPointAtLength((at * length) / 200),
      );
      const [from, to] = [points[0], points[200]].map(
        (end) => cards.find(({ box }) => holds(box, end, 1))?.title,
      );
      return {
        text: [from, ...[...arrow.querySelectorAll("text")].map(whole), to].join(" "),
        isFatal: arrow.classList.contains("fatal"),
        isHidden: points.some((point) => cards.some(({ box }) => holds(box, point, -1))),
      };
    });
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = graph.parentElement ?? graph;
    return {
      cards: Object.fromEntries(cards.map(({ title, rows }) => [title, rows])),
      arrows: arrows.map((it) => it.text).sort(),
      fatal: arrows.flatMap((it) => (it.isFatal ? it.text : [])).sort(),
      behindCards: arrows.flatMap((it) => (it.isHidden ? it.text : [])),
      fits: scrollWidth <= clientWidth && scrollHeight <= clientHeight,
      scale: /** @type {SVGSVGElement} */ (graph).getScreenCTM()?.a ?? 0,
    };
  });
}
