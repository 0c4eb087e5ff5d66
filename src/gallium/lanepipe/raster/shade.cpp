#include "gallium/lanepipe/raster/shade.h"

#include <array>
#include <atomic>
#include <exception>
#include <optional>
#include <span>
#include <utility>

#include "gallium/lanepipe/raster/fragments.h"
#include "gallium/lanepipe/statistics.h"
#include "util/options.h"
#include "util/threads.h"

namespace lp::driver {
namespace {

using jit::Routine;

/// The stamps between two offsets in a call's list.
struct Stamps {
  TileCall* call;
  const FragmentState* state;
  uint32_t pitch;
  uint32_t first;
  uint32_t end;

  bool empty() const { return first == end; }
  uint32_t count() const { return (end - first) / pitch; }
  Stamps part(uint32_t from, uint32_t to) const { return {call, state, pitch, from, to}; }
  /// As many from the start as make a multiple of `strands`.
  Stamps whole_rounds(unsigned strands) const { return part(first, end - (end - first) % (strands * pitch)); }
  uint32_t triangle_at(uint32_t offset) const {
    return reinterpret_cast<const StampHeader*>(call->stamps + offset)->setup;
  }
  void shade_with(const Routine& routine) const {
    if (!empty()) routine(call, state, first, end);
  }

  /// The first stretch of one triangle that is worth a call of its own, or else an empty one at the end.
  Stamps first_long_stretch() const {
    constexpr uint32_t shortest = 24;
    const uint32_t step = shortest / 2 * pitch;
    for (uint32_t probe = first; probe + step < end; probe += step) {
      const uint32_t triangle = triangle_at(probe);
      if (triangle_at(probe + step) != triangle) continue;
      Stamps stretch = part(probe, probe);
      while (stretch.first > first && triangle_at(stretch.first - pitch) == triangle) stretch.first -= pitch;
      while (stretch.end < end && triangle_at(stretch.end) == triangle) stretch.end += pitch;
      if (stretch.count() >= shortest) return stretch;
    }
    return part(end, end);
  }
};

/// Routines that are compiled one by one, each once enough stamps have gone without. No thread waits for another.
template <unsigned capacity>
class Tiers {
 public:
  struct Tier {
    std::optional<TriangleTraits> triangle;
    std::unique_ptr<Routine> routine;
  };

  std::span<const Tier> ready() const { return std::span(tiers_).first(count_.load(std::memory_order_acquire)); }
  bool is_at_last() const { return ready().size() + 1 == capacity; }

  /// True for the one call that passes `mark`. Its thread may then add a tier.
  bool note_missed(uint64_t stamps, uint64_t mark) {
    const uint64_t before = missed_.fetch_add(stamps, std::memory_order_acquire);
    return before < mark && before + stamps >= mark;
  }
  void add(Tier tier) {
    tiers_[count_] = std::move(tier);
    if (++count_ < capacity) missed_ = 0;
  }

 private:
  std::array<Tier, capacity> tiers_;
  std::atomic<unsigned> count_ = 0;
  std::atomic<uint64_t> missed_ = 0;
};

/// Starts with a routine that is quick to compile. Once that has done enough work to pay for them, woven ones take
/// over: one for any stamps, and a few for large triangles with certain traits. All give the same bits.
class WarmingRoutine final : public Routine {
 public:
  WarmingRoutine(std::unique_ptr<Routine> plain, unsigned strands, const Shader& shader, const ShadeKey& key,
                 const UnitKeys& units)
      : Routine(enter, 0, plain->lanes()),
        plain_(std::move(plain)),
        strands_(strands),
        shader_(shader),
        key_(key),
        units_(units),
        find_traits_(shader, key, lanes()) {}

  /// An estimate, for the code that is yet to come.
  size_t code_size() const override { return (1 + strands_) * plain_->code_size(); }

