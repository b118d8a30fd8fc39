#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "lsp/server.hpp"

namespace rondel::detail {

Status lspCommand(const Request& request, Console& console) {
  if (!request.paths.empty()) listFiles(request.paths);  // It throws for one that is missing.
  return serveEditor(request.registry, request.paths, standardInput(), console.out) ? Status::ok : Status::failed;
}

}  // namespace rondel::detail
