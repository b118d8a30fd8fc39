#pragma once

#include <rondel/prefabs/save_file.hpp>

#include "text/json.hpp"

namespace rondel::detail {

/// What the game's `LoadOptions::migrate` has made of a save.
class Migration {
 public:
  /// Calls the hook, if there is one. Entries that are malformed are left for the reader to report.
  Migration(Json save, const LoadOptions& options);

  /// The "components" of an entity or a prefab, as they are to be read.
  [[nodiscard]] Json of(Json components) const;

  std::set<Handle> dropped;

 private:
  /// By where they were in the file.
  std::map<std::uint32_t, std::unique_ptr<Document>> changed_;
};

/// The items of a list, if it is one.
std::vector<Json> itemsOf(Json list);
/// Null unless it is a handle as a save spells it.
Handle handleIn(Json json);

}  // namespace rondel::detail
