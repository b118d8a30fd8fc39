#include "editor/loads.hpp"

#include <algorithm>

#include "editor/problems.hpp"

namespace rondel::detail {
namespace {

/// A load of no more bytes than this takes a few milliseconds, which a completion can wait for.
constexpr std::size_t smallLoad = std::size_t{128} << 10U;

std::shared_ptr<const std::string> textIn(const Texts& texts, const std::filesystem::path& file) {
  const auto found = texts.find(file);
  return found != texts.end() ? found->second : nullptr;
}

/// The files whose text is not the same in both.
Paths differing(const Texts& a, const Texts& b) {
  Paths files;
  for (const auto& [file, text] : a) {
    if (text != textIn(b, file)) files.push_back(file);
  }
  for (const auto& entry : b) {
    if (!a.contains(entry.first)) files.push_back(entry.first);
  }
  return files;
}

}  // namespace

void Loads::setGames(std::vector<Discovery::Game> games) {
  const std::scoped_lock lock(loadsMutex_);
  discovery_.setGames(std::move(games));
}

void Loads::setText(const std::filesystem::path& file, std::shared_ptr<const std::string> text) {
  const std::scoped_lock lock(textsMutex_);
  if (text) {
    texts_[file] = std::move(text);
  } else {
    texts_.erase(file);
    recent_.erase(file);
  }
}

Texts Loads::texts() const {
  const std::scoped_lock lock(textsMutex_);
  return texts_;
}

Loads::Made& Loads::current(const LoadPlan& plan, const Texts& open) {
  Made& made = made_[plan.key];
  // A file that is only in the editor may be the one that an include has missed.
  const auto matters = [&](const std::filesystem::path& file) {
    std::error_code ignored;
    return made.files.contains(file) || std::ranges::count(plan.inputs.libraries, file) != 0 ||
           !std::filesystem::exists(file, ignored);
  };
  const bool isDiskSame = made.plan == plan && !made.watch.changed();
  if (isDiskSame && std::ranges::none_of(differing(made.texts, open), matters)) return made;

  const std::shared_ptr<const Analysis> earlier = !isDiskSame ? nullptr : made.names ? made.names : made.earlier;
  made = {{plan}, open};
  const std::shared_ptr<const Analysis> analysis = Analysis::of(registry, plan, open, &made.watch);
  made.problems = problemsOf(*analysis, plan);
  for (const auto& [source, isBroken] : analysis->log.files) {
    const std::filesystem::path& file = *made.files.insert(analysis->files.at(source.get())).first;
    if (isBroken) {
      made.broken.push_back(file);
    } else {
      const std::shared_ptr<const std::string> text = textIn(open, file);
      lastWhole_[file] = text ? text : std::shared_ptr<const std::string>(source, &source->wholeText());
    }
  }
  // Each scenario has the names of all that it includes, which would add up.
  if (made.broken.empty() && (!plan.isScenario || open.contains(plan.key))) made.names = analysis;
  if (!made.broken.empty()) made.earlier = earlier;
  return made;
}

void Loads::forEach(const std::function<bool(Made&)>& visit) {
  const Texts open = texts();
  std::unique_lock lock(loadsMutex_);
  const std::vector<LoadPlan> plans = discovery_.plans(open, rescans_.exchange(false));
  std::set<std::filesystem::path> keys;
  std::set<std::filesystem::path> read;
  const auto goesOn = [&](const LoadPlan& plan) {
    lock.unlock();  // A question need not wait for all the loads of a check.
    lock.lock();
    Made& made = current(plan, texts());
    keys.insert(plan.key);
    read.insert(made.files.begin(), made.files.end());
    return visit(made);
  };
  if (!std::ranges::all_of(plans, goesOn)) return;
  for (const auto& entry : open) {
    const auto plan = read.contains(entry.first) ? std::nullopt : discovery_.planOfItsOwn(entry.first, open);
    if (plan && !goesOn(*plan)) return;
  }
  std::erase_if(made_, [&](const auto& entry) { return !keys.contains(entry.first); });
  std::erase_if(lastWhole_, [&](const auto& entry) { return !read.contains(entry.first); });
}

Problems Loads::check(const std::filesystem::path& only) {
  Problems all;
  Texts unread = texts();
  forEach([&](const Made& made) {
    for (const auto& [file, problems] : made.problems) {
      if (only.empty() || file == only) all[file].insert(all[file].end(), problems.begin(), problems.end());
    }
    std::erase_if(unread, [&](const auto& entry) { return made.files.contains(entry.first); });
    return true;
  });
  for (const auto& entry : unread) {
    if (isSheet(entry.first) && !all.contains(entry.first))
      all[entry.first].push_back({{}, Problem::Severity::note, notePassedOver(entry.first.filename()).message});
  }
  for (auto& [file, problems] : all) {
    std::ranges::sort(problems);
    problems.erase(std::ranges::unique(problems).begin(), problems.end());
  }
  return all;
}

std::vector<Loads::Known> Loads::all() {
  rescan();
  std::vector<Known> known;
  forEach([&](const Made& made) {
    known.push_back(made);
    return true;
  });
  return known;
}

std::shared_ptr<const Analysis> Loads::namesOf(Made& made) {
  if (made.names) return made.names;
  Texts whole = made.texts;
  for (const std::filesystem::path& file : made.broken) {
    std::error_code ignored;
    if (const auto text = textIn(lastWhole_, file)) {
      whole[file] = text;
    } else if (std::filesystem::exists(file, ignored)) {
      whole.erase(file);
    }
  }
  if (made.earlier && differing(made.earlier->texts, whole).empty()) return made.earlier;
  return Analysis::of(registry, made.plan, whole);
}

std::shared_ptr<const Analysis> Loads::names(const LoadPlan& plan) {
  const std::scoped_lock lock(loadsMutex_);
  return namesOf(current(plan, texts()));
}

std::shared_ptr<const Analysis> Loads::namesFor(const std::filesystem::path& file) {
  std::shared_ptr<const Analysis> found;
  forEach([&](Made& made) {
    // What a broken file includes is not read, and is part of its load all the same.
    if (!made.files.contains(file) && made.broken.empty()) return true;
    const std::shared_ptr<const Analysis> analysis = namesOf(made);
    if (made.files.contains(file) || analysis->sourceOf(file) != nullptr) found = made.names = analysis;
    return !found;
  });
  std::shared_ptr<const Analysis> older = found;  // It is freed after the lock is.
  const std::scoped_lock lock(textsMutex_);
  if (texts_.contains(file)) recent_[file].swap(older);
  return found;
}

std::shared_ptr<const Analysis> Loads::recentNamesFor(const std::filesystem::path& file) {
  {
    const std::scoped_lock lock(textsMutex_);
    const auto recent = recent_.find(file);
    if (recent != recent_.end() && recent->second) {
      std::size_t size = 0;
      for (const auto& entry : recent->second->files) size += entry.first->text().size();
      const auto isOther = [&](const std::filesystem::path& changed) {
        return changed != file && recent->second->sourceOf(changed) != nullptr;
      };
      if (size > smallLoad && std::ranges::none_of(differing(recent->second->texts, texts_), isOther))
        return recent->second;
    }
  }
  return namesFor(file);
}

}  // namespace rondel::detail
