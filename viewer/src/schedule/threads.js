// Each thread with its stack, and what the program has printed.

/** @import { Cursor } from "./cursor.js" */
import { button, classes, fill, html, keepInSight, panel } from "../dom.js";
import { count } from "../format.js";
import { memberName, numberedName } from "../names.js";

/** The most frames that are looked at of the chosen thread, and of each other one. */
const [DEEPEST, DEEPEST_OF_OTHERS] = [400, 40];

/** @param {Cursor} cursor */
export function threadPanel(cursor) {
  const body = html("div", { class: "body scrolls", tabindex: 0 });
  const revealThread = keepInSight(body, () => body.querySelector(".thread.current"));
  const revealFrame = keepInSight(body, () => body.querySelector(".frame.current"));
  cursor.onMove(() => {
    const threads = cursor.execution.startedThreads(cursor.step);
    fill(body, [...threads.map((thread) => threadBlock(cursor, thread)), printed(cursor)]);
    revealThread();
    revealFrame();
  });
  return panel("threads", "Threads", body);
}

/**
 * @param {Cursor} cursor
 * @param {number} thread
 */
function threadBlock(cursor, thread) {
  const { execution, step } = cursor;
  const daemon = execution.threads[thread].is_daemon ? "(daemon) " : "";
  const heading = button(
    {
      class: `thread-heading ${execution.stateOf(thread, step).status}`,
      "data-key": `thread ${thread}`,
    },
    () => cursor.lookAtThread(thread),
    execution.badge(thread),
    html("span", {}, ` ${daemon}${execution.activityOf(thread, step)}`),
  );
  const style = classes("thread", thread === cursor.thread && "current");
  return html("div", { class: style }, heading, ...frameRows(cursor, thread));
}

/**
 * A run of library frames shows as the one that the user's code has called.
 * @param {Cursor} cursor
 * @param {number} thread
 */
function frameRows(cursor, thread) {
  const { execution, step } = cursor;
  const rows = [];
  let left = thread === cursor.thread ? DEEPEST : DEEPEST_OF_OTHERS;
  /** @type {number[]} */
  let library = [];
  for (const frame of execution.stack(thread, step)) {
    if (!execution.methodOf(frame).is_user_code) {
      library.push(frame);
      continue;
    }
    if (left-- === 0) return [...rows, html("div", { class: "frame library" }, "and more callers")];
    if (library.length > 0) rows.push(libraryRow(cursor, library));
    library = [];
    const { call, where } = execution.placeOf(frame, step);
    const style = classes("frame", frame === cursor.frame && "current");
    rows.push(
      button(
        { class: style, "data-key": `frame ${frame}` },
        () => cursor.look(thread, frame),
        memberName(call),
        html("small", {}, numberedName(where)),
      ),
    );
  }
  return rows.length === 0 && library.length > 0 ? [libraryRow(cursor, library)] : rows;
}

/**
 * @param {Cursor} cursor
 * @param {number[]} frames
 */
function libraryRow({ execution, step }, frames) {
  const places = frames.map((frame) => execution.placeOf(frame, step));
  return html(
    "div",
    {
      class: "frame library",
      title: places.map(({ call, where }) => `${call} (${where})`).join("\n"),
    },
    memberName(places[places.length - 1].call),
    html("small", {}, count(frames.length, "library frame")),
  );
}

/** @param {Cursor} cursor */
function printed({ execution, step }) {
  const pieces = execution.recording.output.filter(([after]) => after <= step);
  const text = pieces
    .slice(-DEEPEST)
    .map((piece) => piece[1])
    .join("");
  const title = pieces.length > DEEPEST ? "The latest output" : "Output";
  return text && html("div", { id: "output" }, html("h3", {}, title), html("pre", {}, text));
}
