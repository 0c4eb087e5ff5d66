#include "glsl/compile.h"

#include <fmt/core.h>

#include "glsl/environment.h"
#include "glsl/semantic/analyzer.h"
#include "glsl/syntax/parse.h"
#include "glsl/validate.h"
#include "util/options.h"

namespace lp::glsl {

std::string CompileResult::log() const {
  std::string text;
  for (const auto& [severity, where, message] : messages) {
    text += fmt::format("{}:{}({}): {}: {}\n", where.string, where.line, where.column,
                        severity == Severity::error ? "error" : "warning", message);
  }
  return text;
}

CompileResult compile(Stage stage, std::span<const std::string_view> sources, const Support& support,
                      const Includes* includes) {
  Environment environment(stage, support, includes);
  auto shader = std::make_shared<Shader>();
  try {
    Arena scratch;
    Analyzer analyzer(environment, *shader, scratch);
    parse(sources, environment, scratch, [&](const ast::Declaration& declaration) { analyzer.declare(declaration); });
    analyzer.finish();
    if (!environment.failed() && debug(Debug::validate)) {
      if (const std::string problem = validate(*shader); !problem.empty())
        environment.error({}, "invalid IR: {}", problem);
    }
  } catch (const Abort&) {
    assert(environment.failed());
  }
  return {environment.failed() ? nullptr : std::move(shader), std::move(environment.messages)};
}

}  // namespace lp::glsl
