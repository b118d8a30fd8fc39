#include <algorithm>
#include <rondel/compare.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/save_file.hpp>
#include <rondel/tools/recorder.hpp>

#include "format.hpp"
#include "record/notation.hpp"
#include "replay/player.hpp"

namespace rondel {

using Kind = TraceEntry::Kind;
using Map = Value::Map;

static_assert(detail::largestFile == std::size_t{64} << 20U, "RecorderOptions::maxBytes is to match it.");

class Recorder::Tape final : public Tracer {
 public:
  Tape(World& world, RecorderOptions options)
      : world_(&world),
        options_(std::move(options)),
        registry_(world.registry()),
        shadow_(registry_),
        notation_(world),
        text_(heading()) {
    load("The world as the recording began.");
    world.addTracer(*this);
  }
  ~Tape() override { world_->removeTracer(*this); }

  void record(const TraceEntry& entry) override {
    unlessBroken([&] { follow(entry); });
  }

  /// What cannot be recorded ends the recording, and must not end the game.
  template <class Work>
  void unlessBroken(Work work) {
    try {
      if (broken.empty()) work();
    } catch (const Error& error) {
      broken = captured.emplace_back(
          formatted("The recording ends here, as the world can no longer be written: {}", error.what()));
      if (options_.onEnd) options_.onEnd(broken);
    }
  }

  void follow(const TraceEntry& entry) {
    if (entry.kind == Kind::spawned && std::exchange(awaited_, Kind::note) == Kind::callsSpawn) spawned(entry.entity);
    if (entry.kind == Kind::attached && std::exchange(awaited_, Kind::note) == Kind::callsAttach) attached(entry);
    if (entry.kind < Kind::callsDispatch || entry.kind > Kind::callsFunction) return;
    if (entry.kind == Kind::callsDispatch && std::ranges::count(options_.ignored, Symbol(entry.keyword)) != 0) return;

    catchUp();
    // What a spawn or an attach brings can be read once it is in place.
    awaited_ = entry.kind;
    seconds_ = entry.seconds;
    if (entry.kind == Kind::callsUpdate) take({{entry.text.empty() ? "update" : "advance", entry.seconds.value_or(0)}});
    if (entry.kind == Kind::callsRemove) take({{"remove", entry.component}, {"from", notation_.name(entry.entity)}});
    if (entry.kind == Kind::callsDestroy) take({{"destroy", notation_.name(entry.entity)}});
    if (entry.kind == Kind::callsDispatch) dispatched(entry);
    if (entry.kind == Kind::callsFunction) called(entry);
  }

  std::string str() {
    if (threw_.empty()) unlessBroken([&] { catchUp(); });
    std::string text = text_;
    if (!threw_.empty()) return text.append(separator).append(threw_).append(ending);
    // After an early end, only the shadow still has the state that the steps lead to.
    for (const Value& expectation : detail::Notation(broken.empty() ? *world_ : shadow_).expectations()) {
      const std::string step = toJson(expectation);
      if (text.size() + separator.size() + step.size() + ending.size() > options_.maxBytes) break;
      text.append(separator).append(step);
    }
    return text.append(ending);
  }

  [[nodiscard]] const Registry& registry() const { return registry_; }

  std::vector<std::string> captured;
  std::string broken;

 private:
  static constexpr std::string_view separator = ",\n    ";
  static constexpr std::string_view ending = "\n  ]\n}\n";

  /// The file, up to its first step.
  std::string heading() {
    Map file{{"version", 1}, {"doc", "A recording."}};
    for (auto& entry : notation_.definitions(registry_)) file.push_back(std::move(entry));
    std::string text = toJson(file, 2);
    return text.replace(text.rfind('\n'), std::string::npos, ",\n  \"steps\": [");
  }

  /// An eighth of the file is kept for the expectations.
  void requireRoom(std::string_view step) const {
    if (text_.size() + step.size() > options_.maxBytes - options_.maxBytes / 8)
      throw Error(formatted("the file would pass the limit of {:.3g} MiB",
                            static_cast<double>(options_.maxBytes) / (1U << 20U)));
  }
  void append(std::string_view step) {
    text_ += separator.substr(text_.back() == '[' ? 1 : 0);
    lastStep_ = text_.size();
    text_ += step;
    lastUpdate_ = {};
  }

  void spawned(Entity entity) {
    Map step = notation_.tree(entity, "spawn");
    if (entity.parent()) step.emplace_back("parent", notation_.name(entity.parent()));
    step.emplace_back("doc", notation_.name(entity));
    take(step);
  }

