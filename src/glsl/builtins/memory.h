#pragma once

// The built-in functions that become intrinsics: images, atomics, barriers and votes.

#include "glsl/builtins/functions.h"

namespace lp::glsl {

/// The memory qualifiers of an image, or of a place in a storage block.
uint8_t memory_qualifiers(const Expr* place);

/// A signature is the bases of the images (of `fiu`), and then the words `P` for a coordinate with its sample, `T` for
/// a scalar and `V` for a vector. With `MS` it holds only for multisampled images.
void list_image_signatures(std::string_view signature, SignatureSink add);
Term access_image(const BuiltinCall& call, IntrinsicOp op);
Term image_size(const BuiltinCall& call);
Term image_samples(const BuiltinCall& call);

/// On a buffer or shared variable, or on an atomic counter. The operands are the further arguments.
Term atomic(const BuiltinCall& call, IntrinsicOp op);
/// Adds to an atomic counter, and gives what it held.
Term add_to_counter(const BuiltinCall& call, Term amount);

/// One without operands.
Term intrinsic(const BuiltinCall& call, IntrinsicOp op, const Type* result = nullptr);
Term ballot(Term condition);
/// Without `invocation`, reads the first.
Term read_invocation(Term value, Term invocation = {});

/// GLSL 4.60, 8.14.2.
Term interpolate(const BuiltinCall& call, Op op);

}  // namespace lp::glsl
