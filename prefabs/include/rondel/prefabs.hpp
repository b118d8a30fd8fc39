#pragma once

// IWYU pragma: begin_exports
#include <rondel/core.hpp>
#include <rondel/prefabs/diagnostic.hpp>
#include <rondel/prefabs/files.hpp>
#include <rondel/prefabs/library.hpp>
#include <rondel/prefabs/save_file.hpp>
#include <rondel/prefabs/scenario.hpp>
#include <rondel/prefabs/schema.hpp>
// IWYU pragma: end_exports
