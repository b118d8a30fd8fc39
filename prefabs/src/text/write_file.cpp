#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"
#include "text/disk.hpp"

namespace rondel {
namespace {

template <class Work>
auto naming(const std::filesystem::path& file, Work work) {
  const auto cannot = [&](const std::string& reason) {
    return Error(formatted("cannot write {}: {}", detail::quote(detail::pathText(file)), reason));
  };
  try {
    return work();
  } catch (const std::system_error& error) {
    throw cannot(error.code().message());
  } catch (const Error& error) {
    throw cannot(error.what());
  }
}

}  // namespace

void writeFile(const std::filesystem::path& file, std::string_view text) {
  naming(file, [&] { detail::storeOnDisk(file, text); });
}

bool detail::checkWritable(const std::filesystem::path& file) {
  return naming(file, [&] { return rehearseStore(file); });
}

}  // namespace rondel
