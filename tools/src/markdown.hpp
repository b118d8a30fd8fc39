#pragma once

#include <string>
#include <string_view>

namespace rondel::detail {

/// Text that Markdown shows as it is, at the start of a line too, and of which a forge such as GitHub makes no mention,
/// link or emoji.
std::string escapeMarkdown(std::string_view text);
/// `escapeMarkdown`, but it keeps code spans, which docs are written with.
std::string escapeMarkdownDoc(std::string_view text);

}  // namespace rondel::detail
