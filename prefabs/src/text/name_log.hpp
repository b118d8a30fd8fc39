#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <rondel/core/field.hpp>
#include <rondel/prefabs/detail/name_kind.hpp>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "text/source.hpp"

namespace rondel::detail {

/// A set of names in which no two are alike, such as the fields of Life.
struct NameScope {
  NameKind kind = NameKind::syntax;
  /// What `NameKind` says for that kind, or empty.
  Symbol owner{};
  /// For a local, the offset of its declaration.
  std::uint32_t declaredAt = 0;

  friend auto operator<=>(const NameScope&, const NameScope&) = default;
};

/// The scope of the names of one kind that belong to the file of this place.
inline NameScope inFileOf(Place place, NameKind kind) {
  return {kind, place.source != nullptr ? Symbol(place.source->file()) : Symbol()};
}

/// One thing that files can name.
struct NameKey {
  NameScope scope{};
  Symbol name{};

  friend auto operator<=>(const NameKey&, const NameKey&) = default;
};

/// Where a file spells out a name.
struct Mention {
  enum class Role : std::uint8_t {
    definition,
    patch,
    use,
    /// Plain text that is taken for the name, by the company that it keeps.
    likely,
    /// Plain text that spells the name, and may well mean something else.
    doubtful,
  };

  NameKey key{};
  const Source* source = nullptr;
  /// The bytes of the name alone, as it is written.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  Role role = Role::use;
};

/// Text that nothing says is a name, such as a table's cell. It may still hold a prefab's.
struct PlainText {
  /// In `field`, for text that rules only show, as in a note.
  static constexpr std::string_view shown = "(shown)";

  std::string text{};
  Place place{};
  /// The name of the field that has it, or that it is compared with.
  Symbol field{};
  /// In a table, the same for texts that stand in like places, such as the cells of one column.
  std::uint64_t column = 0;
  bool isKey = false;
};

/// What a load has found out about names, for an editor. The loader and the checker tell it of each name as they look
/// it up. A name that holds `cursor` is being typed, and for that it notes what could stand there.
class NameLog {
 public:
  static constexpr std::string_view cursor = "rondelcursor";

  struct Offer {
    NameScope scope{};
    /// Names of that scope, where the registry does not know them.
    std::vector<std::string> names{};
  };
  /// A declaration of a `.rules` file, by the place of its name.
  struct Extent {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    /// Where a `was` would go: past a component's name, or inside a field's braces. 0 if a field has no braces.
    std::uint32_t options = 0;
  };
  struct Was {
    /// That of its first name, or of its list if that is empty.
    Place place{};
    bool isList = false;
  };
  struct Rule {
    Place start{};
    /// Its keyword, or its period.
    Place trigger{};
    Symbol component{};
    std::size_t handler = 0;
    std::string doc{};
  };
  struct File {
    std::shared_ptr<const Source> source{};
    /// Whether a mistake in its syntax has kept some of it from being read.
    bool isBroken = false;
  };
  using Position = std::pair<const Source*, std::uint32_t>;

  static bool hasCursor(std::string_view typed) { return typed.find(cursor) != std::string_view::npos; }

  /// `typed` is at `place`, or inside the string or the cell that starts there. The parts of one path must come in
  /// order. `name` is what it stands for, if that is spelt otherwise.
  void mention(NameScope scope, std::string_view typed, Place place, Mention::Role role = Mention::Role::use,
               std::string_view name = {});
  /// The component and the field of a stat, or of a part of the position: "Life.max".
  void mentionPath(std::string_view path, Place place);
  /// The text of a field, or a key of its map, as what the field says that it is.
  void mentionText(std::string_view text, Place place, const Field& field, bool isKey = false);
  void plainText(PlainText text);
  /// Says what could stand in place of `typed`, if that holds the cursor.
  void offer(NameScope scope, std::string_view typed, std::span<const std::string_view> names = {});

  std::vector<File> files;
  std::vector<Mention> mentions;
  std::vector<PlainText> plainTexts;
  /// The names of the fields and values that some code reads.
  std::set<std::string, std::less<>> fieldsRead;
  std::vector<Rule> rules;
  std::map<Position, Extent> extents;
  /// By the place of the name that each belongs to.
  std::map<Position, Was> formerNames;
  /// The types of locals and of parameters, in words.
  std::map<NameKey, std::string> types;

  std::vector<Offer> offers;
  /// What stands before the cursor, in the name that holds it.
  std::string typedSoFar;
  /// Whether the load is of a piece of one file, for the sake of `offers` alone.
  bool isProbe = false;

  /// The files that patch components, functions or tables, in load order. Only the first `mostPatchFiles` of them
  /// are obeyed, which lets an editor see the code that later ones replace.
  std::vector<const Source*> patchFiles;
  std::size_t mostPatchFiles = std::numeric_limits<std::size_t>::max();

 private:
  /// The last mention's string or cell, and where in it that mention ended.
  Place lastPlace_{};
  std::uint32_t lastEnd_ = 0;
};

}  // namespace rondel::detail
