// The source of the chosen frame, with the line that each thread is at.

/** @import { SourceFile } from "../data.js" */
/** @import { Cursor } from "./cursor.js" */
import { classes, fill, html, panel } from "../dom.js";
import { colourOf } from "../format.js";
import { fileName, numberedName } from "../names.js";
import { SOURCE_ROW, sourceRow } from "../source.js";
import { VirtualList } from "../virtual-list.js";

const MOST_BADGES = 2;

/** @param {Cursor} cursor */
export function codePanel(cursor) {
  const { execution } = cursor;
  const [title, excuse] = [html("span", {}), html("p", { class: "empty" })];
  const list = new VirtualList(SOURCE_ROW);
  cursor.onMove(() => {
    const place = cursor.frame === null ? null : execution.placeOf(cursor.frame, cursor.step);
    const file = place?.file;
    const name = file ? fileName(file.path) : place && numberedName(place.where);
    fill(title, ["Source", html("small", {}, name)]);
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
    const here = visitors.filter((it) => it.line === line).map((it) => it.thread);
    if (here.length > 0) row.append(html("span", { class: "visitors" }, ...badgesOf(cursor, here)));
    row.firstElementChild?.addEventListener("click", () => goToLine(cursor, file, line));
    return row;
  };
}

/**
 * Of many threads at one line, only the chosen one is named.
 * @param {Cursor} cursor
 * @param {number[]} threads
 */
function badgesOf({ execution, thread: chosen }, threads) {
  if (threads.length <= MOST_BADGES) return threads.map((thread) => execution.badge(thread));
  const first = threads.includes(chosen) ? chosen : threads[0];
  const title = threads.map((thread) => execution.threads[thread].name).join("\n");
  return [execution.badge(first), html("small", { title }, `+${threads.length - 1}`)];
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
