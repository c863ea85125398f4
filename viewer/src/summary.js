// All results in one table, the worst first.

/** @import { Address } from "./address.js" */
/** @import { Result } from "./data.js" */
import { linkTo, notePlace } from "./address.js";
import { html } from "./dom.js";
import { count, grouped } from "./format.js";
import { testName } from "./names.js";
import { VirtualList } from "./virtual-list.js";

const VERDICTS = ["violation", "unsupported", "incomplete", "accepted", "verified", "skipped"];
const RESULT_ROW = 36;

/**
 * @param {Result[]} results
 * @param {Address} place
 */
export function summaryView(results, place) {
  const keys = testKeys(results);
  const rank = (/** @type {number} */ it) => VERDICTS.indexOf(results[it].summary.verdict);
  const order = [...results.keys()].sort((one, other) => rank(one) - rank(other));
  const list = new VirtualList(RESULT_ROW);
  const filter = html("input", {
    type: "search",
    placeholder: "Filter by name or verdict",
    "aria-label": "Filter",
  });
  const draw = () => {
    const wanted = filter.value.toLowerCase();
    const shown = order.filter((it) => {
      const { target, verdict } = results[it].summary;
      return `${target} ${verdict} ${answerOf(results[it])}`.toLowerCase().includes(wanted);
    });
    list.show(shown.length, (index) => resultRow(results[shown[index]], keys[shown[index]]), null);
  };
  filter.value = place.filter ?? "";
  filter.addEventListener("input", () => {
    notePlace({ filter: filter.value });
    draw();
    list.scrollTo(0);
  });
  list.element.addEventListener("scroll", () => {
    notePlace({ scroll: String(Math.round(list.element.scrollTop) || "") });
  });
  draw();
  list.scrollTo(Number(place.scroll) || 0);

  const tallies = VERDICTS.map((verdict) => {
    const number = results.filter(({ summary }) => summary.verdict === verdict).length;
    return (
      number > 0 &&
      html("div", { class: `tally ${verdict}` }, html("strong", {}, grouped(number)), ` ${verdict}`)
    );
  });
  const heading = html("h2", {}, count(results.length, "test"), filter);
  return html(
    "div",
    { id: "summary" },
    html("div", { id: "tallies" }, ...tallies),
    html("section", { class: "panel" }, heading, list.element),
  );
}

/**
 * What stands for each result in an address. A name, unlike a position, holds in a later report too.
 * @param {Result[]} results
 */
export function testKeys(results) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  return results.map(({ summary: { target } }) => {
    const number = (counts.get(target) ?? 0) + 1;
    counts.set(target, number);
    return number === 1 ? target : `${target} ${number}`;
  });
}

/**
 * The verdict, or the kind of a violation.
 * @param {Result} result
 * @param {number} violation
 */
export function verdictTag(result, violation) {
  return html("span", { class: `verdict ${result.summary.verdict}` }, answerOf(result, violation));
}

/**
 * One line on why.
 * @param {Result} result
 * @param {number} violation
 */
export function gistOf({ summary }, violation) {
  const text =
    summary.violations[violation]?.message ??
    summary.reason ??
    summary.accepted?.[0].message ??
    summary.warnings[0] ??
    "";
  // The package of a throwable would push its message out of sight.
  return text.split("\n")[0].replace(/^(?:[a-z]\w*\.)+(?=[A-Z][\w$]*(?::|$))/, "");
}

/** @param {Result} result */
function answerOf({ summary }, violation = 0) {
  // A replay speaks for one schedule only.
  const verdict = summary.replay && summary.verdict === "verified" ? "passed" : summary.verdict;
  return summary.violations[violation]?.kind ?? verdict;
}

/**
 * @param {Result} result
 * @param {string} test
 */
function resultRow(result, test) {
  const { target, stats } = result.summary;
  return html(
    "a",
    { class: "result", href: linkTo({ test }), "data-key": test },
    html("span", {}, verdictTag(result, 0)),
    html("code", {}, testName(target)),
    html("span", { class: "gist", title: gistOf(result, 0) }, gistOf(result, 0)),
    html("small", {}, count(stats.states, "state")),
    html("small", {}, `${stats.seconds.toFixed(2)} s`),
  );
}
