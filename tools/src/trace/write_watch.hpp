#pragma once

#include <map>
#include <rondel/core/detail/inspection.hpp>
#include <rondel/tools/trace_log.hpp>

namespace rondel::detail {

/// NaN is the same as itself here.
bool hasChanged(const Value& before, const Value& after);

/// Finds what is written to entities, and by whom. Core says only that an entity is about to be written to, so this
/// copies its fields then, and compares them later.
///
/// A *scope* is the run of one handler, and scopes nest. Scope 0 is all the code outside handlers.
class WriteWatch {
 public:
  using Found = std::function<void(std::size_t scope, TraceLine::Change)>;

  WriteWatch(const World& world, Found found) : world_(&world), found_(std::move(found)) {}

  /// The innermost scope may write to this entity from now on.
  void lend(Handle entity);
  /// `lend`, after the fact, for a component that has been attached.
  void claim(Handle entity);
  /// Takes an entity as it is now for unchanged.
  void accept(Handle entity);

  void openScope() { scopes_.emplace_back(); }
  /// Compares the entities that the innermost scope has been lent since the last such call.
  void compareRecent();
  /// Compares all of the innermost scope's, as it may have kept a pointer, and lets go of them. Scope 0 stays open.
  void closeScope();
  void reset();

 private:
  struct Copy {
    struct Part {
      Symbol component;
      std::vector<Value> fields;
    };
    std::vector<Part> parts{};
    /// The innermost scope that was lent it.
    std::size_t scope = 0;
    bool isRecent = false;
  };
  struct Loans {
    /// Each entity, with the outer scope that had it before.
    std::vector<std::pair<Handle, std::optional<std::size_t>>> all;
    std::vector<Handle> recent;
  };

  Copy& takeOver(Handle entity, bool comparesFirst);
  /// Brings a copy up to date, and with `reports`, credits its scope with the differences.
  void refresh(Handle entity, Copy& copy, bool reports);

  const World* world_;
  Found found_;
  std::map<Handle, Copy> copies_;
  std::vector<Loans> scopes_{1};
  std::vector<LiveComponent> components_;
};

}  // namespace rondel::detail
