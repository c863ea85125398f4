// The objects that the threads and the statics reach, as a graph.

/** @import { Arrow, Card, Row } from "../graph/draw.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Execution } from "./recording.js" */
import { classes, fill, html, panel } from "../dom.js";
import { count } from "../format.js";
import { drawGraph } from "../graph/draw.js";
import { layered } from "../graph/layout.js";
import { lastChange, valueAt } from "../history.js";
import { cellsAt, colourOf } from "./recording.js";

/** @typedef {ReturnType<typeof cellsAt>} Cells */

/** The nearest objects are drawn, and those among the searched that have just changed. */
const [MOST_CARDS, MOST_SEARCHED] = [40, 3000];
const [MOST_ROWS, MOST_FRAMES, MOST_THREADS] = [9, 6, 12];

/** @param {Cursor} cursor */
export function heapPanel(cursor) {
  const [remark, body] = [html("small", {}), html("div", { class: "body scrolls" })];
  cursor.onMove(() => {
    const { cards, arrows, isWhole } = heapGraph(cursor);
    fill(remark, [isWhole ? "" : "the nearest objects; Variables opens any other"]);
    fill(body, [
      cards.length > 0
        ? drawGraph(cards, arrows, layered)
        : html("p", { class: "empty" }, "Your code reaches no object."),
    ]);
    bringIntoSight(body, body.querySelector(".changed, .new"));
  });
  const legend = html(
    "span",
    { class: "legend" },
    html("i", { class: "changed" }),
    "changed",
    html("i", { class: "new" }),
    "new",
  );
  return panel("heap", html("span", {}, "Heap", remark, legend), body);
}

/** @param {Cursor} cursor */
function heapGraph({ execution, step, thread: chosen }) {
  const threads = execution
    .startedThreads(step)
    .filter((it, position) => position < MOST_THREADS || it === chosen);
  const roots = threads.map((thread) => ({ thread, cells: referencesOf(execution, thread, step) }));
  const statics = execution.statics.filter((id) => execution.objects[id].since <= step);
  const starts = [
    ...statics,
    ...roots.flatMap(({ cells }) => cells.map(({ value }) => Number(value))),
  ];
  const { shown, isWhole } = choose(execution, starts, step);

  /** @type {Card[]} */
  const cards = [];
  /** @type {Arrow[]} */
  const arrows = [];
  /** @type {(card: Card, cells: Cells) => void} */
  const add = (card, cells) => {
    const telling = cells
      .filter((cell, at) => at < MOST_ROWS || cell.isChanged)
      .slice(0, 2 * MOST_ROWS);
    for (const { key, value, isChanged } of telling) {
      const [isDrawn, style] = [
        typeof value === "number" && shown.has(value),
        classes(isChanged && "changed"),
      ];
      if (isDrawn)
        arrows.push({ from: card.id, to: `object ${value}`, row: card.rows.length, style });
      card.rows.push({
        label: execution.keyText(key),
        value: isDrawn ? "●" : execution.valueText(value),
        style,
      });
    }
    if (telling.length < cells.length)
      card.rows.push(noteRow(count(cells.length - telling.length, "more row")));
    cards.push(card);
  };
  for (const { thread, cells } of roots.filter((root) => root.cells.length > 0)) {
    add(
      {
        id: `thread ${thread}`,
        title: execution.threads[thread].name,
        rows: [],
        style: `of-thread ${colourOf(thread)}`,
      },
      cells,
    );
  }
  for (const id of shown) add(objectCard(execution, id, step), cellsOf(execution, id, step));
  return { cards, arrows, isWhole };
}

/**
 * @param {Execution} execution
 * @param {number} id
 * @param {number} step
 * @returns {Card}
 */
function objectCard(execution, id, step) {
  const { label, since, holder: holders } = execution.objects[id];
  const holder = valueAt(holders, step);
  const lock =
    holder === null
      ? []
      : [
          {
            label: "held by",
            value: execution.threads[holder].name,
            style: `holder ${colourOf(holder)}`,
          },
        ];
  const style =
    since === step && step > 0 ? "new" : classes(hasChanged(execution, id, step) && "changed");
  return { id: `object ${id}`, title: label, rows: lock, style };
}

/**
 * The objects to draw, found breadth first.
 * @param {Execution} execution
 * @param {number[]} starts
 * @param {number} step
 */
function choose(execution, starts, step) {
  /** @type {Map<number, number | undefined>} */
  const parents = new Map(starts.map((id) => [id, undefined]));
  for (const id of parents.keys()) {
    if (parents.size >= MOST_SEARCHED) break;
    for (const { key, value } of cellsOf(execution, id, step)) {
      for (const target of [value, typeof key === "object" ? key.of : null]) {
        if (typeof target === "number" && !parents.has(target)) parents.set(target, id);
      }
    }
  }
  const found = [...parents.keys()];
  const shown = new Set(found.slice(0, MOST_CARDS));
  for (const changed of found.filter((id) => hasChanged(execution, id, step))) {
    /** @type {number | undefined} */
    let id = changed;
    for (; id !== undefined && shown.size < 2 * MOST_CARDS; id = parents.get(id)) shown.add(id);
  }
  return { shown, isWhole: shown.size === found.length };
}

/**
 * One variable for each object that the thread's innermost frames hold.
 * @param {Execution} execution
 * @param {number} thread
 * @param {number} step
 */
function referencesOf(execution, thread, step) {
  const frames = execution
    .usersFrames(thread, step, MOST_FRAMES)
    .map((it) => execution.recording.frames[it]);
  const seen = new Set();
  return frames
    .flatMap((frame) => cellsAt(frame, frame.locals, step))
    .filter(({ value }) => typeof value === "number" && !isNoArguments(execution, value))
    .filter(({ value }) => !seen.has(value) && seen.add(value));
}

/** @type {(execution: Execution, id: number) => boolean} */
const isNoArguments = ({ objects }, id) =>
  objects[id].label.startsWith("String[]#") && objects[id].cells.length === 1;

/** @type {(execution: Execution, id: number, step: number) => Cells} */
const cellsOf = ({ objects }, id, step) => cellsAt(objects[id], objects[id].cells, step);

/** @type {(execution: Execution, id: number, step: number) => boolean} */
const hasChanged = ({ objects }, id, step) => {
  const { since, holder, cells } = objects[id];
  return (
    since < step &&
    (lastChange(holder, step) === step || cells.some((it) => lastChange(it.value, step) === step))
  );
};

/** @type {(text: string) => Row} */
const noteRow = (label) => ({ label, value: "", style: "remark" });

/**
 * Unlike `scrollIntoView`, it leaves the rest of the page where it is.
 * @param {HTMLElement} window
 * @param {Element | null} element
 */
function bringIntoSight(window, element) {
  if (!element) return;
  const [outer, inner] = [window.getBoundingClientRect(), element.getBoundingClientRect()];
  const across = Math.min(inner.left - outer.left, Math.max(0, inner.right - outer.right + 20));
  window.scrollBy(
    across,
    Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom + 20)),
  );
}
