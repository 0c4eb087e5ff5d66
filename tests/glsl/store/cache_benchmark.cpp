// What glCompileShader and glLinkProgram do for a shader of so many functions, with and without the disk cache.

#include <benchmark/benchmark.h>

#include "glsl/link/shaders.h"
#include "mesa/state_tracker/lower/lower.h"
#include "support/temporary_folder.h"
#include "util/disk_cache.h"

namespace lp::test {
namespace {

enum class Use { none, miss, hit };

void compile_and_link(benchmark::State& state, Use use, bool lowers) {
  const TemporaryFolder folder;
  const DiskCache cache(folder.path());
  glsl::Source shader = large_shader(static_cast<int>(state.range(0)));
  build({shader}, {}, &cache);
  int number = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    if (use == Use::miss) shader.support.defines = {"NUMBER " + std::to_string(++number)};
    const glsl::Build result = build({shader}, {.partial = true}, use == Use::none ? nullptr : &cache);
    std::string error;
    if (lowers) benchmark::DoNotOptimize(gl::lower_to_tgsi(*result.program->stage(glsl::Stage::fragment), {}, error));
  }
  state.counters["source_bytes"] = static_cast<double>(shader.size());
}

void sizes(benchmark::internal::Benchmark* benchmark) { benchmark->Arg(12)->Arg(250)->Unit(benchmark::kMicrosecond); }

BENCHMARK_CAPTURE(compile_and_link, uncached, Use::none, false)->Apply(sizes);
BENCHMARK_CAPTURE(compile_and_link, miss, Use::miss, false)->Apply(sizes);
BENCHMARK_CAPTURE(compile_and_link, hit, Use::hit, false)->Apply(sizes);
BENCHMARK_CAPTURE(compile_and_link, uncached_and_lower, Use::none, true)->Apply(sizes);
BENCHMARK_CAPTURE(compile_and_link, hit_and_lower, Use::hit, true)->Apply(sizes);

}  // namespace
}  // namespace lp::test

BENCHMARK_MAIN();
