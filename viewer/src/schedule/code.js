// The source of the chosen frame, with the line that each thread is at.

/** @import { SourceFile } from "../data.js" */
/** @import { Cursor } from "./cursor.js" */
import { classes, fill, html, panel } from "../dom.js";
import { SOURCE_ROW, sourceRow } from "../source.js";
import { VirtualList } from "../virtual-list.js";
import { colourOf } from "./recording.js";

/** @param {Cursor} cursor */
export function codePanel(cursor) {
  const { execution } = cursor;
  const [title, excuse] = [html("span", {}), html("p", { class: "empty" })];
  const list = new VirtualList(SOURCE_ROW);
  cursor.onMove(() => {
    const place = cursor.frame === null ? null : execution.placeOf(cursor.frame, cursor.step);
    const file = place?.file;
    fill(title, ["Source", place && html("small", {}, file?.path ?? place.where)]);
    list.element.hidden = !file?.lines;
    excuse.hidden = !list.element.hidden;
    if (place && file?.lines) {
      list.show(file.lines.length, rowMaker(cursor, file, place.line), (place.line ?? 1) - 1);
    } else if (cursor.frame !== null && execution.methodOf(cursor.frame).is_user_code) {
      fill(excuse, [
        `The source of ${place?.call} was not found. --source-path says where to look.`,
      ]);
    } else {
      fill(excuse, [`${execution.threads[cursor.thread].name} is not in your code.`]);
    }
  });
  return panel("source", title, html("div", { class: "body" }, list.element, excuse));
}

/**
 * @param {Cursor} cursor
 * @param {SourceFile} file
 * @param {number | null} current
 */
function rowMaker(cursor, file, current) {
  const { execution, step } = cursor;
  const visitors = execution.startedThreads(step).flatMap((thread) => {
    const frames =
      thread === cursor.thread ? [cursor.frame ?? 0] : execution.usersFrames(thread, step, 1);
    const places = frames.map((frame) => execution.placeOf(frame, step));
    return places.filter((place) => place.file === file).map(({ line }) => ({ thread, line }));
  });
  return (/** @type {number} */ index) => {
    const [row, line] = [sourceRow(file, index + 1), index + 1];
    row.className = classes(
      row.className,
      line === current && `current ${colourOf(cursor.thread)}`,
    );
    row.append(
      ...visitors.filter((it) => it.line === line).map((it) => execution.badge(it.thread)),
    );
    row.firstElementChild?.addEventListener("click", () => goToLine(cursor, file, line));
    return row;
  };
}

/**
 * Goes to the next step at a line, or else round to the first.
 * @param {Cursor} cursor
 * @param {SourceFile} file
 * @param {number} line
 */
function goToLine(cursor, file, line) {
  const isThere = (/** @type {number} */ step) => {
    const frame = cursor.execution.recording.step_frames[step];
    const place = frame === null ? null : cursor.execution.placeOf(frame, step);
    return place?.file === file && place.line === line;
  };
  if (!cursor.seek(1, isThere)) cursor.seek(1, isThere, -1);
}
