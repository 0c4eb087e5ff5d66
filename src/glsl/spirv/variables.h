#pragma once

// The variables at global scope, and their decorations.

#include "glsl/spirv/reader.h"

namespace lp::glsl::spirv {

/// Where a member lies in a buffer.
Qualifiers buffer_member_qualifiers(const Module& module, Target member);

/// The type that a pointer of this type leads to in the IR, but for blocks.
const Type* pointee_type(const PointerType& pointer);

/// Makes the variable if `id` is a LaterVariable.
void make_global(Reader& reader, Id id);
/// Likewise for one that the entry point lists. A built-in one counts only if it is used, or recorded by feedback.
void make_interface_variable(Reader& reader, Id id);
/// The variable that stands for one member.
Expr* builtin_member(Reader& reader, const BuiltinBlock& block, uint32_t member);

}  // namespace lp::glsl::spirv
