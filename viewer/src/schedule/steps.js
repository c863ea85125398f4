// The schedule from top to bottom: each step's line, and what it does.

/** @import { Cursor } from "./cursor.js" */
/** @import { Execution } from "./recording.js" */
import { classes, html, panel } from "../dom.js";
import { colourOf, grouped } from "../format.js";
import { effectName, numberedName } from "../names.js";
import { VirtualList } from "../virtual-list.js";
import { findEffects } from "./effects.js";

const STEP_ROW = 24;

/** With more threads, a row shows only the one that runs. */
const MOST_RAILS = 8;

/**
 * @param {Cursor} cursor
 * @param {string} ending What the last step says.
 */
export function stepList(cursor, ending) {
  const { execution } = cursor;
  const { failure, loop_start, is_cut, stale_reads } = execution.recording;
  const effects = findEffects(execution);
  const staleSteps = new Set(stale_reads.map((read) => read.step));
  const list = new VirtualList(STEP_ROW);
  list.element.style.setProperty("--digits", `${grouped(execution.lastStep + 1).length}ch`);

  /** @param {number} step */
  const makeRow = (step) => {
    const isEnd = step === execution.lastStep;
    const isSwitch = !isEnd && execution.isSwitch(step);
    const told = [...(step === loop_start ? ["repeats from here"] : []), ...(effects[step] ?? [])];
    const style = classes(
      "step",
      isSwitch && "switch",
      step === cursor.step && "current",
      step === failure && "failure",
    );
    const row = html(
      "div",
      { class: `${style} ${colourOf(execution.threadOf(step))}`, "data-step": step + 1 },
      html("span", { class: "step-number" }, grouped(step + 1)),
      rails(execution, step),
      isSwitch && execution.badge(execution.threadOf(step)),
      isEnd ? html("strong", {}, ending) : codeOf(execution, step),
      staleSteps.has(step) && html("span", { class: "stale" }, "stale read"),
      told.length > 0 && effectList(told),
    );
    row.addEventListener("click", () => cursor.goTo(step));
    return row;
  };
  cursor.onMove(() => list.show(execution.lastStep + 1, makeRow, cursor.step));
  return panel("steps", is_cut ? "The last steps of a longer execution" : "Steps", list.element);
}

/**
 * Of several, the last give way, since they tell least.
 * @param {string[]} told
 */
function effectList(told) {
  const all = told.join(" · ");
  const others = all.slice(told[0].length);
  return html(
    "span",
    { class: "effects", title: all },
    effectName(told[0]),
    others && html("span", { class: "cut" }, others),
  );
}

/**
 * @param {Execution} execution
 * @param {number} step
 */
function rails(execution, step) {
  const running = execution.threadOf(step);
  const shown = execution.threads.length > MOST_RAILS ? [running] : [...execution.threads.keys()];
  const rail = (/** @type {number} */ thread) => {
    const isRunning = thread === running && step < execution.lastStep;
    const { status } = execution.stateOf(thread, step);
    return html("i", { class: classes(colourOf(thread), status, isRunning && "running") });
  };
  return html("span", { class: "rails" }, ...shown.map(rail));
}

/**
 * @param {Execution} execution
 * @param {number} step
 */
function codeOf(execution, step) {
  const frame = execution.recording.step_frames[step];
  if (frame === null) return html("em", {}, "library code");
  const { file, line, call, where } = execution.placeOf(frame, step);
  const text = line === null ? undefined : file?.lines?.[line - 1];
  const place = `${call} (${where})`;
  return html("code", { title: place }, text?.trim() ?? numberedName(place));
}
