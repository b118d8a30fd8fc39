#pragma once

#include "library.hpp"

namespace rondel::c {

/// What the callbacks of one library's components and functions share. Each of them keeps it alive.
struct HostCode {
  HostCode(HostContext owned, std::weak_ptr<LoadedFiles> files)
      : context(std::move(owned)), library(std::move(files)) {}

  HostContext context;
  std::weak_ptr<LoadedFiles> library;
};

/// Registers the components and the functions that the options describe. Throws `Error` for a bad description.
void addHostCode(Registry& registry, const RondelLoadOptions& options, const std::shared_ptr<const HostCode>& code,
                 SharedNames& names);

/// Throws `Error` for a stat that the files have not defined either, and for a keyword that is nearly another.
void checkHostCode(const Registry& loaded, const SharedNames& names);

}  // namespace rondel::c
