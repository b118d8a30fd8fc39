// Rondel for C99, and for any language that can call C. Units come from files, and components from there or from you.
//
// - A function returns whether it succeeded, and `rondelError` says why not. No exception leaves it.
// - Results go where the last arguments point, and only on success. A null pointer there is an error unless it is said
//   to be optional.
// - Ids are plain values, and all zero is null. One that is null, stale or another library's is an error.
// - Text is UTF-8, and ends in a NUL. A value or a name in another encoding is an error. The text and the items of a
//   result last until this thread next gets a value or text from Rondel, so copy what you keep.
// - A list goes into your array, as far as `capacity` allows, and `count` gets its whole length.
// - Use a world from one thread at a time. Any number of threads may share a library.
// - A callback returns NULL, or a message. That ends what is running, and is the error of the call that started it. It
//   may make any call but those that say otherwise, and must not leave by `longjmp`. What it is given lasts until it
//   returns.
// - A `release` gets its context once, when nothing can call back with that any more, or when the call that was given
// it
//   fails. It is optional, and must not call Rondel.

#ifndef RONDEL_RONDEL_H
#define RONDEL_RONDEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(RONDEL_C_EXPORTS)
#define RONDEL_C_API __declspec(dllexport)
#elif defined(_WIN32) && defined(RONDEL_C_STATIC)
#define RONDEL_C_API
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

enum { RONDEL_SEVERITY_ERROR, RONDEL_SEVERITY_WARNING, RONDEL_SEVERITY_NOTE };

typedef struct RondelDiagnostic {
  /// Empty if it is about no file.
  const char* file;
  /// Both count from 1, the column in letters. They are 0 if it has no place.
  uint32_t line, column;
  /// One of the three above.
  int32_t severity;
  const char* message;
} RondelDiagnostic;

/// That error with its places: each mistake of a load, the line of a rule that has failed, or else just its message.
RONDEL_C_API bool rondelErrorDiagnostics(RondelDiagnostic* diagnostics, size_t capacity, size_t* count);

// Ids

// clang-format off
typedef struct RondelLibrary { uint64_t id; } RondelLibrary;
typedef struct RondelWorld { uint64_t id; } RondelWorld;
typedef struct RondelSnapshot { uint64_t id; } RondelSnapshot;
typedef struct RondelPublisher { uint64_t id; } RondelPublisher;
typedef struct RondelMirror { uint64_t id; } RondelMirror;
typedef struct RondelMatch { uint64_t id; } RondelMatch;

// Each of these stands for a name, and serves all the worlds of the library that it was found in, across its reloads.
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

// Components and functions of your own. A load takes their descriptions, and copies those.

/// A running dispatch. It is stale once its handler or listener has returned.
typedef struct RondelEvent {
  uint64_t id;
  RondelWorld world;
  /// The holder of that, and the entity that it was dispatched on.
  RondelEntity self, subject;
} RondelEvent;

/// Whose events something hears, or whose stat it modifies, as seen from its holder.
enum { RONDEL_OF_SELF, RONDEL_OF_PARENT, RONDEL_OF_CHILDREN, RONDEL_OF_ANY, RONDEL_OF_SIBLINGS };

enum {
  RONDEL_TYPE_NONE,
  // A field of these five is a member of your struct: a double, a float, an int32_t, a bool or a RondelEntity.
  RONDEL_TYPE_NUMBER,
  RONDEL_TYPE_FLOAT,
  RONDEL_TYPE_INT32,
  RONDEL_TYPE_FLAG,
  RONDEL_TYPE_ENTITY,
  // Rondel keeps one of these beside the struct, for `rondelRead` and `rondelWrite`. A map's values are numbers.
  RONDEL_TYPE_TEXT,
  RONDEL_TYPE_PREFAB,
  RONDEL_TYPE_NUMBERS,
  RONDEL_TYPE_TEXTS,
  RONDEL_TYPE_ENTITIES,
  RONDEL_TYPE_MAP
};

/// All but the first three may be left zero. They mean what they do in a rules file.
typedef struct RondelFieldSpec {
  const char* name;
  int32_t type;
  /// Of its member, if it has one.
  size_t offset;
  /// Its default, and its range.
  RondelValue initial, min, max;
  /// Each names an earlier field.
  const char *atMost, *follows;
  /// Each is text, or a list of text.
  RondelValue choices, was;
  bool required, playOwns;
  const char* doc;
} RondelFieldSpec;

