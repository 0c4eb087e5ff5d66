#include "gallium/lanepipe/context/queries.h"

#include <algorithm>

namespace lp::driver {
namespace {

using pipe::QueryKind;

void reset(Query& query) {
  query.start = std::make_shared<std::atomic<uint64_t>>(0);
  query.end = std::make_shared<std::atomic<uint64_t>>(0);
}

}  // namespace

/// When all that came before has been drawn.
void ActiveQueries::read_clock(const Query::Value& value) {
  queue_.scene().add_clock(value);
  queue_.submit();
}

void ActiveQueries::begin(const std::shared_ptr<Query>& query) {
  reset(*query);
  if (query->kind == QueryKind::time_elapsed) read_clock(query->start);
  active_.push_back(query);
}

void ActiveQueries::end(const std::shared_ptr<Query>& query) {
  if (std::erase(active_, query) == 0) reset(*query);
  const bool is_clock = query->kind == QueryKind::time_elapsed || query->kind == QueryKind::timestamp;
  if (is_clock) read_clock(query->end);
  const bool is_of_tiles = query->kind == QueryKind::samples_passed || query->kind == QueryKind::fragment_invocations;
  query->last_scene = is_clock || is_of_tiles ? queue_.last_number() : 0;
}

std::optional<uint64_t> ActiveQueries::result(const Query& query, bool wait) {
  if (wait) queue_.wait(query.last_scene);
  if (!queue_.poll(query.last_scene)) return std::nullopt;
  return query.end ? *query.end - *query.start : 0;
}

std::vector<std::shared_ptr<SampleCounter>> ActiveQueries::counters(QueryKind kind) const {
  std::vector<std::shared_ptr<SampleCounter>> counters;
  for (const auto& query : active_) {
    if (!paused_ && query->kind == kind) counters.push_back(query->end);
  }
  return counters;
}

bool ActiveQueries::counts_primitives() const {
  return !paused_ &&
         std::ranges::any_of(active_, [](const auto& query) { return query->kind >= QueryKind::primitives_generated; });
}

bool ActiveQueries::counts_clipping() const {
  return std::ranges::any_of(active_, [](const auto& query) { return query->kind >= QueryKind::clipper_inputs; });
}

void ActiveQueries::add(QueryKind kind, uint64_t count) {
  for (const auto& counter : counters(kind)) *counter += count;
}

void ActiveQueries::add_primitives(OrderedEffects& effects) {
  if (paused_) return;
  for (const auto& query : active_) *query->end += effects.count(query->kind, query->stream);
}

}  // namespace lp::driver
