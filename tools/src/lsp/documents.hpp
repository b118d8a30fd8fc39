#pragma once

#include <map>
#include <optional>
#include <rondel/prefabs/files.hpp>
#include <string>

namespace rondel::detail::lsp {

/// What the editor calls files. It may spell one path in several ways, and knows a file only by the one that it has
/// used.
class Documents {
 public:
  struct Open {
    std::string uri{};
    Value version{};
    /// How often it has been opened or edited.
    std::size_t edits = 0;
  };

  /// The file's identity. Empty if it is no `file:` URI.
  static std::filesystem::path fileOf(std::string_view uri);
  [[nodiscard]] std::string uriOf(const std::filesystem::path& file) const;
  /// From its folder on, if it is in one.
  [[nodiscard]] std::string shortNameOf(std::string file) const;

  /// Both by identity.
  std::map<std::filesystem::path, Open> open;
  std::map<std::filesystem::path, std::string> folders;
};

}  // namespace rondel::detail::lsp
