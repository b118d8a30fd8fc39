// Rondel for C99, and for any language that can call C. Components, rules and units come from JSON files.
//
// - A function returns whether it succeeded, and `rondelError` says why not. No exception leaves it.
// - Results go where the last arguments point, and only on success. A null pointer there is an error unless it is said
//   to be optional.
// - Ids are plain values, and all zero is null. One that is null, stale or another library's is an error.
// - Text is UTF-8, and ends in a NUL. A value or a name in another encoding is an error. The text and the items of a
//   result last until this thread next gets a value or text from Rondel, so copy what you keep.
// - A list goes into your array, as far as `capacity` allows, and `count` gets its whole length.
// - Use a world from one thread at a time. Any number of threads may share a library.

#ifndef RONDEL_RONDEL_H
#define RONDEL_RONDEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(RONDEL_C_EXPORTS)
#define RONDEL_C_API __declspec(dllexport)
#elif defined(_WIN32)
#define RONDEL_C_API __declspec(dllimport)
#else
#define RONDEL_C_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Errors

/// Why the last call that failed on this thread did so. Empty if none has.
RONDEL_C_API const char* rondelError(void);

// Ids

// clang-format off
typedef struct RondelLibrary { uint64_t id; } RondelLibrary;
typedef struct RondelWorld { uint64_t id; } RondelWorld;
typedef struct RondelSnapshot { uint64_t id; } RondelSnapshot;

// Each of these stands for a name, and serves all the worlds of the library that it was found in.
typedef struct RondelPrefab { uint64_t id; } RondelPrefab;
typedef struct RondelComponent { uint64_t id; } RondelComponent;
typedef struct RondelField { uint64_t id; } RondelField;
typedef struct RondelKeyword { uint64_t id; } RondelKeyword;
typedef struct RondelParameter { uint64_t id; } RondelParameter;

/// One entity of one world. Once that is gone it is stale, and names no other. It stays the same across a save.
typedef struct RondelEntity { uint32_t slot, generation; } RondelEntity;
// clang-format on

// Values

enum { RONDEL_NULL, RONDEL_FLAG, RONDEL_NUMBER, RONDEL_TEXT, RONDEL_ENTITY, RONDEL_LIST, RONDEL_MAP };

/// What a field or an event's parameter holds. A choice is its name, and a record is a map.
typedef struct RondelValue {
  /// One of the seven above. It says which member of `as` is in use.
  int32_t kind;
  /// A list's items, or a map's entries. An entry takes two items: its key, which is text, and then its value.
  uint32_t count;
  union {
    bool flag;
    double number;
    const char* text;
    RondelEntity entity;
    const struct RondelValue* items;
  } as;
} RondelValue;

static inline RondelValue rondelNull(void) {
  RondelValue value = {RONDEL_NULL, 0, {false}};
  return value;
}
static inline RondelValue rondelFlag(bool flag) {
  RondelValue value = {RONDEL_FLAG, 0, {flag}};
  return value;
}
static inline RondelValue rondelNumber(double number) {
  RondelValue value = {RONDEL_NUMBER, 0, {false}};
  value.as.number = number;
  return value;
}
static inline RondelValue rondelText(const char* text) {
  RondelValue value = {RONDEL_TEXT, 0, {false}};
  value.as.text = text;
  return value;
}
static inline RondelValue rondelEntity(RondelEntity entity) {
  RondelValue value = {RONDEL_ENTITY, 0, {false}};
  value.as.entity = entity;
  return value;
}

// Libraries: the standard components, and all that some files define

/// A file that the game has read itself, as from an archive.
typedef struct RondelFile {
  const char* path;
  const void* bytes;
  size_t size;
} RondelFile;

typedef struct RondelLoadOptions {
  /// If there are any, every file comes from here, and none from disk.
  const RondelFile* files;
  size_t fileCount;
  /// Makes warnings errors.
  bool strict;
} RondelLoadOptions;

