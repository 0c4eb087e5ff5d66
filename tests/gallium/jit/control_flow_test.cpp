// Random structured programs, against a model that runs each lane on its own. This checks the lowering to masks,
// which the interpreter shares with the other back ends.

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <vector>

#include "gallium/jit/builder.h"
#include "gallium/jit/targets.h"

namespace lp::jit {
namespace {

constexpr unsigned cells = 4;

struct Statement {
  enum class Kind { assign, store, branch, rare_branch, loop, leave, repeat };
  Kind kind;
  unsigned target, a, b, operation;
  uint32_t constant;
  std::vector<Statement> body, otherwise;
};
using Kind = Statement::Kind;
using Block = std::vector<Statement>;

Block random_block(std::mt19937& random, unsigned variables, unsigned depth, bool in_loop) {
  const auto below = [&](unsigned bound) -> unsigned { return random() % bound; };
  // Half of the statements keep to the first variables, which start out uniform.
  Block block;
  for (unsigned count = below(depth ? 6 : 12); count > 0; --count) {
    const unsigned range = below(2) ? 3 : variables;
    Statement s{Kind::assign, below(range), below(range), below(range), below(6), below(16)};
    const unsigned choice = below(16);
    if (choice < 4 && depth < 4) {
      s.kind = choice == 0 ? Kind::rare_branch : Kind::branch;
      s.body = random_block(random, variables, depth + 1, in_loop);
      if (below(2)) s.otherwise = random_block(random, variables, depth + 1, in_loop);
    } else if (choice < 6 && depth < 4) {
      s.kind = Kind::loop;
      s.body = random_block(random, variables, depth + 1, true);
    } else if (choice == 6) {
      s.kind = Kind::store;
    }
    block.push_back(s);
  }
  if (in_loop && below(3) == 0) block.push_back({below(2) ? Kind::leave : Kind::repeat});
  return block;
}

template <typename T>
T calculate(const Statement& s, T a, T b) {
  switch (s.operation) {
    case 0: return a + b;
    case 1: return a * 3u + s.constant;
    case 2: return (a ^ b >> 1u) + s.constant;
    case 3: return a - b * b;
    case 4: return b;
    default: return s.constant;
  }
}

template <typename T>
auto condition(const Statement& s, T a, T b) {
  return s.operation < 3 ? (a & 7u) < (b & 7u) : (a & 1u << s.constant % 3) != 0u;
}

struct Model {
  std::vector<uint32_t> variables;
  std::array<uint32_t, cells> memory{};

  /// Returns the jump that ended the block, or else `assign`.
  Kind run(const Block& block) {
    for (const Statement& s : block) {
      const uint32_t a = variables[s.a];
      const uint32_t b = variables[s.b];
      switch (s.kind) {
        case Kind::assign: variables[s.target] = calculate(s, a, b); break;
        case Kind::store: memory[s.target % cells] += a; break;
        case Kind::loop:
          for (uint32_t i = 0; i < (a & 3) + 1; ++i) {
            variables[s.target] += i;
            if (run(s.body) == Kind::leave) break;
          }
          break;
        case Kind::leave:
        case Kind::repeat: return s.kind;
        default:
          if (const Kind jump = run(condition(s, a, b) ? s.body : s.otherwise); jump != Kind::assign) return jump;
      }
    }
    return Kind::assign;
  }
};

struct Emitter {
  Builder& builder;
  Ptr memory;
  std::vector<Var<U32>> variables;

  void emit_loop(const Statement& s, U32 count) {
    Var<U32> next(builder);
    builder.begin_loop(s.constant % 2 ? Uniformity::required : Uniformity::optional);
    const U32 i = next;
    builder.break_if(i >= count);
    next = i + 1;
    variables[s.target] += i;
    emit(s.body);
    builder.end_loop();
  }

