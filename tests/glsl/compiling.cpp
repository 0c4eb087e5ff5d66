#include "glsl/compiling.h"

#include <fmt/core.h>

#include <algorithm>

#include "glsl/fold.h"
#include "glsl/validate.h"

namespace lp::glsl::test {

CompileResult compile_text(Stage stage, std::string_view source, const Support& support) {
  return compile(stage, {&source, 1}, support);
}

testing::AssertionResult accepts(Stage stage, std::string_view source, const Support& support) {
  const CompileResult result = compile_text(stage, source, support);
  const std::string problem = result.shader ? validate(*result.shader) : result.log();
  if (result.shader && problem.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << source.substr(0, 1000) << "\n" << problem;
}

void expect_mistakes(Stage stage, std::string_view prefix, std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    std::string source = fmt::format("{}\n{}\n", prefix, mistake.source);
    const size_t at = source.find('@');
    const std::string_view before = std::string_view(source).substr(0, at);
    const std::string place =
        fmt::format("0:{}({}): error: ", std::ranges::count(before, '\n') + 1, at - before.rfind('\n'));
    const CompileResult result = compile_text(stage, source.erase(at, 1));
    const std::string log = result.log();
    EXPECT_TRUE(!result.shader && result.messages.size() == 1 && log.starts_with(place) &&
                log.find(mistake.message) != std::string::npos)
        << mistake.source << "\nwanted " << place << "..." << mistake.message << "...\n"
        << log;
  }
}

Numbers numbers_of(const Constant& constant) {
  Numbers numbers;
  for (const Scalar value : constant.values)
    numbers.push_back(scalar_value(constant.type->without_arrays()->base, value));
  return numbers;
}

Numbers last_constant(std::string_view source) {
  const CompileResult result = compile_text(Stage::fragment, source);
  EXPECT_TRUE(result.shader) << source << "\n" << result.log();
  return result.shader ? numbers_of(*result.shader->globals.back()->initializer) : Numbers{};
}

Numbers constant(std::string_view type, std::string_view expression) {
  return last_constant(fmt::format("#version 330\n#extension all : warn\nconst {} value = {};", type, expression));
}

}  // namespace lp::glsl::test
