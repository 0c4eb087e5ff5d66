// The time from the first recorded operation to runnable code. Each shape comes in two sizes, whose rates should agree.

#include <benchmark/benchmark.h>

#include <vector>

#include "gallium/jit/builder.h"

namespace lp::jit {
namespace {

using Variables = std::vector<Var<F32>>;
using Step = void (*)(Builder&, Variables&, unsigned);

void arithmetic(Builder& /*b*/, Variables& v, unsigned i) {
  v[i % v.size()] = fma(v[(i + 1) % v.size()].get(), v[(i + 5) % v.size()].get(), static_cast<float>(i));
}

void branch(Builder& b, Variables& v, unsigned i) {
  b.when(v[(i + 2) % v.size()].get() > 0.0f, [&] {
    for (unsigned k = 0; k < 20; ++k) arithmetic(b, v, i + k);
  });
}

void loop(Builder& b, Variables& v, unsigned i) {
  b.for_range(0, 4, [&](U32) {
    b.break_if(v[i % v.size()].get() < 0.0f);
    for (unsigned k = 0; k < 4; ++k) arithmetic(b, v, i + k);
  });
}

/// The arguments are the numbers of steps and of live variables.
void compile(benchmark::State& state, Step step) {
  while (state.KeepRunningBatch(state.range(0))) {
    Builder b("benchmark");
    const Ptr rows = b.argument<Ptr>(0);
    Variables v;
    for (unsigned i = 0; i < state.range(1); ++i) v.emplace_back(b, b.load_lanes<F32>(rows.at(i, 4 * b.lanes())));
    for (unsigned i = 0; i < state.range(0); ++i) step(b, v, i);
    for (unsigned i = 0; i < v.size(); ++i) b.store_lanes(rows.at(i, 4 * b.lanes()), v[i]);
    benchmark::DoNotOptimize(b.finish());
  }
}

BENCHMARK_CAPTURE(compile, arithmetic, arithmetic)->Args({400, 16})->Args({100000, 4000});
BENCHMARK_CAPTURE(compile, branch, branch)->Args({20, 32})->Args({4000, 4000});
BENCHMARK_CAPTURE(compile, loop, loop)->Args({20, 32})->Args({4000, 4000});

}  // namespace
}  // namespace lp::jit

BENCHMARK_MAIN();