  void emit(const Block& block) {
    for (const Statement& s : block) {
      const U32 a = variables[s.a];
      const U32 b = variables[s.b];
      const Ptr cell = memory + s.target % cells * 4 * max_lanes;
      switch (s.kind) {
        case Kind::assign: variables[s.target] = calculate(s, a, b); break;
        case Kind::store: builder.store_lanes(cell, builder.load_lanes<U32>(cell) + a); break;
        case Kind::loop: emit_loop(s, (a & 3) + 1); break;
        case Kind::leave: builder.break_loop(); break;
        case Kind::repeat: builder.continue_loop(); break;
        default:
          builder.begin_if(condition(s, a, b), s.kind == Kind::rare_branch ? Likelihood::rare : Likelihood::unknown);
          emit(s.body);
          builder.begin_else();
          emit(s.otherwise);
          builder.end_if();
      }
    }
  }
};

using Row = std::array<uint32_t, max_lanes>;

constexpr unsigned max_variables = 48;

/// What one strand works on.
struct Data {
  std::array<Row, max_variables> variables{};
  std::array<Row, cells> memory{};
};

struct Case {
  unsigned strands;
  unsigned variables;
  unsigned uniforms;  ///< So many of the variables start out uniform.
  Block program;
};

std::unique_ptr<Routine> compile(const Case& test, Target target) {
  Builder b("control_flow", target);
  b.weave(test.strands, [&](U32 strand) {
    const Ptr data = b.argument<Ptr>(0).at(strand, sizeof(Data));
    Emitter emitter{b, data + offsetof(Data, memory)};
    for (unsigned i = 0; i < test.variables; ++i) {
      // All strands read variable 0 from one place, so lowering knows that they agree on it.
      const Ptr row = i == 0 ? b.argument<Ptr>(1) : data + i * sizeof(Row);
      emitter.variables.emplace_back(b, i < test.uniforms ? b.load_invariant<U32>(row) : b.load_lanes<U32>(row));
    }
    emitter.emit(test.program);
    const Ptr results = b.argument<Ptr>(2).at(strand, sizeof(Data));
    for (unsigned i = 0; i < test.variables; ++i) b.store_lanes(results + i * sizeof(Row), emitter.variables[i]);
  });
  return b.finish();
}

std::vector<Data> random_data(std::mt19937& random, const Case& test) {
  std::vector<Data> strands(test.strands);
  for (Data& data : strands) {
    for (unsigned i = 0; i < test.variables; ++i) {
      Row& row = data.variables[i];
      for (uint32_t& element : row) element = random();
      if (i < test.uniforms) row.fill(i == 0 ? strands[0].variables[0][0] : row[1]);
    }
  }
  return strands;
}

LP_ON_EACH_TARGET(ControlFlow);

TEST_P(ControlFlow, EachLaneRunsAsIfAlone) {
  const unsigned first_seed = testing::GTEST_FLAG(random_seed) * 1000;
  for (unsigned seed = first_seed; seed < first_seed + 600; ++seed) {
    std::mt19937 random(seed);
    const unsigned variables = seed % 4 ? 6 : max_variables;
    const Case test{seed % 5 < 3 ? 1 : seed % 5 - 1, variables, seed % 3 ? 3 : variables - seed % 2,
                    random_block(random, variables, 0, false)};
    std::vector<Data> data = random_data(random, test);
    std::vector<Data> results(test.strands);
    (*compile(test, GetParam()))(data.data(), data.data(), results.data());

    for (unsigned invocation = 0; invocation < test.strands * lanes(); ++invocation) {
      const unsigned strand = invocation / lanes();
      const unsigned lane = invocation % lanes();
      Model model;
      for (const Row& row : data[strand].variables) model.variables.push_back(row[lane]);
      model.run(test.program);
      for (unsigned i = 0; i < variables; ++i)
        ASSERT_EQ(results[strand].variables[i][lane], model.variables[i]) << "seed " << seed;
      for (unsigned i = 0; i < cells; ++i) ASSERT_EQ(data[strand].memory[i][lane], model.memory[i]) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace lp::jit
