// The objects that the threads and the statics reach, as a graph.

/** @import { LinkedCard, LinkedRow } from "../graph/columns.js" */
/** @import { Cursor } from "./cursor.js" */
/** @import { Execution } from "./recording.js" */
import { classes, fill, html, panel } from "../dom.js";
import { colourOf, count } from "../format.js";
import { inColumns } from "../graph/columns.js";
import { drawGraph } from "../graph/draw.js";
import { Viewport } from "../graph/viewport.js";
import { lastChange, valueAt } from "../history.js";
import { cellsAt } from "./recording.js";

/** @typedef {ReturnType<typeof cellsAt>} Cells */

/** The nearest objects are drawn, and those among the searched that have just changed. */
const [MOST_CARDS, MOST_SEARCHED] = [40, 3000];
const [MOST_ROWS, MOST_FRAMES, MOST_THREADS] = [9, 6, 24];
const LEAST_OF_THE_HEAP = 0.8;

/**
 * @param {Cursor} cursor
 * @param {Element} title
 */
export function heapPanel(cursor, title) {
  const [remark, viewport] = [html("small", {}), new Viewport(LEAST_OF_THE_HEAP)];
  cursor.onMove(() => {
    const { cards, omissions } = heapGraph(cursor);
    remark.title = omissions && `${omissions}. Threads and Variables show every one.`;
    fill(remark, [omissions]);
    if (cards.length === 0) return viewport.show("Your code reaches no object.");
    const picture = drawGraph(inColumns(cards), (thread) => cursor.lookAtThread(thread));
    const own = picture.querySelector(`[data-thread="${cursor.thread}"]`);
    own?.classList.add("current");
    viewport.show(picture, picture.querySelector(".card.changed, .card.new") ?? own);
  });
  const marks = [html("i", { class: "changed" }), "written", html("i", { class: "new" }), "new"];
  const legend = html("span", { class: "legend" }, ...marks);
  return panel("heap", html("span", {}, title, remark, legend, viewport.tools), viewport.element);
}

/** @param {Cursor} cursor */
function heapGraph({ execution, step, thread: chosen }) {
  const living = execution
    .startedThreads(step)
    .filter((it) => valueAt(execution.threads[it].top, step) !== null);
  const threads = living.filter((it, position) => position < MOST_THREADS || it === chosen);
  const roots = threads.map((thread) => ({ thread, cells: referencesOf(execution, thread, step) }));
  const statics = execution.statics.filter((id) => execution.objects[id].since <= step);
  const nearest = [...roots.filter((it) => it.thread === chosen), ...roots];
  const starts = nearest.flatMap(({ cells }) => cells.map(({ value }) => Number(value)));
  const { shown, isWhole } = choose(execution, [...statics, ...starts], step);

  /** @type {LinkedCard[]} */
  const cards = roots.map(({ thread, cells }) => ({
    id: `thread ${thread}`,
    title: execution.threads[thread].name,
    rows: cellRows(execution, null, cells),
    style: ["of-thread"],
    thread,
  }));
  cards.push(...[...shown].map((id) => objectCard(execution, id, step)));
  const omitted = [
    threads.length < living.length && count(living.length - threads.length, "thread"),
    !isWhole && "far objects",
  ].filter(Boolean);
  return { cards, omissions: omitted.length > 0 ? `${omitted.join(" and ")} left out` : "" };
}

/**
 * @param {Execution} execution
 * @param {number | null} holder
 * @param {Cells} cells
 * @returns {LinkedRow[]}
 */
function cellRows(execution, holder, cells) {
  const telling = cells.filter((it, at) => at < MOST_ROWS || it.isChanged).slice(0, 2 * MOST_ROWS);
  const rows = telling.map(({ key, value, isChanged }) => ({
    label: execution.keyText(key),
    value: execution.valueText(value),
    style: classes(isChanged && "changed"),
    target: typeof value === "number" ? `object ${value}` : undefined,
    isNamesake: execution.contentText(holder, key, value) !== execution.valueText(value),
  }));
  const others = cells.length - telling.length;
  return others > 0 ? [...rows, noteRow(count(others, "more row"))] : rows;
}

/**
 * @param {Execution} execution
 * @param {number} id
 * @param {number} step
 * @returns {LinkedCard}
 */
function objectCard(execution, id, step) {
  const { name, class: kind, statics_of, since, holder: holders } = execution.objects[id];
  const rows = statics_of !== null || name.startsWith(kind) ? [] : [noteRow(kind)];
  const holder = valueAt(holders, step);
  if (holder !== null) {
    const value = execution.threads[holder].name;
    rows.push({ label: "held by", value, style: `holder ${colourOf(holder)}` });
  }
  rows.push(...cellRows(execution, id, cellsOf(execution, id, step)));
  const isNew = since === step && step > 0;
  const style = isNew ? ["new"] : hasChanged(execution, id, step) ? ["changed"] : [];
  return { id: `object ${id}`, title: name, rows, style, thread: null };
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
  objects[id].class === "String[]" && objects[id].cells.length === 1;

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

/** @type {(text: string) => LinkedRow} */
const noteRow = (label) => ({ label, value: "", style: "remark" });
