// Runs random programs on the runtime and on a plain model of its rules, and compares all that either reports.

#include <iostream>

#include "model/plain_world.hpp"
#include "model/real_world.hpp"
#include "support/property.hpp"

using namespace model;
using test::Op;

namespace {

/// Takes instructions from one list, whether it is at the top or inside a handler, so handlers do all that a game does.
class Interpreter {
 public:
  Interpreter(Subject& subject, const std::vector<Op>& program) : subject_(&subject), program_(&program) {
    subject.onCall = [this](const Call& call) { handle(call); };
  }

  std::string run() {
    for (const unsigned components : {0x3fU, 0x3bfU, 0x0fU}) subject_->spawn(components);
    while (next_ < program_->size()) {
      attempt([&] { perform((*program_)[next_++], nullptr); });
      subject_->validate();
      for (int entity = 0; entity < subject_->spawnedSoFar(); ++entity) log_ += subject_->show(entity) + '\n';
    }
    return log_;
  }

 private:
  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const std::runtime_error&) {
      log_ += "caught\n";
    }
  }

  void handle(const Call& call) {
    log_ += call.who + " on " + std::to_string(call.entity) + (call.stopped ? " stopped" : "") + '\n';
    if (call.count != nullptr) ++*call.count;
    for (int left = next_ < program_->size() ? (*program_)[next_][3] % 3 : 0; left > 0 && next_ < program_->size();
         --left) {
      const Op op = (*program_)[next_++];
      if (op[3] > 200) {
        attempt([&] { perform(op, &call); });
      } else {
        perform(op, &call);
      }
    }
  }

  void perform(const Op& op, const Call* call) {
    act(op, call);
    subject_->validate();
  }

  void act(const Op& op, const Call* call) {
    // A handler mostly acts on its own entity, and the game on a recent one, which is likely to be alive.
    const int count = subject_->spawnedSoFar();
    const int entity = call != nullptr && op[1] % 4 != 0 ? call->entity : count - 1 - op[1] / 4 % std::min(count, 5);
    const std::size_t kind = op[2] % (op[2] > 128 ? kinds.size() : 4);
    const std::string keyword = op[2] % 4 == 0 ? "pong" : "ping";
    const int verb = op[0] % 37;
    if (verb < 9) log_ += "stopped by " + subject_->dispatch(entity, keyword) + '\n';
    if (verb >= 9 && verb < 13) subject_->queue(entity, keyword);
    // No two durations end at once, as the model knows no slots to order them by.
    const double seconds = 1 + op[3] % 2 - 1.0 / static_cast<double>(next_ + 2);
    if (verb >= 13 && verb < 17)
      subject_->attach(entity, kind, op[3], verb < 15 ? std::optional(seconds) : std::nullopt);
    if (verb == 32 || verb == 33) subject_->move(entity, kind, (op[3] % 5 - 2) * 5);
    if (verb >= 17 && verb < 20) log_ += subject_->remove(entity, kind) ? "removed\n" : "absent\n";
    if (verb >= 20) performRarer(verb, op, entity, call);
  }

  void performRarer(int verb, const Op& op, int entity, const Call* call) {
    if (verb < 22) subject_->spawn((op[1] * 4U + op[2]) | op[3] % 16U);
    if (verb == 22) subject_->destroy(entity);
    if (verb == 23 || verb == 24 || verb == 34)
      subject_->listen(verb == 34 ? everyone : entity, kinds.at(op[2] % kinds.size()).keyword, (op[3] % 5 - 2) * 5,
                       op[3] % 7 == 0, listeners_++);
    if (verb == 25) log_ += subject_->unlisten(listeners_ - 1 - op[2] % 3) ? "unlistened\n" : "absent\n";
    if ((verb == 26 || verb == 27) && call != nullptr) call->stop();
    if (verb == 28) subject_->stopOn(entity);
    if (verb == 29) throw std::runtime_error("planned");
    if (verb == 30) subject_->save();
    if (verb == 31) subject_->restore();
    if (verb >= 35) subject_->update();
  }

  Subject* subject_;
  const std::vector<Op>* program_;
  std::size_t next_ = 0;
  int listeners_ = 0;
  std::string log_;
};

}  // namespace

TEST_CASE("the runtime does what a plain model of its rules does") {
  std::size_t operations = 0;
  test::forAllPrograms("runtime equals model", [&](const std::vector<Op>& program) {
    RealWorld real(static_cast<RealWorld::Setting>(program.size() % 3));
    PlainWorld plain;
    RC_ASSERT(Interpreter(real, program).run() == Interpreter(plain, program).run());
    operations += program.size();
  });
  std::cout << operations << " operations\n";
}
