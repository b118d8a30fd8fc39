#pragma once

// The live inspector. It is the target rondel::inspector, which a shipped game does not link.

#include <functional>
#include <memory>
#include <rondel/core/world.hpp>
#include <rondel/tools/cli.hpp>
#include <string>
#include <vector>

namespace rondel {

struct InspectorOptions {
  /// With 0, any that is free.
  int port = 0;
  /// Whether the page may change fields. In an online match that would be a desync.
  bool allowEdits = false;
  /// About how many of the latest lines of the record it keeps.
  std::size_t lines = 5000;
  /// Keywords that come every frame, as for `TraceLog::passOver`. The page starts with these.
  std::vector<Symbol> passOver{"update", "draw"};
  /// As for `TraceLog::nameBy`.
  std::function<std::string(Handle)> name{};
};

/// Shows a running world in a browser on this machine. It records events only while a page is open, and touches the
/// world only inside `poll`. The world must outlive it, and stay where it is.
class Inspector {
 public:
  /// Throws `Error` if it cannot listen on that port.
  explicit Inspector(World& world, const InspectorOptions& options = {});
  Inspector(const Inspector&) = delete;
  Inspector& operator=(const Inspector&) = delete;
  ~Inspector();

  /// For the game to print. It holds a secret token, without which every request is refused.
  [[nodiscard]] std::string address() const;
  /// Answers the page. Call it once a frame, outside any dispatch, and play the frame only if it returns true: it
  /// returns false while the page has paused the game.
  bool poll();

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

/// Give it to `runCli`, and your tool has `report --serve`.
std::unique_ptr<detail::PageServer> pageServer();

}  // namespace rondel
