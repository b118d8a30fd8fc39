#pragma once

#include "editor/analysis.hpp"

namespace rondel::detail {

/// Finds the libraries and the scenarios of an editor's folders.
class Discovery {
 public:
  /// The paths whose libraries load together.
  struct Game {
    Paths paths{};
    /// Whether JSON that is not Rondel's is left out.
    bool isChoosy = true;
  };

  void setGames(std::vector<Game> games);
  /// Each game's libraries, then its scenarios. The folders are listed anew only if it `rescans`, and one has changed.
  std::vector<LoadPlan> plans(const Texts& texts, bool rescans);
  /// For an open file that no other load reads. Empty if it is nothing that a folder would give.
  std::optional<LoadPlan> planOfItsOwn(const std::filesystem::path& file, const Texts& texts);

 private:
  enum class Role : std::uint8_t { foreign, library, scenario };
  struct Known {
    Role role = Role::foreign;
    /// What that was told from: an open text, or else the file on disk.
    std::weak_ptr<const std::string> text{};
    std::string stamp{};
  };

  static Role roleIn(std::string_view text, Role before);
  Role roleOf(const std::filesystem::path& file, const Texts& texts);
  void list(const Texts& texts);

  std::vector<Game> games_;
  /// For each game, its files. Empty if they are still to be listed.
  std::vector<Paths> files_;
  Paths openWhenListed_;
  FileWatch watch_;
  std::map<std::filesystem::path, Known> known_;
};

}  // namespace rondel::detail
