#pragma once

#include <SDL.h>

#include <filesystem>
#include <rondel/components.hpp>
#include <rondel/cue.hpp>
#include <string>
#include <vector>

namespace arena {

/// The window. It learns all that it shows from listeners and cues, and no component knows that it exists.
class View {
 public:
  View(const std::filesystem::path& sprites, int columns, int rows);
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() {
    SDL_DestroyRenderer(renderer_);
    SDL_DestroyWindow(window_);
    SDL_Quit();
  }

  /// One listener draws the bars of all entities.
  static void watch(rondel::World& world);
  /// Lets its number rise from the one who was hit, or takes that back.
  void showHit(const rondel::Cue<rondel::Damage>& hit);
  void draw(rondel::World& world);
  void present() const { SDL_RenderPresent(renderer_); }
  void setTitle(const std::string& title) const { SDL_SetWindowTitle(window_, title.c_str()); }
  /// Call it between `draw` and `present`.
  void saveScreenshot(const std::string& bmp) const;

 private:
  struct Number {
    std::string text;
    rondel::Symbol color;
    rondel::Transform at;
    double time = 0;
    rondel::Handle subject;
  };

  void fill(double x, double y, double width, double height, rondel::Symbol color, double light = 1) const;
  void paint(const rondel::Drawing& drawing) const;

  rondel::Value sprites_;
  int columns_;
  int rows_;
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  std::vector<Number> numbers_;
};

}  // namespace arena
