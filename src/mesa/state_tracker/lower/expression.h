#pragma once

#include <unordered_map>

#include "mesa/state_tracker/lower/place.h"

namespace lp::gl::lower {

/// Emits the instructions of expressions. Their values may name the registers of variables, so each must be used
/// before the next statement's.
class Expressions {
 public:
  Expressions(tgsi::Builder& b, Places& places) : b_(b), places_(places) {}

  void bind(const glsl::Variable* variable, Place place) { variables_.insert_or_assign(variable, std::move(place)); }
  void unbind(const glsl::Variable* variable) { variables_.erase(variable); }
  /// A variable that is not bound gets new temporaries.
  const Place& place(const glsl::Variable* variable);
  /// What is no part of a variable or constant is computed into temporaries.
  Place place(const glsl::Expr& expr);

  Slots value(const glsl::Expr& expr);
  /// The value of a vector of 32-bit components, or that of such a scalar in every component.
  tgsi::Src vector(const glsl::Expr& expr);

  void assign(const glsl::Expr& target, const glsl::Expr& source, tgsi::ComponentMask mask);
  void intrinsic(const glsl::Intrinsic& call);

 private:
  Slots construct(const glsl::Construct& expr);
  Slots swizzle(const glsl::Swizzle& expr);
  /// Of the value of the expression's base.
  tgsi::Src component(const glsl::Index& expr, const Slots& base);
  void assign_component(const glsl::Index& expr, const glsl::Expr& source);
  tgsi::Src names_component(const glsl::Expr& index);
  tgsi::Src interpolate(const glsl::Operation& expr);
  tgsi::Src array_length(const glsl::Expr& array);
  Slots operation(const glsl::Operation& expr);
  Slots fused(const glsl::Operation& expr);
  Slots matrix_product(const glsl::Expr& left, const glsl::Expr& right);
  tgsi::Src all_equal(const glsl::Expr& left, const glsl::Expr& right);
  /// One operand for each slot of `type`; a scalar is repeated.
  Slots spread(const glsl::Expr& expr, const glsl::Type* type);
  tgsi::Src optional(const glsl::Expr* expr) { return expr ? vector(*expr) : tgsi::Src{}; }
  tgsi::Src texture(const glsl::Texture& expr);
  /// As `place`, but it also reaches the components of a vector in memory.
  Place target(const glsl::Expr& expr);
  tgsi::Src access(const glsl::Intrinsic& call, const tgsi::Src& value, const tgsi::Src& expected);

  /// The expression, if it picks a component of a vector.
  static const glsl::Index* as_component(const glsl::Expr& expr);
  static tgsi::Src image_operand(uint32_t slot) { return {{.file = tgsi::File::image, .index = slot}}; }

  tgsi::Builder& b_;
  Places& places_;
  std::unordered_map<const glsl::Variable*, Place> variables_;
};

}  // namespace lp::gl::lower