/// Loads files and folders. The error lists every mistake, with its line. `options` is optional, here and below.
RONDEL_C_API bool rondelLoadLibrary(const char* const* paths, size_t pathCount, const RondelLoadOptions* options,
                                    RondelLibrary* library);
/// Its worlds, and the ids that were found in it, go on working.
RONDEL_C_API bool rondelFreeLibrary(RondelLibrary library);
/// Empty if the load had none.
RONDEL_C_API bool rondelWarnings(RondelLibrary library, const char** text);

// An unknown name is an error, with the likely spelling.
RONDEL_C_API bool rondelFindPrefab(RondelLibrary library, const char* name, RondelPrefab* prefab);
RONDEL_C_API bool rondelFindComponent(RondelLibrary library, const char* name, RondelComponent* component);
RONDEL_C_API bool rondelFindKeyword(RondelLibrary library, const char* name, RondelKeyword* keyword);
/// "Life.health"
RONDEL_C_API bool rondelFindField(RondelLibrary library, const char* name, RondelField* field);
/// "damaged.amount": a field of a keyword's payload, or an extra value that a file declares for it.
RONDEL_C_API bool rondelFindParameter(RondelLibrary library, const char* name, RondelParameter* parameter);

// Worlds
//
// A callback returns NULL, or a message. That ends what is running, and is the error of the call that started it. It
// may make any call but those that say otherwise, and must not leave by `longjmp`.

typedef struct RondelWorldOptions {
  uint64_t seed;
  /// The most entities alive at once, or 0 for no limit.
  uint32_t capacity;
  /// If given, it hears of a rule that fails, and the event goes on. Otherwise the call fails.
  const char* (*onError)(const char* message, void* context);
  void* context;
} RondelWorldOptions;

/// Its world entity has what the files give under "world".
RONDEL_C_API bool rondelCreateWorld(RondelLibrary library, const RondelWorldOptions* options, RondelWorld* world);
/// Not in one of its callbacks.
RONDEL_C_API bool rondelFreeWorld(RondelWorld world);
/// One frame. Not in a listener.
RONDEL_C_API bool rondelUpdate(RondelWorld world, double dt);
/// As many updates as it takes for each period and expiry to fall at its exact time. Not in a listener.
RONDEL_C_API bool rondelAdvance(RondelWorld world, double seconds);
RONDEL_C_API bool rondelTime(RondelWorld world, double* seconds);
/// Equal for equal states, within one release. It is the hash that `rondel run --json` prints.
RONDEL_C_API bool rondelHash(RondelWorld world, uint64_t* hash);
/// The entity that stands for the world.
RONDEL_C_API bool rondelWorldEntity(RondelWorld world, RondelEntity* entity);
/// All the others, oldest first.
RONDEL_C_API bool rondelEntities(RondelWorld world, RondelEntity* entities, size_t capacity, size_t* count);

// Entities and their components

typedef struct RondelSetting {
  RondelField field;
  RondelValue value;
} RondelSetting;

typedef struct RondelSpawnOptions {
  /// Null for none.
  RondelEntity parent;
  /// They take the place of the prefab's values, and add any component that it lacks.
  const RondelSetting* settings;
  size_t settingCount;
} RondelSpawnOptions;

/// `entity` is optional.
RONDEL_C_API bool rondelSpawn(RondelWorld world, RondelPrefab prefab, const RondelSpawnOptions* options,
                              RondelEntity* entity);
/// Its children go with it.
RONDEL_C_API bool rondelDestroy(RondelWorld world, RondelEntity entity);
RONDEL_C_API bool rondelDestroyAfter(RondelWorld world, RondelEntity entity, double seconds);
/// What is left of its lifetime, or infinity if it has none.
RONDEL_C_API bool rondelTimeLeft(RondelWorld world, RondelEntity entity, double* seconds);
/// This one cannot fail: it is false for whatever is null or stale.
RONDEL_C_API bool rondelIsAlive(RondelWorld world, RondelEntity entity);
/// The name of its prefab, or empty.
RONDEL_C_API bool rondelPrefabName(RondelWorld world, RondelEntity entity, const char** name);

