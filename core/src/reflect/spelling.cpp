
#include <algorithm>
#include <numeric>
#include <rondel/core/detail/spelling.hpp>
#include <vector>

#include "format.hpp"
#include "letters.hpp"

namespace rondel::detail {
namespace {

constexpr std::size_t longestShown = 120;

char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter; }

/// Insertions, deletions, replacements and swaps of neighbours, ignoring case. Gives up at `limit`.
std::size_t editDistance(std::string_view a, std::string_view b, std::size_t limit) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= limit) return limit;
  std::vector<std::size_t> twoBack(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    twoBack.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t cost = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + cost});
      if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) && lower(a[i - 2]) == lower(b[j - 1])) {
        row[j] = std::min(row[j], twoBack[j - 2] + 1);
      }
    }
    if (std::ranges::min(row) > limit) return limit;
  }
  return std::min(row.back(), limit);
}

/// Short words that start differently are seldom slips for each other: "roc" and "doc".
bool mayBeSlip(std::string_view typed, std::string_view name) {
  return typed.size() > 4 || typed.size() != name.size() || typed.empty() || lower(typed[0]) == lower(name[0]) ||
         (typed.size() > 1 && lower(typed[1]) == lower(name[0]));
}

}  // namespace

std::string_view likelySpelling(std::string_view typed, std::span<const std::string_view> known) {
  if (typed.size() > longestShown) return {};
  std::string_view best;
  std::size_t limit = std::min<std::size_t>(typed.size() / 3, 3) + 1;
  for (const std::string_view name : known) {
    if (!mayBeSlip(typed, name)) continue;
    const std::size_t distance = editDistance(typed, name, limit + 1);
    if (distance < limit || (distance == limit && !best.empty() && name < best)) {
      best = name;
      limit = distance;
    }
  }
  return best;
}

std::string_view likelyKeyword(std::string_view typed, std::span<const std::string_view> known) {
  // Many games have a turnStart of their own, which they need not declare.
  std::string letters;
  for (const char letter : typed) letters.append(letter != '_' ? 1 : 0, lower(letter));
  return letters.starts_with("turnstart") ? std::string_view() : likelySpelling(typed, known);
}

std::string spellingHint(std::string_view typed, std::span<const std::string_view> known) {
  // A ruleset's prefabs have a prefix: "bw:marine".
  const auto prefixed = std::ranges::find_if(known, [&](std::string_view name) {
    return name.find(':') != std::string_view::npos && name.substr(name.rfind(':') + 1) == typed;
  });
  const std::string_view likely = prefixed != known.end() ? *prefixed : likelySpelling(typed, known);
  if (!likely.empty()) return formatted("; did you mean {}?", quote(likely));
  if (known.empty() || known.size() > 12) return {};
  std::vector<std::string> names(known.size());
  std::ranges::transform(known, names.begin(), quote);
  return formatted("; expected {}{}", known.size() > 1 ? "one of " : "", joined(names, ", "));
}

std::string quote(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (quoted.size() > longestShown && !continuesLetter(letter)) return plain(quoted) + "...\"";
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return plain(quoted) + '"';
}

}  // namespace rondel::detail
