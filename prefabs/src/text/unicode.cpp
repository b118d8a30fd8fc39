#include "text/unicode.hpp"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <rondel/prefabs/detail/text.hpp>

#include "letters.hpp"

namespace rondel::detail {

using namespace std::string_view_literals;

std::string_view trimmed(std::string_view text) {
  constexpr std::array spaces{" "sv, "\t"sv, "\n"sv, "\r"sv, "\u00a0"sv, "\u3000"sv, "\u200b"sv, "\ufeff"sv};
  const auto isVisible = [](char byte) { return byte > ' ' && byte <= '~'; };
  for (std::size_t before = 0; !text.empty() && before != text.size();) {
    if (isVisible(text.front()) && isVisible(text.back())) break;
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  text = trimmed(text);
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &result,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, decltype(&std::free)> owner(result, &std::free);
  if (size == UTF8PROC_ERROR_INVALIDUTF8) return folded(validUtf8(text));
  if (size < 0) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(result), static_cast<std::size_t>(size)};
}

std::size_t widthOf(std::string_view text) {
  std::size_t cells = 0;
  while (!text.empty())
    cells +=
        static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(takeLetter(text).value_or(U'?'))));
  return cells;
}

}  // namespace rondel::detail
