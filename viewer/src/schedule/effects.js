// What each step does, which is what has changed by the next.

/** @import { Execution } from "./recording.js" */
import { changesOf } from "../history.js";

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

  for (const { step, object, key, seen, latest } of execution.recording.stale_reads) {
    const [value, missed] = [seen, latest].map((it) => execution.valueText(it));
    note(step + 1, 0, () => `sees ${execution.pathOf(object, key)} as ${value}, not ${missed}`);
  }
  execution.threads.forEach(({ name, state }, thread) => {
    [...changesOf(state)].forEach(([step, { status }], position) => {
      if (position === 0) note(step, 0, () => `starts ${name}`);
      else if (step > 0 && execution.threadOf(step - 1) === thread && status !== "ready") {
        note(step, 0, () => (status === "ended" ? "ends" : execution.activityOf(thread, step)));
      }
    });
  });
  execution.objects.forEach(({ since, holder, cells }, object) => {
    const name = execution.nameOf(object);
    for (const [step, thread] of changesOf(holder)) {
      note(step, since - 1, () => `${thread === null ? "unlocks" : "locks"} ${name}`);
    }
    for (const { key, value: history } of cells) {
      const path = () => execution.pathOf(object, key);
      for (const [step, value] of changesOf(history)) {
        note(step, since, () =>
          value === null ? `removes ${path()}` : `${path()} = ${execution.valueText(value)}`,
        );
      }
    }
  });
  for (const { since, locals } of execution.recording.frames) {
    for (const { key, value: history } of locals) {
      for (const [step, value] of changesOf(history)) {
        if (value !== null)
          note(step, since, () => `${execution.keyText(key)} = ${execution.valueText(value)}`);
      }
    }
  }
  for (const [step, text] of execution.recording.output)
    note(step, 0, () => `prints ${text.trim()}`);
  return effects;
}
