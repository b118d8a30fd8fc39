
#include <cmath>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"
#include "letters.hpp"

namespace rondel {
namespace {

void writeText(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const char32_t letter = detail::takeLetter(text).value_or(U'\ufffd');
    if (letter == '\n') {
      out += "\\n";
    } else if (detail::isControl(letter)) {
      out += formatted("\\u{:04x}", static_cast<unsigned>(letter));
    } else {
      if (letter == '"' || letter == '\\') out += '\\';
      detail::appendLetter(out, letter);
    }
  }
  out += '"';
}

void writeNumber(std::string& out, const Value& value) {
  const auto number = value.as<double>();
  if (std::isnan(number)) {
    out += "\"NaN\"";
  } else if (std::isinf(number)) {
    out += number > 0 ? "\"Infinity\"" : "\"-Infinity\"";
  } else {
    out += number == 0 && std::signbit(number) ? "-0.0" : value.str();
  }
}

class Writer {
 public:
  explicit Writer(int expand) : expand_(expand) {}

  void write(const Value& value, int depth) {
    switch (value.kind()) {
      case Value::Kind::number:
        writeNumber(out, value);
        break;
      case Value::Kind::text:
        writeText(out, value.as<std::string_view>());
        break;
      case Value::Kind::entity:
        out += value.as<Handle>() ? '"' + value.str() + '"' : "null";
        break;
      case Value::Kind::list:
        writeAll("[]", value.items(), depth, [&](const Value& item) { write(item, depth + 1); });
        break;
      case Value::Kind::map:
        writeAll("{}", value.entries(), depth, [&](const auto& entry) {
          writeText(out, entry.first);
          out += ": ";
          write(entry.second, depth + 1);
        });
        break;
      default:
        out += value.str();
    }
  }

  std::string out;

 private:
  void breakLine(int depth) { out.append("\n").append(2 * static_cast<std::size_t>(depth), ' '); }

  template <class Items, class WriteItem>
  void writeAll(std::string_view brackets, const Items& items, int depth, WriteItem writeItem) {
    const bool expanded = depth < expand_ && !items.empty();
    out += brackets.front();
    for (const auto& item : items) {
      if (&item != items.data()) out += expanded ? "," : ", ";
      if (expanded) breakLine(depth + 1);
      writeItem(item);
    }
    if (expanded) breakLine(depth);
    out += brackets.back();
  }

  int expand_;
};

}  // namespace

std::string toJson(const Value& value, int expand) {
  Writer writer(expand);
  writer.write(value, 0);
  return std::move(writer.out);
}

}  // namespace rondel
