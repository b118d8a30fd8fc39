#pragma once

// What `std::filesystem` cannot do with files, or not alike on every system. disk_posix.cpp and disk_windows.cpp each
// have all of it.

#include <filesystem>
#include <string>
#include <string_view>

namespace rondel::detail {

/// Writes a draft beside the file, and renames that once it is on the disk. Throws `std::system_error` or `Error`.
void storeOnDisk(const std::filesystem::path& file, std::string_view text);
/// Throws as `storeOnDisk` would, as far as that can be known beforehand. Returns whether it would replace a file.
bool rehearseStore(const std::filesystem::path& file);

/// One path for all the names of one file or folder. What is missing keeps the name that it was given.
std::filesystem::path identityOnDisk(const std::filesystem::path& path);
/// It changes when the file is written, even twice in a second.
std::string stampOnDisk(const std::filesystem::path& file);

}  // namespace rondel::detail
