#include "lsp/diagnostics_thread.hpp"

#include "lsp/answers.hpp"

namespace rondel::detail::lsp {

DiagnosticsThread::DiagnosticsThread(Workspace& workspace, Connection& connection)
    : workspace_(&workspace), connection_(&connection), thread_([this] { run(); }) {}

DiagnosticsThread::~DiagnosticsThread() {
  {
    const std::scoped_lock lock(mutex_);
    isEnding_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void DiagnosticsThread::change(const std::function<Documents()>& work) {
  const std::scoped_lock lock(mutex_);
  ++asked_;
  changed_.notify_all();
  documents_ = work();
}

void DiagnosticsThread::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return done_ == asked_; });
}

void DiagnosticsThread::attempt(const std::function<void()>& work) try { work(); } catch (const std::exception& error) {
  connection_->notify("window/logMessage", Value::Map{{"type", 1}, {"message", error.what()}});
}

void DiagnosticsThread::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return done_ != asked_ || isEnding_; });
    if (done_ == asked_) return;
    const std::size_t round = asked_;
    std::optional<Problems> problems;
    lock.unlock();
    attempt([&] { problems = workspace_->check(); });
    lock.lock();
    // Their ranges would not fit what has been typed meanwhile.
    if (round != asked_) continue;
    if (problems) attempt([&] { publish(*std::move(problems)); });
    done_ = round;
    changed_.notify_all();
    lock.unlock();
    attempt([this] { workspace_->catchUp(); });
    lock.lock();
  }
}

void DiagnosticsThread::publish(Problems problems) {
  for (const auto& entry : documents_.open) problems.try_emplace(entry.first);
  for (const auto& entry : published_) problems.try_emplace(entry.first);
  for (auto& [file, own] : problems) {
    const auto open = documents_.open.find(file);
    const bool isOpen = open != documents_.open.end();
    Published now{documents_.uriOf(file), isOpen ? open->second.edits : 0, std::move(own)};
    Published& before = published_[file];
    if (before.uri != now.uri && !before.problems.empty())
      connection_->notify("textDocument/publishDiagnostics",
                          Value::Map{{"uri", before.uri}, {"diagnostics", Value::List()}});
    if (before.uri != now.uri || before.edits != now.edits || before.problems != now.problems) {
      Value::List diagnostics;
      for (const Problem& problem : now.problems) diagnostics.push_back(diagnosticOf(problem));
      Value::Map params{{"uri", now.uri}, {"diagnostics", std::move(diagnostics)}};
      if (isOpen && open->second.version.isWhole()) params.emplace_back("version", open->second.version);
      connection_->notify("textDocument/publishDiagnostics", std::move(params));
    }
    before = std::move(now);
    if (!isOpen && before.problems.empty()) published_.erase(file);
  }
}

}  // namespace rondel::detail::lsp
