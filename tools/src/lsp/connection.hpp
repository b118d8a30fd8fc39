#pragma once

#include <iosfwd>
#include <mutex>
#include <optional>
#include <rondel/core/error.hpp>
#include <rondel/core/value.hpp>

namespace rondel::detail::lsp {

/// The codes of JSON-RPC, and those that the Language Server Protocol adds.
enum class ErrorCode : std::int32_t {
  parseError = -32700,
  invalidRequest = -32600,
  methodNotFound = -32601,
  invalidParams = -32602,
  serverNotInitialized = -32002,
  requestFailed = -32803,
};

class ProtocolError : public Error {
 public:
  ProtocolError(ErrorCode kind, const std::string& message) : Error(message), code(kind) {}

  ErrorCode code;
};

/// JSON-RPC messages, each behind a Content-Length header. Any thread may send.
class Connection {
 public:
  Connection(std::istream& in, std::ostream& out);

  /// Empty at the end of the input. Throws `ProtocolError` for what is no message, and the next call goes on after
  /// that.
  std::optional<Value> receive();

  void notify(std::string_view method, Value params) { send({{"method", method}, {"params", std::move(params)}}); }
  void send(Value::Map message);

 private:
  std::optional<std::string> headerLine();

  std::istream* in_;
  std::ostream* out_;
  std::mutex sending_;
};

/// What lies under these keys, one inside the other, or else null.
const Value& valueAt(const Value& value, std::initializer_list<std::string_view> keys);
/// `valueAt`, but it throws `ProtocolError` unless that is of this kind.
const Value& required(const Value& value, std::initializer_list<std::string_view> keys, Value::Kind kind);

}  // namespace rondel::detail::lsp
