// Reads the report, and shows the part of it that the address names.

/** @import { Report } from "./data.js" */
import { enterView, linkTo, readAddress } from "./address.js";
import { coverageView } from "./coverage.js";
import { classes, fill, html, iconButton, svg } from "./dom.js";
import { dated } from "./format.js";
import { partsOfTest } from "./names.js";
import { resultView } from "./result.js";
import { summaryView, testKeys } from "./summary.js";

/** @type {Report} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const isSuite = report.results.length !== 1;
const [navigation, stage] = [html("nav", { class: "tabs" }), html("main", { tabindex: -1 })];
const keys = testKeys(report.results);
let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  const { view, test, tab } = readAddress();
  const isCoverage = view === "coverage" && report.coverage !== null;
  const position = isCoverage ? -1 : isSuite ? keys.indexOf(test ?? "") : 0;
  let title = isCoverage ? "Coverage" : "Tests";
  if (isCoverage) {
    fill(stage, [coverageView(report, enterView({ view }))]);
  } else if (position >= 0) {
    const address = { test: keys[position], tab };
    fill(stage, [resultView(report.results[position], report.files, address, visit.signal)]);
    title = partsOfTest(report.results[position].summary.target).slice(1).join("");
  } else {
    fill(stage, [summaryView(report.results, enterView({ view: "tests", test: "", tab: "" }))]);
  }
  document.title = `${title} · Heddle`;
  /** @type {(name: string, view: string, isCurrent: boolean) => Element} */
  const link = (name, view, isCurrent) => {
    const style = classes(isCurrent && "current");
    return html("a", { href: linkTo({ view }), class: style, "data-key": name }, name);
  };
  fill(navigation, [
    isSuite ? link("Tests", "tests", !isCoverage) : link("Result", "", !isCoverage),
    report.coverage && link("Coverage", "coverage", isCoverage),
  ]);
}

/** The theme is the system's until the reader asks for the other. */
function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function masthead() {
  const logo = svg(
    "svg",
    { viewBox: "0 0 20 20", class: "logo" },
    svg("path", { d: "M2 5c7 0 9 10 16 10" }),
    svg("path", { d: "M2 15c7 0 9 -10 16 -10" }),
  );
  const [jdk, written] = [report.results[0]?.summary.jdk, new Date(1000 * report.written)];
  const time = html("time", { datetime: written.toISOString() }, dated(written));
  return html(
    "header",
    {},
    logo,
    html("strong", {}, "Heddle"),
    navigation,
    html("small", {}, time, ` · Heddle ${report.version}${jdk ? ` · JDK ${jdk}` : ""}`),
    iconButton("Switch the theme", "M13.5 9.5a6 6 0 1 1 -7 -7a5 5 0 0 0 7 7z", switchTheme),
  );
}

document.body.append(masthead(), stage);
addEventListener("hashchange", route);
route();
