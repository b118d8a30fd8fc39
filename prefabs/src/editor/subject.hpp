#pragma once

#include "editor/positions.hpp"

namespace rondel::detail {

/// The name at an offset. In a row of a sheet of prefabs, a cell with no name in it stands for its column, and in the
/// heading of a rule, any other word for the rule's keyword.
std::optional<Subject> findSubject(const Analysis& names, const Source& source, const FileView& view,
                                   std::size_t offset);

/// The definitions in a file, each with its parts.
std::vector<OutlineItem> outlineOf(const Analysis& names, const Source& source, const FileView& view);

}  // namespace rondel::detail
