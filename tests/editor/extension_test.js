// The packed extension, with a stand-in for VS Code, and its grammar in VS Code's own engine.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const os = require("node:os");
const path = require("node:path");
const { test, after } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const root = path.resolve(__dirname, "../..");
const unpacked = fs.mkdtempSync(path.join(os.tmpdir(), "rondel-"));
after(() => fs.rmSync(unpacked, { recursive: true }));
execFileSync("cmake", ["-E", "tar", "xf", path.join(root, "build/vscode/rondel.vsix")], { cwd: unpacked });
const extension = path.join(unpacked, "extension");
const manifest = require(path.join(extension, "package.json"));

const grammar = oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => {
  const { path: file, scopeName } = manifest.contributes.grammars[0];
  return new textmate.Registry({
    onigLib: Promise.resolve({ createOnigScanner: oniguruma.createOnigScanner, createOnigString: oniguruma.createOnigString }),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(path.join(extension, file), "utf8"), file),
  }).loadGrammar(scopeName);
});

/** Each piece of a line that has a color, as "text scope". */
async function colors(line) {
  return (await grammar).tokenizeLine(line, textmate.INITIAL).tokens
    .filter((token) => token.scopes.length > 1)
    .map((token) => `${line.slice(token.startIndex, token.endIndex).trim()} ${token.scopes.at(-1).split(".").slice(0, 2).join(".")}`);
}

test("the grammar colors declarations, headings and code", async () => {
  assert.deepEqual(await colors("patch component Épée was Sword { // 'a'"),
    ["patch storage.modifier", "component storage.type", "Épée entity.name", "was storage.modifier", "Sword entity.name", "// 'a' comment.line"]);
  assert.deepEqual(await colors("  on died of parent priority -10 if x2 {"),
    ["on keyword.other", "died entity.name", "of keyword.other", "parent variable.language", "priority keyword.other",
      "- keyword.operator", "10 constant.numeric", "if keyword.control"]);
  assert.deepEqual(await colors("function f(e: entity) { return e.Life.max }"),
    ["function storage.type", "f entity.name", "entity support.type", "return keyword.control", "Life entity.name", "max variable.other"]);
  assert.deepEqual(await colors(String.raw`'a\'//' .5`),
    ["' string.quoted", "a string.quoted", String.raw`\' constant.character`, "// string.quoted", "' string.quoted", ".5 constant.numeric"]);
});

test("the grammar leaves a field that is spelt as a word of the language alone", async () => {
  for (const name of ["priority", "on", "while", "component"]) assert.deepEqual(await colors(`  ${name} = x`), ["= keyword.operator"]);
});

test("no color runs on past its line in a shipped file", async () => {
  const files = execFileSync("git", ["ls-files", "prefabs/*.rules"], { cwd: root, encoding: "utf8" }).trim().split("\n");
  assert.ok(files.length > 10);
  for (const file of files) {
    for (const line of fs.readFileSync(path.join(root, file), "utf8").split("\n"))
      assert.equal((await grammar).tokenizeLine(line, textmate.INITIAL).ruleStack.depth, 1, `${file}: ${line}`);
  }
});

/** Activates the extension, and gives what it would start, or else its error. */
async function started(settings, isTrusted) {
  let outcome;
  const ignore = () => {};
  const standIns = {
    vscode: {
      commands: { registerCommand: ignore },
      window: { showErrorMessage: (message) => (outcome = message) },
      workspace: {
        isTrusted,
        workspaceFolders: [{ uri: { fsPath: "/game" } }],
        getConfiguration: () => ({ get: (key, otherwise) => settings[key] ?? otherwise }),
        onDidGrantWorkspaceTrust: ignore,
        onDidChangeConfiguration: ignore,
      },
    },
    "vscode-languageclient/node": {
      LanguageClient: class {
        constructor(id, name, server) {
          this.start = async () => (outcome = server);
        }
      },
    },
  };
  const main = path.join(extension, manifest.main);
  const loaded = { exports: {} };
  const own = Module.createRequire(main);
  new Function("require", "module", fs.readFileSync(main, "utf8"))((name) => standIns[name] ?? own(name), loaded);
  await loaded.exports.activate({ extensionPath: extension, subscriptions: [] });
  return outcome;
}

test("it starts the program of its setting, but none from a folder that is not trusted", async () => {
  assert.ok(fs.existsSync(path.join(extension, "node_modules/vscode-languageclient/node.js")));
  assert.ok(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations.includes("rondel.program"));
  assert.deepEqual(await started({}, false), { command: "rondel", args: ["lsp"], options: { cwd: extension } });
  const own = { program: "build/tool", paths: ["--data"] };
  assert.deepEqual(await started(own, true), { command: "/game/build/tool", args: ["lsp", "/game/--data"], options: { cwd: extension } });
  assert.match(await started(own, false), /not trusted/);
});
