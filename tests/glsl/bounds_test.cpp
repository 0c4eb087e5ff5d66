#include "glsl/bounds.h"

#include <fmt/core.h>

#include "glsl/compiling.h"
#include "support/small_stack.h"

namespace lp::glsl::test {
namespace {

std::string repeat(std::string_view text, size_t count) {
  std::string result;
  for (size_t i = 0; i < count; ++i) result += text;
  return result;
}

std::string in_main(std::string_view body) {
  return fmt::format("#version 330\nuniform vec4 u; uniform int n[2]; out vec4 o;\nvoid main() {{ {} }}", body);
}

std::string nest(std::string_view open, std::string_view core, std::string_view close, size_t depth) {
  return repeat(open, depth).append(core) + repeat(close, depth);
}

/// Compiles on a thread with a small stack. The result is empty if the IR is valid.
std::string verdict(std::string text) {
  lp::test::on_small_stack([&] { text = accepts(Stage::fragment, text).message(); });
  return text;
}

void expect_refusal(std::string source, std::string_view reason) {
  const std::string text = verdict(std::move(source));
  EXPECT_NE(text.find(reason), std::string::npos) << text;
}

TEST(Bounds, NestingWorksUpToItsLimitAndIsThenRefused) {
  struct Shape {
    std::string_view open, core, close, end;
    unsigned levels = 1;  ///< That one repetition takes.
  };
  for (const Shape& shape : {
           Shape{"{", "o = u;", "}", ""},
           Shape{"if (u.x > 0.0) o = u; else {", "o = u;", "}", ""},
           Shape{"for (;;) ", "o = u;", "", ""},
           Shape{"switch (n[0]) { case 1: ", "o = u;", "}", ""},
           Shape{"u + (", "u", ")", ";"},
           Shape{"o = ", "u", "", ";"},
           Shape{"u.x > 0.0 ? u : ", "u", "", ";"},
           Shape{"n[", "0", "]", ";"},
           Shape{"vec4(", "u", ")", ";"},
           Shape{"o = asin(", "u", ").wzyx", ";", 3},
           Shape{"clamp(", "u", ", u, u).wzyx", "== u ? o : o = u;", 2},
       }) {
    const auto source = [&](size_t depth) {
      return in_main(nest(shape.open, shape.core, shape.close, depth).append(shape.end));
    };
    EXPECT_EQ(verdict(source((max_nesting - 8) / shape.levels)), "");
    expect_refusal(source(max_nesting + 1), "nest more than");
    expect_refusal(source(30000), "more than");
  }
}

TEST(Bounds, LengthIsNotNesting) {
  EXPECT_EQ(verdict(in_main("o = u" + repeat(" + u", 20000) + ";")), "");
  EXPECT_EQ(verdict(in_main("if (true" + repeat(" && sin(u) == u", 5000) + ") o = u;")), "");
  EXPECT_EQ(verdict(in_main(repeat("if (u.x > 0.0) o = u; else ", 10000) + "o = u;")), "");
  EXPECT_EQ(verdict(nest("#if 1\n", "", "#endif\n", 20000)), "");
}

TEST(Bounds, RefuseWhatGrowsExponentially) {
  std::string macros = "#define M0\n";
  std::string structures = "struct S0 { vec4 a; };";
  for (unsigned i = 1; i <= 40; ++i) {
    macros += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
    structures += fmt::format("struct S{} {{ S{} a, b; }};", i, i - 1);
  }
  expect_refusal(macros + "M40", "macros expand to more than");
  expect_refusal(structures, "components");
}

TEST(Bounds, RefuseWhatIsTooLarge) {
  expect_refusal(in_main("vec4 big[100000000];"), "components");
  expect_refusal(std::string(max_source_bytes + 1, ' '), "larger than");
  expect_refusal(std::string(max_token_length + 1, 'a'), "longer than");
  expect_refusal("#define F(a) a\n" + nest("F(", "", ")", max_macro_nesting + 2), "nest more than");
  expect_refusal("#if " + nest("(", "1", ")", max_macro_nesting + 1), "nests more than");
  expect_refusal(in_main(repeat("u = u;", 1000)), "too many errors");
}

}  // namespace
}  // namespace lp::glsl::test
