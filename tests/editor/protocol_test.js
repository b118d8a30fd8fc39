// `rondel lsp`, through the library that VS Code speaks the protocol with.
const assert = require("node:assert/strict");
const { execFileSync, spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const lsp = require("vscode-languageserver-protocol/node");
const { TextDocument } = require("vscode-languageserver-textdocument");
const { URI } = require("vscode-uri");
const { files, gameFolder, rondel } = require("./folder.js");

const sheet = "армия 1%.units.csv";
const likeVsCode = {
  workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} }, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: { hover: { contentFormat: ["markdown"] }, documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
};

class Editor {
  static async start(context, capabilities = likeVsCode, initializationOptions = {}) {
    const editor = new Editor(context);
    const workspaceFolders = [{ name: "game", uri: editor.uri("") }];
    await editor.connection.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: null, workspaceFolders, capabilities, initializationOptions });
    await editor.connection.sendNotification(lsp.InitializedNotification.type, {});
    return editor;
  }

  constructor(context) {
    this.folder = gameFolder(context);
    this.server = spawn(rondel, ["lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
    context.after(() => this.server.kill());
    this.documents = {};
    this.published = {};
    this.messages = [];
    this.connection = lsp.createProtocolConnection(new lsp.StreamMessageReader(this.server.stdout), new lsp.StreamMessageWriter(this.server.stdin));
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => (this.published[this.name(params.uri)] = params));
    this.connection.onNotification(lsp.ShowMessageNotification.type, (params) => this.messages.push(params.message));
    this.connection.onRequest(lsp.RegistrationRequest.type, (params) => void (this.registered = params.registrations[0].method));
    this.connection.listen();
  }

  uri(name) { return URI.file(path.join(this.folder, name)).toString(); }
  name(uri) { return path.relative(this.folder, URI.parse(uri).fsPath); }
  document(name) { return this.documents[name] ?? TextDocument.create(this.uri(name), "", 1, fs.readFileSync(path.join(this.folder, name), "utf8")); }

  open(name, text = files[name]) {
    this.documents[name] = TextDocument.create(this.uri(name), "", 1, text);
    return this.connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument: { uri: this.uri(name), languageId: "", version: 1, text } });
  }

  replace(name, old, text) {
    const document = this.documents[name];
    const contentChanges = [{ range: { start: this.at(name, "^" + old), end: this.at(name, old + "^") }, text }];
    TextDocument.update(document, contentChanges, document.version + 1);
    return this.connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, { textDocument: { uri: document.uri, version: document.version }, contentChanges });
  }

  /** Where ^ stands in the first `part` of the file. */
  at(name, part) {
    const start = this.document(name).getText().indexOf(part.replace("^", ""));
    assert.notEqual(start, -1, part);
    return this.document(name).positionAt(start + part.indexOf("^"));
  }

  ask(request, name, part, more = {}) {
    return this.connection.sendRequest(request.type, { textDocument: { uri: this.uri(name) }, position: this.at(name, part), ...more });
  }

  /** Any answer but a completion comes after the diagnostics of all that was sent before. */
  async diagnostics(name) {
    await this.ask(lsp.HoverRequest, "game.rules", "^");
    return this.published[name]?.diagnostics ?? [];
  }

  /** The new texts, by name. */
  applied(edit) {
    const changes = edit.documentChanges?.map((one) => [one.textDocument.uri, one.edits]) ?? Object.entries(edit.changes);
    const isSure = (one) => !edit.changeAnnotations?.[one.annotationId].needsConfirmation;
    return Object.fromEntries(changes.map(([uri, edits]) => [this.name(uri), TextDocument.applyEdits(this.document(this.name(uri)), edits.filter(isSure))]));
  }

  async end() {
    assert.equal(await this.connection.sendRequest(lsp.ShutdownRequest.type), null);
    const exited = once(this.server, "exit");
    await this.connection.sendNotification(lsp.ExitNotification.type);
    assert.deepEqual(await exited, [0, null]);
    this.connection.dispose();
  }
}

test("mistakes come as one types, in UTF-16 units, and a quick fix mends a slip", async (context) => {
  const editor = await Editor.start(context);
  await editor.open("game.rules");
  assert.deepEqual(await editor.diagnostics("game.rules"), []);
  await editor.replace("game.rules", "event.amount", "event.amuont");
  const [slip, ...others] = await editor.diagnostics("game.rules");
  assert.deepEqual([editor.document("game.rules").getText(slip.range), slip.severity, others], ["amuont", 1, []]);
  assert.equal(editor.published["game.rules"].version, 2);
  const [fix] = await editor.ask(lsp.CodeActionRequest, "game.rules", "^", { range: slip.range, context: { diagnostics: [slip] } });
  assert.deepEqual(editor.applied(fix.edit), { "game.rules": files["game.rules"] });

  // A change here is a mistake in files that are not open.
  await editor.replace("game.rules", "level = 0", "anger = 0");
  assert.match((await editor.diagnostics(sheet))[0].message, /column C \(Rage.level\): Rage has no field "level"/);
  await editor.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, { textDocument: { uri: editor.uri("game.rules") } });
  await editor.diagnostics(sheet);
  assert.deepEqual(Object.values(editor.published).flatMap((one) => one.diagnostics), []);
  await editor.end();
  for (const [name, text] of Object.entries(files)) assert.equal(fs.readFileSync(path.join(editor.folder, name), "utf8"), text);
});

