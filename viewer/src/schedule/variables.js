// The locals of the chosen frame and the statics, as a tree that opens objects.

/** @import { Frame } from "../data.js" */
/** @import { Cursor } from "./cursor.js" */
import { button, classes, fill, html, panel } from "../dom.js";
import { grouped } from "../format.js";
import { valueAt } from "../history.js";
import { memberName, numberedName } from "../names.js";
import { VirtualList } from "../virtual-list.js";
import { cellsAt } from "./recording.js";

/**
 * @typedef {object} Line
 * @property {string} path It tells the line apart from step to step.
 * @property {number} depth
 * @property {string} name
 * @property {string | number} value
 * @property {string} text
 * @property {number | null} writer The step that has written it, if one has.
 * @property {boolean} isChanged
 */

const VARIABLE_ROW = 22;

/** @param {Cursor} cursor */
export function variablePanel(cursor) {
  const [title, list] = [html("span", {}), new VirtualList(VARIABLE_ROW)];
  /** The paths that have been opened. */
  const open = new Set();
  const draw = () => {
    const lines = visibleLines(cursor, open);
    const toggle = (/** @type {string} */ path) => {
      if (!open.delete(path)) open.add(path);
      draw();
    };
    list.show(lines.length, (index) => variableRow(cursor, lines[index], open, toggle), null);
  };
  cursor.onMove(() => {
    fill(title, ["Variables", cursor.execution.badge(cursor.thread), frameName(cursor)]);
    draw();
  });
  return panel("variables", title, list.element);
}

/** @param {Cursor} cursor */
function frameName({ execution, frame, step }) {
  if (frame === null) return html("small", {}, "is not in your code");
  const { call, line } = execution.placeOf(frame, step);
  return html("small", {}, memberName(line === null ? call : `${call}:${line}`));
}

/**
 * @param {Cursor} cursor
 * @param {Set<string>} open
 */
function visibleLines({ execution, step, frame }, open) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {(source: Frame | number, above: string, depth: number) => void} */
  const add = (source, above, depth) => {
    const [object, holder] =
      typeof source === "number" ? [source, execution.objects[source]] : [null, source];
    const cells = "cells" in holder ? holder.cells : holder.locals;
    for (const { key, value, written, isChanged } of cellsAt(holder, cells, step)) {
      const name = `${depth === 0 ? above : ""}${execution.keyText(key)}`;
      const [path, text] = [`${above}/${name}`, execution.contentText(object, key, value)];
      const writer = execution.writerOf(holder, written);
      lines.push({ path, depth, name, value, text, writer, isChanged });
      if (typeof value === "number" && open.has(path)) add(value, path, depth + 1);
    }
  };
  if (frame !== null) add(execution.recording.frames[frame], "", 0);
  for (const id of execution.statics) add(id, `${execution.holderName(id)}.`, 0);
  return lines;
}

/**
 * @param {Cursor} cursor
 * @param {Line} line
 * @param {Set<string>} open
 * @param {(path: string) => void} toggle
 */
function variableRow(cursor, { path, depth, name, value, text, writer, isChanged }, open, toggle) {
  const { execution, step } = cursor;
  const object = typeof value === "number" ? execution.objects[value] : null;
  const holder = object && valueAt(object.holder, step);
  const opener = {
    class: "opener",
    "aria-label": `Open ${name}`,
    "aria-expanded": String(open.has(path)),
    "data-key": `open ${path}`,
  };
  const isTypeNew = object && holder === null && !text.startsWith(object.class);
  const row = html(
    "div",
    { class: classes("variable", isChanged && "changed") },
    object?.cells.length ? button(opener, () => toggle(path)) : html("span", { class: "opener" }),
    html("span", { class: "name" }, memberName(name)),
    html(
      "span",
      { class: classes("value", object && "object"), title: text },
      object ? numberedName(text) : text,
    ),
    isTypeNew && html("small", { class: "type" }, object.class),
    holder !== null && html("small", { class: "holder" }, "held by ", execution.badge(holder)),
    writer !== null && originLink(cursor, writer, path),
  );
  row.style.setProperty("--depth", String(depth));
  return row;
}

/**
 * @param {Cursor} cursor
 * @param {number} writer
 * @param {string} path
 */
function originLink(cursor, writer, path) {
  const { execution } = cursor;
  const [number, { name }] = [grouped(writer + 1), execution.threads[execution.threadOf(writer)]];
  const title = `Go to step ${number}, in which ${name} wrote it`;
  const attributes = { class: "origin", title, "data-key": `origin ${path}` };
  return button(attributes, () => cursor.goTo(writer), `step ${number}`);
}
