#include "host_calls.hpp"

#include <cmath>
#include <rondel/core/detail/rule_support.hpp>
#include <rondel/core/detail/stat_support.hpp>

#include "format.hpp"
#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

/// The C interface's side of a world, for as long as a callback runs. A world that Rondel has made has one only so
/// long.
class Hosted {
 public:
  Hosted(detail::WorldView& view, const HostCode& code) : held_(static_cast<HeldWorld*>(view.host)) {
    if (held_ == nullptr) [[unlikely]] {
      borrow(view, code);
    }
  }
  Hosted(const Hosted&) = delete;
  Hosted& operator=(const Hosted&) = delete;
  ~Hosted() {
    if (isBorrowed_) worlds.take(held_->id.id);
  }

  HeldWorld& operator*() const { return *held_; }

 private:
  RONDEL_COLD void borrow(detail::WorldView& view, const HostCode& code) {
    std::shared_ptr<LoadedFiles> library = code.library.lock();
    if (!library) throw Error("this component's library has been freed, with all its worlds");
    held_ = &HeldWorld::enter(std::make_unique<HeldWorld>(std::move(library), *view.owner));
    isBorrowed_ = true;
  }

  HeldWorld* held_;
  bool isBorrowed_ = false;
};

/// The callback that is running, which must have that member.
template <class T>
T& running(const HeldWorld& held, T* HeldWorld::Callback::* member, const char* what) {
  if (held.innermost == nullptr || held.innermost->*member == nullptr)
    throw Error(formatted("this is only for {} that is running", what));
  return *(held.innermost->*member);
}

}  // namespace

void throwNoType(std::int32_t type) {
  throw Error(formatted("the type {} is none of the RONDEL_TYPE constants that can stand here", type));
}

void runHostHandler(void* component, void* payload, detail::Frame& frame) {
  const HandlerInfo& handler = *frame.step->handler;
  const auto& host = *static_cast<const HostHandler*>(handler.context.get());
  const Hosted world(*frame.world, *host.code);
  const Event<> heard(frame, frame.holder);
  HeldWorld::Callback callback(*world);
  const RondelEvent event = callback.start(heard, handler.keyword, payload);
  host.numbers.push(component, (*world).numbersBefore);
  const char* failure = nullptr;
  try {
    failure = host.run(component, &event, host.context);
  } catch (...) {
    host.numbers.settle(component, (*world).numbersBefore);
    throw;
  }
  const Symbol notFinite = host.numbers.settle(component, (*world).numbersBefore);
  callback.check(failure);
  if (!notFinite.empty())
    throw Error(formatted("a handler of {} has given {} a number that is not finite", frame.step->storage->name.view(),
                          notFinite.view()));
}

void runHostModifier(const detail::ModifierInfo& info, const void* component, Entity holder, Entity subject,
                     detail::Contribution& into) {
  const auto& host = *static_cast<const HostModifier*>(info.context.get());
  const Hosted world(detail::viewOf(holder.world()), *host.code);
  HeldWorld::Callback callback(*world);
  callback.terms = &into;
  callback.isPure = true;
  const RondelModifying call{(*world).id, handleToC(holder), handleToC(subject)};
  callback.check(host.run(component, &call, host.context));
}

void runHostFunction(detail::NativeCall& call) {
  const auto& host = *static_cast<const HostFunction*>(call.context);
  Results texts;
  std::vector<RondelValue> arguments;
  for (const std::int32_t type : host.parameters) {
    arguments.push_back(texts.add(withPassed(type, [&]<class T>(T taken) {
      call.take(&taken);
      return detail::fieldType<T>.code.read(&taken);
    })));
  }
  const Hosted world(*call.world, *host.code);
  HeldWorld::Callback callback(*world);
  std::optional<Value> result;
  callback.result = &result;
  callback.isPure = host.isPure;
  const RondelCall given{(*world).id, arguments.data(), arguments.size()};
  callback.check(host.run(&given, host.context));
  if (host.result == RONDEL_TYPE_NONE) return;
  if (!result) throw Error("it has given no result");
  withPassed(host.result, [&]<class T>(T typed) {
    Field{{}, "its result", &detail::fieldType<T>}.write(&typed, *result);
    call.give(&typed);
  });
}

}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelAddTerm(RondelWorld world, const char* term, double amount) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    running(held, &HeldWorld::Callback::terms, "a modifier").add(textFromC(term, "term"), amount);
  });
}

bool rondelSetModifierKey(RondelWorld world, RondelValue key) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    if (key.kind == RONDEL_LIST || key.kind == RONDEL_MAP) throw Error("a key must be text, a number or an entity");
    running(held, &HeldWorld::Callback::terms, "a modifier").key = valueFromC(key);
  });
}

bool rondelReturn(RondelWorld world, RondelValue result) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    running(held, &HeldWorld::Callback::result, "a function") = valueFromC(result);
  });
}
