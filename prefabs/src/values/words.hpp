#pragma once

#include <map>
#include <optional>
#include <rondel/core/symbol.hpp>
#include <string>
#include <vector>

#include "text/report.hpp"

namespace rondel::detail {

inline constexpr std::string_view roleVocabulary = "role";
/// With more words than this, they are generated, and comparing each with each would be slow.
inline constexpr std::size_t mostWordsCompared = 500;
/// Words that are numbered are meant to differ.
bool differOnlyInDigits(std::string_view a, std::string_view b);

/// The words that files use from open sets, such as elements. No list says which are right, so a slip shows only as a
/// word that is nearly a better established one.
class Words {
 public:
  /// `table` is the map that it is a key of, if any.
  void note(Symbol vocabulary, std::string_view word, Place place, Place table = {});
  void warnOfSlips(Report& report) const;
  /// Where a word was first used, if no map or list of children has it as a key.
  [[nodiscard]] std::optional<Place> useWithoutKey(Symbol vocabulary, std::string_view word) const;
  /// Calls `visit(vocabulary, word)` for each.
  template <class Visit>
  void forEach(Visit visit) const {
    for (const auto& [vocabulary, uses] : uses_) {
      for (const auto& use : uses) visit(vocabulary, use.first);
    }
  }

  /// The text of fields that name a prefab, which is checked once all prefabs are known.
  std::vector<std::pair<std::string, Place>> prefabNames;
  /// The text of fields that name a stat, which is checked likewise.
  std::vector<std::pair<std::string, Place>> statNames;

 private:
  struct Use {
    Place first;
    /// Its rank among the words, by first use.
    std::size_t order = 0;
    std::size_t count = 0;
    /// The first map that has it as a key.
    Place table{};
  };

  std::map<Symbol, std::map<std::string, Use, std::less<>>> uses_;
};

}  // namespace rondel::detail
