// What keeps a world's state or its history: saves, snapshots, traces and recordings.

#include <rondel/prefabs/save_file.hpp>

#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

struct HeldSnapshot {
  static constexpr const char* kind = "snapshot";
  Snapshot state;
};

constinit IdTable<HeldSnapshot> snapshots;

}  // namespace
}  // namespace rondel::c

using namespace rondel;
using namespace rondel::c;

bool rondelSave(RondelWorld world, RondelValue names, const char** text) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    const Value given = valueFromC(names);
    NamedHandles handles;
    for (const auto& [name, entity] : given.entries()) handles[name] = entity.as<Handle>();
    *required(text, "text") = giveText(formatWorld(held.world, handles));
  });
}

bool rondelLoad(RondelWorld world, const char* text, bool rebase, RondelValue* names) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    if (std::string_view(required(text, "text")).ends_with(".json"))
      throw Error("this takes the text of a save, not its path: read the file first");
    const NamedHandles handles = parseWorld(held.world, text, "save", {.rebase = rebase});
    if (names != nullptr) *names = giveValue(Value::Map(handles.begin(), handles.end()));
  });
}

bool rondelTakeSnapshot(RondelWorld world, RondelSnapshot* snapshot) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    if (required(snapshot, "snapshot")->id != 0) return held.world.save(snapshots.at(snapshot->id).state);
    auto taken = std::make_unique<HeldSnapshot>();
    held.world.save(taken->state);
    snapshot->id = snapshots.add(std::move(taken));
  });
}

bool rondelRestore(RondelWorld world, RondelSnapshot snapshot) {
  return inWorld(__func__, world, [&](HeldWorld& held) { held.world.restore(snapshots.at(snapshot.id).state); });
}

bool rondelFreeSnapshot(RondelSnapshot snapshot) {
  return attempt(__func__, [&] { snapshots.take(snapshot.id); });
}

bool rondelStartTrace(RondelWorld world, bool explain) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.requireIdle();
    if (held.trace) throw Error("a trace has been started already");
    held.trace.emplace(held.world);
    if (explain) held.trace->explain();
  });
}

bool rondelEndTrace(RondelWorld world, const char** text) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.requireIdle();
    if (!held.trace) throw Error("no trace has been started");
    *required(text, "text") = giveText(held.trace->str());
    held.trace.reset();
  });
}

bool rondelStartRecording(RondelWorld world) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.requireIdle();
    if (held.recorder) throw Error("a recording has been started already");
    held.recordingFault.clear();
    held.recorder.emplace(held.world,
                          RecorderOptions{.onEnd = [&held](const std::string& why) { held.recordingFault = why; }});
  });
}

bool rondelEndRecording(RondelWorld world, const char** json, const char** cut) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    held.requireIdle();
    if (!held.recorder) throw Error("no recording has been started");
    Results results;
    *required(json, "json") = results.add(held.recorder->str()).as.text;
    if (cut != nullptr) *cut = held.recordingFault.empty() ? nullptr : results.add(held.recordingFault).as.text;
    results.keep();
    held.recorder.reset();
  });
}
