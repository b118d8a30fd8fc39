#pragma once

#include <rondel/prefabs/detail/workspace.hpp>

#include "editor/analysis.hpp"
#include "text/written_text.hpp"

namespace rondel::detail {

TextRange rangeIn(const Source& source, ByteRange bytes);
std::size_t utf16Units(std::string_view text);

/// A file as a load has read it, and as the editor has it now. The two differ while it is broken.
class FileView {
 public:
  /// `texts` are those that are open now.
  FileView(const Analysis& analysis, const Source& source, const Texts& texts);

  /// Each is empty for what is only in one of the two.
  [[nodiscard]] std::optional<std::size_t> offsetOf(TextPosition position) const;
  [[nodiscard]] std::optional<TextRange> rangeOf(ByteRange bytes) const;

 private:
  [[nodiscard]] std::optional<std::size_t> carry(std::size_t offset, std::string_view from, std::string_view to) const;

  std::shared_ptr<const Source> loaded_;
  /// Null if it is the same.
  std::unique_ptr<const Source> present_;
  /// How many bytes the two share at their starts, and at their ends.
  std::size_t sameAtStart_ = 0;
  std::size_t sameAtEnd_ = 0;
};

}  // namespace rondel::detail
