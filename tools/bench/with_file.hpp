#pragma once

#include <unistd.h>

#include <rondel/prefabs/files.hpp>

#include "harness.hpp"

namespace bench {

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& text, const char* ending = ".json") : file(freshName(ending)) {
    rondel::writeFile(file, text);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    std::error_code ignored;
    std::filesystem::remove(file, ignored);
  }

  /// Constant, so that it is not moved out of a temporary.
  const std::filesystem::path file;

 private:
  static std::filesystem::path freshName(const char* ending) {
    static int made = 0;
    return std::filesystem::temp_directory_path() /
           ("rondel-benchmark-" + std::to_string(getpid()) + '-' + std::to_string(++made) + ending);
  }
};

/// A contender that has a temporary file of its own. Its checksum is `count`.
class WithFile : public Contender, public TemporaryFile {
 public:
  using TemporaryFile::TemporaryFile;

  double checksum() override { return static_cast<double>(count); }

  std::size_t count = 0;
};

}  // namespace bench
