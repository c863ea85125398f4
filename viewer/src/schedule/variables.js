// The locals of the chosen frame and the statics, as a tree that opens objects.

/** @import { Cell } from "../data.js" */
/** @import { Cursor } from "./cursor.js" */
import { button, classes, html, panel } from "../dom.js";
import { grouped } from "../format.js";
import { valueAt } from "../history.js";
import { VirtualList } from "../virtual-list.js";
import { cellsAt } from "./recording.js";

/**
 * @typedef {object} Line
 * @property {string} path It tells the line apart from step to step.
 * @property {number} depth
 * @property {string} name
 * @property {string | number} value
 * @property {number} written
 * @property {boolean} isChanged
 */

const VARIABLE_ROW = 22;

/** @param {Cursor} cursor */
export function variablePanel(cursor) {
  const list = new VirtualList(VARIABLE_ROW);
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
  cursor.onMove(draw);
  return panel("variables", "Variables", list.element);
}

/**
 * @param {Cursor} cursor
 * @param {Set<string>} open
 */
function visibleLines({ execution, step, frame }, open) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {(holder: { since: number }, cells: Cell[], above: string, depth: number) => void} */
  const add = (holder, cells, above, depth) => {
    for (const { key, ...cell } of cellsAt(holder, cells, step)) {
      const name = `${depth === 0 ? above : ""}${execution.keyText(key)}`;
      const path = `${above}/${name}`;
      lines.push({ ...cell, path, depth, name });
      if (typeof cell.value === "number" && open.has(path)) {
        const object = execution.objects[cell.value];
        add(object, object.cells, path, depth + 1);
      }
    }
  };
  if (frame !== null)
    add(execution.recording.frames[frame], execution.recording.frames[frame].locals, "", 0);
  for (const id of execution.statics) {
    add(execution.objects[id], execution.objects[id].cells, `${execution.holderName(id)}.`, 0);
  }
  return lines;
}

/**
 * @param {Cursor} cursor
 * @param {Line} line
 * @param {Set<string>} open
 * @param {(path: string) => void} toggle
 */
function variableRow(cursor, { path, depth, name, value, written, isChanged }, open, toggle) {
  const { execution, step } = cursor;
  const object = typeof value === "number" ? execution.objects[value] : null;
  const holder = object && valueAt(object.holder, step);
  const opener = {
    class: "opener",
    "aria-label": `Open ${name}`,
    "aria-expanded": String(open.has(path)),
  };
  const origin = { class: "origin", title: `Go to step ${grouped(written)}, which wrote it` };
  const text = execution.valueText(value);
  const row = html(
    "div",
    { class: classes("variable", isChanged && "changed") },
    object?.cells.length ? button(opener, () => toggle(path)) : html("span", { class: "opener" }),
    html("span", { class: "name" }, name),
    html("span", { class: classes("value", object && "object"), title: text }, text),
    holder !== null && html("small", {}, "held by ", execution.badge(holder)),
    written > 0 && button(origin, () => cursor.goTo(written - 1), `step ${grouped(written)}`),
  );
  row.style.setProperty("--depth", String(depth));
  return row;
}
