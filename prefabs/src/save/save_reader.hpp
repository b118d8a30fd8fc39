#pragma once

#include <optional>
#include <rondel/core/detail/image_parts.hpp>
#include <rondel/core/registry.hpp>
#include <rondel/core/snapshot.hpp>
#include <rondel/prefabs/detail/script.hpp>
#include <rondel/prefabs/library.hpp>

#include "text/reader.hpp"

namespace rondel::detail {

inline constexpr std::string_view saveFormat = "rondel save";
/// The newest version of the format of saves.
inline constexpr int saveVersion = 3;
inline constexpr std::string_view entityFormat = "rondel entity";
inline constexpr int entityVersion = 1;
inline constexpr std::size_t largestSave = std::size_t{1} << 30U;

struct ParsedSave {
  /// Without its names.
  Script::Load load;
  std::vector<std::pair<std::string_view, Handle>> names;
};

/// Reports what is wrong, and then returns nothing. It restores quickest into `target`, if that is known.
std::optional<ParsedSave> readSave(Json save, const Registry& registry, const World* target, const LoadOptions& options,
                                   const Reader& reader);

struct ParsedEntity {
  /// It has no nodes if its root is dropped.
  EntityTree tree;
  /// All but the `world`.
  Script::Load load;

  /// Makes its twins, and adds the notes of a rebase. It leaves none if it throws.
  Entity plantIn(World& target, std::vector<Diagnostic>& notes) &&;
};

/// `readSave`, for what `formatEntity` wrote.
std::optional<ParsedEntity> readEntity(Json text, const Registry& registry, const LoadOptions& options,
                                       const Reader& reader);

}  // namespace rondel::detail
