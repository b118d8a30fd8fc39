#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

namespace model {

/// The test's components, each with one handler, and the keywords that they handle.
struct Kind {
  const char* name;
  const char* keyword;
  int priority;
  bool always;
};
inline constexpr std::array<Kind, 10> kinds{{
    {"D", "ping", 10, false},
    {"B", "ping", 0, false},
    {"A", "ping", 0, false},
    {"C", "ping", -10, true},
    {"E", "pong", 0, false},
    {"F", "pong", -10, true},
    {"G", "spawned", 0, false},
    {"H", "destroyed", 0, false},
    {"I", "componentAttached", 0, false},
    {"J", "componentRemoved", 0, true},
}};

inline constexpr int everyone = -1;
inline constexpr int maxNesting = 5;
inline constexpr int maxEvents = 12;

/// What a handler is given. Entities are numbered in the order of their spawning.
struct Call {
  std::string who;
  int entity = 0;
  bool stopped = false;
  /// The component's own field, or null for a listener.
  int* count = nullptr;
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
  /// With a bit for each kind.
  virtual void spawn(unsigned components) = 0;
  virtual void destroy(int entity) = 0;
  virtual void attach(int entity, std::size_t kind, int count, std::optional<double> seconds) = 0;
  /// Moves the handler of a component, if the entity has it.
  virtual void move(int entity, std::size_t kind, int priority) = 0;
  virtual bool remove(int entity, std::size_t kind) = 0;
  /// Listeners are numbered by the caller.
  /// One on `everyone` hears all entities.
  virtual void listen(int entity, const std::string& keyword, int priority, bool always, int listener) = 0;
  virtual bool unlisten(int listener) = 0;
  /// Returns who stopped it.
  virtual std::string dispatch(int entity, const std::string& keyword) = 0;
  virtual void queue(int entity, const std::string& keyword) = 0;
  virtual void stopOn(int entity) = 0;
  /// By one second.
  virtual void update() = 0;
  /// Throws `std::logic_error` if its own records contradict each other.
  virtual void validate() const {}
  virtual void save() = 0;
  virtual void restore() = 0;
  /// Whether it is alive, its components with their counts, and its chain for `ping`.
  [[nodiscard]] virtual std::string show(int entity) const = 0;

  std::function<void(const Call&)> onCall;
};

}  // namespace model
