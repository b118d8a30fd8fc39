#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/error.hpp>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"

namespace rondel {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() { return {errno, std::generic_category()}; }

/// Writes all of `text`, waits until the disk has it if asked to, and closes the file.
std::error_code writeAndClose(int descriptor, std::string_view text, bool sync) {
  if (descriptor < 0) return lastError();
  std::error_code error;
  while (!text.empty() && !error) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) text.remove_prefix(static_cast<std::size_t>(written));
    if (written < 0 && errno != EINTR) error = lastError();
  }
  if (!error && sync && fsync(descriptor) != 0) error = lastError();
  if (close(descriptor) != 0 && !error) error = lastError();
  return error;
}

std::error_code replace(const fs::path& file, std::string_view text) {
  std::error_code ignored;
  const fs::file_status status = fs::status(file, ignored);
  // A device or a pipe, such as /dev/stdout, can only be written to.
  if (fs::exists(status) && !fs::is_regular_file(status))
    return writeAndClose(open(file.c_str(), O_WRONLY | O_CLOEXEC), text, false);

  static std::atomic<unsigned> serial = 0;
  const fs::path target = fs::exists(status) ? fs::canonical(file, ignored) : file;
  const fs::path draft = target.parent_path() / formatted(".rondel-{}-{}.tmp", getpid(), serial++);
  fs::remove(draft, ignored);
  std::error_code error = writeAndClose(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), text, true);
  if (!error && fs::exists(status)) fs::permissions(draft, status.permissions(), ignored);
  if (!error) fs::rename(draft, target, error);
  if (error) fs::remove(draft, ignored);
  return error;
}

}  // namespace

void writeFile(const fs::path& file, std::string_view text) {
  if (const std::error_code error = replace(file, text)) {
    throw Error(formatted("cannot write {}: {}", detail::quote(file.string()), error.message()));
  }
}

}  // namespace rondel
