// Has Heddle write reports, and opens them in a browser.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { settled } from "./looking.js";
import { HEDDLE, PATIENCE, PROGRAMS, openWorkshop } from "./workshop.js";

const { CHROMIUM, JUNIT_CLASSPATH, PATH = "" } = process.env;
const DEBUGGING = join(PROGRAMS, "debugging");

export async function startHarness() {
  const { folder, run } = openWorkshop();
  const args = ["--disable-gpu", "--disable-quic"];
  const browser = await chromium.launch({ executablePath: findBrowser(), args });
  let reports = 0;

  /**
   * Runs Heddle, which must exit with `code`, and opens its report offline. `mishaps` collects
   * errors, dialogs and requests.
   * @param {number} code
   * @param {string} command
   * @param {string[]} words
   */
  async function open(code, command, words) {
    const report = join(folder, `report-${++reports}.html`);
    const options = ["--html", report, "--source-path", DEBUGGING];
    run(HEDDLE, [command, ...options, ...words], code);
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, offline: true });
    const address = pathToFileURL(report).href;
    /** @type {string[]} */
    const mishaps = [];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => mishaps.push(String(error.stack)));
    page.on("console", (message) => mishaps.push(message.text()));
    page.on("dialog", (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url() === address || mishaps.push(request.url()));
    await page.goto(address);
    await settled(page);
    assert.deepEqual(mishaps, []);
    return { page, mishaps };
  }

  return {
    /** A stored trace has one schedule, whatever the search would find today. */
    replay: (/** @type {string} */ name) =>
      open(1, "replay", ["-cp", "classes", join(DEBUGGING, "traces", `${name}.trace.json`)]),
    /** Of a program in `test-programs/debugging`. */
    check: (/** @type {string} */ name, /** @type {string[]} */ ...words) =>
      open(1, "check", ["-cp", "classes", name, "--", ...words]),
    /** @type {(command: string, ...words: string[]) => ReturnType<typeof open>} */
    open: (command, ...words) => open(1, command, words),
    /** @type {(command: string, ...words: string[]) => ReturnType<typeof open>} */
    openPassed: (command, ...words) => open(0, command, words),

    /** @type {(name: string, text: string) => void} */
    addFile: (name, text) => writeFileSync(join(folder, name), text),

    /** The jars that `cli/tests/junit.rs` uses too. */
    junitClassPath() {
      if (JUNIT_CLASSPATH) return JUNIT_CLASSPATH;
      const [goal, list] = [
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
        join(folder, "jars"),
      ];
      run("mvn", [
        "-q",
        "-B",
        "-f",
        join(PROGRAMS, "junit", "pom.xml"),
        goal,
        `-Dmdep.outputFile=${list}`,
      ]);
      return readFileSync(list, "utf8");
    },

    async stop() {
      await browser.close();
      rmSync(folder, { recursive: true });
    },
  };
}

function findBrowser() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = names.flatMap((name) => PATH.split(delimiter).map((it) => join(it, name)));
  return (
    CHROMIUM ?? places.find(existsSync) ?? assert.fail("install Chromium, or name it in CHROMIUM")
  );
}