 private:
  static uint32_t enter(uint64_t call, uint64_t state, uint64_t first, uint64_t end, std::byte* /*frame*/,
                        const Routine* routine) {
    const auto& self = *static_cast<const WarmingRoutine*>(routine);
    self.shade({reinterpret_cast<TileCall*>(call), reinterpret_cast<const FragmentState*>(state),
                stamp_bytes(self.key_.samples.count), static_cast<uint32_t>(first), static_cast<uint32_t>(end)});
    return 0;
  }

  void shade(Stamps rest) const {
    while (!rest.empty()) {
      const Stamps stretch = rest.first_long_stretch().whole_rounds(strands_);
      const Stamps woven = rest.part(rest.first, stretch.first).whole_rounds(strands_);
      if (!woven.empty()) woven.shade_with(routine_for_any(woven));
      rest.part(woven.end, stretch.first).shade_with(*plain_);
      if (!stretch.empty()) stretch.shade_with(routine_for_triangle(stretch));
      rest.first = stretch.end;
    }
  }

  const Routine& best_for_any() const { return for_any_.ready().empty() ? *plain_ : *for_any_.ready()[0].routine; }

  const Routine& routine_for_any(const Stamps& stamps) const {
    if (for_any_.ready().empty()) warm(for_any_, stamps, std::nullopt);
    return best_for_any();
  }

  /// The triangle that passes the mark is likely to be a typical one. The last tier takes what the others leave.
  const Routine& routine_for_triangle(const Stamps& stamps) const {
    const TriangleTraits traits = find_traits_(*stamps.call, stamps.triangle_at(stamps.first));
    for (const auto& tier : for_triangles_.ready()) {
      if (traits.includes(*tier.triangle)) return *tier.routine;
    }
    warm(for_triangles_, stamps, for_triangles_.is_at_last() ? TriangleTraits{} : traits);
    return best_for_any();
  }

  /// The cost of compiling and the gain for each stamp both grow with the shader, but its loops add only to the gain.
  void warm(auto& tiers, const Stamps& stamps, const std::optional<TriangleTraits>& triangle) const try {
    if (!tiers.note_missed(stamps.count(), shader_.info().has_loops ? 1 << 12 : 1 << 15)) return;
    const Stopwatch stopwatch(Counter::compile_time);
    std::unique_ptr<Routine> routine;
    with_stack_for(shader_.info().regions, [&] {
      routine = compile_fragment_routine(shader_, key_, units_, {strands_, triangle});
    });
    tiers.add({triangle, std::move(routine)});
  } catch (const std::exception&) {
    return;  // The routines so far will do.
  }

  const std::unique_ptr<Routine> plain_;
  const unsigned strands_;
  const Shader& shader_;
  const ShadeKey key_;
  const UnitKeys units_;
  const TraitFinder find_traits_;
  mutable Tiers<1> for_any_;
  mutable Tiers<4> for_triangles_;
};

/// A longer shader has more work of its own to overlap, and fewer registers and less of the CPU's cache to spare.
unsigned strands_for(size_t code_size) { return code_size <= 8 << 10 ? 3 : code_size <= 48 << 10 ? 2 : 1; }

}  // namespace

std::unique_ptr<Routine> compile_shade_routine(const Shader& shader, const ShadeKey& key, const UnitKeys& units) {
  const tgsi::ShaderInfo& info = shader.info();
  const bool needs_order = key.tests_first || info.has_side_effects() || info.framebuffer_read != 0;
  if (key.per_sample || needs_order || debug(Debug::no_opt)) return compile_fragment_routine(shader, key, units, {});
  UnitKeys quick_to_compile = units;
  for (SamplerKey& sampler : quick_to_compile.samplers) sampler.windows = Windows::none;
  std::unique_ptr<Routine> plain = compile_fragment_routine(shader, key, quick_to_compile, {});
  const unsigned strands = strands_for(plain->code_size());
  if (strands == 1) return plain;
  return std::make_unique<WarmingRoutine>(std::move(plain), strands, shader, key, units);
}

}  // namespace lp::driver