  /// An entity's name is no word of the rule language, so each goes by a letter.
  void called(const TraceEntry& entry) {
    std::vector<std::string> arguments;
    Map names;
    for (const Value& argument : entry.parts) {
      const bool isEntity = argument.kind() == Value::Kind::entity && argument.as<Handle>();
      if (isEntity)
        names.emplace_back(std::string(1, static_cast<char>('a' + names.size())), notation_.value(argument));
      const std::string text = argument.kind() == Value::Kind::text ? argument.as<std::string>() : "";
      if (text.find_first_of("'\\") != std::string::npos) return;  // Its effect is captured later.
      arguments.push_back(isEntity ? names.back().first : text.empty() ? argument.str() : formatted("'{}'", text));
    }
    take({{"do", formatted("{}({})", entry.text, joined(arguments, ", "))}, {"with", std::move(names)}});
  }

  void attached(const TraceEntry& entry) {
    const TypePtr type = world_->registry().findComponent(entry.component);
    Map step{{"attach", entry.component},
             {"to", notation_.name(entry.entity)},
             {"with", notation_.component(entry.entity, *type)}};
    if (seconds_) step.emplace_back("for", *seconds_);
    take(step);
  }

  void dispatched(const TraceEntry& entry) {
    const EventInfo* event = registry_.findEvent(entry.keyword);
    Map data;
    for (const auto& [name, value] : entry.event->values()) {
      const Field* field = event != nullptr ? event->findValue(name) : nullptr;
      if (field == nullptr || value != field->initial) data.emplace_back(name.view(), notation_.value(value));
    }
    take({{"dispatch", entry.keyword}, {"to", notation_.name(entry.entity)}, {"data", std::move(data)}});
  }

  /// Plays a step on the shadow exactly as a replay will: through its text. One that no file may hold is left out, and
  /// its effect is captured later.
  void take(const Map& step) {
    const std::string text = toJson(step);
    requireRoom(text);
    Scenario scenario;
    try {
      scenario = parseScenario(registry_, R"({"steps": [)" + text + "]}", "recording");
    } catch (const LoadError&) {
      return;
    }
    detail::Player player(scenario, std::move(shadow_));
    try {
      player.perform(scenario.steps.front());
      keep(step, text);
    } catch (...) {
      threw_ = text;
    }
    shadow_ = std::move(player.world());
  }

  /// Joins a run of like updates into one step.
  void keep(const Map& step, std::string_view text) {
    const Value dt = step.front().first == "update" ? step.front().second : Value();
    repeats_ = !dt.isNull() && dt == lastUpdate_ && repeats_ < 1'000'000 ? repeats_ + 1 : 1;
    if (repeats_ == 1) {
      append(text);
    } else {
      text_.replace(lastStep_, std::string::npos, toJson(Map{step.front(), {"times", repeats_}}));
    }
    lastUpdate_ = dt;
  }

  void load(const std::string& why) {
    const std::string save = formatWorld(*world_);
    const std::string step = formatted(R"({{"doc": {}, "load": {}}})", toJson(why), save);
    requireRoom(step);
    parseWorld(shadow_, save, "recording");
    append(step);
  }

  void catchUp() {
    if (!threw_.empty()) {
      load(captured.emplace_back("A call threw, and the game went on from this state."));
      threw_.clear();
      return;
    }
    const std::uint64_t hash = world_->hash();
    if (shadow_.hash() == hash) return;

    const std::vector<Difference> differences = compareWorlds(*world_, shadow_);
    const Difference& first = differences.front();
    const std::string why =
        captured.emplace_back(formatted("Changed outside the recorded calls: the game and the replay differed, as {}.",
                                        first.str(first.entity ? notation_.name(first.entity) : "")));
    const auto isField = [](const Difference& difference) {
      return difference.entity && !difference.field.empty() && !difference.field.view().starts_with('$');
    };
    if (std::ranges::all_of(differences, isField)) {
      Map paths;
      for (const Difference& difference : differences) {
        paths.emplace_back(formatted("{}.{}.{}", notation_.name(difference.entity), difference.component.view(),
                                     difference.field.view()),
                           notation_.value(difference.first));
      }
      take({{"set", std::move(paths)}, {"doc", why}});
    }
    if (shadow_.hash() != hash) load(why);
  }

  World* world_;
  RecorderOptions options_;
  Registry registry_;
  World shadow_;
  detail::Notation notation_;
  /// The file so far, and where its last step starts.
  std::string text_;
  std::size_t lastStep_ = 0;
  /// If that step is an update, its seconds, and how often it has come in a row.
  Value lastUpdate_;
  std::int64_t repeats_ = 0;
  Kind awaited_ = Kind::note;
  std::optional<double> seconds_;
  /// The latest step, if it threw.
  std::string threw_;
};

Recorder::Recorder(World& world, RecorderOptions options) : tape_(std::make_unique<Tape>(world, std::move(options))) {}

Recorder::~Recorder() = default;

std::string Recorder::str() { return tape_->str(); }

void Recorder::write(const std::filesystem::path& file) {
  writeFile(file, str());
  if (!tape_->broken.empty()) throw Error(tape_->broken);
  loadScenario(tape_->registry(), file);
}

const std::vector<std::string>& Recorder::captured() const { return tape_->captured; }

}  // namespace rondel
