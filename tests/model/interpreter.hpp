#pragma once

#include <algorithm>
#include <stdexcept>

#include "model/subject.hpp"
#include "support/property.hpp"

namespace model {

using test::Op;

/// Takes instructions from one list, whether it is at the top or inside a handler, so handlers do all that a game does.
class Interpreter {
 public:
  Interpreter(Subject& subject, const std::vector<Op>& program) : subject_(&subject), program_(&program) {
    subject.onCall = [this](const Call& call) { handle(call); };
  }

  std::string run() {
    begin();
    return runTo(program_->size());
  }

  void begin() {
    // One program in three leaves families and stats out, so that the quickest ways are taken too.
    for (const unsigned components : {0x3fU, 0x3bfU, 0x0fU})
      subject_->spawn(components | (isPlain() ? 0 : 0x400'5c00U), {1, 100, 100, 10}, nobody, {});
  }

  /// Gives all that has been reported so far.
  std::string runTo(std::size_t end) {
    for (end_ = end; next_ < end_;) {
      log_ += fmt::format("op {}\n", (*program_)[next_][0]);
      attempt([&] { perform((*program_)[next_++], nullptr); });
      if (const Op& op = (*program_)[next_ - 1]; depth_ == 0 && (op[1] + op[3]) % 7 == 0)
        subject_->roundTrip(op[2] % 4 == 0);
      subject_->validate();
      for (int entity = 0; entity < subject_->spawnedSoFar(); ++entity) log_ += subject_->show(entity) + '\n';
    }
    return log_;
  }

  /// What `runTo` would give, from within a preview.
  std::string previewTo(std::size_t end, const std::function<void()>& last) {
    std::string log;
    aside([&] {
      log = runTo(end);
      last();
    });
    return log;
  }

  /// Whether to preview other parts of the program now and then, also in handlers and in previews.
  bool previews = false;
  /// Whether to leave out what a preview does otherwise by design: listeners from before it, saves and restores.
  bool avoidsOutsiders = false;

 private:
  void aside(const std::function<void()>& body) {
    const auto before = std::tuple(next_, end_, listeners_, log_, depth_++);
    subject_->preview(body);
    std::tie(next_, end_, listeners_, log_, depth_) = before;
    subject_->validate();
  }

  void previewSome(const Op& op) {
    aside([&] {
      next_ = (op[1] * 7U + op[2]) % program_->size();
      const std::size_t end = std::min(program_->size(), next_ + 1 + op[3] % 16);
      if (op[3] % 3 != 0) runTo(end);
      // These let an exception leave the preview.
      for (end_ = end; next_ < end_;) perform((*program_)[next_++], nullptr);
    });
  }

  [[nodiscard]] bool isPlain() const { return program_->size() / 3 % 3 == 0; }
  [[nodiscard]] int recent(int choice) const {
    return subject_->spawnedSoFar() - 1 - choice % std::min(subject_->spawnedSoFar(), 6);
  }
  [[nodiscard]] int other(const Op& op) const { return op[2] % 7 == 6 ? nobody : recent(op[2] % 7); }
  [[nodiscard]] std::size_t kindCount() const { return isPlain() ? 10 : kinds.size(); }
  static Pool poolOf(const Op& op) {
    return {op[2] % 5 - 1.0, 50.5 + op[3], op[3] % 2 == 0 ? 50.5 + op[3] : op[2] % 50, op[1] / 7.0};
  }

  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const std::runtime_error&) {
      log_ += "caught\n";
    }
  }

  void handle(const Call& call) {
    log_ += call.who + " on " +
            fmt::format("{} hears {} {}{}\n", call.entity, call.subject, call.detail, call.stopped ? " stopped" : "");
    call.bump();
    for (int left = next_ < end_ ? (*program_)[next_][3] % 3 : 0; left > 0 && next_ < end_; --left) {
      const Op op = (*program_)[next_++];
      if (op[3] > 200) {
        attempt([&] { perform(op, &call); });
      } else {
        perform(op, &call);
      }
    }
  }

  void perform(const Op& op, const Call* call) {
    if (previews && depth_ < 2 && (op[1] ^ op[2]) % 5 == 0) previewSome(op);
    act(op, call);
    subject_->validate();
  }

