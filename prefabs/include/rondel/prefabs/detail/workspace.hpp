#pragma once

// What an editor asks about some folders. `rondel lsp` is this behind the Language Server Protocol.

#include <map>
#include <memory>
#include <optional>
#include <rondel/prefabs/detail/name_kind.hpp>
#include <rondel/prefabs/library.hpp>
#include <string>
#include <vector>

namespace rondel::detail {

/// Both count from 0, and the second in UTF-16 units.
struct TextPosition {
  std::size_t line = 0;
  std::size_t character = 0;

  friend auto operator<=>(const TextPosition&, const TextPosition&) = default;
};

struct TextRange {
  TextPosition begin{};
  TextPosition end{};

  friend auto operator<=>(const TextRange&, const TextRange&) = default;
};

struct FileRange {
  std::filesystem::path file{};
  TextRange range{};

  friend bool operator==(const FileRange&, const FileRange&) = default;
};

/// The offset of a position in text with any line ends. One past the end of its line, or of the text, stops there.
std::size_t offsetIn(std::string_view text, TextPosition position);

struct Problem {
  enum class Severity : std::uint8_t { error, warning, note };

  TextRange range{};
  Severity severity = Severity::error;
  std::string message{};
  /// The likely spelling of what is in the range, or empty.
  std::string fix{};

  friend auto operator<=>(const Problem&, const Problem&) = default;
};
using Problems = std::map<std::filesystem::path, std::vector<Problem>>;

struct NamedThing {
  NameKind kind = NameKind::syntax;
  /// See `NameKind`.
  Symbol owner{};
  std::string name{};
  /// What the registry cannot say: a local's type, or a prefab's doc.
  std::string about{};
};

/// What is at a position.
struct Subject {
  TextRange range{};
  NamedThing thing{};
  /// The load that it is part of, which may have had mistakes.
  Library library{};
  /// Whether that came far enough for its prefabs to be explained.
  bool hasPrefabs = false;
  /// The prefab whose own edits it stands among, if any.
  std::string prefab{};
  /// The rule whose heading it is in, if any.
  const HandlerInfo* rule = nullptr;
  std::string docOfRule{};
};

struct Completions {
  /// What a choice replaces.
  TextRange range{};
  std::vector<NamedThing> things{};
  Library library{};
  /// Whether it is in JSON, and outside any string.
  bool needsQuotes = false;
  /// Whether there are so many that only some of those that fit what is typed are given.
  bool isPartial = false;
};

struct OutlineItem {
  std::string name{};
  /// A rule counts as `syntax`.
  NameKind kind = NameKind::syntax;
  TextRange whole{};
  TextRange label{};
  std::vector<OutlineItem> inner{};
};

struct Renaming {
  struct Change {
    enum class Why : std::uint8_t {
      name,
      /// It gives the thing a `was`.
      saves,
      /// It is plain text that spells the old name, and may mean something else. Only a person can tell.
      doubt,
    };

    TextRange range{};
    std::string text{};
    Why why = Why::name;
  };

  /// For each file in order, and none overlaps another.
  std::map<std::filesystem::path, std::vector<Change>> changes{};
  /// What else the new name alters.
  std::vector<std::string> cautions{};
};

class Loads;

/// Some folders, and the texts that an editor has open. It writes no file. One thread may call `check` and `catchUp`
/// while another calls the rest. Files go by `identityOf`.
class Workspace {
 public:
  explicit Workspace(const Registry& registry);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// One path for all the names of one file or folder, which need not exist.
  static std::filesystem::path identityOf(const std::filesystem::path& path);

  /// Each folder is a game of its own, and JSON in it that is not Rondel's is left out.
  void setFolders(const Paths& folders);
  /// One game, of just the files that `rondel check` would take for these.
  void setPaths(const Paths& paths);
  /// Files may have come or gone on disk. A change to one that is known needs no such call.
  void rescan();

  /// From now on this is the file's text, whatever is on disk.
  void setText(const std::filesystem::path& file, std::string text);
  void edit(const std::filesystem::path& file, TextRange range, std::string_view text);
  void close(const std::filesystem::path& file);

  /// What `rondel check` would say. It loads again only what has changed.
  Problems check();
  /// Does now what the next question about an open file would otherwise have to.
  void catchUp();

  std::vector<Problem> problemsIn(const std::filesystem::path& file);
  Completions complete(const std::filesystem::path& file, TextPosition position);
  std::optional<Subject> subjectAt(const std::filesystem::path& file, TextPosition position);
  std::vector<FileRange> definitions(const std::filesystem::path& file, TextPosition position);
  std::vector<FileRange> references(const std::filesystem::path& file, TextPosition position, bool withDefinitions);
  std::vector<OutlineItem> outline(const std::filesystem::path& file);

  /// The name at a position, if there is one. Throws `Error` if it cannot be renamed.
  std::optional<Subject> renamable(const std::filesystem::path& file, TextPosition position);
  /// It has loaded the result, and throws `Error` if that has a new mistake, or a name in it a new meaning.
  Renaming rename(const std::filesystem::path& file, TextPosition position, std::string_view name, bool addsWas = true);

 private:
  std::unique_ptr<Loads> loads_;
};

}  // namespace rondel::detail
