#include "values/words.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>
#include <rondel/core/detail/stat_support.hpp>
#include <tuple>

#include "format.hpp"

namespace rondel::detail {
namespace {

std::string withoutDigits(std::string_view word) {
  std::string letters(word);
  std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; });
  return letters;
}

}  // namespace

bool differOnlyInDigits(std::string_view a, std::string_view b) { return withoutDigits(a) == withoutDigits(b); }

void Words::note(Symbol vocabulary, std::string_view word, Place place, Place table) {
  if (vocabulary == statVocabulary) return static_cast<void>(statNames.emplace_back(word, place));
  if (vocabulary.empty() || word.empty()) return;
  auto& uses = uses_[vocabulary];
  auto use = uses.find(word);
  if (use == uses.end()) use = uses.emplace(word, Use{place, uses.size()}).first;
  ++use->second.count;
  if (use->second.table.source == nullptr) use->second.table = table;
}

std::optional<Place> Words::useWithoutKey(Symbol vocabulary, std::string_view word) const {
  const auto uses = uses_.find(vocabulary);
  if (uses == uses_.end()) return std::nullopt;
  const auto use = uses->second.find(word);
  return use != uses->second.end() && use->second.table.source == nullptr ? std::optional(use->second.first)
                                                                          : std::nullopt;
}

void Words::warnOfSlips(Report& report) const {
  const auto standing = [](const Use& use) { return std::tuple(use.table.source != nullptr, use.count, ~use.order); };
  for (const auto& [vocabulary, uses] : uses_) {
    if (uses.size() > mostWordsCompared) continue;
    for (const auto& [word, use] : uses) {
      std::vector<std::string_view> better;
      for (const auto& [other, otherUse] : uses) {
        // Two keys side by side, or two words that are numbered, are meant to differ.
        const bool meant =
            (use.table.source != nullptr && use.table == otherUse.table) || differOnlyInDigits(other, word);
        if (!meant && standing(otherUse) > standing(use)) better.push_back(other);
      }
      if (const std::string_view likely = likelySpelling(word, better); !likely.empty()) {
        report.warning(use.first, formatted("the {} {} is used as written; did you mean {}?", vocabulary.view(),
                                            quote(word), quote(likely)));
      }
    }
  }
}

}  // namespace rondel::detail
