#include "glsl/semantic/analyzer.h"

#include <utility>

#include "glsl/bounds.h"
#include "glsl/semantic/declarations.h"
#include "glsl/semantic/interface.h"
#include "glsl/semantic/precise.h"
#include "glsl/semantic/precision.h"

namespace lp::glsl {

Analyzer::Analyzer(Environment& environment, Shader& shader, Arena& scratch)
    : env(environment), shader(shader), scratch(scratch), emit(shader), scopes(scratch), builtins(environment, shader) {
  shader.calls_ahead = false;
}

void Analyzer::declare(const ast::Declaration& declaration) {
  // The language is known only once the first token has been read.
  if (!std::exchange(started_, true)) set_initial_precisions(*this);
  emit.location = declaration.location;
  shader.global_initializers.append(emit.capture([&] { analyze_declaration(*this, declaration); }));
}

void Analyzer::finish() {
  if (env.stage == Stage::compute && !env.failed()) env.require({1, 0, 1}, "a compute shader", "compute");
  check_outputs(*this);
  if (has_precise && !env.failed()) propagate_precise(shader, precise_functions);
  shader.stage = env.stage;
  shader.language = env.language;
  shader.extensions = env.extensions;
  shader.layout.all_invariant = env.all_invariant;
}

Analyzer::Nesting::Nesting(Analyzer& analyzer, Location location) : depth_(analyzer.depth_) {
  if (depth_ == max_nesting)
    analyzer.env.fatal(location, "statements and expressions nest more than {} deep", max_nesting);
  if (analyzer.shader.arena.bytes_used() > max_shader_bytes) {
    analyzer.env.fatal(location, "the shader needs more than {} MiB", max_shader_bytes >> 20);
  }
  ++depth_;
}

}  // namespace lp::glsl