/// It has one of a keyword, a period in seconds, and a field that holds the period.
typedef struct RondelHandlerSpec {
  const char* keyword;
  /// `component` is your struct, in the world. Write to it only until this returns. Each number is then brought within
  /// its range, and one that is not finite is an error. A write to one that has modifiers moves its base by the
  /// difference.
  const char* (*run)(void* component, const RondelEvent* event, void* context);
  void* context;
  /// These four are as for a listener. A period takes only a priority.
  int32_t priority, of;
  const char* as;
  bool always;
  double every;
  const char* everyField;
} RondelHandlerSpec;

typedef struct RondelModifying {
  RondelWorld world;
  /// The entity that has the modifier, and the one that has the stat.
  RondelEntity holder, subject;
} RondelModifying;

typedef struct RondelModifierSpec {
  /// "Life.max"
  const char* stat;
  /// It calls `rondelAddTerm`, and changes nothing. It runs again whenever its struct, or anything that it has read
  /// through Rondel, changes.
  const char* (*run)(const void* component, const RondelModifying* call, void* context);
  void* context;
  int32_t of;
} RondelModifierSpec;

/// For a modifier that is running. A term is "add", "increase", "multiply", "set", or one that the stat declares.
RONDEL_C_API bool rondelAddTerm(RondelWorld world, const char* term, double amount);
/// Of those modifiers of a stat that have one key, only the greatest counts. It is text, a number or an entity.
RONDEL_C_API bool rondelSetModifierKey(RondelWorld world, RondelValue key);

typedef struct RondelComponentSpec {
  const char* name;
  /// That of your struct, or 0 if it has none. Only its fields are state: keep nothing in any other member.
  size_t size;
  const RondelFieldSpec* fields;
  size_t fieldCount;
  const RondelHandlerSpec* handlers;
  size_t handlerCount;
  const RondelModifierSpec* modifiers;
  size_t modifierCount;
  RondelValue was;
  /// Whether it is only for showing, and no part of the state.
  bool local;
  const char* doc;
} RondelComponentSpec;

typedef struct RondelCall {
  RondelWorld world;
  const RondelValue* arguments;
  size_t argumentCount;
} RondelCall;

/// A function that rules may call.
typedef struct RondelFunctionSpec {
  const char* name;
  const char* (*run)(const RondelCall* call, void* context);
  void* context;
  /// A `RONDEL_TYPE` for each. The result's may be none.
  const int32_t* parameters;
  size_t parameterCount;
  int32_t result;
  /// Promises that it changes nothing, so that a modifier may call it.
  bool pure;
  const char* doc;
} RondelFunctionSpec;

/// Gives the result of the function that is running, which fails if it has a result and never calls this.
RONDEL_C_API bool rondelReturn(RondelWorld world, RondelValue result);

// Libraries: the standard components, your own, and all that some files define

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
  /// For `rondelLoadLibrary` alone. Their callbacks may be given a world that is Rondel's own, as in a replay, so they
  /// must use the one that they get.
  const RondelComponentSpec* components;
  size_t componentCount;
  const RondelFunctionSpec* functions;
  size_t functionCount;
  /// For all of their callbacks together.
  void (*release)(void* context);
  void* releaseContext;
} RondelLoadOptions;

/// Loads files and folders. With `files` and no paths, it loads all that their folder would give, and fails if that is
/// nothing. The error lists every mistake, with its line. `options` is optional, here and below.
RONDEL_C_API bool rondelLoadLibrary(const char* const* paths, size_t pathCount, const RondelLoadOptions* options,
                                    RondelLibrary* library);
/// Its worlds, and the ids that were found in it, go on working.
RONDEL_C_API bool rondelFreeLibrary(RondelLibrary library);
/// Empty if the load had none.
RONDEL_C_API bool rondelWarnings(RondelLibrary library, const char** text);
RONDEL_C_API bool rondelWarningDiagnostics(RondelLibrary library, RondelDiagnostic* diagnostics, size_t capacity,
                                           size_t* count);
/// A digest of Rondel's release and of all that the library declares. Those who play together need equal ones.
RONDEL_C_API bool rondelFingerprint(RondelLibrary library, uint64_t* fingerprint);

/// Whether a file on disk has been saved, added or deleted since the last load or reload. Ask a few times a second.
RONDEL_C_API bool rondelFilesChanged(RondelLibrary library, bool* changed);
/// Loads the same paths again, from these options' files if it has any. It changes nothing if it fails. Ids keep their
/// meaning, and one whose name is gone is an error until that is back. New worlds get the result, and others with
/// `rondelRefresh`.
RONDEL_C_API bool rondelReload(RondelLibrary library, const RondelLoadOptions* options);