test("a file that comes or goes on disk is noticed", async (context) => {
  const editor = await Editor.start(context);
  await editor.diagnostics("");
  assert.equal(editor.registered, "workspace/didChangeWatchedFiles");
  const tell = (type) => editor.connection.sendNotification(lsp.DidChangeWatchedFilesNotification.type, { changes: [{ uri: editor.uri("b.json"), type }] });
  fs.writeFileSync(path.join(editor.folder, "b.json"), '{"prefabs": {"orc": {}}}');
  await tell(lsp.FileChangeType.Created);
  assert.match((await editor.diagnostics("units.json"))[0].message, /already defined/);
  fs.rmSync(path.join(editor.folder, "b.json"));
  await tell(lsp.FileChangeType.Deleted);
  assert.deepEqual(await editor.diagnostics("units.json"), []);
  await editor.end();
});

test("a completion knows what was typed a moment ago", async (context) => {
  const editor = await Editor.start(context);
  await editor.open("game.rules");
  await editor.open("units.json");
  await editor.replace("game.rules", "  level = 0", "  /// New.\n  fresh = 1\n  level = 0");
  await editor.replace("units.json", '"level": 2},', "fr");
  const { items } = await editor.ask(lsp.CompletionRequest, "units.json", "{fr^");
  const item = items.find((one) => one.label === "fresh");
  assert.match(item.detail, /Rage.fresh = 1: a number/);
  assert.match(TextDocument.applyEdits(editor.document("units.json"), [item.textEdit]), /"Rage": \{"fresh"\r\n/);
  await editor.end();
});

test("hover gives a doc as text, a type, a prefab's value with its file, and a handler's place", async (context) => {
  const editor = await Editor.start(context);
  const hover = async (name, part) => (await editor.ask(lsp.HoverRequest, name, part))?.contents.value;
  assert.match(await hover("game.rules", "*/ ^level"), /Rage.level = 0: a number, at least 0\n```\n\nHow angry it is/);
  assert.match(await hover("game.rules", "^Rage"), /with \\\*each\\\* \\\[wound/);
  assert.match(await hover("game.rules", "^max"), /max\(a, b\) or max\(numbers\).*greatest/s);
  assert.match(await hover("game.rules", "^priority"), /Before Life.*100 Armor\n +50 Rage {2}<- here\n +0 Life/s);
  assert.match(await hover("fight.json", "^chief"), /orc.*Life.max = 60 +units.json:2 +orc.*Rage.level = 5 +армия 1%.units.csv:2 +chief/s);
  assert.match(await hover(sheet, "5,^"), /In chief:\nLife.max = 60 +units.json:2 +orc/);
  assert.match(await hover("units.json", "^Armor"), /100 Armor {2}<- here\n +50 Rage\n/);
  assert.equal(await hover("units.json", "^Green"), undefined);

  await editor.open("new.rules", "function f() { return  }");
  const { items } = await editor.ask(lsp.CompletionRequest, "new.rules", "return ^");
  const functions = items.filter((one) => one.kind === lsp.CompletionItemKind.Function && one.label !== "f");
  assert.ok(functions.length > 50);
  assert.deepEqual(functions.filter((one) => !one.documentation), []);
  await editor.end();
});

test("definitions, references and the outline name files as the editor does", async (context) => {
  const editor = await Editor.start(context);
  const [definition] = await editor.ask(lsp.DefinitionRequest, "fight.json", "^chief");
  assert.equal(definition.uri, editor.uri(sheet));
  const references = await editor.ask(lsp.ReferencesRequest, sheet, "^level", { context: { includeDeclaration: true } });
  assert.deepEqual(references.map((one) => editor.name(one.uri)), ["fight.json", "game.rules", "game.rules", "units.json", sheet]);
  for (const one of references) assert.equal(editor.document(editor.name(one.uri)).getText(one.range), "level");
  const [rage] = await editor.ask(lsp.DocumentSymbolRequest, "game.rules", "^");
  assert.ok(lsp.DocumentSymbol.is(rage));
  assert.deepEqual([rage.name, rage.range.end.line, ...rage.children.map((one) => one.name)], ["Rage", 7, "level", "on damaged"]);
  await editor.end();
});

for (const [kind, capabilities] of [["VS Code", likeVsCode], ["a plain editor", {}]]) {
  test(`a rename crosses all files in ${kind}, offers a was, and leaves what is doubtful to a person`, async (context) => {
    const editor = await Editor.start(context, capabilities);
    await editor.open("units.json");
    assert.equal((await editor.ask(lsp.PrepareRenameRequest, "units.json", "^level")).placeholder, "level");
    await assert.rejects(editor.ask(lsp.PrepareRenameRequest, "units.json", "^Life"), { code: -32803, message: /comes from C\+\+/ });

    const edit = await editor.ask(lsp.RenameRequest, sheet, "^orc", { newName: "ork" });
    assert.ok(lsp.WorkspaceEdit.is(edit));
    assert.match(editor.applied(edit)["units.json"], /"ork": \{"was": "orc", "doc".*"sprite": "orc"/s);
    const asked = edit.documentChanges?.flatMap((one) => one.edits).filter((one) => one.annotationId === "doubtful").length;
    assert.deepEqual([asked, editor.messages.map((one) => one.split(": ").at(-1))], edit.changes ? [undefined, ["units.json:3."]] : [1, []]);

    const texts = editor.applied(await editor.ask(lsp.RenameRequest, "fight.json", "^level", { newName: "гнев" }));
    assert.deepEqual(Object.keys(texts).sort(), Object.keys(files).sort());
    assert.match(texts["game.rules"], /гнев = 0 \{was: 'level', min: 0\}.*😀 \*\/ гнев \+=/s);
    await editor.end();
    for (const [name, text] of Object.entries(texts)) fs.writeFileSync(path.join(editor.folder, name), text);
    execFileSync(rondel, ["run", "--strict", editor.folder]);
  });
}

test("addWas turns the was off", async (context) => {
  const editor = await Editor.start(context, {}, { addWas: false });
  assert.match(editor.applied(await editor.ask(lsp.RenameRequest, "game.rules", "^Rage", { newName: "Fury" }))["game.rules"], /component Fury \{/);
  await editor.end();
});

test("no malformed message ends the server", (context) => {
  const folder = gameFolder(context);
  const framed = (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
  const message = (method, params, id) => framed(JSON.stringify({ jsonrpc: "2.0", id, method, params }));
  const textDocument = { uri: URI.file(path.join(folder, "game.rules")).toString() };
  const hover = (params, id) => message("textDocument/hover", params, id);
  const cases = [
    [hover({}, 1), -32002],
    [message("initialize", { rootUri: URI.file(folder).toString(), workspaceFolders: 7, capabilities: [] }, 2), "result"],
    [message("initialize", {}, 3), -32600],
    [framed("{oops"), -32700],
    [framed(""), -32700],
    [framed("[".repeat(100_000)), -32700],
    [framed("[]"), -32600],
    [framed('{"id": {}, "method": "shutdown"}'), -32600],
    ["Content-Length: -1\r\n\r\n{}", -32700],
    ["Content-Length: 99999999999\r\n\r\n{}", -32700],
    ['Content-Length: 5\r\n\r\n{"too": "short"}', -32700],
    ["Content-Type: none\r\n\r\n" + "x".repeat(100_000) + message("nothing/known", {}, 4), -32601],
    [hover(null, 5), -32602],
    [hover({ textDocument, position: { line: -1, character: 0.5 } }, 6), -32602],
    [hover({ textDocument, position: { line: 4e9, character: 4e9 } }, 7), "result"],
    [hover({ textDocument: { uri: "untitled:1" }, position: { line: 0, character: 0 } }, 8), "result"],
    [hover({ textDocument: { uri: "file:///%00%zz%" }, position: { line: 0, character: 0 } }, 9), "result"],
    [message("textDocument/didChange", { textDocument, contentChanges: [{ text: "", range: {} }] }) + message("textDocument/didOpen", 1) +
      message("textDocument/didOpen", { textDocument: { ...textDocument, text: "\0" } }) + message("$/cancelRequest", { id: 1 }) +
      message("textDocument/completion", { textDocument, position: { line: 0, character: 1 } }, "ten"), "result"],
    [message("shutdown", null, 11), "result"],
    [hover({}, 12), -32600],
  ];
  const ran = spawnSync(rondel, ["lsp"], { input: cases.map(([input]) => input).join("") + message("exit"), encoding: "utf8" });
  const answers = ran.stdout.split(/Content-Length: \d+\r\n\r\n/).slice(1).map((body) => JSON.parse(body)).filter((one) => !one.method);
  assert.deepEqual(answers.map((one) => one.error?.code ?? Object.keys(one).at(-1)), cases.map(([, outcome]) => outcome));
  assert.deepEqual([ran.status, ran.stderr], [0, ""]);
  assert.equal(spawnSync(rondel, ["lsp"], { input: "Content-Length: 10\r\n\r\n{" }).status, 1);
});
