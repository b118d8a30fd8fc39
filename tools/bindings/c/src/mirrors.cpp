// Both ends of a mirror.

#include <rondel/mirror.hpp>

#include "online.hpp"
#include "turnover.hpp"
#include "values.hpp"

namespace rondel::c {
namespace {

struct HeldPublisher {
  static constexpr const char* kind = "publisher";
  HeldWorld* held;
  Publisher publisher;
};

struct HeldMirror {
  static constexpr const char* kind = "mirror";
  HeldWorld* held;
  Mirror mirror;
};

}  // namespace
}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelCreatePublisher(RondelWorld world, const RondelPublisherOptions* options, RondelPublisher* publisher) {
  const RondelPublisherOptions given = orDefaults(options);
  HostContext context(given.context, given.release);
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(publisher, "publisher");
    held.requireIdle();
    PublisherOptions how;
    for (const RondelKeyword keyword : arrayOf(given.events, given.eventCount, "events"))
      how.events.emplace_back(held.names->keywords[keyword.id].keyword);
    if (given.sees != nullptr) {
      how.sees = [&held, sees = given.sees, own = std::make_shared<HostContext>(std::move(context))](Entity entity) {
        const RondelEntity asked = handleToC(entity);
        bool isSeen = false;
        const HeldWorld::Callback callback(held);
        callback.check(sees(&asked, &isSeen, own->get()));
        return isSeen;
      };
    }
    publisher->id =
        addDependent(std::make_unique<HeldPublisher>(HeldPublisher{&held, Publisher(held.world, std::move(how))}));
  });
}

bool rondelFreePublisher(RondelPublisher publisher) { return freeDependent<HeldPublisher>(__func__, publisher.id); }

bool rondelPacket(RondelPublisher publisher, RondelBytes* packet) {
  return onDependent<HeldPublisher>(__func__, publisher.id, [&](HeldPublisher& own) {
    required(packet, "packet");
    own.held->requireIdle();
    *packet = giveBytes(own.publisher.packet());
  });
}

bool rondelAcknowledge(RondelPublisher publisher, const void* receipt, size_t size) {
  return onDependent<HeldPublisher>(__func__, publisher.id, [&](HeldPublisher& own) {
    own.held->requireIdle();
    own.publisher.acknowledge(bytesFromC(receipt, size, "receipt"));
  });
}

bool rondelCreateMirror(RondelWorld world, RondelMirror* mirror) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    required(mirror, "mirror");
    held.requireIdle();
    auto made = std::make_unique<HeldMirror>(HeldMirror{&held, Mirror(held.world)});
    made->mirror.onTurnover([&held](const Turnover& turnover) { tellTurnover(held, turnover); });
    mirror->id = addDependent(std::move(made));
  });
}

bool rondelFreeMirror(RondelMirror mirror) { return freeDependent<HeldMirror>(__func__, mirror.id); }

bool rondelApplyPacket(RondelMirror mirror, const void* packet, size_t size, RondelBytes* receipt) {
  return onDependent<HeldMirror>(__func__, mirror.id, [&](HeldMirror& own) {
    required(receipt, "receipt");
    own.held->requireIdle();
    // It may be a result of this thread's, which a callback's call would free.
    const std::span<const std::byte> given = bytesFromC(packet, size, "packet");
    *receipt = giveBytes(own.mirror.apply(std::vector(given.begin(), given.end())));
  });
}

bool rondelMirrorCue(RondelMirror mirror, const RondelCueSpec* cue) {
  return addCue<HeldMirror>(__func__, mirror.id, cue, [](HeldMirror& own, std::string_view keyword, auto function) {
    own.mirror.cue(keyword, std::move(function));
  });
}