RONDEL_C_API bool rondelHas(RondelWorld world, RondelEntity entity, RondelComponent component, bool* has);
/// Attaches it, with its defaults and these settings, in place of any that the entity has. `seconds` may be `INFINITY`.
RONDEL_C_API bool rondelAttach(RondelWorld world, RondelEntity entity, RondelComponent component,
                               const RondelSetting* settings, size_t settingCount, double seconds);
/// Does nothing if it has none.
RONDEL_C_API bool rondelRemove(RondelWorld world, RondelEntity entity, RondelComponent component);
/// Both fail if it lacks the component. A field that has modifiers reads as their result, and a write sets its base.
/// A value outside the field's range is refused, here and in a setting. A lower max brings health down with it.
RONDEL_C_API bool rondelRead(RondelWorld world, RondelEntity entity, RondelField field, RondelValue* value);
RONDEL_C_API bool rondelWrite(RondelWorld world, RondelEntity entity, RondelField field, RondelValue value);

// Families, stats and effects

/// Null if it has none.
RONDEL_C_API bool rondelParent(RondelWorld world, RondelEntity entity, RondelEntity* parent);
/// Makes it the last child of `parent`, or with null, nobody's.
RONDEL_C_API bool rondelSetParent(RondelWorld world, RondelEntity entity, RondelEntity parent);
RONDEL_C_API bool rondelChildren(RondelWorld world, RondelEntity entity, RondelEntity* children, size_t capacity,
                                 size_t* count);
/// The first child that has this role in its parent's prefab, or null.
RONDEL_C_API bool rondelChild(RondelWorld world, RondelEntity entity, const char* role, RondelEntity* child);

/// One term of one modifier. Its text lasts for good.
typedef struct RondelModifier {
  RondelEntity holder;
  const char* component;
  /// "add", "increase", "multiply", "set", or one that the stat declares.
  const char* term;
  double amount;
  /// False if a greater one has the same key.
  bool counts;
} RondelModifier;

/// How a number field comes by its value: its base, and what modifies that.
RONDEL_C_API bool rondelExplain(RondelWorld world, RondelEntity entity, RondelField field, double* base,
                                RondelModifier* modifiers, size_t capacity, size_t* count);

/// Applies a prefab that has `Effect`. `source` may be null or stale. `effect` is optional, and gets the entity that
/// was spawned or joined, or null if the target refused it.
RONDEL_C_API bool rondelApply(RondelWorld world, RondelEntity target, RondelPrefab prefab, RondelEntity source,
                              RondelEntity* effect);
/// Its effects that have the tag, or with NULL, all.
RONDEL_C_API bool rondelEffects(RondelWorld world, RondelEntity entity, const char* tag, RondelEntity* effects,
                                size_t capacity, size_t* count);

// Events

/// One of an event's values. A null one keeps its default, so it only asks for the result.
typedef struct RondelArgument {
  RondelParameter parameter;
  RondelValue value;
} RondelArgument;

/// Runs the entity's handlers in order, and leaves their results in the arguments. `stoppedBy` is optional, and gets
/// the name of the component that stopped the event, "listener", or NULL. That text lasts for good.
RONDEL_C_API bool rondelDispatch(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                                 RondelArgument* arguments, size_t argumentCount, const char** stoppedBy);
/// Dispatches when the outermost dispatch has ended, or at once if none is running.
RONDEL_C_API bool rondelQueue(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                              const RondelArgument* arguments, size_t argumentCount);

/// A running dispatch. It is stale once its listener has returned.
typedef struct RondelEvent {
  uint64_t id;
  RondelWorld world;
  /// The listener's holder, and the entity that it was dispatched on.
  RondelEntity self, subject;
} RondelEvent;

RONDEL_C_API bool rondelEventRead(RondelEvent event, RondelParameter parameter, RondelValue* value);
RONDEL_C_API bool rondelEventWrite(RondelEvent event, RondelParameter parameter, RondelValue value);
/// Later handlers are then skipped, but for those that run `always`.
RONDEL_C_API bool rondelStopEvent(RondelEvent event);

