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

}  // namespace

std::string reportPage(const Value& data) {
  std::string script;
  for (const char* part :
       {"data", "dom", "text", "waterfall", "axis", "matrix", "chart", "problems", "scenarios", "main"})
    script += asset("report/" + std::string(part) + ".js");
  std::string page(asset("report/page.html"));
  const auto fill = [&](std::string_view mark, std::string_view text) {
    page.replace(page.find(mark), mark.size(), text);
  };
  fill("/*style*/", asset("report/style.css"));
  fill("/*script*/", script);
  fill("/*data*/", embeddable(data));  // Last, so that a user's text is never searched for a mark.
  return page;
}

}  // namespace rondel::detail
