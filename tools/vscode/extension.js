"use strict";

const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {string} ownFolder The extension's. Windows looks for a program in the working folder first, so that must not be the game's.
 * @returns {import("vscode-languageclient/node").Executable}
 */
function serverCommand(ownFolder) {
  const settings = vscode.workspace.getConfiguration("rondel");
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? ownFolder;
  const program = settings.get("program", "rondel");
  const isInFolder = !path.isAbsolute(program) && path.basename(program) !== program;
  if (isInFolder && !vscode.workspace.isTrusted) throw new Error(`${program} is in a folder that is not trusted`);
  /** @type {string[]} */
  const paths = settings.get("paths", []);
  return {
    command: isInFolder ? path.resolve(folder, program) : program,
    args: ["lsp", ...paths.map((one) => path.resolve(folder, one))],
    options: { cwd: ownFolder },
  };
}

/** @returns {Promise<void>} */
async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

/**
 * @param {string} ownFolder
 * @returns {Promise<void>}
 */
async function restart(ownFolder) {
  try {
    await deactivate();
    client = new LanguageClient("rondel", "Rondel", serverCommand(ownFolder), {
      documentSelector: [{ scheme: "file", pattern: "**/*.{rules,json,csv,tsv}" }],
      initializationOptions: { addWas: vscode.workspace.getConfiguration("rondel").get("addWas", true) },
    });
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`Rondel's language server has not started. See the setting rondel.program. ${error}`);
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  // Each start waits for the one before it, so that there are never two servers.
  let started = Promise.resolve();
  const start = () => (started = started.then(() => restart(context.extensionPath)));
  context.subscriptions.push(
    vscode.commands.registerCommand("rondel.restart", start),
    vscode.workspace.onDidGrantWorkspaceTrust(start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("rondel") && start()),
  );
  return start();
}

module.exports = { activate, deactivate };
