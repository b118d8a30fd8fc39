#pragma once

#include <condition_variable>
#include <rondel/prefabs/detail/workspace.hpp>
#include <thread>

#include "lsp/connection.hpp"
#include "lsp/documents.hpp"

namespace rondel::detail::lsp {

/// Checks the files on a thread of its own, so that a completion need not wait for that, and tells the editor what has
/// changed. Edits that come during one check share the next.
class DiagnosticsThread {
 public:
  DiagnosticsThread(Workspace& workspace, Connection& connection);
  DiagnosticsThread(const DiagnosticsThread&) = delete;
  DiagnosticsThread& operator=(const DiagnosticsThread&) = delete;
  /// It first publishes what is due.
  ~DiagnosticsThread();

  /// Makes a change to the workspace, which gives the documents as they are afterwards, and asks for a check.
  void change(const std::function<Documents()>& work);
  /// Returns once all changes so far have their diagnostics.
  void wait();

 private:
  struct Published {
    std::string uri{};
    std::size_t edits = 0;
    std::vector<Problem> problems{};
  };

  void run();
  void publish(Problems problems);
  /// Tells the editor's log of what `work` throws.
  void attempt(const std::function<void()>& work);

  Workspace* workspace_;
  Connection* connection_;
  std::map<std::filesystem::path, Published> published_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Documents documents_;
  std::size_t asked_ = 0;
  std::size_t done_ = 0;
  bool isEnding_ = false;
  std::thread thread_;
};

}  // namespace rondel::detail::lsp
