#include "glsl/semantic/types.h"

#include "glsl/bounds.h"
#include "glsl/semantic/expressions.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/precision.h"
#include "glsl/semantic/specifiers.h"

namespace lp::glsl {
namespace {

using Kind = ast::Expr::Kind;

const Type* find_structure(const Analyzer& an, std::string_view name) {
  if (const Symbol* symbol = an.scopes.find(name)) return symbol->structure;
  return is_builtin_name(name) ? an.builtins.find_structure(name) : nullptr;
}

const Type* within_bounds(Analyzer& an, Location location, const Type* type) {
  if (type->contains(BaseType::error)) return error_type();
  if (type->depth > max_type_depth) return an.error(location, "types nest more than {} deep", max_type_depth)->type;
  const unsigned most = an.in_storage_block ? max_storage_components : max_type_components;
  if (type->components > most) return an.error(location, "`{}` has more than {} components", type->name, most)->type;
  return type;
}

/// Applies one pair of brackets.
const Type* with_size(Analyzer& an, const Type* element, const ast::Expr& brackets) {
  if (element->is_error() || !brackets.b) return checked_array(an, brackets.location, element, 0);
  if (brackets.b->op == ast::Operator::comma && (!brackets.b->parenthesized || an.env.language.at_least(120, 300))) {
    return an.error(brackets.b->location, "the size of an array cannot be a sequence")->type;
  }
  const std::optional<int64_t> length = evaluate_integer(an, *brackets.b, "the size of an array");
  if (!length) return error_type();
  if (*length <= 0)
    return an.error(brackets.b->location, "the size of an array must be positive, not {}", *length)->type;
  return checked_array(an, brackets.location, element, *length);
}

const Type* define_structure(Analyzer& an, const ast::Expr& definition) {
  FieldList fields(an);
  for (const ast::Declaration* member = definition.members; member; member = member->next) {
    const Specifiers specifiers = read_specifiers(an, *member);
    allow_only(an, specifiers, "a member of a structure",
               an.env.support.from_binary ? common_keywords : precision_keywords);
    if (defines_structure(*member->type)) {
      an.env.require(member->location, "a structure that is defined within another", "110-110");
    }
    const Type* type = resolve_type(an, *member->type);
    if (type->contains(BaseType::counter) || type->contains(BaseType::image))
      type = an.error(member->location, "a structure cannot hold a `{}`", type->name)->type;
    const Precision precision = settle_precision(an, member->location, type, specifiers.qualifiers.precision);
    for (const ast::Declarator& declarator : member->declarators) {
      const Type* own = declared_type(an, type, declarator);
      if (own->flat_length() == 0)
        own = an.error(declarator.location, "member `{}` needs a size", declarator.name)->type;
      fields.add(declarator, own, {.precision = precision, .precise = specifiers.qualifiers.precise});
    }
  }
  const std::string_view name = definition.text;
  const Type* type = fields.finish(definition.location, BaseType::structure, name.empty() ? "struct" : name);
  if (!name.empty()) {
    if (Symbol* symbol = claim_name(an, definition.location, name, Meaning::structure)) symbol->structure = type;
  }
  return type;
}

}  // namespace

const ast::Expr& without_sizes(const ast::Expr& expr) {
  const ast::Expr* at = &expr;
  while (at->kind == Kind::index) at = at->a;
  return *at;
}

bool names_type(const Analyzer& an, const ast::Expr& expr) {
  const ast::Expr& stem = without_sizes(expr);
  return !expr.parenthesized &&
         (stem.kind == Kind::builtin_type || (stem.kind == Kind::name && find_structure(an, stem.text)));
}

bool defines_structure(const ast::Expr& type) { return without_sizes(type).kind == Kind::structure; }

const Type* resolve_type(Analyzer& an, const ast::Expr& expr) {
  const Analyzer::Nesting nesting(an, expr.location);
  if (expr.parenthesized) return an.error(expr.location, "a type cannot stand in parentheses")->type;
  switch (expr.kind) {
    case Kind::builtin_type: return expr.type;
    case Kind::structure: return define_structure(an, expr);
    case Kind::name:
      if (const Type* structure = find_structure(an, expr.text)) return structure;
      if (an.scopes.find(expr.text)) return an.error(expr.location, "`{}` is not a type", expr.text)->type;
      return report_unknown(an, expr.location, expr.text)->type;
    case Kind::index: {
      const Type* stem = resolve_type(an, without_sizes(expr));
      if (!stem->is_error()) an.env.require(expr.location, "an array size after a type", "120 es100");
      return with_sizes_of(an, stem, expr);
    }
    default: return an.error(expr.location, "expected a type; is a `;` missing?")->type;
  }
}

const Type* declared_type(Analyzer& an, const Type* type, const ast::Declarator& declarator) {
  if (declarator.sizes.empty()) return type;
  std::vector<const ast::Expr*> sizes;
  for (const ast::Expr& brackets : declarator.sizes) sizes.push_back(&brackets);
  // The last size is the innermost.
  for (; !sizes.empty(); sizes.pop_back()) type = with_size(an, type, *sizes.back());
  return type;
}

const Type* with_sizes_of(Analyzer& an, const Type* stem, const ast::Expr& expr) {
  for (const ast::Expr* at = &expr; at->kind == Kind::index; at = at->a) stem = with_size(an, stem, *at);
  return stem;
}

const Type* sized_within(Analyzer& an, Location location, const Type* type) {
  if (type->is_array() && type->element->flat_length() == 0)
    return an.error(location, "only the first size of `{}` can be left out", type->name)->type;
  return type;
}

void check_lone_type(Analyzer& an, Location location, const Type* type) {
  if (type->is_unsized() && an.env.language.es && !an.env.support.from_binary)
    an.error(location, "the array needs a size");
}

const Type* sized_like(const Type* declared, const Type* actual) {
  if (!declared->is_array() || !actual->is_array()) return declared;
  return array_type(sized_like(declared->element, actual->element), (declared->length ? declared : actual)->length);
}

const Type* checked_array(Analyzer& an, Location location, const Type* element, int64_t length) {
  if (element->is_error()) return element;
  if (element->is_void()) return an.error(location, "there are no arrays of `void`")->type;
  if (element->is_array() && !an.env.require(location, "an array of arrays", "arrays_of_arrays")) return error_type();
  return within_bounds(an, location, array_type(element, static_cast<uint32_t>(length)));
}

bool FieldList::add(const ast::Declarator& declarator, const Type* type, Qualifiers qualifiers) {
  const Location location = declarator.location;
  if (fields_.size() == max_fields) an_.env.fatal(location, "there are more than {} members", max_fields);
  if (declarator.initializer) an_.error(location, "member `{}` cannot have an initializer", declarator.name);
  if (type->is_void()) type = an_.error(location, "member `{}` cannot be `void`", declarator.name)->type;
  if (!names_.insert(declarator.name).second) {
    an_.error(location, "there are two members called `{}`", declarator.name);
    return false;
  }
  if (!is_builtin_) check_not_reserved(an_, location, declarator.name);
  fields_.push_back({declarator.name, type, qualifiers});
  return true;
}

const Type* FieldList::finish(Location location, BaseType base, std::string_view name) {
  return within_bounds(an_, location, base == BaseType::block ? block_type(name, fields_) : struct_type(name, fields_));
}

}  // namespace lp::glsl
