#include <algorithm>

#include "trace/gatherer.hpp"

namespace rondel {

detail::TraceGatherer& detail::gathererOf(const TraceLog& log) { return *log.gatherer_; }

TraceLog::TraceLog(World& world) : gatherer_(std::make_unique<detail::TraceGatherer>(world)) {}
TraceLog::~TraceLog() = default;

void TraceLog::nameBy(std::function<std::string(Handle)> name) { gatherer_->labels.own = std::move(name); }
void TraceLog::focus(Handle entity) { gatherer_->filter.focus.push_back(entity); }
void TraceLog::keepOnly(std::vector<Symbol> keywords) { gatherer_->filter.only = std::move(keywords); }
void TraceLog::passOver(std::vector<Symbol> keywords) { gatherer_->filter.passedOver = std::move(keywords); }
void TraceLog::explain() { gatherer_->explain(); }
void TraceLog::limit(std::size_t lines) { gatherer_->limit = std::min(lines, detail::TraceGatherer::noLimit); }
void TraceLog::keepLatest(std::size_t lines) { gatherer_->latest = std::min(lines, detail::TraceGatherer::noLimit); }
bool TraceLog::cut() const { return gatherer_->isCut; }
const std::vector<TraceLine>& TraceLog::lines() const { return gatherer_->lines(); }
void TraceLog::clear() { gatherer_->clear(); }

}  // namespace rondel
