#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "glsl/ir.h"
#include "glsl/name_map.h"
#include "util/function_ref.h"

namespace lp::glsl {

struct Overload {
  Function* function;
  Precision precision;  ///< Of the result.
  Overload* next = nullptr;
};

/// What a name means in one scope. It means several things only for blocks, and for functions in GLSL 1.10.
struct Symbol {
  Variable* variable = nullptr;
  const Type* structure = nullptr;
  Overload* overloads = nullptr;
  bool is_subroutine_type = false;
  EnumSet<Mode> blocks;  ///< The interfaces that have a block of this name.
  unsigned depth = 0;
  Symbol* hidden = nullptr;  ///< The same name in a scope further out.
};

/// The names that a shader has declared, and its default precisions.
class Scopes {
 public:
  explicit Scopes(Arena& arena) : arena_(arena) {}

  void open();
  void close();
  bool is_global() const { return opened_.empty(); }

  /// The innermost meaning, or null.
  Symbol* find(std::string_view name) const { return symbols_.get(name); }
  void for_each_name(FunctionRef<void(std::string_view)> visit) const;
  /// The meaning in the current scope, which is empty if it is new.
  Symbol& here(std::string_view name);

  void set_precision(const Type* type, Precision precision) {
    precisions_[type].push_back(precision);
    changed_.push_back(type);
  }
  Precision precision(const Type* type) const;

 private:
  struct Start {
    size_t declared;
    size_t changed;
  };

  Arena& arena_;
  NameMap<Symbol*> symbols_;
  std::unordered_map<const Type*, std::vector<Precision>> precisions_;
  // What to undo, in order.
  std::vector<std::string_view> declared_;
  std::vector<const Type*> changed_;
  std::vector<Start> opened_;
};

}  // namespace lp::glsl
