#pragma once

#include "editor/loads.hpp"
#include "text/written_text.hpp"

namespace rondel::detail {

/// All the places that mean one thing, in all the loads that have it. Two loads have the same thing if they share a
/// place that names it, so two scenarios may each have a knight of their own.
struct Uses {
  struct Use {
    std::shared_ptr<const Source> source{};
    ByteRange bytes{};
    Mention::Role role = Mention::Role::use;
  };
  using Where = std::pair<std::filesystem::path, std::uint32_t>;

  std::map<Where, Use> all{};
  std::vector<LoadPlan> plans{};
};

/// The search starts from a mention of `home`. It gives `visit` the names of each load that has the thing.
Uses findUses(Loads& loads, const Analysis& home, const Mention& mention,
              const std::function<void(const Analysis&)>& visit);

/// Whether the game's C++, or the language itself, has that name before any file does.
bool isFromCode(const Registry& registry, const NameKey& key);

}  // namespace rondel::detail
