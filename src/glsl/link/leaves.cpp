#include "glsl/link/leaves.h"

#include <string>
#include <utility>

namespace lp::glsl {
namespace {

struct LeafWalker {
  void walk(const Type* type, const BufferLayout* layout, uint32_t offset) {
    const size_t length = name.size();
    const auto part = [&](size_t index) { return layout ? &layout->parts[index] : nullptr; };
    const Type* element = type->is_array() ? type->element : type;
    if (element->is_basic() || element->is_opaque()) {
      visit({{name, element, type->length}, type, slot, vector, offset, layout});
      slot += register_count(type);
      vector += type->slots;
    } else if (type->is_array()) {
      for (uint32_t i = 0; i < type->length; ++i) {
        if (length > 0) name.append("[").append(std::to_string(i)).append("]");
        walk(element, part(0), layout ? offset + i * layout->stride : 0);
        name.resize(length);
      }
    } else {
      for (size_t i = 0; i < type->fields.size(); ++i) {
        if (length > 0) name.append(".").append(type->fields[i].name);
        walk(type->fields[i].type, part(i), layout ? offset + part(i)->offset : 0);
        name.resize(length);
      }
    }
  }

  std::string name;
  FunctionRef<void(Leaf&&)> visit;
  uint32_t slot = 0;
  uint32_t vector = 0;
};

}  // namespace

void for_each_leaf(std::string name, const Type* type, const BufferLayout* layout, FunctionRef<void(Leaf&&)> visit) {
  LeafWalker{std::move(name), visit}.walk(type, layout, 0);
}

}  // namespace lp::glsl
