#include <algorithm>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/spelling.hpp>
#include <tuple>

#include "format.hpp"
#include "registry/access.hpp"

namespace rondel {
namespace detail {
namespace {

auto placeOfWord(const RuleWord& word) { return std::pair(word.kind, word.name.view()); }

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }

/// Any script will do, but not the block of general punctuation, which has the curly quotes and the dashes.
bool continuesName(std::string_view rest) {
  const auto byte = static_cast<unsigned char>(rest.front());
  if (byte >= 0x80) return !rest.starts_with("\xe2\x80") && !rest.starts_with("\u00a0");
  return isDigit(rest.front()) || byte == '_' || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
}

}  // namespace

std::size_t nameSize(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && continuesName(text.substr(size))) ++size;
  return size;
}

bool isName(std::string_view text) { return !text.empty() && !isDigit(text.front()) && nameSize(text) == text.size(); }

std::span<const RuleWord> ruleWords(const Registry& registry) { return *Access::catalog(registry).words; }

const RuleWord* findRuleWord(const Registry& registry, RuleWord::Kind kind, Name name) {
  const std::span<const RuleWord> words = ruleWords(registry);
  const auto found = std::ranges::lower_bound(words, std::pair(kind, name.view()), {}, placeOfWord);
  return found != words.end() && placeOfWord(*found) == std::pair(kind, name.view()) ? &*found : nullptr;
}

void addRuleWords(Registry& registry, std::vector<RuleWord> words) {
  for (RuleWord& word : words) word.revision = nextRevision();
  if (!words.empty()) Access::edit(registry).mergeWords(words, Catalog::Keep::other);
}

void Catalog::mergeWords(std::span<const RuleWord> others, Keep keep) {
  if (others.empty() || others.data() == words->data()) return;
  std::vector<RuleWord> both(others.begin(), others.end());
  both.insert(both.end(), words->begin(), words->end());
  for (const RuleWord& word : others) {
    if (word.isStandard) standardFunctions.insert(word.name);
  }
  std::ranges::stable_sort(both, {}, [&](const RuleWord& word) {
    return std::tuple(placeOfWord(word), word.isStandard, keep == Keep::later ? ~word.revision : 0);
  });
  both.erase(std::ranges::unique(both, {}, placeOfWord).begin(), both.end());
  words = std::make_shared<const std::vector<RuleWord>>(std::move(both));
}

}  // namespace detail

void Registry::addFunction(Name name, std::string_view doc, detail::NativeFunction function) {
  if (!detail::isName(name.view()))
    throw Error(formatted("a rule could not write the name {}: use letters, digits and _", detail::quote(name.view())));
  detail::addRuleWords(*this, {{.name = name, .doc = std::string(doc), .native = std::move(function)}});
}

bool Registry::hasFunction(Name name) const {
  return detail::findRuleWord(*this, detail::RuleWord::Kind::function, name) != nullptr;
}

}  // namespace rondel
