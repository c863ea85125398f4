// One program or test: its verdict, and then a schedule, a state machine or the report in words.

/** @import { Report } from "./data.js" */
import { classes, html } from "./dom.js";
import { clip } from "./format.js";
import { machineView } from "./machine.js";
import { scheduleView } from "./schedule/view.js";
import { gistOf, verdictTag } from "./summary.js";

const LONGEST_TAB = 24;

/**
 * @param {Report} report
 * @param {number} position
 * @param {number} tab Counts the schedules, then the machines. Any other number shows the text.
 * @param {AbortSignal} leaving
 */
export function resultView({ results, files }, position, tab, leaving) {
  const result = results[position];
  const { summary, recordings, text } = result;
  const violation = tab in recordings ? tab : 0;
  const views = [
    ...recordings.map((recording, at) => ({
      name: recordings.length > 1 ? `Schedule ${at + 1}` : "Schedule",
      show: () => scheduleView(recording, summary.violations[at], files, leaving),
    })),
    ...(summary.state_machines ?? []).map((machine) => ({
      name: clip(machine.name, LONGEST_TAB),
      show: () => machineView(machine),
    })),
    { name: "Report", show: () => html("pre", { id: "text", class: "panel" }, text) },
  ];
  const shown = views[tab] ?? views[views.length - 1];
  const tabs = views.map((view, at) => {
    const style = classes(view === shown && "current");
    return html("a", { class: style, href: `#result/${position}/${at}` }, view.name);
  });
  const gist = gistOf(result, violation);
  const heading = html(
    "div",
    { id: "finding" },
    verdictTag(result, violation),
    html("h1", {}, summary.target),
    html("p", { title: gist }, gist),
    tabs.length > 1 && html("nav", { class: "tabs" }, ...tabs),
  );
  return html("div", { id: "result" }, heading, shown.show());
}
