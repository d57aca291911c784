// Drives the adapter with Microsoft's test client, as an editor would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { fileURLToPath } from "node:url";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const input = (name) => path.join(path.dirname(fileURLToPath(import.meta.url)), name);
const program = input("halves.s");
const text = fs.readFileSync(program, "utf8").split("\n");
const line = (mark) => 1 + text.findIndex((each) => each.endsWith(`; ${mark}`));

let client, exit, output;

beforeEach(() => {
  const adapter = spawn("simt", ["debug", "--dap"], { stdio: ["pipe", "pipe", "inherit"] });
  exit = new Promise((resolve) => adapter.on("exit", resolve));
  client = new DebugClient("", "", "simt");
  client.defaultTimeout = 120_000;
  client.connect(adapter.stdout, adapter.stdin);
  output = { stdout: "", console: "" };
  client.on("output", ({ body }) => (output[body.category] += body.output));
});

afterEach(async () => {
  await client.stop();
  assert.equal(await exit, 0);
});

const ask = async (command, args) => (await client.send(command, args)).body;

/** Sends a request, and gives the stop that follows it, with its thread's frames. */
async function go(command, args = { threadId: 1 }) {
  const [{ body }] = await Promise.all([client.waitForEvent("stopped"), ask(command, args)]);
  const { stackFrames } = await ask("stackTrace", { threadId: body.threadId });
  return { ...body, frames: stackFrames, frameId: stackFrames[0].id, line: stackFrames[0].line };
}

async function launch(args = {}) {
  await Promise.all([client.waitForEvent("initialized"), client.launch({ program, ...args })]);
}

async function breakAt(...breakpoints) {
  return (await ask("setBreakpoints", { source: { path: program }, breakpoints })).breakpoints;
}

async function runTo(mark, condition) {
  await launch();
  await breakAt({ line: line(mark), condition });
  const stop = await go("configurationDone");
  await breakAt();
  return stop;
}

async function finish(command = "continue") {
  const [{ body }] = await Promise.all([
    client.waitForEvent("exited"), client.waitForEvent("terminated"), ask(command, { threadId: 1 }),
  ]);
  return body.exitCode;
}

const children = async ({ variablesReference }, page) =>
  (await ask("variables", { variablesReference, ...page })).variables;

/** Follows names down from a frame's scopes. */
async function find({ frameId }, scope, ...names) {
  let found = (await ask("scopes", { frameId })).scopes.find((each) => each.name === scope);
  for (const name of names) found = (await children(found)).find((each) => each.name === name);
  return found;
}

const value = async ({ frameId }, expression, context = "watch") =>
  (await ask("evaluate", { expression, frameId, context })).result;

test("a run with no breakpoints prints, and exits", async () => {
  await launch({ args: ["--machine", "v100"] });
  assert.equal(await finish("configurationDone"), 0);
  assert.equal(output.stdout, "y[6:10] = [12, 14, 108, 109]\n");
  assert.match(output.console, /cycles on v100/);
});

test("the client's own breakpoint sequence", () =>
  client.hitBreakpoint({ program }, { path: program, line: line("store") }));

test("breakpoints move to code, keep their numbers, or say why they failed", async () => {
  await launch();
  const [label, past, wrong] =
    await breakAt({ line: line("other") - 1 }, { line: 999 }, { line: 10, condition: "%nope" });
  assert.deepEqual([label.verified, label.line], [true, line("other")]);
  assert.deepEqual([past.verified, wrong.verified], [false, false]);
  assert.match(wrong.message, /no '%nope'/);
  assert.equal((await breakAt({ line: line("other") - 1 }))[0].id, label.id);
  const stop = await go("configurationDone");
  assert.deepEqual([stop.reason, stop.hitBreakpointIds], ["breakpoint", [label.id]]);
  await breakAt();
  assert.equal(await finish(), 0);
});

test("a condition picks the warp and the lane", async () => {
  const stop = await runTo("store", "%i == 77"); // Block 1, its first warp, lane 13.
  const { threads } = await ask("threads");
  assert.deepEqual(threads.find(({ id }) => id === stop.threadId),
    { id: 3, name: "block 1, warp 0" });
  assert.equal(await value(stop, "laneIdx"), "13");
  assert.equal((await find(stop, "Names", "%v")).value, "177");
  assert.equal((await find(stop, "Names", "%v", "lane 2")).value, "132");
  assert.equal((await find(stop, "Arguments", "bonus")).value, "100");
  assert.equal((await find(stop, "Shared", "tile", "[1]", "[1]")).value, "9");
  assert.equal((await find(stop, "Read-only", "threadIdx.x", "lane 31")).value, "31");
  const hex = await ask("evaluate", { expression: "%v", format: { hex: true } });
  assert.match(hex.result, /^0x0*b1$/);
});

