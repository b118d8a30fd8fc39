#include "descriptions.hpp"

#include <cmath>
#include <rondel/core/detail/stat_support.hpp>

#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {

std::string whatFieldTakes(const Field& field) {
  std::vector<std::string> parts{field.type->str()};
  if (std::isfinite(field.min)) parts.push_back(formatted("at least {}", field.min));
  if (std::isfinite(field.max)) parts.push_back(formatted("at most {}", field.max));
  if (!field.atMost.empty()) parts.push_back("at most " + field.atMost.str());
  for (const Choice& choice : field.choices) parts.push_back(Value(choice.name).str());
  if (field.type->shared) parts.emplace_back("shared");
  if (field.namesPrefab) parts.emplace_back("a prefab's name");
  if (field.missing != 0) parts.push_back(formatted("{} for an absent key", field.missing));
  if (field.required) parts.emplace_back("required");
  if (field.playOwns) parts.emplace_back("play owns it");
  return joined(parts, ", ");
}

std::vector<std::string> whatComponentDoes(const TypeInfo& type) {
  std::vector<std::string> notes;
  for (const HandlerInfo& handler : type.handlers) {
    notes.push_back(handler.pass ? formatted("Has a pass at {}.", handler.priority)
                                 : formatted("Handles `{}` at {}{}{}.", handler.keyword.view(), handler.priority,
                                             handler.hearsOthers() ? ", " + hearingOf(handler) : "",
                                             handler.always ? ", always" : ""));
  }
  for (const ModifierInfo& modifier : type.modifiers)
    notes.push_back(formatted("Modifies `{}` of {}.", statOf(modifier).view(),
                              scopeWords.at(static_cast<std::size_t>(modifier.of))));
  return notes;
}

std::string linkText(const Explanation::Link& link) {
  return formatted("{:6} {}{}{}{}", link.priority, plain(link.component.view()),
                   link.child.empty() ? "" : " of " + plain(link.child.view()),
                   link.handler->hearsOthers() ? formatted(" ({})", plain(hearingOf(*link.handler))) : "",
                   link.handler->always ? " (always)" : "");
}

}  // namespace rondel::detail
