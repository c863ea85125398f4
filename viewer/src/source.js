// A source file, with its coverage in the margin.

/** @import { SourceFile } from "./data.js" */
import { classes, html } from "./dom.js";
import { colouredLine } from "./syntax.js";

export const SOURCE_ROW = 20;

export const REACH = {
  full: "All of this line has run",
  part: "Some of this line has not run, or a branch has not been taken",
  none: "No schedule has reached this line",
};

/**
 * @param {SourceFile} file
 * @param {number} number Counted from 1.
 */
export function sourceRow(file, number) {
  const reach = file.coverage[number];
  return html(
    "div",
    { class: classes("source-row", reach && `reach-${reach}`), "data-line": number },
    html("span", { class: "line-number", title: reach && REACH[reach] }, String(number)),
    html("code", {}, ...colouredLine(file.lines ?? [], number - 1)),
  );
}
