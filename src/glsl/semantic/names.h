#pragma once

// Who may have a name, and what a name stands for.

#include "glsl/semantic/analyzer.h"

namespace lp::glsl {

inline bool is_builtin_name(std::string_view name) { return name.starts_with("gl_"); }
bool check_not_reserved(Analyzer& an, Location location, std::string_view name);

enum class Meaning : uint8_t { variable, structure, function, block, subroutine_type };

/// The symbol of the current scope that may take on the meaning. Null, and reported, if the name is taken.
Symbol* claim_name(Analyzer& an, Location location, std::string_view name, Meaning meaning);
/// Makes a variable, and gives it its name in the current scope.
Variable* new_variable(Analyzer& an, Variable variable);

/// The shader's own variable of that name, or a built-in one, or null.
Variable* find_variable(Analyzer& an, std::string_view name);
/// Says once what is known about a name that has no meaning here.
Expr* report_unknown(Analyzer& an, Location location, std::string_view name);

}  // namespace lp::glsl