enum { RONDEL_OF_SELF, RONDEL_OF_PARENT, RONDEL_OF_CHILDREN, RONDEL_OF_ANY, RONDEL_OF_SIBLINGS };

typedef struct RondelListenerOptions {
  /// Higher runs first. Life is at 0, and a listener runs after the components of its priority.
  int32_t priority;
  /// Whose events it hears: one of the four above.
  int32_t of;
  /// Optional. Names an entity among the event's values, such as "source", that stands in for the subject.
  const char* as;
  /// Runs even after the event was stopped.
  bool always;
  /// Optional. Gets the context once, when the listener is gone or could not be added. It must not call Rondel.
  void (*release)(void* context);
} RondelListenerOptions;

typedef struct RondelListener {
  uint64_t id;
  RondelEntity entity;
  RondelKeyword keyword;
} RondelListener;

/// It lasts until it is removed, or its entity is destroyed. `listener` is optional.
RONDEL_C_API bool rondelListen(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                               const char* (*callback)(RondelEvent event, void* context), void* context,
                               const RondelListenerOptions* options, RondelListener* listener);
/// Does nothing if it is gone already.
RONDEL_C_API bool rondelUnlisten(RondelWorld world, RondelListener listener);

// What would happen

/// Runs the body and undoes all that it did. It has dice of its own, and listeners from outside hear nothing of it.
RONDEL_C_API bool rondelPreview(RondelWorld world, const char* (*body)(RondelWorld world, void* context),
                                void* context);

typedef struct RondelChance {
  double value, probability;
} RondelChance;

/// Previews the body for every way in which the dice can fall, and lists its distinct results in ascending order.
RONDEL_C_API bool rondelOdds(RondelWorld world, const char* (*body)(RondelWorld world, void* context, double* result),
                             void* context, RondelChance* chances, size_t capacity, size_t* count);

// Saves, traces and replays. None of these works in a listener.

/// The world as JSON, which every later release opens. `names` is null, or a map of the game's names for entities.
RONDEL_C_API bool rondelSave(RondelWorld world, RondelValue names, const char** text);
/// Changes nothing if it fails. With `rebase`, a value that was still its prefab's takes the prefab's present one.
/// `names` is optional. A listener stays where its entity is of the same prefab before and after.
RONDEL_C_API bool rondelLoad(RondelWorld world, const char* text, bool rebase, RondelValue* names);

/// The world's state in memory: quick enough for every frame. It fills `*snapshot` again, unless that is null.
RONDEL_C_API bool rondelTakeSnapshot(RondelWorld world, RondelSnapshot* snapshot);
RONDEL_C_API bool rondelRestore(RondelWorld world, RondelSnapshot snapshot);
RONDEL_C_API bool rondelFreeSnapshot(RondelSnapshot snapshot);

/// Writes down each handler and what it changed, and with `explain`, each number of a rule, until it is ended.
RONDEL_C_API bool rondelStartTrace(RondelWorld world, bool explain);
RONDEL_C_API bool rondelEndTrace(RondelWorld world, const char** text);

/// Turns what the game does into a scenario that stands alone. Each call then costs a look at the whole world.
RONDEL_C_API bool rondelStartRecording(RondelWorld world);
/// `cut` is optional, and gets NULL, or why the recording had to end early, as it does at 64 MiB.
RONDEL_C_API bool rondelEndRecording(RondelWorld world, const char** json, const char** cut);

typedef struct RondelReplay {
  bool passed;
  /// Of the world at the end.
  uint64_t hash;
  /// Each failure with its trace, or a line that says that it passed.
  const char* report;
} RondelReplay;

/// Runs a scenario file in a world of its own, as `rondel run` does. It fails only if the file cannot be loaded.
RONDEL_C_API bool rondelReplay(const char* path, const RondelLoadOptions* options, RondelReplay* replay);

#ifdef __cplusplus
}
#endif

#endif
