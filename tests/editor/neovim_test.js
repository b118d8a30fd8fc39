// The lines that the docs give for Neovim, in Neovim.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { gameFolder, rondel } = require("./folder.js");

const steps = `
local function await(condition) assert(vim.wait(60000, condition, 10), debug.traceback('timed out')) end
local function put(word) vim.fn.cursor(1, 1); assert(vim.fn.search(word) > 0, word) end
local ok, problem = pcall(function()
  vim.cmd('edit game.rules')
  await(function() return next(vim.lsp.buf_get_clients()) ~= nil end)
  vim.cmd('%s/event.amount/event.amuont/')
  await(function() return #vim.diagnostic.get(0) == 1 end)
  local slip = vim.diagnostic.get(0)[1]
  print(vim.fn.getline(slip.lnum + 1):sub(slip.col + 1, slip.end_col))

  put('amuont')
  vim.ui.select = function(items, _, choose) choose(items[1]) end
  vim.lsp.buf.code_action()
  await(function() return #vim.diagnostic.get(0) == 0 end)

  put('amount')
  local answers = vim.lsp.buf_request_sync(0, 'textDocument/completion', vim.lsp.util.make_position_params(), 60000)
  print(vim.lsp.util.text_document_completion_list_to_complete_items(select(2, next(answers)).result, 'dea')[1].word)

  put('level +=')
  vim.lsp.buf.rename('heat')
  await(function() return #vim.fn.getbufinfo({bufmodified = 1}) == 4 end)
  vim.cmd('silent wall')
end)
if not ok then print(problem) end
vim.cmd(ok and 'qall!' or 'cquit')
`;

test("Neovim shows a slip, mends it, completes, and renames across the files", (context) => {
  const folder = gameFolder(context);
  const home = path.dirname(folder);
  fs.writeFileSync(path.join(home, "steps.lua"), steps.replaceAll("print(", "io.write(' ', "));
  const env = { PATH: `${process.env.RONDEL_BIN}:${process.env.PATH}`, HOME: home, LANG: "C.UTF-8" };
  const settings = path.resolve(__dirname, "../../docs/examples/editor/rondel.lua");
  const said = execFileSync("nvim", ["--headless", "-n", "-u", settings, "-c", "luafile ../steps.lua"], { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
  assert.equal(said, " amuont dealt");
  assert.match(fs.readFileSync(path.join(folder, "game.rules"), "utf8"), /heat = 0 \{was: 'level', min: 0\}.*😀 \*\/ heat \+= max\(1, event.amount\)/s);
  execFileSync(rondel, ["run", "--strict", folder]);
});
