#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "glsl/compile.h"

namespace lp::glsl::test {

CompileResult compile_text(Stage stage, std::string_view source, const Support& support = {});

/// The source compiles to valid IR.
testing::AssertionResult accepts(Stage stage, std::string_view source, const Support& support = {});

/// A shader with one mistake. An `@` stands before the token that the message must point at.
struct Mistake {
  std::string_view source;
  std::string_view message;  ///< A part of it.
};
/// Each source, after `prefix`, gives exactly its one error.
void expect_mistakes(Stage stage, std::string_view prefix, std::initializer_list<Mistake> mistakes);

using Numbers = std::vector<double>;
/// The components of the last global's initial value.
Numbers last_constant(std::string_view source);
/// The components of a constant expression in GLSL 3.30 with every extension.
Numbers constant(std::string_view type, std::string_view expression);
Numbers numbers_of(const Constant& constant);

}  // namespace lp::glsl::test
