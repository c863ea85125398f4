// How much of the user's code the searches have run, file by file.

/** @import { Address } from "./address.js" */
/** @import { Report, SourceFile } from "./data.js" */
import { notePlace } from "./address.js";
import { button, fill, html, panel } from "./dom.js";
import { grouped } from "./format.js";
import { fileName } from "./names.js";
import { REACH, SOURCE_ROW, sourceRow } from "./source.js";
import { VirtualList } from "./virtual-list.js";

/**
 * @param {Report} report
 * @param {Address} place
 */
export function coverageView({ coverage, files }, place) {
  const measured = files.filter((file) => Object.keys(file.coverage).length > 0);
  measured.sort((one, other) => one.path.localeCompare(other.path));
  const [title, list] = [html("span", {}), new VirtualList(SOURCE_ROW)];
  const legend = Object.entries({ full: "run", part: "in part", none: "never" }).flatMap(
    ([reach, word]) => [
      html("i", { class: `reach-${reach}`, title: REACH[/** @type {keyof REACH} */ (reach)] }),
      word,
    ],
  );

  const choose = (/** @type {SourceFile | undefined} */ file) => {
    if (!file) return;
    choices.forEach((choice, at) => choice.classList.toggle("current", measured[at] === file));
    notePlace({ file: file.path });
    fill(title, [
      "Source",
      html("small", {}, fileName(file.path)),
      !file.lines && html("small", {}, "was not found; --source-path says where to look"),
      html("span", { class: "legend" }, ...legend),
    ]);
    const lines = Object.keys(file.coverage).map(Number);
    const firstGap = lines.find((line) => file.coverage[line] !== "full") ?? 1;
    list.show(
      file.lines?.length ?? lines[lines.length - 1],
      (index) => sourceRow(file, index + 1),
      firstGap - 1,
    );
  };
  const choices = measured.map((file) => {
    const reaches = Object.values(file.coverage);
    const reached = reaches.filter((reach) => reach !== "none").length;
    return button(
      { class: "file", title: file.path },
      () => choose(file),
      gauge(file.path.split(/[/\\]/).pop() ?? "", reached, reaches.length),
    );
  });
  choose(measured.find((file) => file.path === place.file) ?? measured[0]);

  return html(
    "div",
    { id: "coverage" },
    html(
      "section",
      { id: "measures", class: "panel" },
      ...(coverage ?? []).map((measure) => gauge(...measure)),
    ),
    panel("files", "Lines by file", html("div", { class: "body scrolls" }, ...choices)),
    panel("covered-source", title, list.element),
  );
}

/**
 * @param {string} name
 * @param {number} covered
 * @param {number} total
 */
function gauge(name, covered, total) {
  const bar = html("i", {});
  bar.style.width = `${total === 0 ? 0 : (100 * covered) / total}%`;
  const figure = html("small", {}, `${grouped(covered)} of ${grouped(total)}`);
  return html(
    "span",
    { class: "gauge" },
    html("span", {}, name),
    figure,
    html("span", { class: "bar" }, bar),
  );
}
