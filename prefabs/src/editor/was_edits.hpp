#pragma once

#include "editor/analysis.hpp"
#include "text/written_text.hpp"

namespace rondel::detail {

struct SourceEdit {
  std::shared_ptr<const Source> source{};
  ByteRange bytes{};
  std::string text{};
};

/// What gives a component, a field or a prefab its present name as a `was`, in whichever form its definition has. If
/// `newName` is among its `was`, the present name takes the place of that.
std::vector<SourceEdit> editsForWas(const NameLog& log, const Mention& definition, std::string_view newName);

}  // namespace rondel::detail
