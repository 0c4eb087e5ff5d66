#pragma once

// The sizes past which a shader is refused. docs/glsl.md lists them.

#include <cstddef>

namespace lp::glsl {

inline constexpr size_t max_source_bytes = size_t{1} << 24;
inline constexpr unsigned max_nesting = 256;     ///< Of statements and expressions together.
inline constexpr unsigned max_nested_arms = 16;  ///< The levels that an `else if` chain takes, however long it is.
inline constexpr unsigned max_parser_depth = 20000;
inline constexpr unsigned max_macro_nesting = 64;  ///< Of macro calls in arguments, and of parentheses in `#if`.
inline constexpr unsigned max_include_depth = 64;
inline constexpr size_t least_include_bytes = 256;  ///< What a shorter one counts as, of max_source_bytes.
inline constexpr unsigned max_macro_parameters = 256;
inline constexpr size_t max_expanded_tokens = size_t{1} << 21;  ///< A long one counts once more for each 16 characters.
inline constexpr size_t max_token_length = 32768;
inline constexpr unsigned max_type_depth = 32;
inline constexpr unsigned max_fields = 16384;
inline constexpr unsigned max_type_components = 1U << 22;
inline constexpr unsigned max_storage_components = 1U << 29;  ///< Of a type within a storage block.
inline constexpr size_t max_shader_bytes = size_t{1} << 29;   ///< Of its IR.
inline constexpr unsigned max_messages = 100;                 ///< Of each severity.

}  // namespace lp::glsl
