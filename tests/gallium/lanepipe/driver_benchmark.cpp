// Fill, triangle setup, draw calls and compilation, and beside them what the machine can do at best.

#include <benchmark/benchmark.h>

#include <cstring>

#include "gallium/jit/builder.h"
#include "gallium/lanepipe/rig.h"

namespace lp::driver {
namespace {

constexpr int64_t pixels = int64_t{Rig::width} * Rig::height;

struct ByteRig : Rig {
  explicit ByteRig(bool depth) {
    set_targets(pipe::Format::r8g8b8a8_unorm);
    tests = {.depth_test = depth, .depth_write = depth, .depth_compare = pipe::Compare::less_equal};
  }
  void finish() { context->flush()->wait(); }
};

/// The limit of fill: pixels a second that plain stores reach in a target of the same size.
void limit_of_stores(benchmark::State& state) {
  std::vector<uint32_t> target(pixels);
  while (state.KeepRunning()) benchmark::DoNotOptimize(std::memset(target.data(), 1, target.size() * 4));
  state.SetItemsProcessed(state.iterations() * pixels);
}
BENCHMARK(limit_of_stores);

/// The limit of arithmetic: multiply-adds a second, counted by lane.
void limit_of_vectors(benchmark::State& state) {
  constexpr int rounds = 1000, chains = 10;
  jit::Builder b("limit");
  const jit::Ptr data = b.argument<jit::Ptr>(0);
  std::vector<jit::Var<jit::F32>> sums;
  for (int64_t chain = 0; chain < chains; ++chain) sums.emplace_back(b, b.load_lanes<jit::F32>(data + 64 * chain));
  b.for_range(0, rounds, [&](jit::U32) {
    for (auto& sum : sums) sum = fma(sum.get(), sum.get(), sum.get());
  });
  for (int64_t chain = 0; chain < chains; ++chain) b.store_lanes(data + 64 * chain, sums[chain].get());
  const auto routine = b.finish();
  const jit::FloatMode mode;
  std::vector<float> memory(size_t{chains} * jit::max_lanes);
  while (state.KeepRunning()) (*routine)(memory.data());
  state.SetItemsProcessed(state.iterations() * rounds * chains * routine->lanes());
}
BENCHMARK(limit_of_vectors);

void fill(benchmark::State& state, bool depth, bool blended, uint8_t write_mask) {
  ByteRig rig(depth);
  const pipe::BlendEquation over{.source = pipe::BlendFactor::source_alpha,
                                 .target = pipe::BlendFactor::inverse_source_alpha};
  rig.blend.targets[0] = {blended, over, over, write_mask};
  while (state.KeepRunning()) {
    rig.draw_rect(Rig::whole);
    rig.finish();
  }
  state.SetItemsProcessed(state.iterations() * pixels);
}
BENCHMARK_CAPTURE(fill, color, false, false, 0xf);
BENCHMARK_CAPTURE(fill, blended, false, true, 0xf);
BENCHMARK_CAPTURE(fill, color_and_depth, true, false, 0xf);
BENCHMARK_CAPTURE(fill, depth, true, false, 0);

/// Triangles a second, in a mesh whose squares have a side of so many pixels.
void triangles(benchmark::State& state) {
  const auto side = static_cast<int>(state.range());
  const int across = Rig::width / side + 1;
  ByteRig rig(true);
  std::vector<Rig::Vertex> vertices;
  std::vector<uint16_t> indices;
  for (int y = 0; y <= Rig::height; y += side) {
    for (int x = 0; x <= Rig::width; x += side) {
      const int last = static_cast<int>(vertices.size());
      vertices.push_back(
          Rig::at(static_cast<float>(x) + rig.random(0, 0.4F), static_cast<float>(y) + rig.random(0, 0.4F)));
      if (x == 0 || y == 0) continue;
      for (const int back : {0, 1, across, across, 1, across + 1})
        indices.push_back(static_cast<uint16_t>(last - back));
    }
  }
  while (state.KeepRunning()) {
    rig.draw(vertices, pipe::Topology::triangles, indices);
    rig.finish();
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(indices.size() / 3));
}
BENCHMARK(triangles)->Arg(1)->Arg(2)->Arg(4)->Arg(8)->Arg(16);

/// Triangles a second, from quad patches of this level whose squares have a side of two pixels.
void tessellation(benchmark::State& state) {
  const auto side = static_cast<int>(2 * state.range());
  const auto level = static_cast<float>(state.range());
  ByteRig rig(true);
  rig.set_shader(R"(SHADER tess_eval
    PROPERTY domain quads
    DCL IN[0] position 0
    DCL IN[1] color 0
    DCL OUT[0] position 0
    DCL OUT[1] color 0
    DCL TEMP[0]
    ADD TEMP[0], IN[0][1], -IN[0][0]
    MAD OUT[0], TEMP[0], SV[tess_coord], IN[0][0]
    MOV OUT[1], IN[1][0])");
  rig.patch_vertices = 2;
  rig.context->set_tessellation_levels({{level, level, level, level}, {level, level}});
  std::vector<Rig::Vertex> vertices;
  for (int y = 0; y < Rig::height; y += side) {
    for (int x = 0; x < Rig::width; x += side) {
      for (const int step : {0, side})
        vertices.push_back(Rig::at(static_cast<float>(x + step), static_cast<float>(y + step)));
    }
  }
  while (state.KeepRunning()) {
    rig.draw(vertices, pipe::Topology::patches);
    rig.finish();
  }
  state.SetItemsProcessed(state.iterations() * pixels / 2);
}
BENCHMARK(tessellation)->Arg(1)->Arg(4)->Arg(16)->Arg(64);

void draw_calls(benchmark::State& state) {
  ByteRig rig(true);
  while (state.KeepRunningBatch(1000)) {
    for (int call = 0; call < 1000; ++call) rig.draw_rect({call % 250, call % 120, call % 250 + 4, call % 120 + 4});
    rig.finish();
  }
  state.SetItemsProcessed(state.iterations());
}
BENCHMARK(draw_calls);

/// A new context, and all the routines of its first draw.
void first_draw(benchmark::State& state) {
  while (state.KeepRunning()) {
    ByteRig rig(true);
    rig.draw_rect({0, 0, 4, 4});
    rig.finish();
  }
}
BENCHMARK(first_draw)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace lp::driver

BENCHMARK_MAIN();
