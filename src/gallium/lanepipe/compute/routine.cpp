#include "gallium/lanepipe/compute/routine.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gallium/lanepipe/resource/memory.h"
#include "gallium/lanepipe/state/stage_io.h"
#include "gallium/pipe/limits.h"
#include "util/options.h"
#include "util/per_thread.h"

namespace lp::driver {
namespace {

using namespace jit;
using tgsi::SystemValue;

/// What the routine is given beside the Grid and the shared memory.
struct Groups {
  std::array<uint32_t, 3> first;
  uint32_t count;  ///< Side by side.
};

struct SharedMemory : Memory {
  SharedMemory() : Memory(pipe::max_shared_size, Filling::sparse) {}
};

/// Exact while neither is above pipe::max_group_invocations.
U32 divide(U32 number, uint32_t divisor) {
  constexpr unsigned shift = 21;
  if (std::has_single_bit(divisor)) return number >> std::countr_zero(divisor);
  return (number * divide_up(1U << shift, divisor)) >> shift;
}

class ComputeIo final : public StageIo {
 public:
  ComputeIo(Builder& builder, const Shader& shader, const UnitKeys& units, U32 vector)
      : StageIo(builder, builder.argument<Ptr>(0) + offsetof(Grid, stage), units),
        properties_(shader.source().properties),
        groups_(b.argument<Ptr>(1)),
        first_index_(vector * b.lanes()) {
    const uint32_t size = group_size(shader);
    if (groups_side_by_side(shader, b.lanes()) > 1) {
      neighbour_ = b.per_lane<U32>([&](unsigned lane) { return lane / size; });
      index_ = b.per_lane<U32>([&](unsigned lane) { return lane % size; });
      exists_ = neighbour_ < field<U32>(groups_, offsetof(Groups, count));
    } else {
      index_ = first_index_ + U32(b.lane_index());
      exists_ = size % b.lanes() == 0 ? Bool(true) : index_ < size;
    }
  }

  Bool exists() const { return exists_; }

  F32 input(unsigned /*index*/, unsigned /*component*/, unsigned /*vertex*/) override { return 0.0F; }
  F32 system_value(SystemValue value, unsigned component) override {
    return component < 3 ? as<F32>(number(value, component)) : 0.0F;
  }
  Ptr shared_memory() override { return b.argument<Ptr>(2); }
  void barrier() override { b.barrier(); }

 private:
  U32 number(SystemValue value, unsigned axis) {
    switch (value) {
      case SystemValue::local_index: return index_;
      case SystemValue::local_id: return local_id(axis);
      case SystemValue::group_count: return field<U32>(b.argument<Ptr>(0), offsetof(Grid, groups) + 4 * axis);
      case SystemValue::group_id:
        return field<U32>(groups_, offsetof(Groups, first) + 4 * axis) + (axis == 0 ? neighbour_ : U32(0));
      default: return 0;
    }
  }

  /// Whatever is the same across the vector is kept uniform, which spares the shader gathers.
  U32 local_id(unsigned axis) const {
    const std::array<uint32_t, 3> sizes{properties_.group_width, properties_.group_height, properties_.group_depth};
    if (sizes[axis] == 1) return 0;
    const uint32_t step = axis == 0 ? 1 : axis == 1 ? sizes[0] : sizes[0] * sizes[1];
    const U32 steps = divide(step % b.lanes() == 0 ? first_index_ : index_, step);
    return steps - divide(steps, sizes[axis]) * sizes[axis];
  }

  const tgsi::Properties& properties_;
  const Ptr groups_;
  const U32 first_index_;
  U32 neighbour_ = 0;
  U32 index_;
  Bool exists_;
};

/// A group is run in rounds of two woven vectors, or of one if they do not pair up or the code would grow too long.
uint32_t round_count(const Shader& shader, unsigned lanes) {
  constexpr size_t most_woven_instructions = 4096;
  const uint32_t vectors = divide_up(group_size(shader), lanes);
  const bool weaves =
      vectors % 2 == 0 && shader.source().instructions.size() <= most_woven_instructions && !debug(Debug::no_opt);
  return weaves ? vectors / 2 : vectors;
}

}  // namespace

uint32_t group_size(const Shader& shader) {
  const tgsi::Properties& properties = shader.source().properties;
  return uint32_t{properties.group_width} * properties.group_height * properties.group_depth;
}

uint32_t groups_side_by_side(const Shader& shader, unsigned lanes) {
  const tgsi::ShaderInfo& info = shader.info();
  if (info.uses_shared_memory || info.has_barriers || info.uses_subgroups) return 1;
  return std::max(lanes / group_size(shader), 1U);
}

/// With barriers it runs one round, whose number is its last argument. Without, it runs them all in turn.
std::unique_ptr<Routine> compile_compute_routine(const Shader& shader, const UnitKeys& units) {
  Builder b("compute");
  const uint32_t rounds = round_count(shader, b.lanes());
  const uint32_t strands = divide_up(group_size(shader), b.lanes()) / rounds;
  const auto run_round = [&](U32 round) {
    b.weave(strands, [&](U32 strand) {
      ComputeIo io(b, shader, units, round * strands + strand);
      emit_shader(b, shader.source(), shader.info(), io, io.exists());
    });
  };
  if (rounds == 1) {
    run_round(0);
  } else if (shader.info().has_barriers) {
    run_round(b.argument<U32>(3));
  } else {
    b.for_range(0, rounds, run_round);
  }
  return b.finish();
}

void run_groups(const Routine& routine, const Shader& shader, const Grid& grid, uint64_t first, uint64_t end) {
  const uint32_t shared_size = shader.info().uses_shared_memory ? shader.source().properties.shared_size : 0;
  std::byte* const shared = per_thread<SharedMemory>().data();
  const uint32_t instances = shader.info().has_barriers ? round_count(shader, routine.lanes()) : 1;
  const uint32_t side_by_side = groups_side_by_side(shader, routine.lanes());
  while (first < end && !Watchdog::has_expired()) {
    const uint64_t row = first / grid.groups[0];
    Groups groups{{static_cast<uint32_t>(first % grid.groups[0]), static_cast<uint32_t>(row % grid.groups[1]),
                   static_cast<uint32_t>(row / grid.groups[1])}};
    const auto row_end = static_cast<uint32_t>(std::min<uint64_t>(grid.groups[0], groups.first[0] + (end - first)));
    first += row_end - groups.first[0];
    for (; groups.first[0] < row_end; groups.first[0] += groups.count) {
      groups.count = std::min(side_by_side, row_end - groups.first[0]);
      std::memset(shared, 0, shared_size);
      routine.run_together(instances, &grid, &groups, shared);
    }
  }
}

}  // namespace lp::driver
