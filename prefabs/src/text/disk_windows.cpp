#include <windows.h>

#include <algorithm>
#include <atomic>
#include <rondel/core/error.hpp>
#include <vector>

#include "format.hpp"
#include "text/disk.hpp"

namespace rondel::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(DWORD error = GetLastError()) {
  throw std::system_error(static_cast<int>(error), std::system_category());
}

class OpenFile {
 public:
  /// It opens folders too. With no `access`, it can only be asked about.
  OpenFile(const fs::path& path, DWORD access, DWORD creation = OPEN_EXISTING, SECURITY_ATTRIBUTES* security = nullptr)
      : handle(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, security,
                           creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (isOpen()) CloseHandle(handle);
  }

  [[nodiscard]] bool isOpen() const { return handle != INVALID_HANDLE_VALUE; }
  [[nodiscard]] bool isDeviceOrPipe() const { return isOpen() && GetFileType(handle) != FILE_TYPE_DISK; }

  void write(std::string_view text) const {
    for (DWORD written = 0; !text.empty(); text.remove_prefix(written)) {
      const auto piece = static_cast<DWORD>(std::min<std::size_t>(text.size(), 1U << 24U));
      if (WriteFile(handle, text.data(), piece, &written, nullptr) == 0) fail();
    }
  }

  void* const handle;
};

/// Closed unless the file is there. Throws if it is plain already that it cannot be written.
std::unique_ptr<OpenFile> openTarget(const fs::path& file) {
  if (const DWORD attributes = GetFileAttributesW(file.c_str()); attributes != INVALID_FILE_ATTRIBUTES) {
    if ((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) throw Error("it is a folder");
    if ((attributes & FILE_ATTRIBUTE_READONLY) != 0) throw Error("it is read-only");
  }
  auto target = std::make_unique<OpenFile>(file, GENERIC_WRITE);
  if (target->isOpen()) return target;
  const DWORD error = GetLastError();
  if (error == ERROR_SHARING_VIOLATION) throw Error("another program has it open");
  if (error != ERROR_FILE_NOT_FOUND) fail(error);
  return target;
}

/// Who may do what with a file. Empty for a new file, and where the disk keeps no such thing.
std::vector<char> permissionsOf(const fs::path& file) {
  DWORD size = 0;
  GetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> permissions(size);
  if (GetFileSecurityW(file.c_str(), DACL_SECURITY_INFORMATION, permissions.data(), size, &size) == 0) return {};
  return permissions;
}

/// While it lives, Ctrl-C and the closing of the console wait. Windows handles those on a thread of its own.
class DeferredSignals {
 public:
  DeferredSignals() {
    SetConsoleCtrlHandler(waitForAll, TRUE);
    AcquireSRWLockShared(&lock);
  }
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals() {
    ReleaseSRWLockShared(&lock);  // First, as a handler cannot be removed while it runs.
    SetConsoleCtrlHandler(waitForAll, FALSE);
  }

 private:
  /// It passes the event on to the next handler, of which the last ends the process.
  static BOOL WINAPI waitForAll(DWORD /*event*/) {
    AcquireSRWLockExclusive(&lock);
    ReleaseSRWLockExclusive(&lock);
    return FALSE;
  }

  static inline SRWLOCK lock = SRWLOCK_INIT;
};

/// A new file beside the target and with its permissions, which is gone again unless it is renamed.
class Draft {
 public:
  explicit Draft(fs::path target) : target_(std::move(target)) {
    static std::atomic<unsigned> serial = 0;
    path_ = target_.parent_path() / formatted(".rondel-{}-{}.tmp", GetCurrentProcessId(), serial++);
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { DeleteFileW(path_.c_str()); }

  void store(std::string_view text) const {
    std::vector<char> permissions = permissionsOf(target_);
    SECURITY_ATTRIBUTES security{sizeof(security), permissions.empty() ? nullptr : permissions.data(), FALSE};
    const OpenFile file(path_, GENERIC_WRITE, CREATE_ALWAYS, &security);
    if (!file.isOpen()) fail();
    file.write(text);
    if (FlushFileBuffers(file.handle) == 0) fail();
  }

  /// A virus scanner, or a watching reader, holds a file for a moment, and nothing can replace it meanwhile.
  void rename() const {
    constexpr DWORD how = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (int tries = 1; MoveFileExW(path_.c_str(), target_.c_str(), how) == 0; ++tries) {
      if (tries == 20) fail();
      Sleep(25);
    }
  }

 private:
  DeferredSignals signals_;
  fs::path target_;
  fs::path path_;
};

}  // namespace

void storeOnDisk(const fs::path& file, std::string_view text) {
  if (const auto target = openTarget(file); target->isDeviceOrPipe()) return target->write(text);
  const Draft draft(identityOnDisk(file));
  draft.store(text);
  draft.rename();
}

bool rehearseStore(const fs::path& file) {
  const auto target = openTarget(file);
  if (target->isDeviceOrPipe()) return false;
  Draft(identityOnDisk(file)).store({});
  return target->isOpen();
}

// MinGW's `canonical` follows no link, and keeps the letter case as it was typed.
fs::path identityOnDisk(const fs::path& path) {
  const OpenFile file(path, 0);
  std::wstring name(file.isOpen() ? GetFinalPathNameByHandleW(file.handle, nullptr, 0, 0) : 0, L'\0');
  if (name.empty()) return path;
  name.resize(GetFinalPathNameByHandleW(file.handle, name.data(), static_cast<DWORD>(name.size()), 0));
  // Behind this prefix, Windows takes "/" and ".." for parts of a name. Only a long path needs it.
  if (name.size() >= MAX_PATH - 60) return name;
  return name.starts_with(LR"(\\?\UNC\)") ? L'\\' + name.substr(7) : name.substr(4);
}

// MinGW's `last_write_time` counts whole seconds.
std::string stampOnDisk(const fs::path& file) {
  const OpenFile opened(file, 0);
  BY_HANDLE_FILE_INFORMATION about{};
  if (!opened.isOpen() || GetFileInformationByHandle(opened.handle, &about) == 0) return "missing";
  return formatted("{} {} {}", about.ftLastWriteTime.dwHighDateTime, about.ftLastWriteTime.dwLowDateTime,
                   about.nFileSizeLow);
}

}  // namespace rondel::detail
