// Drives `heddle dap` with the client that the protocol's authors test their adapters with.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { DebugClient } from "@vscode/debugadapter-testsupport";

import { HEDDLE, PATIENCE, PROGRAMS, openWorkshop } from "./workshop.js";

const SOURCES = join(PROGRAMS, "debugging");
const TICKETS = join(SOURCES, "Tickets.java");
const TRACE = join(SOURCES, "traces", "Tickets.trace.json");

const { folder, run } = openWorkshop();
after(() => rmSync(folder, { recursive: true }));

/** @param {string} program */
function traceOf(program) {
  run(HEDDLE, ["check", "-cp", "classes", program], 1);
  return join("heddle-out", `${program}.trace.json`);
}

/** @param {import("node:test").TestContext} context */
async function connect(context) {
  const client = new DebugClient(HEDDLE, "dap", "heddle", { cwd: folder });
  client.defaultTimeout = PATIENCE;
  await client.start();
  context.after(() => client.stop());
  await client.initializeRequest();
  return client;
}

/**
 * Launches the stored trace. `move` sends a request, and gives the place where it then stops.
 * @param {import("node:test").TestContext} context
 */
async function launch(context, more = {}) {
  const client = await connect(context);
  const ready = client.waitForEvent("initialized");
  await client.send("launch", { trace: TRACE, classPath: "classes", sourcePath: SOURCES, ...more });
  await ready;

  /** @type {number | undefined} */
  let threadId;
  /** @param {string} command */
  async function move(command) {
    const [{ body }] = await Promise.all([
      client.waitForEvent("stopped"),
      client.send(command, { threadId }),
    ]);
    threadId = body.threadId;
    const { stackFrames } = (await client.stackTraceRequest({ threadId: body.threadId })).body;
    return { ...body, frames: stackFrames, line: stackFrames[0].line };
  }

  /** @param {number} variablesReference */
  async function variables(variablesReference) {
    const { body } = await client.variablesRequest({ variablesReference });
    return Object.fromEntries(body.variables.map((it) => [it.name, it]));
  }

  /** @param {number} frameId */
  async function locals(frameId) {
    const { scopes } = (await client.scopesRequest({ frameId })).body;
    return variables(scopes[0].variablesReference);
  }

  return { client, move, variables, locals, first: await move("configurationDone") };
}

test("a trace opens where it goes wrong, with its variables", async (context) => {
  const { client, first, locals, variables } = await launch(context);
  assert.deepEqual([first.reason, first.line], ["exception", 54]);
  assert.equal(first.frames[0].source.path, TICKETS);
  const frameId = first.frames[0].id;
  const show = await variables((await locals(frameId)).show.variablesReference);
  assert.equal(show.left.value, "-1");
  const { body } = await client.evaluateRequest({ expression: "show.prices[1]", frameId });
  assert.equal(body.result, "30.0");
});

test("breakpoints stop a run in either direction", async (context) => {
  const { client, move, locals } = await launch(context, { stopOnEntry: true });
  const breakpoints = [{ line: 29 }, { line: 2 }];
  const { body } = await client.setBreakpointsRequest({ source: { path: TICKETS }, breakpoints });
  assert.deepEqual(
    body.breakpoints.map((it) => it.verified),
    [true, false],
  );
  /** @param {string} command */
  const buyerAfter = async (command) => {
    const { reason, line, frames } = await move(command);
    assert.deepEqual([reason, line], ["breakpoint", 29]);
    return (await locals(frames[0].id)).buyer.value;
  };
  const buyers = [await buyerAfter("continue"), await buyerAfter("continue")];
  assert.deepEqual(buyers.toSorted(), ['"Ada"', '"Bob"']);
  assert.equal((await move("continue")).reason, "exception");
  assert.equal(await buyerAfter("reverseContinue"), buyers[1]);
  assert.equal(await buyerAfter("reverseContinue"), buyers[0]);
  const { threads } = (await client.threadsRequest()).body;
  assert.ok(threads.some((it) => it.name.includes("clerk")));
});

test("a step back undoes a step", async (context) => {
  const { move, first } = await launch(context, { stopOnEntry: true });
  assert.equal(first.reason, "entry");
  const second = await move("stepIn");
  assert.notEqual((await move("stepIn")).description, second.description);
  assert.equal((await move("stepBack")).description, second.description);
});

test("a data breakpoint finds the write of a field", async (context) => {
  const { client, move, first, locals } = await launch(context);
  const { variablesReference } = (await locals(first.frames[0].id)).show;
  const { body } = await client.dataBreakpointInfoRequest({ variablesReference, name: "left" });
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId: String(body.dataId) }] });
  const { reason, frames } = await move("reverseContinue");
  assert.deepEqual([reason, frames[0].name], ["breakpoint", "Tickets$Show.sell"]);
});

test("a deadlock opens on a blocked thread, and objects have their names", async (context) => {
  const { first, locals } = await launch(context, { trace: traceOf("Ring") });
  assert.deepEqual([first.threadId, first.line], [2, 14]);
  assert.equal((await locals(first.frames[0].id)).right.value, "forks[1] (Object)");
});

test("a data breakpoint finds both writes of a lost update", async (context) => {
  const { client, move, variables } = await launch(context, { trace: traceOf("LostUpdate") });
  const { variablesReference } = (await variables(1)).LostUpdate;
  const { body } = await client.dataBreakpointInfoRequest({ variablesReference, name: "count" });
  await client.setDataBreakpointsRequest({ breakpoints: [{ dataId: String(body.dataId) }] });
  const [second, first] = [await move("reverseContinue"), await move("reverseContinue")];
  assert.deepEqual([first.line, second.line], [8, 8]);
  assert.notEqual(first.threadId, second.threadId);
});

test("a trace that is missing is named, and another can be launched", async (context) => {
  const client = await connect(context);
  await assert.rejects(client.send("launch", { trace: "absent.json" }), /absent\.json/);
  assert.ok((await client.send("launch", { trace: TRACE, classPath: "classes" })).success);
});

test("no argument ends the adapter", async (context) => {
  const { client, move } = await launch(context);
  const commands = `stackTrace scopes variables evaluate source setBreakpoints dataBreakpointInfo
    setDataBreakpoints setFunctionBreakpoints next stepOut stepBack pause restart`.split(/\s+/);
  const names = `threadId frameId variablesReference sourceReference startFrame expression
    name`.split(/\s+/);
  for (const value of [null, -1, 0, 1, 2, 3, 5, 40, 65535, 2 ** 53, "", "9 9", "2 99", "[", {}]) {
    for (const command of commands) {
      const breakpoints = [{ line: value, name: value, dataId: value }];
      const filled = Object.fromEntries(names.map((name) => [name, value]));
      const request = client.send(command, { ...filled, breakpoints, source: { path: TICKETS } });
      await request.catch((error) => assert.ok(error.message));
    }
  }
  assert.ok((await move("pause")).frames.length > 0);
});
