#pragma once

#include <rondel/prefabs/detail/workspace.hpp>

#include "lsp/connection.hpp"
#include "lsp/documents.hpp"

namespace rondel::detail::lsp {

/// Answers the requests that are about one document, in the forms that the editor has said that it takes.
class Answers {
 public:
  /// `initialize` is the parameters of that request.
  Answers(Workspace& workspace, const Documents& documents, Connection& connection, Value initialize)
      : workspace_(&workspace), documents_(&documents), connection_(&connection), initialize_(std::move(initialize)) {}

  /// What `initialize` is to say of them.
  static Value::Map capabilities();
  /// Throws `ProtocolError` for an unknown method.
  Value answer(std::string_view method, const Value& params);

 private:
  using File = std::filesystem::path;

  Value completion(const File& file, const Value& params);
  Value hover(const File& file, const Value& params);
  Value definition(const File& file, const Value& params);
  Value references(const File& file, const Value& params);
  Value documentSymbol(const File& file, const Value& params);
  Value codeAction(const File& file, const Value& params);
  Value prepareRename(const File& file, const Value& params);
  Value rename(const File& file, const Value& params);

  [[nodiscard]] const Value& capability(std::initializer_list<std::string_view> keys) const;
  [[nodiscard]] Value locationsOf(const std::vector<FileRange>& ranges) const;
  [[nodiscard]] Value::Map workspaceEdit(const std::map<File, Value::List>& edits) const;

  Workspace* workspace_;
  const Documents* documents_;
  Connection* connection_;
  Value initialize_;
};

TextRange rangeFrom(const Value& range);
Value diagnosticOf(const Problem& problem);

}  // namespace rondel::detail::lsp