// An unknown name is an error, with the likely spelling.
RONDEL_C_API bool rondelFindPrefab(RondelLibrary library, const char* name, RondelPrefab* prefab);
RONDEL_C_API bool rondelFindComponent(RondelLibrary library, const char* name, RondelComponent* component);
RONDEL_C_API bool rondelFindKeyword(RondelLibrary library, const char* name, RondelKeyword* keyword);
/// "Life.health", or a path to a key, an item or a part of a field: "Resistance.factors.ice", "Bag.coins.0".
RONDEL_C_API bool rondelFindField(RondelLibrary library, const char* name, RondelField* field);
/// "damaged.amount": a field of a keyword's payload, or an extra value that a file declares for it.
RONDEL_C_API bool rondelFindParameter(RondelLibrary library, const char* name, RondelParameter* parameter);

// Prefabs come in the order of their definitions, fields and parameters as declared, and the others by name.
RONDEL_C_API bool rondelPrefabs(RondelLibrary library, RondelPrefab* prefabs, size_t capacity, size_t* count);
RONDEL_C_API bool rondelComponents(RondelLibrary library, RondelComponent* components, size_t capacity, size_t* count);
RONDEL_C_API bool rondelKeywords(RondelLibrary library, RondelKeyword* keywords, size_t capacity, size_t* count);
RONDEL_C_API bool rondelFields(RondelLibrary library, RondelComponent component, RondelField* fields, size_t capacity,
                               size_t* count);
RONDEL_C_API bool rondelParameters(RondelLibrary library, RondelKeyword keyword, RondelParameter* parameters,
                                   size_t capacity, size_t* count);

typedef struct RondelInfo {
  /// As it is found.
  const char* name;
  const char* doc;
  /// For a field or a parameter: its default, which shows its kind; its range; and a list of its choices.
  RondelValue initial;
  double min, max;
  RondelValue choices;
} RondelInfo;

/// Takes the `id` of a prefab, a component, a field, a keyword or a parameter.
RONDEL_C_API bool rondelInfo(RondelLibrary library, uint64_t id, RondelInfo* info);

// Worlds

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
/// Not in one of its callbacks. Its publishers, mirrors and matches go with it.
RONDEL_C_API bool rondelFreeWorld(RondelWorld world);
/// A further id for its library, which is to be freed like the first.
RONDEL_C_API bool rondelLibraryOf(RondelWorld world, RondelLibrary* library);
/// Brings its entities into line with the library's last reload, and keeps their handles and listeners. `notes` is
/// optional, and gets a line for each child that was removed. Not in a callback.
RONDEL_C_API bool rondelRefresh(RondelWorld world, const char** notes);
/// One frame. Not in a listener.
RONDEL_C_API bool rondelUpdate(RondelWorld world, double dt);
/// As many updates as it takes for each period and expiry to fall at its exact time. Not in a listener.
RONDEL_C_API bool rondelAdvance(RondelWorld world, double seconds);
RONDEL_C_API bool rondelTime(RondelWorld world, double* seconds);
/// Equal for equal states, within one release. It is the hash that `rondel run --json` prints.
RONDEL_C_API bool rondelHash(RondelWorld world, uint64_t* hash);
/// The world's own dice, which saves, previews and odds know of: the sum of so many, and true with that probability.
RONDEL_C_API bool rondelRoll(RondelWorld world, int32_t count, int32_t sides, int64_t* sum);
RONDEL_C_API bool rondelRollChance(RondelWorld world, double probability, bool* happens);
/// A handler that reaches outside the world, as for a sound, should leave that out in a preview.
RONDEL_C_API bool rondelIsPreviewing(RondelWorld world, bool* isPreviewing);
/// Adds a line to the trace, if there is one.
RONDEL_C_API bool rondelNote(RondelWorld world, const char* text);
/// The entity that stands for the world.
RONDEL_C_API bool rondelWorldEntity(RondelWorld world, RondelEntity* entity);
/// All the others, oldest first.
RONDEL_C_API bool rondelEntities(RondelWorld world, RondelEntity* entities, size_t capacity, size_t* count);
/// Those of them that have the component.
RONDEL_C_API bool rondelEntitiesWith(RondelWorld world, RondelComponent component, RondelEntity* entities,
                                     size_t capacity, size_t* count);
/// Those that have the field's component, with each one's value.
RONDEL_C_API bool rondelReadAll(RondelWorld world, RondelField field, RondelEntity* entities, RondelValue* values,
                                size_t capacity, size_t* count);