test("a function breakpoint, its frames, and the paths that wait", async () => {
  await launch();
  await ask("setFunctionBreakpoints", { breakpoints: [{ name: "twice" }] });
  const stop = await go("configurationDone");
  assert.equal(stop.reason, "function breakpoint");
  assert.deepEqual(stop.frames.map((frame) => [frame.name, frame.line, frame.source.path]),
    [["twice", line("twice"), program], ["halves", line("call"), program]]);
  assert.equal((await find(stop, "Paths", "mask")).value, "0x000000ff");
  assert.equal((await find(stop, "Paths", "lanes 8-31")).value,
    `wait: ${program}:${line("other")}`);
  assert.equal((await find(stop, "Registers", "r0", "lane 7")).value, "7");
  assert.ok(await find(stop, "Registers", "r0", "lane 8 (inactive)"));
  assert.equal((await find({ frameId: stop.frames[1].id }, "Names", "%i", "lane 7")).value, "7");
});

test("steps follow one warp, both ways", async () => {
  await launch({ stopOnEntry: true });
  const entry = await go("configurationDone");
  assert.deepEqual([entry.reason, entry.line], ["entry", line("first")]);
  await assert.rejects(ask("stepOut", { threadId: 1 }), /not in a call/);
  const walk = [["next", "second"], ["next", "split"], ["next", "call"], ["stepIn", "twice"],
    ["stepBack", "call"], ["next", "after"], ["next", "other"], ["next", "rejoin"],
    ["stepBack", "other"]];
  for (const [command, mark] of walk) {
    const stop = await go(command, { threadId: 2 });
    assert.deepEqual([stop.reason, stop.threadId, stop.line], ["step", 2, line(mark)], command);
  }
  await assert.rejects(ask("scopes", { frameId: entry.frameId }), /at this stop/);
  assert.equal((await go("reverseContinue")).reason, "entry");
});

test("stepOut returns to the caller, and reverseContinue to the breakpoint", async () => {
  await runTo("twice");
  assert.deepEqual((await go("stepOut")).frames.map(({ name }) => name), ["halves"]);
  await breakAt({ line: line("split"), condition: "%i == 3" });
  const stop = await go("reverseContinue");
  assert.deepEqual([stop.reason, stop.line], ["breakpoint", line("split")]);
});

test("setting a lane or an element changes the result", async () => {
  const stop = await runTo("store", "%i == 0");
  const set = async ({ variablesReference }, name, to) =>
    (await ask("setVariable", { variablesReference, name, value: to })).value;
  assert.equal(await set(await find(stop, "Names", "%v"), "lane 7", "6 * 7"), "42");
  assert.equal(await value(stop, "%v"), "0");
  assert.equal(await set(await find(stop, "Globals", "y"), "[127]", "-1"), "-1");
  await assert.rejects(set(await find(stop, "Names"), "%v", "1 +"));
  await assert.rejects(set(await find(stop, "Arguments"), "bonus", "1"));
  await ask("setExpression", { expression: "%v", value: "5", frameId: stop.frameId });
  assert.equal(await value(stop, "%v"), "5");
  assert.equal(await finish(), 0);
  assert.equal(output.stdout, "y[6:10] = [12, 42, 108, 109]\n");
});

test("data breakpoints on an element and on one lane's name", async () => {
  const start = await runTo("second", "%i == 41");
  const { variablesReference } = await find(start, "Globals", "y");
  const element = await ask("dataBreakpointInfo", { variablesReference, name: "[77]" });
  const name = await ask("dataBreakpointInfo", { frameId: start.frameId, name: "%i" });
  assert.equal(name.description, "%i of block 0, warp 1, lane 9");
  assert.equal((await ask("dataBreakpointInfo", { name: "1 + 2" })).dataId, null);
  await ask("setDataBreakpoints", { breakpoints: [{ dataId: name.dataId }] });
  const back = await go("reverseContinue");
  assert.deepEqual([back.reason, back.threadId, back.line], ["data breakpoint", 2, line("first")]);
  await ask("setDataBreakpoints", { breakpoints: [{ dataId: element.dataId }] });
  const stop = await go("continue");
  assert.deepEqual([stop.reason, stop.threadId], ["data breakpoint", 3]);
  assert.equal(await value(stop, "y[77]"), "177");
});

