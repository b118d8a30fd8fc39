#include "lsp/server.hpp"

#include <rondel/prefabs/detail/text.hpp>

#include "lsp/answers.hpp"
#include "lsp/diagnostics_thread.hpp"

namespace rondel::detail {
namespace lsp {
namespace {

class Server {
 public:
  Server(const Registry& registry, Paths paths, std::istream& in, std::ostream& out)
      : paths_(std::move(paths)), connection_(in, out), workspace_(registry), diagnostics_(workspace_, connection_) {}

  bool run() {
    while (!hasExited_) {
      // Empty for a notification, which gets no answer. Null for a message that is not understood.
      std::optional<Value> id = Value();
      try {
        const std::optional<Value> message = connection_.receive();
        if (!message) break;
        take(*message, id);
      } catch (const ProtocolError& error) {
        refuse(id, error.code, error.what());
      } catch (const std::exception& error) {
        refuse(id, ErrorCode::requestFailed, error.what());
      }
    }
    return isShutDown_;
  }

 private:
  using Map = Value::Map;
  using Kind = Value::Kind;

  void refuse(const std::optional<Value>& id, ErrorCode code, const char* message) {
    if (!id) return connection_.notify("window/logMessage", Map{{"type", 1}, {"message", message}});
    connection_.send({{"id", *id}, {"error", Map{{"code", static_cast<int>(code)}, {"message", message}}}});
  }

  void take(const Value& message, std::optional<Value>& id) {
    const Value& given = valueAt(message, {"id"});
    const Value& method = valueAt(message, {"method"});
    if (given.kind() == Kind::number || given.kind() == Kind::text) id = given;
    if (method.kind() != Kind::text) {
      const bool isResponse =
          message.kind() == Kind::map && (message.find("result") != nullptr || message.find("error") != nullptr);
      if (isResponse) return;
      throw ProtocolError(ErrorCode::invalidRequest, "a message must be an object with a \"method\"");
    }
    if (message.find("id") != nullptr) {
      if (id->isNull()) throw ProtocolError(ErrorCode::invalidRequest, "a request's \"id\" must be a number or text");
      return connection_.send(
          {{"id", *id}, {"result", request(method.as<std::string_view>(), valueAt(message, {"params"}))}});
    }
    id.reset();
    hasExited_ = method == "exit";
    if (answers_ && !isShutDown_) notification(method.as<std::string_view>(), valueAt(message, {"params"}));
  }

  Value request(std::string_view method, const Value& params) {
    if (isShutDown_) throw ProtocolError(ErrorCode::invalidRequest, "the server has been shut down");
    if (method == "initialize") return initialize(params);
    if (!answers_) throw ProtocolError(ErrorCode::serverNotInitialized, "\"initialize\" must come first");
    if (method != "textDocument/completion") diagnostics_.wait();
    isShutDown_ = method == "shutdown";
    return isShutDown_ ? Value() : answers_->answer(method, params);
  }

  Value initialize(const Value& params) {
    if (answers_) throw ProtocolError(ErrorCode::invalidRequest, "the server has been initialized already");
    addFolders(valueAt(params, {"workspaceFolders"}));
    if (documents_.folders.empty()) addFolders(Value::List{Map{{"uri", valueAt(params, {"rootUri"})}}});
    useFolders();
    watchesFiles_ =
        valueAt(params, {"capabilities", "workspace", "didChangeWatchedFiles", "dynamicRegistration"}) == true;
    answers_.emplace(workspace_, documents_, connection_, params);

    constexpr int byRanges = 2;
    Map capabilities = Answers::capabilities();
    capabilities.emplace_back("textDocumentSync", Map{{"openClose", true}, {"change", byRanges}, {"save", true}});
    capabilities.emplace_back("workspace",
                              Map{{"workspaceFolders", Map{{"supported", true}, {"changeNotifications", true}}}});
    return Map{{"capabilities", capabilities}, {"serverInfo", Map{{"name", "rondel"}}}};
  }

  void addFolders(const Value& list) {
    for (const Value& folder : list.kind() == Kind::list ? list.items() : Value::List()) {
      const Value& uri = valueAt(folder, {"uri"});
      const std::filesystem::path path = uri.kind() == Kind::text ? Documents::fileOf(uri.as<std::string_view>()) : "";
      if (!path.empty()) documents_.folders[path] = uri.as<std::string>();
    }
  }

  void useFolders() {
    Paths folders;
    for (const auto& entry : documents_.folders) folders.push_back(entry.first);
    if (paths_.empty()) return workspace_.setFolders(folders);
    workspace_.setPaths(paths_);
  }

  void changeFolders(const Value& params) {
    for (const Value& folder : valueAt(params, {"event", "removed"}).items())
      documents_.folders.erase(Documents::fileOf(required(folder, {"uri"}, Kind::text).as<std::string_view>()));
    addFolders(valueAt(params, {"event", "added"}));
    useFolders();
  }

  void askToWatchFiles() {
    const Map options{{"watchers", Value::List{Map{{"globPattern", "**/*.{json,rules,csv,tsv}"}}}}};
    const Map registration{
        {"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}, {"registerOptions", options}};
    connection_.send({{"id", "watch"},
                      {"method", "client/registerCapability"},
                      {"params", Map{{"registrations", Value::List{registration}}}}});
  }

  void changeDocument(std::string_view what, const Value& params) {
    const auto uri = required(params, {"textDocument", "uri"}, Kind::text).as<std::string>();
    const std::filesystem::path file = Documents::fileOf(uri);
    if (file.empty() || what == "didSave") return;
    if (what == "didClose") {
      documents_.open.erase(file);
      return workspace_.close(file);
    }
    if (what == "didOpen")
      workspace_.setText(file, required(params, {"textDocument", "text"}, Kind::text).as<std::string>());
    for (const Value& change :
         what == "didChange" ? required(params, {"contentChanges"}, Kind::list).items() : Value::List()) {
      const auto text = required(change, {"text"}, Kind::text).as<std::string_view>();
      if (const Value& range = valueAt(change, {"range"}); !range.isNull()) {
        workspace_.edit(file, rangeFrom(range), text);
      } else {
        workspace_.setText(file, std::string(text));
      }
    }
    documents_.open[file] = {uri, valueAt(params, {"textDocument", "version"}), ++edits_};
  }

  void notification(std::string_view method, const Value& params) {
    constexpr std::string_view ofDocument = "textDocument/did";
    const bool isOfDocument = method.starts_with(ofDocument);
    if (!isOfDocument && method != "initialized" && !method.starts_with("workspace/did")) return;
    if (method == "initialized" && watchesFiles_) askToWatchFiles();
    diagnostics_.change([&] {
      if (method != "textDocument/didChange") workspace_.rescan();
      if (method == "workspace/didChangeWorkspaceFolders") changeFolders(params);
      if (isOfDocument) changeDocument(method.substr(method.find('/') + 1), params);
      return documents_;
    });
  }

  Paths paths_;
  Connection connection_;
  Workspace workspace_;
  Documents documents_;
  /// Empty before `initialize`.
  std::optional<Answers> answers_;
  std::size_t edits_ = 0;
  bool watchesFiles_ = false;
  bool isShutDown_ = false;
  bool hasExited_ = false;
  DiagnosticsThread diagnostics_;
};

}  // namespace
}  // namespace lsp

bool serveEditor(const Registry& registry, const Paths& paths, std::istream& in, std::ostream& out) {
  return lsp::Server(registry, paths, in, out).run();
}

}  // namespace rondel::detail
