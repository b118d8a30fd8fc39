#include "report/page.hpp"

#include <rondel/prefabs/files.hpp>

#include "assets.hpp"

namespace rondel::detail {
namespace {

/// JSON in which nothing can end the element that it stands in.
std::string embeddable(const Value& data) {
  std::string json;
  for (const char letter : toJson(data))
    json += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  return json;
}

/// `parts` are the scripts in assets/report, which share one scope.
std::string pageOf(const std::string& frame, std::initializer_list<const char*> parts, const Value& data) {
  std::string script;
  for (const char* part : parts) script += asset("report/" + std::string(part) + ".js");
  std::string page(asset("report/" + frame));
  const auto fill = [&](std::string_view mark, std::string_view text) {
    page.replace(page.find(mark), mark.size(), text);
  };
  fill("/*style*/", asset("report/style.css"));
  fill("/*script*/", script);
  fill("/*data*/", embeddable(data));  // Last, so that a user's text is never searched for a mark.
  return page;
}

}  // namespace

std::string reportPage(const Value& data) {
  return pageOf("page.html",
                {"data", "dom", "text", "plot", "fight", "waterfall", "event_tree", "event_browser", "axis", "matrix",
                 "scale", "bands", "chart", "problems", "scenarios", "entity", "live", "main"},
                data);
}

std::string studyPage(const Value& data) {
  return pageOf("study.html",
                {"study_data", "dom", "text", "plot", "estimates", "sweeps", "picture", "histogram", "sweep_curve",
                 "sweep_map", "sweep_table", "study"},
                data);
}

}  // namespace rondel::detail
