#include "glsl/semantic/scopes.h"

namespace lp::glsl {

void Scopes::open() { opened_.push_back({declared_.size(), changed_.size()}); }

void Scopes::close() {
  const Start start = opened_.back();
  opened_.pop_back();
  for (; declared_.size() > start.declared; declared_.pop_back()) {
    Symbol*& innermost = symbols_[declared_.back()];
    innermost = innermost->hidden;
  }
  for (; changed_.size() > start.changed; changed_.pop_back()) precisions_[changed_.back()].pop_back();
}

void Scopes::for_each_name(FunctionRef<void(std::string_view)> visit) const {
  symbols_.for_each([&](std::string_view name, const Symbol* symbol) {
    if (symbol) visit(name);
  });
}

Symbol& Scopes::here(std::string_view name) {
  Symbol*& innermost = symbols_[name];
  const auto depth = static_cast<unsigned>(opened_.size());
  if (!innermost || innermost->depth != depth) {
    innermost = arena_.make<Symbol>(Symbol{.depth = depth, .hidden = innermost});
    declared_.push_back(name);
  }
  return *innermost;
}

Precision Scopes::precision(const Type* type) const {
  const auto found = precisions_.find(type);
  return found == precisions_.end() || found->second.empty() ? Precision::none : found->second.back();
}

}  // namespace lp::glsl
