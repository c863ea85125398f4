// One recorded execution, with all that shows its chosen step.

/** @import { Address } from "../address.js" */
/** @import { Recording, SourceFile, Violation } from "../data.js" */
import { notePlace } from "../address.js";
import { classes, html } from "../dom.js";
import { codePanel } from "./code.js";
import { controls } from "./controls.js";
import { Cursor } from "./cursor.js";
import { graphPanels } from "./graphs.js";
import { lanes } from "./lanes.js";
import { Execution } from "./recording.js";
import { stepList } from "./steps.js";
import { threadPanel } from "./threads.js";
import { variablePanel } from "./variables.js";

/**
 * @param {Recording} recording
 * @param {Violation | undefined} violation There is none if a replay has passed.
 * @param {SourceFile[]} files
 * @param {Address} place
 * @param {AbortSignal} leaving
 */
export function scheduleView(recording, violation, files, place, leaving) {
  const cursor = new Cursor(new Execution(recording, files));
  const view = html(
    "div",
    { id: "schedule", class: classes(recording.waits && "deadlock") },
    html("section", { id: "timeline", class: "panel" }, controls(cursor, leaving), lanes(cursor)),
    stepList(cursor, `The end: ${violation?.kind ?? "no violation"}`),
    codePanel(cursor),
    threadPanel(cursor),
    ...graphPanels(cursor, place.graph),
    variablePanel(cursor),
  );
  cursor.onMove(() => notePlace({ step: String(cursor.step + 1) }));
  cursor.goTo(Number(place.step) > 0 ? Number(place.step) - 1 : recording.failure);
  return view;
}
