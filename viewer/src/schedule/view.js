// One recorded execution, with all that shows its chosen step.

/** @import { Recording, SourceFile, Violation } from "../data.js" */
import { html } from "../dom.js";
import { codePanel } from "./code.js";
import { controls } from "./controls.js";
import { Cursor } from "./cursor.js";
import { heapPanel } from "./heap.js";
import { lanes } from "./lanes.js";
import { Execution } from "./recording.js";
import { stepList } from "./steps.js";
import { threadPanel } from "./threads.js";
import { variablePanel } from "./variables.js";
import { waitPanel } from "./waits.js";

/**
 * @param {Recording} recording
 * @param {Violation | undefined} violation There is none if a replay has passed.
 * @param {SourceFile[]} files
 * @param {AbortSignal} leaving
 */
export function scheduleView(recording, violation, files, leaving) {
  const cursor = new Cursor(new Execution(recording, files));
  const view = html(
    "div",
    { id: "schedule" },
    html("section", { id: "timeline", class: "panel" }, controls(cursor, leaving), lanes(cursor)),
    stepList(cursor, `The end: ${violation?.kind ?? "no violation"}`),
    codePanel(cursor),
    html("div", { id: "state" }, threadPanel(cursor), variablePanel(cursor)),
    html(
      "div",
      { id: "graphs" },
      violation?.kind === "deadlock" && waitPanel(cursor),
      heapPanel(cursor),
    ),
  );
  cursor.goTo(recording.failure);
  return view;
}