/// See to those that went first: a handle that is in both lists has been given to another entity.
typedef struct RondelTurnover {
  const RondelEntity *went, *came;
  size_t wentCount, cameCount;
} RondelTurnover;

/// Tells which entities came and went with no event: in a restore, a load, a packet, or the frames of a match. For a
/// new mirror or match, all that are there have come. It takes the place of any earlier callback, and NULL only ends
/// that.
RONDEL_C_API bool rondelOnTurnover(RondelWorld world,
                                   const char* (*callback)(const RondelTurnover* turnover, void* context),
                                   void* context, void (*release)(void* context));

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
/// Makes a twin of an entity and its descendants, from this world or another. `parent` may be null.
RONDEL_C_API bool rondelCopy(RondelWorld world, RondelWorld from, RondelEntity original, RondelEntity parent,
                             RondelEntity* twin);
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
/// All that it has, by name.
RONDEL_C_API bool rondelComponentsOf(RondelWorld world, RondelEntity entity, RondelComponent* components,
                                     size_t capacity, size_t* count);
/// Copies the fields of a component of your own into your struct, whose size that must be.
RONDEL_C_API bool rondelReadComponent(RondelWorld world, RondelEntity entity, RondelComponent component, void* into,
                                      size_t size);
/// Attaches it, with its defaults and these settings, in place of any that the entity has. `seconds` may be `INFINITY`.
RONDEL_C_API bool rondelAttach(RondelWorld world, RondelEntity entity, RondelComponent component,
                               const RondelSetting* settings, size_t settingCount, double seconds);
/// Does nothing if it has none.
RONDEL_C_API bool rondelRemove(RondelWorld world, RondelEntity entity, RondelComponent component);
/// Both fail if it lacks the component. A field that has modifiers reads as their result, and a write sets its base.
/// A value outside the field's range is refused, here and in a setting. A lower max brings health down with it.
/// A path reads null where there is no such key or item. Writing adds a key, and null removes one.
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

RONDEL_C_API bool rondelEventRead(RondelEvent event, RondelParameter parameter, RondelValue* value);
RONDEL_C_API bool rondelEventWrite(RondelEvent event, RondelParameter parameter, RondelValue value);
/// Later handlers are then skipped, but for those that run `always`.
RONDEL_C_API bool rondelStopEvent(RondelEvent event);

