#include "view.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <rondel/family.hpp>
#include <rondel/prefabs.hpp>

namespace arena {

using namespace rondel;

namespace {

constexpr int tile = 40;  // Pixels to one unit of the world.
constexpr double numberSeconds = 0.9;

/// A bar is a drawing too. Its `rotation` says how full it is.
void addBars(Event<Draw>& draw) {
  const Entity self = draw.subject();
  const auto* at = self.getComponent<Transform>();
  const auto addBar = [&](double value, double max, double lift, const char* color) {
    if (at != nullptr && max > 0)
      draw->add({self, "bar", color, at->x, at->y - at->size / 2 - lift, value / max, at->size});
  };
  if (self.hasComponent("Mana"))
    addBar(self.read("Mana", "value").as<double>(), self.read("Mana", "max").as<double>(), 0.59, "#b48cff");
  if (self.read(&Life::health) == self.read(&Life::max) && !self.hasComponent<Shield>()) return;
  addBar(self.read(&Life::health), self.read(&Life::max), 0.25, "#e5484d");
  addBar(self.read(&Shield::value), self.read(&Shield::max), 0.42, "#5cb8ff");
}

}  // namespace

View::View(const std::filesystem::path& sprites, int columns, int rows)
    : sprites_(readJson(sprites)), columns_(columns), rows_(rows) {
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(columns * tile, rows * tile, 0, &window_, &renderer_) != 0) {
    throw Error(std::string("cannot open a window: ") + SDL_GetError());
  }
}

void View::watch(World& world) {
  world.worldEntity().attachEvent(events::draw, addBars, {.priority = -1000, .of = Scope::any});
}

void View::showHit(const Cue<Damage>& hit) {
  const long amount = std::lround(hit->dealt + hit->absorbed);
  const std::string text = std::to_string(amount);
  if (hit.cancelled) {
    const auto shown = std::ranges::find_if(numbers_, [&](const Number& number) {
      return number.subject == hit.subject.handle() && number.time == hit.time && number.text == text;
    });
    if (shown != numbers_.end()) numbers_.erase(shown);
    return;
  }
  const auto* at = hit.subject.getComponent<const Transform>();
  if (amount == 0 || at == nullptr) return;
  Transform start = *at;
  start.x += 0.55 * static_cast<double>(numbers_.size() % 3) - 0.55;
  numbers_.push_back({text, hit->dealt > 0 ? "#fff3c4" : "#8fd0ff", start, hit.time, hit.subject});
}

void View::fill(double x, double y, double width, double height, Symbol color, double light) const {
  unsigned rgb = 0xff00ff;
  if (color.view().starts_with('#'))
    std::from_chars(color.view().data() + 1, color.view().data() + color.view().size(), rgb, 16);
  const auto shade = [&](unsigned shift) {
    return static_cast<Uint8>(std::min(((rgb >> shift) & 0xffU) * light, 255.0));
  };
  SDL_SetRenderDrawColor(renderer_, shade(16), shade(8), shade(0), 255);
  const auto pixel = [](double units) { return static_cast<float>(std::round(units * tile)); };
  const SDL_FRect box{pixel(x), pixel(y), pixel(x + width) - pixel(x), pixel(y + height) - pixel(y)};
  SDL_RenderFillRectF(renderer_, &box);
}

void View::paint(const Drawing& drawing) const {
  if (drawing.sprite == "bar") {
    const double left = drawing.x - drawing.size / 2;
    fill(left - 0.03, drawing.y - 0.03, drawing.size + 0.06, 0.17, "#10121a");
    fill(left, drawing.y, drawing.size * drawing.rotation, 0.11, drawing.color);
    return;
  }
  // A sprite is rows of letters, eight to a unit: # is its color, + lighter, - darker, o ink, w white and s skin.
  const Value* sprite = sprites_.find(drawing.sprite.view());
  const Value::List& rows = (sprite != nullptr ? sprite : sprites_.find("wall"))->items();
  const double dot = drawing.size / 8;
  const double sine = std::sin(drawing.rotation * 2 * std::numbers::pi);
  const double cosine = std::cos(drawing.rotation * 2 * std::numbers::pi);
  const double side = drawing.rotation == 0 ? dot : dot * 1.3;
  double y = (1 - static_cast<double>(rows.size())) / 2 * dot;
  for (const Value& row : rows) {
    double x = (1 - static_cast<double>(row.as<std::string_view>().size())) / 2 * dot;
    for (const char letter : row.as<std::string_view>()) {
      const Symbol color = letter == 'o'   ? "#181a24"
                           : letter == 'w' ? "#f4f6fb"
                           : letter == 's' ? "#f0bf94"
                                           : drawing.color;
      const double light = letter == '+' ? 1.25 : letter == '-' ? 0.65 : 1;
      if (letter != '.')
        fill(drawing.x + x * cosine - y * sine - side / 2, drawing.y + x * sine + y * cosine - side / 2, side, side,
             color, light);
      x += dot;
    }
    y += dot;
  }
}

void View::draw(World& world) {
  for (int row = 0; row < rows_; ++row) {
    for (int column = 0; column < columns_; ++column)
      fill(column, row, 1, 1, "#252b38", (row + column) % 2 == 0 ? 1 : 1.07);
  }
  std::vector<Drawing> drawings;
  world.broadcast(events::draw, {&drawings});
  // The scenery first, and the bars last.
  std::ranges::stable_sort(drawings, {}, [&](const Drawing& drawing) {
    return drawing.sprite == "bar" ? 2 : world.entity(drawing.entity).hasComponent<Motion>() ? 1 : 0;
  });
  for (const Drawing& drawing : drawings) paint(drawing);

  std::erase_if(numbers_, [&](const Number& number) { return world.time() - number.time > numberSeconds; });
  for (const Number& number : numbers_) {
    double x = number.at.x;
    const double y = number.at.y - number.at.size / 2 - 0.6 - 1.5 * (world.time() - number.time);
    for (const char digit : number.text) {
      paint({{}, std::string(1, digit), "#10121a", x + 0.04, y + 0.04, 0, 0.6});
      paint({{}, std::string(1, digit), number.color, x, y, 0, 0.6});
      x += 0.3;
    }
  }
}

void View::saveScreenshot(const std::string& bmp) const {
  SDL_Surface* image = SDL_CreateRGBSurfaceWithFormat(0, columns_ * tile, rows_ * tile, 24, SDL_PIXELFORMAT_BGR24);
  const bool saved =
      image != nullptr &&
      SDL_RenderReadPixels(renderer_, nullptr, SDL_PIXELFORMAT_BGR24, image->pixels, image->pitch) == 0 &&
      SDL_SaveBMP(image, bmp.c_str()) == 0;
  SDL_FreeSurface(image);
  if (!saved) throw Error("cannot write " + bmp + ": " + SDL_GetError());
}

}  // namespace arena
