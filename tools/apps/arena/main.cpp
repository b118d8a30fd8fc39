#include <CLI/CLI.hpp>
#include <iostream>
#include <rondel/inspector.hpp>
#include <rondel/signals.hpp>
#include <rondel/tools/recorder.hpp>

#include "controls.hpp"
#include "online.hpp"

namespace arena {
namespace {

enum class Mode : std::uint8_t { alone, host, join, watch };

struct Options {
  Mode mode = Mode::alone;
  OnlineOptions online;
  std::string data = ARENA_DATA;
  std::string script;
  std::string screenshot;
  std::string record;
  bool inspects = false;
};

void playLive(Game& game, View& view, Inspector* inspector) {
  const auto pressed = [&](SDL_Keycode key) {
    if (key == SDLK_r) game.start();
  };
  FrameClock clock;
  for (Uint64 lastLook = 0; pollWindow(pressed);) {
    if (std::exchange(lastLook, SDL_GetTicks64() / 250) != SDL_GetTicks64() / 250) game.reloadIfSaved();
    for (int due = clock.due(Game::frameSeconds); due > 0; --due) {
      if (inspector == nullptr || inspector->poll()) game.step(std::array{readKeys()});
    }
    view.draw(game.world());
    view.present();
    SDL_Delay(1);
  }
}

/// Tells on standard output who appears, who hurts whom, who dies, and what is picked up.
void narrate(World& world) {
  const auto tell = [&](Name keyword, const char* verb, Symbol other) {
    const auto say = [verb, other](Event<>& event) {
      std::cout << event.subject().prefabName() << ' ' << verb << ' '
                << event.entity(event.get<Handle>(other)).prefabName() << '\n';
    };
    world.worldEntity().attachEvent(keyword, say, {.always = true, .of = Scope::any});
  };
  tell(events::damaged, "is hit by", "source");
  tell(events::died, "is killed by", "source");
  tell(events::parentChanged, "is picked up by", "to");
  connectSpawn(world, [](Entity entity) { std::cout << entity.prefabName() << " appears\n"; });
}

void playAlone(Game& game, View& view, const Options& options, Inspector* inspector) {
  view.setTitle("Rondel arena: arrows or WASD move, Space attacks, Q smites, E wards, R restarts");
  const auto showHit = [&](Event<Damage>& hit) {
    view.showHit({{.time = hit.world().time(), .subject = hit.subject()}, *hit});
  };
  game.world().worldEntity().attachEvent(events::damaged, showHit,
                                         {.priority = -1000, .always = true, .of = Scope::any});
  if (!options.script.empty()) narrate(game.world());
  game.start();
  std::optional<Recorder> recorder;
  if (!options.record.empty())
    recorder.emplace(game.world(), RecorderOptions{.onEnd = [](const std::string& why) { std::cerr << why << '\n'; }});
  if (options.script.empty()) {
    playLive(game, view, inspector);
  } else {
    for (const Orders& orders : readScript(options.script)) game.step({&orders, 1});
  }
  if (recorder) recorder->write(options.record);
}

void play(Options options) {
  Game game(options.data);
  View view(options.data + "/sprites.json", static_cast<int>(game.rows().front().as<std::string_view>().size()),
            static_cast<int>(game.rows().size()));
  View::watch(game.world());
  std::optional<Inspector> inspector;
  if (options.inspects) {
    // An edit on one end of a match would be a desync.
    options.online.inspector = &inspector.emplace(
        game.world(),
        InspectorOptions{.allowEdits = options.mode == Mode::alone,
                         .passOver = {"update", "draw", "ordered", "swing", "regeneration", "shieldRegeneration"}});
    std::cout << "The inspector is at " << inspector->address() << std::endl;
  }
  if (options.mode == Mode::alone) {
    playAlone(game, view, options, options.online.inspector);
  } else if (options.mode == Mode::watch) {
    view.setTitle("Rondel arena: watching");
    watchOnline(game, view, options.online);
  } else {
    view.setTitle("Rondel arena: arrows or WASD move, Space attacks, Q smites, E wards");
    if (!options.script.empty()) options.online.script = readScript(options.script);
    std::optional<Game> forWatchers;
    playOnline(game, options.mode == Mode::host ? &forWatchers.emplace(options.data) : nullptr, view, options.online);
  }
  view.draw(game.world());
  if (!options.screenshot.empty()) view.saveScreenshot(options.screenshot);
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) try {
  arena::Options options;
  CLI::App app("A small game on Rondel. Save a change to its units while it runs, and they follow.");
  app.add_option("--data", options.data, "The folder with units.json, arena.rules, level.json and sprites.json");
  app.add_option("--script", options.script, "Play these keys, and say what happens");
  app.add_option("--screenshot", options.screenshot, "Write the last frame to this BMP file");
  CLI::Option* record =
      app.add_option("--record", options.record, "Write the fight to this scenario file, for `arena_tool run`");
  app.add_flag("--inspect", options.inspects, "Print an address at which a browser shows the running world");
  std::string& address = options.online.address;
  CLI::Option* host =
      app.add_option("--host", address, "Wait for a second player, on 127.0.0.1:7777 or this HOST:PORT");
  CLI::Option* join = app.add_option("--join", address, "Play with the host at this HOST:PORT");
  CLI::Option* watch = app.add_option("--watch", address, "Watch the match of the host at this HOST:PORT");
  host->expected(0, 1)->excludes(join, watch, record);
  join->excludes(watch, record);
  watch->excludes(record);
  app.add_option("--delay", options.online.line.delay, "Hold what arrives for so many milliseconds")
      ->check(CLI::Range(0, 10'000));
  app.add_option("--loss", options.online.line.loss, "Lose this part of the inputs and packets")
      ->check(CLI::Range(0.0, 0.9));
  CLI11_PARSE(app, argc, argv);
  using arena::Mode;
  options.mode = *host ? Mode::host : *join ? Mode::join : *watch ? Mode::watch : Mode::alone;
  arena::play(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