typedef struct RondelListenerOptions {
  /// Higher runs first. Life is at 0, and a listener runs after the components of its priority.
  int32_t priority;
  /// Whose events it hears: one of the `RONDEL_OF` constants.
  int32_t of;
  /// Optional. Names an entity among the event's values, such as "source", that stands in for the subject.
  const char* as;
  /// Runs even after the event was stopped.
  bool always;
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
/// `rondelListen`, for a language such as LuaJIT, whose callbacks cannot take a struct by value.
RONDEL_C_API bool rondelListenByPointer(RondelWorld world, RondelEntity entity, RondelKeyword keyword,
                                        const char* (*callback)(const RondelEvent* event, void* context), void* context,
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
/// Saves or loads one entity and its descendants. The load gives a twin, which is null if its prefab is retired.
RONDEL_C_API bool rondelSaveEntity(RondelWorld world, RondelEntity entity, const char** text);
RONDEL_C_API bool rondelLoadEntity(RondelWorld world, const char* text, bool rebase, RondelEntity* twin);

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
/// `rondelReplay`, with your own components and functions, which can use that library's ids.
RONDEL_C_API bool rondelReplayWith(RondelLibrary library, const char* path, const RondelLoadOptions* options,
                                   RondelReplay* replay);

// Playing online. Rondel opens no socket: it gives and takes bytes, which may be lost, be repeated or come in any
// order. A publisher, a mirror or a match cannot be freed in one of its world's callbacks.

/// Those of a result last as text does.
typedef struct RondelBytes {
  const void* bytes;
  size_t size;
} RondelBytes;

/// An event, as it was when all its handlers had run. It is told once, however often its frame is played.
typedef struct RondelCue {
  /// Of the match. For a mirror, the number of the first packet that had it.
  int32_t frame;
  double time;
  /// It may be gone by now.
  RondelEntity subject;
  /// A map of all the event's values.
  RondelValue values;
  bool stopped;
  /// Whether it takes back an earlier cue with the same values, as that did not happen after all.
  bool cancelled;
} RondelCue;

typedef struct RondelCueSpec {
  RondelKeyword keyword;
  /// It must not change the world's state.
  const char* (*run)(const RondelCue* cue, void* context);
  void* context;
  void (*release)(void* context);
  /// In a match: tells of the event only once its frame is confirmed, so that it is never cancelled.
  bool waits;
} RondelCueSpec;

typedef struct RondelPublisherOptions {
  /// Optional. An entity is sent only if this sets `*isSeen` for it and for all its ancestors. It must change nothing.
  const char* (*sees)(const RondelEntity* entity, bool* isSeen, void* context);
  void* context;
  void (*release)(void* context);
  /// The keywords whose events are sent too, for the client's cues.
  const RondelKeyword* events;
  size_t eventCount;
} RondelPublisherOptions;

/// The server's end, one for each client.
RONDEL_C_API bool rondelCreatePublisher(RondelWorld world, const RondelPublisherOptions* options,
                                        RondelPublisher* publisher);
RONDEL_C_API bool rondelFreePublisher(RondelPublisher publisher);
/// All that has changed since the last packet that was acknowledged, or else everything.
RONDEL_C_API bool rondelPacket(RondelPublisher publisher, RondelBytes* packet);
RONDEL_C_API bool rondelAcknowledge(RondelPublisher publisher, const void* receipt, size_t size);

/// The client's end.
RONDEL_C_API bool rondelCreateMirror(RondelWorld world, RondelMirror* mirror);
RONDEL_C_API bool rondelFreeMirror(RondelMirror mirror);
/// Gives the world the server's state, and a receipt to send back. A bad packet is an error, and changes nothing.
RONDEL_C_API bool rondelApplyPacket(RondelMirror mirror, const void* packet, size_t size, RondelBytes* receipt);
RONDEL_C_API bool rondelMirrorCue(RondelMirror mirror, const RondelCueSpec* cue);

typedef struct RondelMatchOptions {
  /// Plays one frame. `inputs` has each player's in turn. It must keep all its state in the world.
  const char* (*step)(const RondelWorld* world, const void* inputs, void* context);
  void* context;
  void (*release)(void* context);
  /// The bytes of one input, from 1 to 65,536. They are compared as they are, so clear any padding.
  size_t inputSize;
  /// With 0, there are 2 players, up to 8 frames are played on guesses, and 32 confirmed ones are kept.
  int32_t players, window, history;
  /// Plays no frame on a guess.
  bool waits;
  /// Plays each frame twice, and fails with the first field that differs.
  bool selfCheck;
} RondelMatchOptions;

typedef struct RondelProgress {
  /// How many frames have been played, and how many of them with every input known.
  int32_t frame, confirmed;
} RondelProgress;

/// Rollback: it guesses the inputs that have not come, and plays a frame again if that was wrong.
RONDEL_C_API bool rondelCreateMatch(RondelWorld world, const RondelMatchOptions* options, RondelMatch* match);
RONDEL_C_API bool rondelFreeMatch(RondelMatch match);
/// In any order, and again. A missing input is guessed to be that player's last before it, or all zero.
RONDEL_C_API bool rondelGiveInput(RondelMatch match, int32_t player, int32_t frame, const void* input, size_t size);
/// Goes back to the first frame that was guessed wrongly, and plays on to where it was.
RONDEL_C_API bool rondelCatchUp(RondelMatch match);
/// Catches up, and plays the next frame, unless too many would then be unconfirmed. `played` is optional.
RONDEL_C_API bool rondelAdvanceMatch(RondelMatch match, bool* played);
RONDEL_C_API bool rondelProgress(RondelMatch match, RondelProgress* progress);
/// Of the world after a recent confirmed frame. The second is as `rondelTakeSnapshot`.
RONDEL_C_API bool rondelFrameHash(RondelMatch match, int32_t frame, uint64_t* hash);
RONDEL_C_API bool rondelFrameSnapshot(RondelMatch match, int32_t frame, RondelSnapshot* snapshot);
RONDEL_C_API bool rondelMatchCue(RondelMatch match, const RondelCueSpec* cue);

// The live inspector, which shows a running world in a browser on this machine. None of these works in a callback.

/// With the port 0, it takes any that is free. The address holds a secret token. It fails in a build that has no
/// inspector.
RONDEL_C_API bool rondelStartInspector(RondelWorld world, int32_t port, bool allowEdits, const char** address);
/// Answers the page. Call it once a frame, and play the frame only if `*plays`: the page may pause the game.
RONDEL_C_API bool rondelPollInspector(RondelWorld world, bool* plays);
RONDEL_C_API bool rondelEndInspector(RondelWorld world);

#ifdef __cplusplus
}
#endif

#endif
