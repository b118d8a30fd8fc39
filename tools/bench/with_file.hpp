#pragma once

#include <unistd.h>

#include <rondel/prefabs/files.hpp>

#include "harness.hpp"

namespace bench {

/// A contender that has a temporary file of its own. Its checksum is `count`.
class WithFile : public Contender {
 public:
  explicit WithFile(const std::string& text) { rondel::writeFile(file, text); }
  ~WithFile() override {
    std::error_code ignored;
    std::filesystem::remove(file, ignored);
  }

  double checksum() override { return static_cast<double>(count); }

  std::filesystem::path file = freshName();
  std::size_t count = 0;

 private:
  static std::filesystem::path freshName() {
    static int made = 0;
    return std::filesystem::temp_directory_path() /
           ("rondel-benchmark-" + std::to_string(getpid()) + '-' + std::to_string(++made) + ".json");
  }
};

}  // namespace bench
