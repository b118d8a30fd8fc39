
#include <rondel/core/detail/spelling.hpp>
#include <rondel/prefabs/detail/text.hpp>
#include <rondel/prefabs/schema.hpp>

#include "assets.hpp"
#include "cli/commands.hpp"
#include "format.hpp"
#include "text.hpp"

namespace rondel::detail {

Status initCommand(const Request& request, Console& console) {
  namespace fs = std::filesystem;
  const fs::path& folder = request.folder;
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw Error(formatted("cannot make the folder {}: {}", quote(pathText(folder)), error.message()));

  const auto offer = [&](const char* name, std::string_view text) {
    const fs::path file = folder / name;
    const bool there = fs::exists(fs::symlink_status(file));
    if (!there) writeFile(file, text);
    console.out << (there ? "kept " : "wrote ") << plain(pathText(file)) << (there ? ", which was there\n" : "\n");
  };
  offer("units.json", asset("starter/units.json"));
  offer("first_fight.json", asset("starter/first_fight.json"));
  offer("rondel.schema.json", jsonSchema(request.registry));
  console.err << "Next: run that folder with --trace.\n";
  return Status::ok;
}

}  // namespace rondel::detail
