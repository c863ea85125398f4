// A folder with the classes of `test-programs/debugging`, to run Heddle in.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const { CARGO_TARGET_DIR = "target", JAVA_HOME } = process.env;

export const PROGRAMS = join(ROOT, "test-programs");
export const HEDDLE = process.env.HEDDLE ?? resolve(ROOT, CARGO_TARGET_DIR, "debug", "heddle");

/** Only there to turn a hang into a failure. */
export const PATIENCE = 300_000;

export function openWorkshop() {
  const folder = mkdtempSync(join(tmpdir(), "heddle-viewer-"));

  /** @type {(program: string, words: string[], code?: number) => void} */
  const run = (program, words, code = 0) => {
    const { status, stdout, stderr, error } = spawnSync(program, words, {
      cwd: folder,
      encoding: "utf8",
      timeout: PATIENCE,
    });
    assert.equal(status, code, `${program} ${words.join(" ")}\n${error ?? stdout + stderr}`);
  };
  const sources = readdirSync(join(PROGRAMS, "debugging")).filter((name) => name.endsWith(".java"));
  const javac = JAVA_HOME ? join(JAVA_HOME, "bin", "javac") : "javac";
  run(javac, [
    "-g",
    "-encoding",
    "UTF-8",
    "-sourcepath",
    join(ROOT, "java", "src", "main", "java"),
    "-implicit:none",
    "-d",
    "classes",
    ...sources.map((name) => join(PROGRAMS, "debugging", name)),
  ]);
  return { folder, run };
}
