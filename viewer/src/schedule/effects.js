// What each step does, which is what has changed by the next.

/** @import { Cell, Value } from "../data.js" */
/** @import { Execution } from "./recording.js" */
import { changesOf, valueAt } from "../history.js";

const MOST_OF_A_STEP = 4;

/**
 * For each step that has any, its effects in words, the most telling first.
 * @param {Execution} execution
 */
export function findEffects(execution) {
  /** @type {string[][]} */
  const effects = new Array(execution.lastStep + 1);
  /** @type {(seenAt: number, since: number, text: () => string) => void} */
  const note = (seenAt, since, text) => {
    if (seenAt <= since) return;
    const known = (effects[seenAt - 1] ??= []);
    if (known.length < MOST_OF_A_STEP) known.push(text());
  };
  /** @type {(object: number | null, cell: Cell, step: number, value: Value) => string} */
  const write = (object, { key, value: history }, step, value) => {
    const path = object === null ? execution.keyText(key) : execution.pathOf(object, key);
    if (value === null) return `removes ${path}`;
    const remark = valueAt(history, step - 1) === value ? " again" : "";
    return `${path} = ${execution.contentText(object, key, value)}${remark}`;
  };

  for (const { step, object, key, seen, latest } of execution.recording.stale_reads) {
    const [value, missed] = [seen, latest].map((it) => execution.valueText(it));
    note(step + 1, 0, () => `sees ${execution.pathOf(object, key)} as ${value}, not ${missed}`);
  }
  for (const { name, state } of execution.threads) {
    note(Number(state[0]), 0, () => `starts ${name}`);
  }
  execution.objects.forEach(({ name, since, holder, cells }, object) => {
    for (const [step, thread] of changesOf(holder)) {
      note(step, since - 1, () => `${thread === null ? "unlocks" : "locks"} ${name}`);
    }
    for (const cell of cells) {
      for (const [step, value] of changesOf(cell.value)) {
        note(step, since, () => write(object, cell, step, value));
      }
    }
  });
  for (const frame of execution.recording.frames) {
    for (const cell of frame.locals) {
      for (const [step, value] of changesOf(cell.value)) {
        if (value === null || execution.writerOf(frame, step) === null) continue;
        note(step, frame.since, () => write(null, cell, step, value));
      }
    }
  }
  for (const [step, text] of execution.recording.output)
    note(step, 0, () => `prints ${text.trim()}`);
  execution.threads.forEach(({ state }, thread) => {
    for (const [step, { status }] of changesOf(state)) {
      if (status === "ready" || execution.threadOf(step - 1) !== thread) continue;
      note(step, 0, () => halt(execution, thread, step));
    }
  });
  return effects;
}

/**
 * Why a thread stops, in fewer words than Threads has room for.
 * @param {Execution} execution
 * @param {number} thread
 * @param {number} step
 */
function halt(execution, thread, step) {
  const { status, activity, object, waits_for } = execution.stateOf(thread, step);
  if (status === "ended") return "ends";
  if (object === null) return activity;
  const verb = status === "blocked" ? "blocks on" : waits_for.length > 0 ? "joins" : "waits on";
  return `${verb} ${execution.valueText(object)}`;
}
