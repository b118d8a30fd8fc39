#pragma once

#include <cstdio>

#include "with_file.hpp"

namespace bench {

/// A client of `rondel lsp` that has one file open, whose last line is `}}`.
class Editor {
 public:
  explicit Editor(const std::string& text);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// Gives the file a last prefab with a name that it has not had, and waits for the diagnostics.
  void renameAndWait(std::size_t number);
  void setLastLine(const std::string& text);
  /// The answer, for a place in the last line.
  std::string complete(std::size_t character);
  /// The next message that has these words, and no older `version` than the file's.
  std::string waitFor(std::string_view words);
  [[nodiscard]] std::size_t residentBytes() const;

 private:
  void send(std::string_view method, const std::string& params, bool isRequest = false);

  TemporaryFile saved_;
  std::size_t lastLine_;
  std::size_t version_ = 1;
  std::FILE* requests_ = nullptr;
  std::FILE* answers_ = nullptr;
  int process_ = 0;
};

}  // namespace bench
