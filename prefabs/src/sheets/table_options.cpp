#include "sheets/sheets.hpp"
#include "text/unicode.hpp"

namespace rondel::detail {

bool namesSheet(Json table) {
  return table.isText() ? isSheet(pathFromText(table.text())) : static_cast<bool>(memberLike(table, "$sheet"));
}

TableOptions readTableOptions(Json table, const Reader& reader) {
  if (table.isText()) return {table};
  const auto [file, key, skip, text, empty, patch, doc] =
      reader.keys(table, "a sheet's options", "$sheet", "key", "skip", "text", "empty", "patch", "doc");
  TableOptions options{.file = file,
                       .keys = reader.texts(key, "\"key\""),
                       .texts = reader.texts(text, "\"text\""),
                       .skip = reader.whole(skip, "\"skip\"", 0, 1'000'000).value_or(0).as<std::size_t>(),
                       .isPatch = reader.boolean(patch, "\"patch\"").value_or(false),
                       .isLong = true};
  if (reader.text(file, "\"$sheet\"") && (file.text().empty() || file.text().find('\0') != std::string_view::npos))
    reader.mismatch(file, "\"$sheet\"", "the name of a CSV or TSV file");
  constexpr std::size_t mostKeys = 16;
  if (options.keys.size() > mostKeys) reader.mismatch(key, "\"key\"", "up to 16 columns");
  for (const Json mark : reader.texts(empty, "\"empty\"")) options.emptyMarks.emplace(trimmed(mark.text()));
  return options;
}

}  // namespace rondel::detail
