// Every operation, on the same numbers, from the compiler's folder, from the JIT's, and from generated code.

#include <algorithm>
#include <bit>
#include <cmath>

#include "differential/operations.h"

namespace lp::test {
namespace {

/// Each hides an operand, which is a macro's argument, from more of the compiler.
constexpr std::array<std::string_view, 4> disguises{"x", "same(x)", "(never ? other : x)",
                                                    "(gl_LocalInvocationIndex == 9u ? other : x)"};
/// For an operation that is not exact, on operands up to 4: relative to the result, or to 1 if that is more.
constexpr double tolerance = 1e-5;

struct Case {
  Numeric type;
  bool is_exact;
  std::string expression;
};

std::vector<Case> random_cases(Random& random) {
  std::vector<Case> cases;
  for (const Operation& operation : operations()) {
    const Numeric type{random.among(operation.bases), random.among(operation.sizes) - '0'};
    const auto operand = [&](Numeric of) {
      return "HIDE(" + literal(of, random, !operation.is_exact) + ", " + of.name() + "(7))";
    };
    cases.push_back({type, operation.is_exact, expand(operation.pattern, type, random, operand)});
  }
  return cases;
}

/// Stores each component of each result in 64 bits: as a double, if it is real.
std::string shader_for(const std::vector<Case>& cases, std::string_view disguise) {
  std::string text = shader_header + "#define HIDE(x, other) " + std::string(disguise) + R"(
layout(local_size_x = 2) in;
layout(std430) buffer Results { uvec2 results[]; };
uniform bool never;
)";
  const auto declare_same = [&](Numeric type) { text += type.name() + " same(" + type.name() + " x) { return x; }\n"; };
  for (const char base : all_bases) {
    for (int size = 1; size <= 4; ++size) {
      declare_same({base, size});
      if (size > 1 && Numeric{base}.is_real()) declare_same({base, size, true});
    }
  }
  text += "void main() {\n";
  for (size_t next = 0; const Case& each : cases) {
    text += "{ " + each.type.name() + " r = " + each.expression + ";";
    for (int i = 0; i < each.type.size; ++i) {
      text += " results[" + std::to_string(next++) + "] = ";
      text +=
          (each.type.is_real() ? "bits(double(r." : "unpackUint2x32(uint64_t(r.") + std::string(1, "xyzw"[i]) + "));";
    }
    text += " }\n";
  }
  return text + "}\n";
}

Words evaluate(const std::vector<Case>& cases, std::string_view disguise) {
  const Words room(8 * cases.size());
  const GLuint results = bind_storage(0, room);
  glUseProgram(link_program({{GL_COMPUTE_SHADER, shader_for(cases, disguise)}}));
  glDispatchCompute(1, 1, 1);
  return read_buffer(results, room.size());
}

/// GLSL does not promise the sign of a zero.
testing::AssertionResult agree(const Case& each, uint64_t folded, uint64_t computed) {
  if (folded == computed) return testing::AssertionSuccess();
  if (!each.type.is_real()) return testing::AssertionFailure() << "folds to " << folded << " and runs to " << computed;
  const auto a = std::bit_cast<double>(folded);
  const auto b = std::bit_cast<double>(computed);
  const bool is_near = a == b || (!each.is_exact && std::abs(a - b) <= tolerance * std::max(1.0, std::abs(a)));
  return testing::AssertionResult(is_near) << "folds to " << a << " and runs to " << b;
}

void expect_agreement(const std::vector<Case>& cases) {
  const Words folded = evaluate(cases, disguises[0]);
  for (const std::string_view disguise : std::span(disguises).subspan(1)) {
    const Words computed = evaluate(cases, disguise);
    for (size_t at = 0; const Case& each : cases) {
      const auto result = [&](const Words& words) { return uint64_t{words[at + 1]} << 32 | words[at]; };
      for (int i = 0; i < each.type.size; ++i, at += 2) {
        EXPECT_TRUE(agree(each, result(folded), result(computed)))
            << "component " << i << " of " << each.expression << " with HIDE as " << disguise;
      }
    }
  }
}

TEST(ConstantFolder, AgreesOnARemainderByZeroAndOnANearTie) {
  run_with("LANEPIPE_DEBUG=validate", [] {
    expect_agreement({{{'u'}, true, "HIDE(5u, 7u) % HIDE(0u, 7u)"}, {{'f'}, true, "fma(HIDE(1e19, 7.0), 3.0, 2.5)"}});
    return Words{};
  });
}

TEST(ConstantFolder, AgreesWithGeneratedCode) {
  for (const unsigned seed : seeds(6)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    const std::vector<Case> cases = random_cases(random);
    run_with(random.one_of({"LANEPIPE_ISA=avx512", "LANEPIPE_ISA=avx2", "LANEPIPE_ISA=portable"}), [&] {
      expect_agreement(cases);
      return Words{};
    });
  }
}

}  // namespace
}  // namespace lp::test
