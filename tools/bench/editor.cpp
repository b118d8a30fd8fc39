#include "editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace bench {

Editor::Editor(const std::string& text)
    : saved_(text), lastLine_(static_cast<std::size_t>(std::ranges::count(text, '\n'))) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  requests_ =
      popen(fmt::format("exec >/dev/fd/{}; echo $$; exec '{}' lsp '{}'", ends[1], RONDEL_PROGRAM, saved_.file.string())
                .c_str(),
            "w");
  close(ends[1]);
  answers_ = fdopen(ends[0], "r");
  if (requests_ == nullptr || std::fscanf(answers_, "%d", &process_) != 1)
    throw std::runtime_error("cannot start rondel lsp");
  send("initialize", "{}", true);
  send("textDocument/didOpen", fmt::format(R"({{"textDocument": {{"uri": "file://{}", "version": 1, "text": {}}}}})",
                                           saved_.file.string(), rondel::toJson(text)));
  waitFor("publishDiagnostics");
}

Editor::~Editor() {
  pclose(requests_);
  std::fclose(answers_);
}

void Editor::send(std::string_view method, const std::string& params, bool isRequest) {
  const std::string body =
      fmt::format(R"({{{}"method": "{}", "params": {}}})", isRequest ? R"("id": 1, )" : "", method, params);
  fmt::print(requests_, "Content-Length: {}\r\n\r\n{}", body.size(), body);
  std::fflush(requests_);
}

std::string Editor::waitFor(std::string_view words) {
  while (true) {
    std::size_t size = 0;
    if (std::fscanf(answers_, " Content-Length: %zu ", &size) != 1) throw std::runtime_error("rondel lsp has ended");
    std::string body(size, '\0');
    body.resize(std::fread(body.data(), 1, size, answers_));
    const bool isOlder = body.find("\"version\"") != std::string::npos &&
                         body.find(fmt::format("\"version\": {}}}", version_)) == std::string::npos;
    if (!isOlder && body.find(words) != std::string::npos) return body;
  }
}

void Editor::setLastLine(const std::string& text) {
  send("textDocument/didChange",
       fmt::format(
           R"({{"textDocument": {{"uri": "file://{0}", "version": {1}}}, "contentChanges": [{{"text": {3}, "range":
                        {{"start": {{"line": {2}, "character": 0}}, "end": {{"line": {2}, "character": 1000}}}}}}]}})",
           saved_.file.string(), ++version_, lastLine_, rondel::toJson(text)));
}

void Editor::renameAndWait(std::size_t number) {
  setLastLine(fmt::format(R"(, "new{}": {{"extends": "unit0", "abstract": "true"}}}}}})", number));
  if (waitFor("publishDiagnostics").find("leave out the quotes") == std::string::npos)
    throw std::runtime_error("the warning has not come");
}

std::string Editor::complete(std::size_t character) {
  send("textDocument/completion",
       fmt::format(R"({{"textDocument": {{"uri": "file://{}"}}, "position": {{"line": {}, "character": {}}}}})",
                   saved_.file.string(), lastLine_, character),
       true);
  return waitFor("isIncomplete");
}

std::size_t Editor::residentBytes() const {
  std::size_t pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process_)) >> pages >> pages;
  return pages * static_cast<std::size_t>(getpagesize());
}

}  // namespace bench
