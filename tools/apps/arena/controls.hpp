#pragma once

#include <SDL.h>

#include <filesystem>
#include <optional>
#include <rondel/prefabs.hpp>

#include "components.hpp"

namespace arena {

inline Orders readKeys() {
  const Uint8* keys = SDL_GetKeyboardState(nullptr);
  const auto down = [&](SDL_Scancode letter, SDL_Scancode arrow) {
    return keys[letter] != 0 || keys[arrow] != 0 ? 1.0 : 0.0;
  };
  return {down(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - down(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
          down(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - down(SDL_SCANCODE_W, SDL_SCANCODE_UP),
          keys[SDL_SCANCODE_SPACE] != 0,
          keys[SDL_SCANCODE_Q] != 0   ? 1
          : keys[SDL_SCANCODE_E] != 0 ? 2
                                      : 0};
}

/// Takes the window's events. Returns false if the player has closed it. It calls `pressed` for each key but Escape.
inline bool pollWindow(const std::function<void(SDL_Keycode)>& pressed = {}) {
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return false;
    if (event.type == SDL_KEYDOWN && pressed) pressed(event.key.keysym.sym);
  }
  return true;
}

/// The world moves in fixed steps, whatever the display's rate, so that a fight can be repeated.
class FrameClock {
 public:
  /// How many frames have come due since the last call. After a stall, it drops all but a quarter of a second.
  int due(double frameSeconds) {
    const Uint64 now = SDL_GetTicks64();
    seconds_ = std::min(seconds_ + static_cast<double>(now - std::exchange(last_, now)) / 1000, 0.25);
    const int frames = static_cast<int>(seconds_ / frameSeconds);
    seconds_ -= frames * frameSeconds;
    return frames;
  }

 private:
  Uint64 last_ = SDL_GetTicks64();
  double seconds_ = 0;
};

/// The orders of each frame, from a list such as [{"frames": 30, "x": 1, "swing": true, "ability": 2}].
inline std::vector<Orders> readScript(const std::filesystem::path& file) {
  std::vector<Orders> frames;
  const Value script = readJson(file);
  for (const Value& line : script.items()) {
    Payload keys;
    for (const auto& [name, value] : line.entries()) keys.set(name, value);
    frames.insert(frames.end(), keys.get<std::uint16_t>("frames"),
                  {keys.get<double>("x"), keys.get<double>("y"), keys.get<bool>("swing"), keys.get<int>("ability")});
  }
  return frames;
}

}  // namespace arena