  void act(const Op& op, const Call* call) {
    // A handler mostly acts on its own entity, and the game on a recent one, which is likely to be alive.
    const int entity = call != nullptr && op[1] % 4 != 0 ? call->entity : recent(op[1] / 4);
    const std::size_t kind = op[2] % (op[2] > 64 ? kindCount() : 4);
    const std::string keyword = op[2] % 4 == 0 ? "pong" : "ping";
    const int verb = op[0] % (isPlain() ? 37 : 63);
    const bool listens = verb == 23 || verb == 24 || verb == 34;
    if (avoidsOutsiders && (verb == 30 || verb == 31 || (listens && end_ < program_->size()))) return;
    if (verb >= 37) return performAmongMany(verb - 37, op, entity);
    if (verb < 9) log_ += "stopped by " + subject_->dispatch(entity, keyword, recent(op[3])) + '\n';
    if (verb >= 9 && verb < 13) subject_->queue(entity, keyword);
    // No two durations end at once, as the model knows no slots to order them by.
    const double seconds = 1 + op[3] % 2 - 1.0 / static_cast<double>(next_ + 2);
    if (verb >= 13 && verb < 17)
      subject_->attach(entity, kind, op[3], verb < 15 ? std::optional(seconds) : std::nullopt);
    if ((verb == 32 || verb == 33) && kind < cppKinds) subject_->move(entity, kind, (op[3] % 5 - 2) * 5);
    if (verb >= 17 && verb < 20) log_ += subject_->remove(entity, kind) ? "removed\n" : "absent\n";
    if (verb >= 20) performRarer(verb, op, entity, call);
  }

  void performRarer(int verb, const Op& op, int entity, const Call* call) {
    if (verb < 22) subject_->spawn(((op[1] * 4U + op[2]) | op[3] % 16U) % 1024, poolOf(op), nobody, {});
    if (verb == 22) subject_->destroy(entity);
    if (verb == 23 || verb == 24 || verb == 34) {
      const Kind& like = kinds.at(op[2] % std::min(kindCount(), cppKinds));
      subject_->listen(verb == 34 ? everyone : entity,
                       {"listener", like.keyword, (op[3] % 5 - 2) * 5, op[3] % 7 == 0, verb == 34 ? Of::any : like.of,
                        verb != 34 && like.asSource},
                       listeners_++);
    }
    if (verb == 25) log_ += subject_->unlisten(listeners_ - 1 - op[2] % 3) ? "unlistened\n" : "absent\n";
    if ((verb == 26 || verb == 27) && call != nullptr) call->stop();
    if (verb == 28) subject_->stopOn(entity);
    if (verb == 29) throw std::runtime_error("planned");
    if (verb == 30) subject_->save();
    if (verb == 31) subject_->restore();
    if (verb >= 35) subject_->update();
  }

  void performAmongMany(int verb, const Op& op, int entity) {
    // Each kind with a chance of one in four.
    const unsigned mixed = (op[1] + op[2] * 256U + op[3] * 65'536U) * 2'654'435'761U;
    const unsigned components = mixed & mixed * 40'503U >> 3U;
    if (verb < 5)
      subject_->spawn(components, poolOf(op), other(op), verb < 2 ? std::optional(~mixed & mixed >> 5U) : std::nullopt);
    if (verb >= 5 && verb < 10)
      subject_->setParent(entity, other(op), op[3] % 2 == 0 ? std::optional(op[3] / 2 % 3U) : std::nullopt);
    if (verb == 10) subject_->destroyAfter(entity, op[3] % 12 / 4.0);
    if (verb == 11) subject_->setPool(entity, op[3] % 3 != 0 ? std::optional(poolOf(op)) : std::nullopt);
    if (verb >= 12 && verb < 15) subject_->assign(entity, static_cast<Stat>(op[2] % 4), 1 + op[3]);
    if (verb == 15) subject_->nudgeSpeed(entity, 1 + op[3] / 3.0);
    if (verb >= 16 && verb < 21)
      log_ += std::to_string(subject_->apply(entity, (program_->size() + op[3] % 2U) % spells.size(), op[2] % 3)) +
              " applied\n";
    if (verb == 21) subject_->dispatch(entity, "turnEnded", nobody);
    if (verb >= 22 && verb < 25)
      subject_->attach(entity, cppKinds - 1 + op[2] % (kinds.size() - cppKinds + 1), op[3], {});
    if (verb == 25) subject_->update();
  }

  Subject* subject_;
  const std::vector<Op>* program_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  int depth_ = 0;
  int listeners_ = 0;
  std::string log_;
};

}  // namespace model
