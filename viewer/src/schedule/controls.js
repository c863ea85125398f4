// The ways to move, by key and by button.

/** @import { Cursor } from "./cursor.js" */
import { html, iconButton } from "../dom.js";
import { grouped } from "../format.js";

/**
 * A move with an `icon`, a path in a square of 16, has a button too.
 * @typedef {{ name: string, keys: string[], icon?: string, make: (cursor: Cursor) => void }} Move
 */

const PAGE = 20;

/** @type {(direction: 1 | -1) => Move["make"]} */
const toSwitch = (direction) => (cursor) => {
  const { execution } = cursor;
  cursor.seek(direction, (step) => execution.isSwitch(step) || step === execution.lastStep);
};

/** @type {(direction: 1 | -1) => Move["make"]} */
const inThread = (direction) => (cursor) => {
  cursor.seek(direction, (step) => cursor.execution.threadOf(step) === cursor.thread);
};

/** @type {Move[]} */
const MOVES = [
  { name: "First step", keys: ["Home"], icon: "M4 3v10M12 3L7 8l5 5", make: (it) => it.goTo(0) },
  {
    name: "Previous thread switch",
    keys: ["Shift+ArrowLeft", "Shift+ArrowUp"],
    icon: "M8 3L3 8l5 5M13 3L8 8l5 5",
    make: toSwitch(-1),
  },
  {
    name: "Previous step",
    keys: ["ArrowLeft", "ArrowUp", "k"],
    icon: "M10 3L5 8l5 5",
    make: (it) => it.goTo(it.step - 1),
  },
  {
    name: "Next step",
    keys: ["ArrowRight", "ArrowDown", "j"],
    icon: "M6 3l5 5l-5 5",
    make: (it) => it.goTo(it.step + 1),
  },
  {
    name: "Next thread switch",
    keys: ["Shift+ArrowRight", "Shift+ArrowDown"],
    icon: "M3 3l5 5l-5 5M8 3l5 5l-5 5",
    make: toSwitch(1),
  },
  {
    name: "The end",
    keys: ["End"],
    icon: "M12 3v10M4 3l5 5l-5 5",
    make: (it) => it.goTo(Infinity),
  },
  {
    name: "The failure",
    keys: ["f"],
    icon: "M4 14V3h8l-2 3l2 3H4",
    make: (it) => it.goTo(it.execution.recording.failure),
  },
  { name: "This thread's previous step", keys: ["p"], make: inThread(-1) },
  { name: "This thread's next step", keys: ["n"], make: inThread(1) },
  { name: `${PAGE} steps back`, keys: ["PageUp"], make: (it) => it.goTo(it.step - PAGE) },
  { name: `${PAGE} steps on`, keys: ["PageDown"], make: (it) => it.goTo(it.step + PAGE) },
];

/**
 * @param {Cursor} cursor
 * @param {AbortSignal} leaving Ends the listening for keys.
 */
export function controls(cursor, leaving) {
  const total = cursor.execution.lastStep + 1;
  const number = html("input", {
    id: "step-number",
    type: "number",
    min: 1,
    max: total,
    "aria-label": "Step",
  });
  number.addEventListener("change", () => cursor.goTo(number.valueAsNumber - 1));
  // The keys that step do not work inside the field.
  number.addEventListener("keyup", ({ key }) => key === "Enter" && bar.focus());
  cursor.onMove(() => (number.valueAsNumber = cursor.step + 1));
  document.addEventListener("keydown", (event) => obeyKey(event, cursor), { signal: leaving });

  const buttons = MOVES.map(
    ({ name, keys, icon, make }) =>
      icon && iconButton(name, icon, () => make(cursor), `${name} (${keyName(keys[0])})`),
  );
  const bar = html(
    "div",
    { id: "controls", tabindex: -1 },
    html("div", { class: "buttons" }, ...buttons),
    html(
      "div",
      { class: "position" },
      html("label", {}, "Step ", number, ` of ${grouped(total)}`),
      keyList(),
    ),
  );
  return bar;
}

/**
 * @param {KeyboardEvent} event
 * @param {Cursor} cursor
 */
function obeyKey(event, cursor) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement)
    return;
  const key = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  const move = MOVES.find(({ keys }) => keys.includes(key));
  if (!move) return;
  event.preventDefault();
  move.make(cursor);
}

function keyList() {
  const rows = MOVES.flatMap(({ name, keys }) => [
    html("dt", {}, ...keys.map((key) => html("kbd", {}, keyName(key)))),
    html("dd", {}, name),
  ]);
  return html("details", { id: "keys" }, html("summary", {}, "Keys"), html("dl", {}, ...rows));
}

/** @param {string} key */
function keyName(key) {
  /** @type {Record<string, string>} */
  const arrows = { Left: "←", Right: "→", Up: "↑", Down: "↓" };
  return key.replace(/Arrow(\w+)/, (_, way) => arrows[way]);
}
