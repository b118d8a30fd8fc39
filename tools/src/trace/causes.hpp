#pragma once

// Finding, in a record, what set a value, and the few lines that explain that.

#include <rondel/tools/trace_log.hpp>
#include <span>

namespace rondel::detail {

/// A field, or the item at `keys` inside it; a whole component if `field` is empty; or an entity with its children if
/// `component` is too. With no entity, `field` is a value of the first event.
struct Sought {
  Handle entity{};
  Symbol component{};
  Symbol field{};
  std::vector<std::string> keys{};
};

/// One line that changed it, and which of its changes that was, unless the line itself tells of it.
struct Cause {
  std::size_t line = 0;
  const TraceLine::Change* change = nullptr;
  std::uint64_t number = 0;
};

/// Null if there is none.
const Value* itemAt(const Value& value, std::span<const std::string> keys);

/// The earliest first.
std::vector<Cause> causesOf(std::span<const TraceLine> lines, std::span<const Sought> sought);
/// For a value that did not change: the last handler that stopped an event on its entity, or else the last such event.
std::optional<std::size_t> lastToReach(std::span<const TraceLine> lines, std::span<const Sought> sought);

/// For each line, the handler that it comes from, or for a handler its dispatch. An outermost line has its own index.
std::vector<std::size_t> parentsOf(std::span<const TraceLine> lines);

struct Excerpt {
  std::vector<std::size_t> lines;
  /// Whether some that may have a bearing had no room.
  bool isCut = false;
};
/// Up to `most` lines, in their order: the way down to the line `target`, and then those that tell most of why it did
/// as it did.
Excerpt linesLeadingTo(std::span<const TraceLine> lines, const Cause& target, std::size_t most);

}  // namespace rondel::detail
