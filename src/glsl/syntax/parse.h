#pragma once

#include <span>
#include <string_view>

#include "glsl/environment.h"
#include "glsl/syntax/ast.h"
#include "util/arena.h"
#include "util/function_ref.h"

namespace lp::glsl {

using DeclarationSink = FunctionRef<void(const ast::Declaration&)>;

/// Preprocesses and parses, and hands over each global declaration as soon as it is complete; only its names outlive
/// the call. After a syntax error it only looks for more of them, and then throws Abort.
void parse(std::span<const std::string_view> sources, Environment& environment, Arena& arena, DeclarationSink sink);

}  // namespace lp::glsl
