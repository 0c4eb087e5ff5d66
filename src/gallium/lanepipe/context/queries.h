#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "gallium/lanepipe/raster/state.h"
#include "gallium/lanepipe/scene/queue.h"

namespace lp::driver {

struct Query final : pipe::Query {
  using Value = std::shared_ptr<std::atomic<uint64_t>>;

  Query(pipe::QueryKind kind, unsigned stream) : kind(kind), stream(stream) {}

  const pipe::QueryKind kind;
  const unsigned stream;
  /// The result is their difference. Each use has new ones, since scenes may still be writing to the old.
  Value start;
  Value end;
  uint64_t last_scene = 0;
};

/// A context's queries that have begun and not ended.
class ActiveQueries {
 public:
  explicit ActiveQueries(Queue& queue) : queue_(queue) {}

  void begin(const std::shared_ptr<Query>& query);
  void end(const std::shared_ptr<Query>& query);
  std::optional<uint64_t> result(const Query& query, bool wait);
  void pause(bool paused) { paused_ = paused; }

  std::vector<std::shared_ptr<SampleCounter>> counters(pipe::QueryKind kind) const;
  bool counts_primitives() const;
  bool counts_clipping() const;
  void add(pipe::QueryKind kind, uint64_t count);
  void add_primitives(OrderedEffects& effects);

 private:
  void read_clock(const Query::Value& value);

  Queue& queue_;
  std::vector<std::shared_ptr<Query>> active_;
  bool paused_ = false;
};

}  // namespace lp::driver
