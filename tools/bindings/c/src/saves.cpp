// What keeps a world's state or its history: saves, snapshots, traces and recordings.

#include "saves.hpp"

#include <rondel/prefabs/save_file.hpp>

#include "turnover.hpp"
#include "values.hpp"
#include "world.hpp"

namespace rondel::c {
namespace {

struct HeldSnapshot {
  static constexpr const char* kind = "snapshot";
  Snapshot state;
};

constinit IdTable<HeldSnapshot> snapshots;

const char* textOfSave(const char* text) {
  if (std::string_view(required(text, "text")).ends_with(".json"))
    throw Error("this takes the text of a save, not its path: read the file first");
  return text;
}

}  // namespace

void fillSnapshot(RondelSnapshot* snapshot, const std::function<void(Snapshot&)>& fill) {
  if (required(snapshot, "snapshot")->id != 0) return fill(snapshots.at(snapshot->id).state);
  auto taken = std::make_unique<HeldSnapshot>();
  fill(taken->state);
  snapshot->id = snapshots.add(std::move(taken));
}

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
    NamedHandles handles;
    replaceState(held, [&] { handles = parseWorld(held.world, textOfSave(text), "save", {.rebase = rebase}); });
    if (names != nullptr) *names = giveValue(Value::Map(handles.begin(), handles.end()));
  });
}

bool rondelSaveEntity(RondelWorld world, RondelEntity entity, const char** text) {
  return inWorld(__func__, world,
                 [&](const HeldWorld& held) { *required(text, "text") = giveText(formatEntity(held.alive(entity))); });
}

bool rondelLoadEntity(RondelWorld world, const char* text, bool rebase, RondelEntity* twin) {
  return changeWorld(__func__, world, [&](HeldWorld& held) {
    required(twin, "twin");
    *twin = handleToC(parseEntity(held.world, textOfSave(text), "entity", {.rebase = rebase}));
  });
}

bool rondelTakeSnapshot(RondelWorld world, RondelSnapshot* snapshot) {
  return inWorld(__func__, world, [&](const HeldWorld& held) {
    fillSnapshot(snapshot, [&](Snapshot& state) { held.world.save(state); });
  });
}

bool rondelRestore(RondelWorld world, RondelSnapshot snapshot) {
  return inWorld(__func__, world, [&](HeldWorld& held) {
    replaceState(held, [&] { held.world.restore(snapshots.at(snapshot.id).state); });
  });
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
