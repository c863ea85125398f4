// One program or test: its verdict, and then a schedule, a state machine or the report in words.

/** @import { Address } from "./address.js" */
/** @import { Result, SourceFile } from "./data.js" */
import { enterView, linkTo } from "./address.js";
import { classes, html } from "./dom.js";
import { machineView } from "./machine.js";
import { shortened, testName } from "./names.js";
import { scheduleView } from "./schedule/view.js";
import { gistOf, verdictTag } from "./summary.js";

const LONGEST_TAB = 24;

/**
 * @param {Result} result
 * @param {SourceFile[]} files
 * @param {Address} address
 * @param {AbortSignal} leaving
 */
export function resultView(result, files, { test, tab }, leaving) {
  const { summary, recordings, charts, text } = result;
  /** @type {{ tab: string, name: string, show: (place: Address) => Element }[]} */
  const views = [
    ...recordings.map((recording, at) => ({
      tab: numbered("schedule", at),
      name: recordings.length > 1 ? `Schedule ${at + 1}` : "Schedule",
      show: (/** @type {Address} */ place) =>
        scheduleView(recording, summary.violations[at], files, place, leaving),
    })),
    ...(summary.state_machines ?? []).map((machine, at) => ({
      tab: numbered("machine", at),
      name: shortened(machine.name, LONGEST_TAB),
      show: () => machineView(machine, charts[at]),
    })),
    {
      tab: "report",
      name: "Report",
      show: () => html("pre", { id: "text", class: "panel", tabindex: 0 }, text),
    },
  ];
  const shown = views.find((view) => view.tab === tab) ?? views[0];
  const violation = views.indexOf(shown) in recordings ? views.indexOf(shown) : 0;
  const tabs = views.map(({ tab, name }) => {
    const style = classes(tab === shown.tab && "current");
    return html("a", { class: style, href: linkTo({ test, tab }), "data-key": tab }, name);
  });
  const gist = gistOf(result, violation);
  const heading = html(
    "div",
    { id: "finding" },
    verdictTag(result, violation),
    html("h1", {}, testName(summary.target)),
    html("p", { title: gist }, gist),
    tabs.length > 1 && html("nav", { class: "tabs" }, ...tabs),
  );
  return html("div", { id: "result" }, heading, shown.show(enterView({ test, tab: shown.tab })));
}

/** @type {(kind: string, position: number) => string} */
const numbered = (kind, position) => (position === 0 ? kind : `${kind}-${position + 1}`);
