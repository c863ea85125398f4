// The whole schedule from left to right, with a lane for each thread.

/** @import { Cursor } from "./cursor.js" */
/** @import { Execution } from "./recording.js" */
import { html, keepInSight, svg } from "../dom.js";
import { colourOf } from "../format.js";
import { changesOf } from "../history.js";

/** Stretches are drawn no thinner than this share of a lane, and merge if that makes them touch. */
const FINEST = 1 / 1000;

/** @typedef {[start: number, end: number]} Stretch */

/** @param {Cursor} cursor */
export function lanes(cursor) {
  const { execution } = cursor;
  const total = execution.lastStep + 1;
  const runs = runsByThread(execution);
  const tracks = execution.threads.map((_, thread) => {
    const stretches = { ...waitsOf(execution, thread), running: runs[thread] };
    const paths = Object.entries(stretches).map(([style, spans]) =>
      svg("path", { class: style, d: outline(spans, total) }),
    );
    const attributes = {
      class: `lane ${colourOf(thread)}`,
      viewBox: `0 0 ${total} 2`,
      preserveAspectRatio: "none",
    };
    return svg("svg", attributes, ...paths);
  });

  /** @type {(style: string, step: number, title?: string) => HTMLElement} */
  const marker = (style, step, title) => {
    const element = html("div", { class: `marker ${style}`, title });
    element.style.left = `${(100 * step) / total}%`;
    return element;
  };
  const { loop_start } = execution.recording;
  const needle = marker("needle", 0);
  needle.style.width = `${100 / total}%`;
  cursor.onMove(() => (needle.style.left = `${(100 * cursor.step) / total}%`));
  const loop = loop_start !== null && marker("loop", loop_start, "These steps repeat for ever");
  const field = html("div", { class: "tracks" }, ...tracks, loop, needle);

  /** @param {PointerEvent} event */
  const scrub = (event) => {
    if (event.buttons !== 1) return;
    const { left, width } = field.getBoundingClientRect();
    field.setPointerCapture(event.pointerId);
    cursor.goTo(Math.floor(((event.clientX - left) / width) * total));
  };
  field.addEventListener("pointerdown", scrub);
  field.addEventListener("pointermove", scrub);

  const names = execution.threads.map((_, thread) => html("div", {}, execution.badge(thread)));
  const all = html("div", { id: "lanes" }, html("div", { class: "lane-names" }, ...names), field);
  const reveal = keepInSight(all, () => names[cursor.thread]);
  cursor.onMove(() => {
    for (const parts of [names, tracks]) {
      parts.forEach((part, thread) => part.classList.toggle("current", thread === cursor.thread));
    }
    reveal();
  });
  return all;
}

/** @param {Execution} execution */
function runsByThread(execution) {
  /** @type {Stretch[][]} */
  const runs = execution.threads.map(() => []);
  for (let step = 0; step < execution.lastStep; step++) {
    const own = runs[execution.threadOf(step)];
    if (execution.isSwitch(step)) own.push([step, step]);
    own[own.length - 1][1]++;
  }
  return runs;
}

/**
 * @param {Execution} execution
 * @param {number} thread
 */
function waitsOf(execution, thread) {
  /** @type {Record<string, Stretch[]>} */
  const stretches = { ready: [], waiting: [], blocked: [] };
  const changes = [...changesOf(execution.threads[thread].state)];
  changes.forEach(([start, { status }], position) => {
    stretches[status]?.push([start, changes[position + 1]?.[0] ?? execution.lastStep + 1]);
  });
  return stretches;
}

/**
 * @param {Stretch[]} stretches
 * @param {number} total
 */
function outline(stretches, total) {
  /** @type {Stretch[]} */
  const merged = [];
  for (const [start, end] of stretches) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, Math.max(end, start + total * FINEST)]);
  }
  return merged.map(([start, end]) => `M${start} 1H${end}`).join("");
}
