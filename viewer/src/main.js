// Reads the report, and shows the part of it that the address names.

/** @import { Report } from "./data.js" */
import { coverageView } from "./coverage.js";
import { button, classes, fill, html, svg } from "./dom.js";
import { resultView } from "./result.js";
import { summaryView } from "./summary.js";

/** @type {Report} */
const report = JSON.parse(document.getElementById("data")?.textContent ?? "");
const isSuite = report.results.length !== 1;
const [navigation, stage] = [html("nav", { class: "tabs" }), html("main", {})];
let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  const [page, ...numbers] = location.hash.slice(1).split("/");
  const [position = 0, tab = 0] = numbers.map(Number);
  const isCoverage = page === "coverage" && report.coverage !== null;
  if (isCoverage) {
    fill(stage, [coverageView(report)]);
  } else if (position in report.results && (page === "result" || !isSuite)) {
    fill(stage, [resultView(report, position, tab, visit.signal)]);
  } else {
    fill(stage, [summaryView(report.results)]);
  }
  fill(navigation, [
    html(
      "a",
      { href: "#", class: classes(!isCoverage && "current") },
      isSuite ? "Tests" : "Result",
    ),
    report.coverage &&
      html("a", { href: "#coverage", class: classes(isCoverage && "current") }, "Coverage"),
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
  const moon = svg(
    "svg",
    { viewBox: "0 0 16 16" },
    svg("path", { d: "M13.5 9.5a6 6 0 1 1 -7 -7a5 5 0 0 0 7 7z" }),
  );
  const jdk = report.results[0]?.summary.jdk;
  return html(
    "header",
    {},
    logo,
    html("strong", {}, "Heddle"),
    navigation,
    html("small", {}, `Heddle ${report.version}${jdk ? ` · JDK ${jdk}` : ""}`),
    button(
      { id: "theme", class: "icon", title: "Light or dark", "aria-label": "Switch the theme" },
      switchTheme,
      moon,
    ),
  );
}

document.title = `${isSuite ? "Tests" : report.results[0].summary.target} · Heddle`;
document.body.append(masthead(), stage);
addEventListener("hashchange", route);
route();
