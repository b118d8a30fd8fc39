#include "cli/console.hpp"

#include "format.hpp"

namespace rondel::detail {

void Console::show(std::span<const Diagnostic> diagnostics) {
  out.flush();
  for (const Diagnostic& diagnostic : diagnostics) {
    const auto [text, isNew] = shown_.insert(diagnostic.str(errTakesColor));
    if (isNew) err << *text;
  }
}

void Console::show(const std::exception& error) {
  if (const auto* load = dynamic_cast<const LoadError*>(&error)) {
    show(load->diagnostics());
  } else if (const auto* rule = dynamic_cast<const RuleError*>(&error)) {
    show({{Diagnostic{.where = rule->where(), .message = rule->reason()}}});
  } else {
    show({{Diagnostic{.message = dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "there is not enough memory"
                                                                                        : error.what()}}});
  }
}

std::string Console::verdict(std::string_view word, bool good) const {
  return outTakesColor ? formatted("\x1b[1;{}m{}\x1b[0m", good ? 32 : 31, word) : std::string(word);
}

}  // namespace rondel::detail
