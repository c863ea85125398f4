// Answers questions about a recorded execution at any of its steps.

/** @import { Cell, Frame, HeapObject, Recording, SourceFile, ThreadState, Value } from "../data.js" */
import { html } from "../dom.js";
import { colourOf } from "../format.js";
import { lastChange, valueAt } from "../history.js";
import { numberedName } from "../names.js";

/** @type {ThreadState} */
const UNBORN = { status: "unborn", activity: "has not started", object: null, waits_for: [] };

export class Execution {
  /**
   * @param {Recording} recording
   * @param {SourceFile[]} files
   */
  constructor(recording, files) {
    this.recording = recording;
    this.files = files;
    this.threads = recording.threads;
    this.objects = recording.objects;
    /** The positions of the objects that hold a class's statics. */
    this.statics = [...this.objects.keys()].filter((id) => this.objects[id].statics_of !== null);
    this.lastStep = recording.step_threads.length - 1;
  }

  /** @param {number} step */
  threadOf(step) {
    return this.recording.step_threads[step];
  }

  /** @param {number} step */
  isSwitch(step) {
    return step === 0 || this.threadOf(step - 1) !== this.threadOf(step);
  }

  /**
   * @param {number} thread
   * @param {number} step
   */
  stateOf(thread, step) {
    return valueAt(this.threads[thread].state, step) ?? UNBORN;
  }

  /** @param {number} step */
  startedThreads(step) {
    return [...this.threads.keys()].filter((it) => this.stateOf(it, step).status !== "unborn");
  }

  /**
   * The innermost frame first.
   * @param {number} thread
   * @param {number} step
   */
  *stack(thread, step) {
    let frame = valueAt(this.threads[thread].top, step);
    for (; frame !== null; frame = this.recording.frames[frame].caller) yield frame;
  }

  /**
   * The innermost of the user's frames, up to a number of them.
   * @param {number} thread
   * @param {number} step
   * @param {number} most
   */
  usersFrames(thread, step, most) {
    const frames = [];
    for (const frame of this.stack(thread, step)) {
      if (this.methodOf(frame).is_user_code && frames.push(frame) === most) break;
    }
    return frames;
  }

  /** @param {number} frame */
  methodOf(frame) {
    return this.recording.methods[this.recording.frames[frame].method];
  }

  /**
   * @param {number} frame
   * @param {number} step
   */
  placeOf(frame, step) {
    const method = this.methodOf(frame);
    const line = valueAt(this.recording.frames[frame].line, step);
    return {
      line,
      file: method.file === null ? null : this.files[method.file],
      call: `${method.class.slice(method.class.lastIndexOf(".") + 1)}.${method.name}`,
      where: `${method.file_name ?? "unknown source"}${line === null ? "" : `:${line}`}`,
    };
  }

  /** @param {Value} value */
  valueText(value) {
    return typeof value === "number" ? this.objects[value].name : (value ?? "");
  }

  /**
   * An object that is named after the cell which holds it, or after its holder, shows as its class.
   * @param {number | null} holder
   * @param {Cell["key"]} key
   * @param {Value} value
   */
  contentText(holder, key, value) {
    if (typeof value !== "number") return this.valueText(value);
    const { name, class: kind } = this.objects[value];
    const homes = holder === null ? [] : [this.pathOf(holder, key), this.objects[holder].name];
    return name === key || homes.includes(name) ? kind : name;
  }

  /**
   * The step that has given a cell the value which it takes on at `step`. No step has written what
   * a thread or a library's callback starts with, or what an object holds when it is first seen.
   * @param {Frame | HeapObject} holder
   * @param {number} step
   */
  writerOf(holder, step) {
    if (!("thread" in holder)) return step > holder.since ? step - 1 : null;
    if (this.threadOf(step - 1) !== holder.thread) return null;
    const { frames, step_frames } = this.recording;
    let { caller } = holder;
    while (caller !== null && caller !== step_frames[step - 1]) caller = frames[caller].caller;
    return step > holder.since || caller !== null ? step - 1 : null;
  }

  /** @param {Cell["key"]} key */
  keyText(key) {
    if (typeof key === "string") return key;
    return `[${typeof key === "number" ? key : this.valueText(key.of)}]`;
  }

  /**
   * What stands before the dot of a field.
   * @param {number} object
   */
  holderName(object) {
    return this.objects[object].name.replace(/\.class$/, "");
  }

  /**
   * Such as `show.left`.
   * @param {number} object
   * @param {Cell["key"]} key
   */
  pathOf(object, key) {
    return `${this.holderName(object)}${typeof key === "string" ? "." : ""}${this.keyText(key)}`;
  }

  /**
   * A phrase that follows the thread's name.
   * @param {number} thread
   * @param {number} step
   */
  activityOf(thread, step) {
    const { status, activity, object, waits_for } = this.stateOf(thread, step);
    if (status === "ready" && step < this.lastStep && this.threadOf(step) === thread) return "runs";
    const ended = (/** @type {number} */ it) =>
      this.stateOf(it, step).status === "ended" ? ", which has ended" : "";
    const others = waits_for.map((it) => this.threads[it].name + ended(it)).join(" and ");
    if (status === "waiting" && others) return `${activity} ${others}`;
    const wait = object === null ? activity : `${activity} ${this.valueText(object)}`;
    return others ? `${wait}, held by ${others}` : wait;
  }

  /**
   * A thread's name in its colour.
   * @param {number} thread
   */
  badge(thread) {
    const name = numberedName(this.threads[thread].name);
    return html("span", { class: `badge ${colourOf(thread)}` }, name);
  }
}

/**
 * The cells that exist at a step. One counts as changed if the step before has written it.
 * @param {{ since: number }} holder
 * @param {Cell[]} cells
 * @param {number} step
 */
export function cellsAt({ since }, cells, step) {
  return cells.flatMap(({ key, value: history }) => {
    const [value, written] = [valueAt(history, step), lastChange(history, step) ?? 0];
    return value === null
      ? []
      : [{ key, value, written, isChanged: written === step && since < step }];
  });
}
