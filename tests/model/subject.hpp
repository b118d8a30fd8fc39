#pragma once

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace model {

enum class Of : std::uint8_t { self, parent, children, any, siblings };

/// The test's components. Each has a `count`, and one handler unless its keyword is empty.
struct Kind {
  const char* name = "";
  const char* keyword = "";
  int priority = 0;
  bool always = false;
  Of of = Of::self;
  /// Whether it hears `as` the event's source.
  bool asSource = false;
};
inline constexpr std::array<Kind, 29> kinds{{
    {"D", "ping", 10},
    {"B", "ping"},
    {"A", "ping"},
    {"C", "ping", -10, true},
    {"E", "pong"},
    {"F", "pong", -10, true},
    {"G", "spawned"},
    {"H", "destroyed"},
    {"I", "componentAttached"},
    {"J", "componentRemoved", 0, true},
    {"K", "parentChanged"},
    {"L", "expiring", 0, false, Of::children},
    {"M", "statChanged"},
    {"N", "applying"},
    {"O", "applied", 0, false, Of::children},
    {"P", "ping", 0, false, Of::children},
    {"Q", "ping", 10, true, Of::any},
    {"R", "ping", 0, false, Of::self, true},
    {"S", "ping", -10, false, Of::parent, true},
    {"T", "ping", 0, false, Of::siblings},
    // These modify stats, as plain_stats.hpp has it. The first is C++, and the others are JSON.
    {"Ring", "ping", 0, false, Of::parent},
    {"Banner"},
    {"Census"},
    {"Flank"},
    {"Frenzy"},
    {"Leader"},
    {"Pack"},
    {"Root"},
    {"Waning"},
}};
inline constexpr std::size_t cppKinds = 21;

/// The fields of the component Pool. `value` is at most `max`, and keeps its fraction of it. `level` is an integer.
enum Stat : std::uint8_t { level, max, value, speed };
inline constexpr std::array<const char*, 4> statNames{"level", "max", "value", "speed"};
using Pool = std::array<double, 4>;

/// The test's effects, whose words are those of `Effect`. Each has the kind G, and modifies its parent.
struct Spell {
  const char* name;
  const char* clock;
  const char* stacking;
  const char* renew;
  const char* expiry;
  int duration;
  int limit;
};
inline constexpr std::array<Spell, 7> spells{{
    {"bleed", "seconds", "separate", "longest", "all", 3, 2},
    {"venom", "seconds", "bySource", "restart", "one", 2, 3},
    {"haste", "seconds", "shared", "extend", "all", 1, 0},
    {"stun", "seconds", "shared", "longest", "all", 2, 1},
    {"curse", "turns", "shared", "keep", "one", 1, 0},
    {"guard", "turns", "separate", "longest", "all", 2, 3},
    {"oath", "none", "bySource", "extend", "one", 1, 2},
}};

/// These two stand where an entity's number may. `everyone` is the world entity, as a listener's holder.
inline constexpr int everyone = -1;
inline constexpr int nobody = -2;

/// Exact, and without a sign on zero.
inline std::string digits(double number) { return fmt::format("{}", number + 0.0); }

inline constexpr int maxNesting = 5;
inline constexpr int maxEvents = 16;

/// What a handler is given. Entities are numbered in the order of their spawning.
struct Call {
  std::string who;
  /// Its holder, or for a listener of the world entity the subject.
  int entity = 0;
  int subject = 0;
  /// What a `statChanged` says.
  std::string detail;
  bool stopped = false;
  /// Adds one to the component's count, through a pointer.
  std::function<void()> bump;
  std::function<void()> stop;
};

/// All that a program can do to a world. The runtime and the model each implement it.
class Subject {
 public:
  Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;
  virtual ~Subject() = default;

  [[nodiscard]] virtual int spawnedSoFar() const = 0;
  /// With a bit for each kind. With a `child`, it is a tree of two.
  virtual void spawn(unsigned components, const Pool& pool, int parent, std::optional<unsigned> child) = 0;
  virtual void setParent(int entity, int parent, std::optional<std::size_t> index) = 0;
  virtual void destroyAfter(int entity, double seconds) = 0;
  /// Empty removes it.
  virtual void setPool(int entity, std::optional<Pool> pool) = 0;
  /// By name, and through a pointer. Neither takes `value` past `max`.
  virtual void assign(int entity, Stat stat, double number) = 0;
  virtual void nudgeSpeed(int entity, double by) = 0;
  virtual int apply(int target, std::size_t spell, int source) = 0;
  virtual void destroy(int entity) = 0;
  virtual void attach(int entity, std::size_t kind, int count, std::optional<double> seconds) = 0;
  /// Moves the handler of a component, if the entity has it.
  virtual void move(int entity, std::size_t kind, int priority) = 0;
  virtual bool remove(int entity, std::size_t kind) = 0;
  /// Listeners are numbered by the caller.
  virtual void listen(int entity, const Kind& like, int listener) = 0;
  virtual bool unlisten(int listener) = 0;
  /// Returns who stopped it.
  virtual std::string dispatch(int entity, const std::string& keyword, int source) = 0;
  virtual void queue(int entity, const std::string& keyword) = 0;
  virtual void stopOn(int entity) = 0;
  /// By one second.
  virtual void update() = 0;
  /// Throws `std::logic_error` if its own records contradict each other.
  virtual void validate() const {}
  /// Runs `body` and undoes it. The model has no need to, and so does neither.
  virtual void preview(const std::function<void()>& /*body*/) {}
  /// Saves and at once restores, by a snapshot or by an image. That changes nothing, so the model need not.
  virtual void roundTrip(bool /*byImage*/) {}
  virtual void save() = 0;
  virtual void restore() = 0;
  /// Whether it is alive, its components with their counts, its stats, its family, its time, and its chain for `ping`.
  [[nodiscard]] virtual std::string show(int entity) const = 0;

  std::function<void(const Call&)> onCall;
};

}  // namespace model
