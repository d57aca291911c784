// Prints a file's highlighted stretches, as VS Code's own tokenizer finds them.
import fs from "node:fs";
import { createRequire } from "node:module";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
const kinds = {
  "keyword.control.directive": "directive",
  "keyword.control.instruction": "control",
  "keyword.control.guard": "guard",
  "keyword.other.instruction": "instruction",
  "keyword.other": "initializer",
  "storage.type": "type",
  "constant.numeric": "number",
  "comment.line": "comment",
  "comment.block": "blockcomment",
  "entity.name.function.label": "label",
  "variable.other.name": "name",
  "variable.other.register": "register",
  "variable.language": "readonly",
  "string.quoted.double": "text",
  "string.quoted.single": "character",
};

await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require("../../../../tools/editors/vscode/simt.tmLanguage.json"),
}).loadGrammar("source.simt");

let state = textmate.INITIAL;
for (const line of fs.readFileSync(process.argv[2], "utf8").split("\n")) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
  state = ruleStack;
  const stretches = [];
  for (const token of tokens) {
    const kind = kinds[token.scopes[1]?.replace(/\.simt$/, "")];
    if (stretches.length === 0 || stretches.at(-1).kind !== kind)
      stretches.push({ kind, text: "" });
    stretches.at(-1).text += line.slice(token.startIndex, token.endIndex);
  }
  for (const { kind, text } of stretches) if (kind) console.log(kind, text.trim());
}
