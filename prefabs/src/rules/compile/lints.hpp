#pragma once

#include <map>
#include <rondel/core/prefab.hpp>
#include <set>

#include "rules/compile/missing_components.hpp"
#include "text/report.hpp"

namespace rondel::detail::lang {

/// The warnings of `rondel check` that need a look at the whole load.
class Lints {
 public:
  /// Text that a rule gives to a field, or compares with one.
  void word(const Field& field, std::string_view text, Place place, bool isGiven);
  void usedOnWorld(Symbol component, Place place) { usedOnWorld_.try_emplace(component, place); }
  void attached(Symbol component, bool toWorld);
  /// Components that a prefab, a step or the "world" section gives.
  void given(std::span<const Prefab::Part> parts);
  /// Any value that a file gives a field.
  void given(const Field& field, const Value& value);

  /// A stat that some modifier changes, and an assignment whose value reads the field that it is for.
  void modified(std::string_view stat) { modified_.emplace(stat); }
  void readsWhatItAssigns(std::string stat, Place place) { feedbacks_.emplace_back(std::move(stat), place); }

  void warn(Report& report) const;

  MissingComponents missing;

 private:
  struct Word {
    /// The field's vocabulary, or else its name.
    Symbol pool{};
    std::string text{};
    Place place{};
    bool isGiven = false;
    std::vector<Choice> choices{};
  };

  void warnOfWord(const Word& word, Report& report) const;

  std::vector<Word> words_;
  /// By pool: how often each word is given, where values in files count for more than any number of rules.
  std::map<Symbol, std::map<std::string, std::size_t, std::less<>>> known_;
  std::map<Symbol, Place> usedOnWorld_;
  std::set<Symbol> onWorld_;
  std::set<std::string, std::less<>> modified_;
  std::vector<std::pair<std::string, Place>> feedbacks_;
};

}  // namespace rondel::detail::lang