test("a finished run can be read, and the console goes back to a store", async () => {
  await launch({ stopAtEnd: true });
  const end = await go("configurationDone");
  assert.equal(end.reason, "end");
  const y = await find(end, "Globals", "y");
  assert.equal(y.indexedVariables, 128);
  const page = await children(y, { filter: "indexed", start: 126, count: 100 });
  assert.deepEqual(page.map((each) => [each.name, each.value]),
    [["[126]", "226"], ["[127]", "227"]]);
  assert.equal(await value(end, "y[3]", "repl"), "6");
  await assert.rejects(value(end, "orign y[3]", "repl"), /origin/);
  const stop = await go("evaluate", { expression: "origin y[77]", context: "repl" });
  assert.deepEqual([stop.threadId, stop.line], [3, line("store")]);
  assert.equal(await value(stop, "print %i", "repl"), "%i = 77");
  const { targets } = await ask("completions", { text: "orig", column: 5 });
  assert.deepEqual(targets, [{ label: "origin", length: 4 }]);
});

test("a run that would never end can be paused, and given a breakpoint as it runs", async () => {
  await launch({ program: input("spin.s"), args: ["--max-instructions", "1e15"] });
  await ask("configurationDone");
  assert.equal((await ask("threads")).threads.length, 1);
  assert.equal((await go("pause")).reason, "pause");
  await ask("continue", { threadId: 1 });
  const stop = await go("setFunctionBreakpoints", { breakpoints: [{ name: "again" }] });
  assert.equal(stop.line, 4);
  await ask("setFunctionBreakpoints", { breakpoints: [] });
  const command = value(stop, "continue", "repl");
  await client.waitForEvent("continued");
  await go("pause");
  assert.match(await command, /Interrupted/);
  await ask("setExpression", { expression: "stop", value: "1" });
  assert.equal(await finish(), 0);
  assert.equal(output.stdout, "left\n");
});

test("a fault is an exception, shown in the compiler's own source", async () => {
  await launch({ program: input("compiled.s") });
  const source = { path: input("compiled.k") };
  await ask("setBreakpoints", { source, breakpoints: [{ line: 1 }] });
  const first = await go("configurationDone");
  assert.deepEqual([first.frames[0].source.path, first.line], [source.path, 1]);
  assert.equal((await go("next")).line, 2);
  const stop = await go("continue");
  assert.deepEqual([stop.reason, stop.line], ["exception", 2]);
  assert.equal(await value(stop, "laneIdx"), "5");
  const info = await ask("exceptionInfo", { threadId: stop.threadId });
  assert.match(info.description, /^out-of-bounds store/);
  assert.match(info.details.stackTrace, /y\[5\]/);
  assert.equal(await finish(), 3);
});

test("showAssembly steps through the assembly instead", async () => {
  await launch({ program: input("compiled.s"), showAssembly: true, stopOnEntry: true });
  const { frames: [frame] } = await go("configurationDone");
  assert.equal(frame.source.path, input("compiled.s"));
  assert.equal((await go("next")).line, frame.line + 1);
});

test("disassembly is padded, and takes breakpoints", async () => {
  await launch({ program: input("compiled.s"), stopOnEntry: true });
  const memoryReference = (await go("configurationDone")).frames[0].instructionPointerReference;
  const { instructions } =
    await ask("disassemble", { memoryReference, instructionOffset: -2, instructionCount: 6 });
  assert.deepEqual(instructions.map((each) => each.instruction.split(" ")[0]),
    ["", "", "mov", "mul", "store", ""]);
  assert.equal(instructions[2].address, memoryReference);
  assert.equal(instructions[0].presentationHint, "invalid");
  await ask("setInstructionBreakpoints",
    { breakpoints: [{ instructionReference: memoryReference, offset: 16 }] });
  const stop = await go("continue");
  assert.equal(stop.reason, "instruction breakpoint");
  assert.equal(stop.frames[0].instructionPointerReference, instructions[3].address);
  const back = await go("stepBack", { threadId: 1, granularity: "instruction" });
  assert.equal(back.frames[0].instructionPointerReference, memoryReference);
});
