#include "rules/compile/lints.hpp"

#include <algorithm>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"
#include "values/words.hpp"

namespace rondel::detail::lang {

namespace {

constexpr std::size_t inFile = std::size_t{1} << 30U;

/// As "unlocked" is "locked".
bool isOtherWithPrefix(std::string_view a, std::string_view b) {
  if (a.size() < b.size()) std::swap(a, b);
  return a.size() >= b.size() + 2 && a.ends_with(b);
}

Symbol poolOf(const Field& field) { return field.vocabulary.empty() ? field.name : field.vocabulary; }

}  // namespace

void Lints::word(const Field& field, std::string_view text, Place place, bool isGiven) {
  words_.push_back({poolOf(field), std::string(text), place, isGiven, field.choices});
  if (isGiven) ++known_[poolOf(field)][std::string(text)];
}

void Lints::attached(Symbol component, bool toWorld) {
  if (toWorld) onWorld_.insert(component);
  if (!toWorld) missing.addedInPlay(component);
}

void Lints::given(std::span<const Prefab::Part> parts) {
  for (const Prefab::Part& part : parts) {
    for (const Field& field : part.value.type()->fields) {
      if (field.type->valueKind() != Value::Kind::number) given(field, field.read(part.value.data()));
    }
  }
}

void Lints::given(const Field& field, const Value& value) {
  if (value.kind() == Value::Kind::text) known_[poolOf(field)][value.as<std::string>()] = inFile;
  if (value.kind() == Value::Kind::list) {
    for (const Value& item : value.items()) given(field, item);
  }
  if (value.kind() != Value::Kind::map) return;
  const bool isRecord = field.type->leaf().kind == FieldType::Kind::record;
  for (const auto& [key, item] : value.entries()) {
    const Field* inner = isRecord ? field.type->leaf().record().findField(key) : nullptr;
    if (inner == nullptr) known_[poolOf(field)][key] = inFile;
    given(inner != nullptr ? *inner : field, item);
  }
}

void Lints::warnOfWord(const Word& word, Report& report) const {
  std::vector<std::string_view> others;
  for (const Choice& choice : word.choices) others.push_back(choice.name.view());
  if (!word.choices.empty()) {
    if (std::ranges::count(others, word.text) == 0)
      report.warning(word.place, formatted("{} is none of the choices of {}{}", quote(word.text), word.pool.view(),
                                           spellingHint(word.text, others)));
    return;
  }
  const auto pool = known_.find(word.pool);
  if (pool == known_.end() || pool->second.size() > mostWordsCompared) return;
  const auto own = pool->second.find(word.text);
  const std::size_t uses = own != pool->second.end() ? own->second : 0;
  if (uses != 0 && !word.isGiven) return;
  for (const auto& [other, otherUses] : pool->second) {
    if (otherUses > uses && uses < inFile && !differOnlyInDigits(other, word.text) &&
        !isOtherWithPrefix(other, word.text))
      others.push_back(other);
  }
  if (const std::string_view likely = likelySpelling(word.text, others); !likely.empty())
    report.warning(word.place, formatted("the {} {} is used as written; did you mean {}?", word.pool.view(),
                                         quote(word.text), quote(likely)));
}

void Lints::warn(Report& report) const {
  for (const Word& word : words_) warnOfWord(word, report);
  missing.warn(report);
  for (const auto& [component, place] : usedOnWorld_) {
    if (onWorld_.contains(component)) continue;
    report.warning(
        place,
        formatted(
            R"(nothing attaches {0} to the world entity, so this reads as zero and writes nothing: add "world": {{"{0}": {{}}}})",
            component.view()));
  }
  for (const auto& [stat, place] : feedbacks_) {
    if (modified_.contains(stat))
      report.warning(place, formatted("this reads {} with its modifiers and assigns to its base, so they would count "
                                      "twice: write += or its like, or read base(...)",
                                      stat));
  }
}

}  // namespace rondel::detail::lang
