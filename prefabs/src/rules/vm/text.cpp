#include "rules/vm/text.hpp"

#include <algorithm>
#include <cmath>
#include <rondel/core/detail/spelling.hpp>

#include "format.hpp"

namespace rondel::detail {

Text Codec<Text>::make(const Value& value) {
  if (value.kind() != Value::Kind::text || !Uninterned::isFreeText(value) || value.as<std::string_view>().empty())
    return {value.as<Symbol>()};
  struct Built {
    explicit Built(std::string_view text) : letters(text), name(letters) {}

    std::string letters;
    Name name;
  };
  auto built = std::make_shared<const Built>(value.as<std::string_view>());
  const Symbol symbol = Uninterned::symbolFor(built->name);
  return {symbol, std::move(built)};
}

namespace lang {

Cell joinTexts(const Call& call) { return call.arena().joined(call[0], call[1]); }

Cell textOfNumber(const Call& call) {
  const double number = call[0].number();
  if (!std::isfinite(number)) throw Fault("cannot write a number that is not finite");
  call.spend(20);
  return call.arena().text(formatted("{:.15g}", number + 0.0));  // Adding zero makes -0 plain.
}

std::string wholeKey(double number) {
  if (!(std::abs(number - std::round(number)) <= 1e-9))
    throw Fault(formatted("this table's keys are whole numbers, and {} is none: round it", number));
  return formatted("{:.17g}", std::round(number) + 0.0);
}

Cell keyOfNumber(const Call& call) { return call.arena().text(wholeKey(call[0].number())); }

Cell copyText(const Call& call) { return call.arena().text(call[0].text()); }

std::string faultOfChoice(const Field& field, std::string_view word) {
  if (std::ranges::any_of(field.choices, [&](const Choice& choice) { return choice.name == word; })) return {};
  std::vector<std::string_view> words;
  for (const Choice& choice : field.choices) words.push_back(choice.name.view());
  return formatted("{} is none of the choices of {}{}", quote(word), field.choicesName.view(),
                   spellingHint(word, words));
}

Cell requireChoices(const Call& call) {
  const bool isList = known(call.site.type).kind == Type::Kind::list;
  const auto& field = call.site.get<Field>();
  for (const Cell word : isList ? call[0].items() : call.arguments) {
    call.spend(field.choices.size());
    if (const std::string fault = faultOfChoice(field, word.text().view()); !fault.empty()) throw Fault(fault);
  }
  return call[0];
}

}  // namespace lang
}  // namespace rondel::detail
