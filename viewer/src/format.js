// Numbers and text for people.

const COLOURS = 8;

/** @param {number} number */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * In the reader's time zone, which it names.
 * @param {Date} date
 */
export function dated(date) {
  const day = date.toLocaleDateString("en-GB", { dateStyle: "medium" });
  const [hour, minute] = /** @type {const} */ (["2-digit", "2-digit"]);
  return `${day}, ${date.toLocaleTimeString("en-GB", { hour, minute, timeZoneName: "short" })}`;
}

/**
 * The CSS class of a thread's colour.
 * @param {number} thread
 */
export function colourOf(thread) {
  return `colour-${thread % COLOURS}`;
}

/**
 * Spells out the characters that are invisible or would reorder the text around them.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u2028-\u202e\u2066-\u2069]/gu,
    (it) => `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
