// One program or test: its verdict, and then one of its schedules or the report in words.

/** @import { Report } from "./data.js" */
import { classes, html } from "./dom.js";
import { scheduleView } from "./schedule/view.js";
import { gistOf, verdictTag } from "./summary.js";

/**
 * @param {Report} report
 * @param {number} position
 * @param {number} tab The position of a schedule. Any other number shows the text.
 * @param {AbortSignal} leaving
 */
export function resultView({ results, files }, position, tab, leaving) {
  const result = results[position];
  const { summary, recordings, text } = result;
  const isSchedule = tab in recordings;
  const violation = isSchedule ? tab : 0;
  const names = recordings.map((_, at) =>
    recordings.length > 1 ? `Schedule ${at + 1}` : "Schedule",
  );
  const tabs = [...names, "Report"].map((name, at) => {
    const style = classes(at === (isSchedule ? tab : names.length) && "current");
    return html("a", { class: style, href: `#result/${position}/${at}` }, name);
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
  const body = isSchedule
    ? scheduleView(recordings[tab], summary.violations[tab], files, leaving)
    : html("pre", { id: "text", class: "panel" }, text);
  return html("div", { id: "result" }, heading, body);
}
