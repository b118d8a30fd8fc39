#include "load/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <rondel/core/spelling.hpp>
#include <tuple>

namespace rondel::detail {
namespace {

/// With more words than this, they are generated, and comparing each with each would be slow.
constexpr std::size_t mostCompared = 500;

std::string withoutDigits(std::string_view word) {
  std::string letters(word);
  std::erase_if(letters, [](char letter) { return letter >= '0' && letter <= '9'; });
  return letters;
}

}  // namespace

void Words::note(Symbol vocabulary, std::string_view word, Place place, bool isKey) {
  if (vocabulary.empty() || word.empty()) return;
  auto& uses = uses_[vocabulary];
  auto use = uses.find(word);
  if (use == uses.end()) use = uses.emplace(word, Use{place, uses.size()}).first;
  ++use->second.count;
  use->second.isKey = use->second.isKey || isKey;
}

void Words::warnOfSlips(Report& report) const {
  const auto standing = [](const Use& use) { return std::tuple(use.isKey, use.count, ~use.order); };
  for (const auto& [vocabulary, uses] : uses_) {
    if (uses.size() > mostCompared) continue;
    for (const auto& [word, use] : uses) {
      // A word that a table lists, and that is used besides, is meant.
      if (use.isKey && use.count > 1) continue;
      std::vector<std::string_view> better;
      for (const auto& [other, otherUse] : uses) {
        const bool established = use.isKey ? otherUse.count > 1 : standing(otherUse) > standing(use);
        const bool mutual = otherUse.isKey && otherUse.count == 1 && use.count > 1;
        if (established && !mutual && withoutDigits(other) != withoutDigits(word)) better.push_back(other);
      }
      if (const std::string_view likely = likelySpelling(word, better); !likely.empty()) {
        report.warning(use.first, fmt::format("the {} {} is used as written; did you mean {}?", vocabulary.view(),
                                              quote(word), quote(likely)));
      }
    }
  }
}

}  // namespace rondel::detail
