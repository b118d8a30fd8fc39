#include "online.hpp"

#include "values.hpp"

namespace rondel::c {

std::function<void(const Cue<>&)> cueFromC(HeldWorld& held, const RondelCueSpec& spec, HostContext context) {
  return [&held, run = required(spec.run, "a cue's run"),
          own = std::make_shared<HostContext>(std::move(context))](const Cue<>& cue) {
    Value::Map values;
    for (const Payload::Entry& entry : cue.values) values.emplace_back(entry.name.view(), entry.value);
    Results texts;
    const RondelCue given{cue.frame, cue.time, handleToC(cue.subject), texts.add(values), cue.stopped, cue.cancelled};
    const HeldWorld::Callback callback(held);
    callback.check(run(&given, own->get()));
  };
}

}  // namespace rondel::c
