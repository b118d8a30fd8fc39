#include <CLI/CLI.hpp>
#include <iostream>
#include <rondel/signals.hpp>
#include <rondel/tools/recorder.hpp>

#include "game.hpp"
#include "view.hpp"

namespace arena {
namespace {

struct Options {
  std::string data = ARENA_DATA;
  std::string script;
  std::string screenshot;
  std::string record;
};

Orders readKeys() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto down = [&](SDL_Scancode letter, SDL_Scancode arrow) {
    return keys[letter] != 0 || keys[arrow] != 0 ? 1.0 : 0.0;
  };
  return {down(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - down(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
          down(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - down(SDL_SCANCODE_W, SDL_SCANCODE_UP),
          keys[SDL_SCANCODE_SPACE] != 0};
}

/// The world moves in fixed steps, whatever the display's rate, so that a fight can be repeated.
void playLive(Game& game, View& view) {
  double due = 0;
  for (Uint64 last = SDL_GetTicks64();;) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : 0;
      if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return;
      if (key == SDLK_r) game.start();
    }
    const Uint64 now = SDL_GetTicks64();
    if (now / 250 != last / 250) game.reloadIfSaved();
    due = std::min(due + static_cast<double>(now - std::exchange(last, now)) / 1000, 0.25);
    for (; due >= Game::frameSeconds; due -= Game::frameSeconds) game.step(readKeys());
    view.draw(game.world());
    view.present();
    SDL_Delay(1);
  }
}

/// A script is a list such as [{"frames": 30, "x": 1, "swing": true}].
void playScript(Game& game, View& view, const Value& script) {
  for (const Value& line : script.items()) {
    Payload keys;
    for (const auto& [name, value] : line.entries()) keys.set(name, value);
    for (int frame = 0; frame < keys.get<int>("frames"); ++frame)
      game.step({keys.get<double>("x"), keys.get<double>("y"), keys.get<bool>("swing")});
    view.draw(game.world());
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

void play(const Options& options) {
  Game game(options.data);
  View view(options.data + "/sprites.json", static_cast<int>(game.rows().front().as<std::string_view>().size()),
            static_cast<int>(game.rows().size()));
  view.setTitle("Rondel arena: arrows or WASD move, Space attacks, R restarts");
  view.watch(game.world());
  if (!options.script.empty()) narrate(game.world());
  game.start();
  std::optional<Recorder> recorder;
  if (!options.record.empty())
    recorder.emplace(game.world(), RecorderOptions{.onEnd = [](const std::string& why) { std::cerr << why << '\n'; }});
  if (options.script.empty()) {
    playLive(game, view);
  } else {
    playScript(game, view, readJson(options.script));
  }
  if (recorder) recorder->write(options.record);
  view.draw(game.world());
  if (!options.screenshot.empty()) view.saveScreenshot(options.screenshot);
}

}  // namespace
}  // namespace arena

int main(int argc, char** argv) try {
  arena::Options options;
  CLI::App app("A small game on Rondel. Save a change to its units while it runs, and they follow.");
  app.add_option("--data", options.data, "The folder with units.json, level.json and sprites.json");
  app.add_option("--script", options.script, "Play these keys at full speed, and say what happens");
  app.add_option("--screenshot", options.screenshot, "Write the last frame to this BMP file");
  app.add_option("--record", options.record, "Write the fight to this scenario file, for `arena_tool run`");
  CLI11_PARSE(app, argc, argv);
  arena::play(options);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
