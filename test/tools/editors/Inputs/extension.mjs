// Loads the extension with a stand-in for VS Code's API, and runs the adapter that it names.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import Module, { createRequire } from "node:module";
import path from "node:path";
import { DebugClient } from "@vscode/debugadapter-testsupport";

const [folder, examples] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const manifest = require(path.join(folder, "package.json"));
const { languages, grammars, debuggers, configuration } = manifest.contributes;
for (const file of [languages[0].configuration, grammars[0].path])
  JSON.parse(fs.readFileSync(path.join(folder, file), "utf8"));

const given = {};
const keep = (name) => (type, provider) => (given[name] = type === "simt" && provider);
const vscode = {
  workspace: {
    getConfiguration: (section) => ({
      get: (key) => configuration.properties[`${section}.${key}`].default,
    }),
  },
  debug: {
    registerDebugAdapterDescriptorFactory: keep("adapters"),
    registerDebugConfigurationProvider: keep("configurations"),
  },
  languages: { registerEvaluatableExpressionProvider: keep("hovers") },
  DebugAdapterExecutable: function (...parts) {
    this.parts = parts;
  },
};
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
require(path.join(folder, manifest.main)).activate({ subscriptions: [] });

const mine = { type: "simt", request: "launch", name: "mine", program: "k.s" };
assert.deepEqual(given.configurations.resolveDebugConfiguration(undefined, mine), mine);
const launch = given.configurations.resolveDebugConfiguration(undefined, {});
assert.equal(launch.program, "${file}");
const known = ["type", "request", "name",
  ...Object.keys(debuggers[0].configurationAttributes.launch.properties)];
assert.deepEqual(Object.keys(launch).filter((key) => !known.includes(key)), []);

const session = { workspaceFolder: { uri: { fsPath: examples } } };
const adapter = spawn(...given.adapters.createDebugAdapterDescriptor(session).parts);
const client = new DebugClient("", "", "simt");
client.defaultTimeout = 120_000;
client.connect(adapter.stdout, adapter.stdin);
await Promise.all([
  client.configurationSequence(),
  client.launch({ ...launch, program: "saxpy.s" }),
  client.assertStoppedLocation("entry", { path: fs.realpathSync(`${examples}/saxpy.s`) }),
]);
await client.stop();

configuration.properties["simt.path"].default = "no-such-simt";
assert.throws(() => given.adapters.createDebugAdapterDescriptor(session), /set simt\.path/);
