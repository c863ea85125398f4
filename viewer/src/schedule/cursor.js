// The step, the thread and the frame that are being looked at.

/** @import { Execution } from "./recording.js" */

export class Cursor {
  step = 0;
  thread = 0;
  /** @type {number | null} */
  frame = null;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {Execution} execution */
  constructor(execution) {
    this.execution = execution;
  }

  /** @param {() => void} listener */
  onMove(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Goes to a step, or as near to it as there is one, and looks at what runs there.
   * @param {number} step
   */
  goTo(step) {
    const { execution } = this;
    this.step = Math.max(0, Math.min(Math.round(step) || 0, execution.lastStep));
    this.look(execution.threadOf(this.step), execution.recording.step_frames[this.step]);
  }

  /**
   * Goes to the nearest step in a direction that passes a test. Says whether there is one.
   * @param {1 | -1} direction
   * @param {(step: number) => boolean} isWanted
   */
  seek(direction, isWanted, start = this.step) {
    for (
      let step = start + direction;
      step >= 0 && step <= this.execution.lastStep;
      step += direction
    ) {
      if (isWanted(step)) {
        this.goTo(step);
        return true;
      }
    }
    return false;
  }

  /**
   * Looks at its innermost frame of the user's.
   * @param {number} thread
   */
  lookAtThread(thread) {
    this.look(thread, this.execution.usersFrames(thread, this.step, 1)[0] ?? null);
  }

  /**
   * @param {number} thread
   * @param {number | null} frame
   */
  look(thread, frame) {
    [this.thread, this.frame] = [thread, frame];
    for (const listener of this.#listeners) listener();
  }
}
