#pragma once

#include <optional>
#include <rondel/inspector.hpp>
#include <rondel/tools/trace_log.hpp>

#include "local_server.hpp"

namespace rondel::detail {

/// What the inspector's page sees of a world, and does to it. All of it runs on the game's thread.
class LiveView {
 public:
  LiveView(World& world, InspectorOptions options) : world_(&world), options_(std::move(options)) {}

  /// An error becomes the reply.
  HttpReply answer(const HttpRequest& request);
  [[nodiscard]] bool isWatched() const { return log_.has_value(); }
  /// For when no page is open: stops recording, and lets the game go on.
  void leave();
  /// Whether the game may play a frame.
  bool takeFrame();

 private:
  HttpReply route(const HttpRequest& request);
  /// The `LiveState` of assets/report/data.js.
  Value state(const HttpRequest& request);
  [[nodiscard]] Value::Map entityRows(const HttpRequest& request) const;
  void write(const HttpRequest& request) const;
  [[nodiscard]] Entity entityWithId(std::string_view id) const;

  World* world_;
  InspectorOptions options_;
  std::optional<TraceLog> log_;
  bool isPaused_ = false;
  int steps_ = 0;
};

}  // namespace rondel::detail
