#include "lsp/connection.hpp"

#include <istream>
#include <ostream>
#include <rondel/prefabs/detail/numbers.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/files.hpp>

#include "format.hpp"

namespace rondel::detail::lsp {
namespace {

/// The largest file fits, with its escapes.
constexpr std::size_t largestMessage = 4 * largestFile;
/// Of a longer line only the end is kept, where the next header may be.
constexpr std::size_t longestHeader = 1024;

}  // namespace

Connection::Connection(std::istream& in, std::ostream& out) : in_(&in), out_(&out) {
  in.tie(nullptr);  // Or reading would flush the output, while another thread writes to it.
}

std::optional<std::string> Connection::headerLine() {
  std::string line;
  for (char letter = 0; in_->get(letter);) {
    if (letter == '\n') return line;
    if (line.size() == 2 * longestHeader) line.erase(0, longestHeader);
    if (letter != '\r') line += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return std::nullopt;
}

std::optional<Value> Connection::receive() {
  constexpr std::string_view label = "content-length:";
  std::optional<std::string> length;
  // After a wrong length, what is left of that message stands before the next one's header.
  for (std::optional<std::string> line = headerLine(); !line || !line->empty() || !length; line = headerLine()) {
    if (!line) return std::nullopt;
    if (const std::size_t at = line->rfind(label); at != std::string::npos) length = line->substr(at + label.size());
  }
  std::erase(*length, ' ');
  const std::optional<std::size_t> size = parseExactly<std::size_t>(*length);
  if (!size || *size > largestMessage)
    throw ProtocolError(
        ErrorCode::parseError,
        formatted("Content-Length must be a number of bytes, up to the limit of {} MiB", largestMessage >> 20U));
  std::string body(*size, '\0');
  if (!in_->read(body.data(), static_cast<std::streamsize>(body.size()))) return std::nullopt;
  try {
    return parseJson(std::move(body), "the message");
  } catch (const LoadError& error) {
    throw ProtocolError(ErrorCode::parseError, "the message is not JSON: " + error.diagnostics().front().message);
  }
}

void Connection::send(Value::Map message) {
  message.emplace(message.begin(), "jsonrpc", "2.0");
  const std::string body = toJson(std::move(message));
  const std::scoped_lock lock(sending_);
  *out_ << formatted("Content-Length: {}\r\n\r\n{}", body.size(), body) << std::flush;
}

const Value& valueAt(const Value& value, std::initializer_list<std::string_view> keys) {
  static const Value none;
  const Value* found = &value;
  for (const std::string_view key : keys) {
    found = found->kind() == Value::Kind::map ? found->find(key) : nullptr;
    if (found == nullptr) return none;
  }
  return *found;
}

const Value& required(const Value& value, std::initializer_list<std::string_view> keys, Value::Kind kind) {
  const Value& found = valueAt(value, keys);
  if (found.kind() != kind)
    throw ProtocolError(ErrorCode::invalidParams, formatted("{} is missing, or of the wrong type", joined(keys, ".")));
  return found;
}

}  // namespace rondel::detail::lsp
