#include "glsl/semantic/blocks.h"

#include <algorithm>
#include <vector>

#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/precision.h"
#include "glsl/semantic/redeclarations.h"
#include "glsl/semantic/types.h"

namespace lp::glsl {
namespace {

using ast::Keyword;

class BlockReader {
 public:
  BlockReader(Analyzer& an, const ast::Declaration& declaration)
      : an_(an),
        declaration_(declaration),
        location_(declaration.type->location),
        name_(declaration.type->text),
        instance_(declaration.declarators.first),
        specifiers_(read_specifiers(an, declaration)) {}

  void read() {
    read_storage();
    if (name_ == "gl_PerVertex" && mode_ != Mode::uniform) return redeclare_per_vertex();
    if (Symbol* symbol = claim_name(an_, location_, name_, Meaning::block)) {
      if (symbol->blocks.has(mode_)) an_.error(location_, "there is already a block called `{}`", name_);
      symbol->blocks.set(mode_);
    }
    FieldList fields(an_);
    for_each_member([&](const ast::Declarator& declarator, const Type* type, Qualifiers qualifiers) {
      fields.add(declarator, type, qualifiers);
    });
    const Type* block = fields.finish(location_, BaseType::block, name_);
    instance_ ? declare_instance(block) : declare_members(block);
  }

 private:
  void read_storage() {
    if (!an_.scopes.is_global()) an_.env.fatal(location_, "a block must be at global scope");
    if (specifiers_.storage == Keyword::uniform) {
      an_.env.require(location_, "a uniform block", uniform_blocks);
      if (instance_ && an_.env.has(uniform_blocks))
        an_.env.require(instance_->location, "an instance name", "150 es300");
      allow_only(an_, specifiers_, "a uniform block", {Keyword::uniform}, packing_layouts | order_layouts);
      inherited_ = an_.uniform_defaults;
      if (specifiers_.layouts.has_any(packing_layouts)) inherited_.packing = specifiers_.qualifiers.packing;
      if (specifiers_.layouts.has_any(order_layouts)) inherited_.row_major = specifiers_.qualifiers.row_major;
      return;
    }
    if (specifiers_.storage == Keyword::in) {
      mode_ = Mode::shader_in;
      an_.env.require(location_, "an input block", "gs fs: 150");
    } else if (specifiers_.storage == Keyword::out) {
      mode_ = Mode::shader_out;
      an_.env.require(location_, "an output block", "vs gs: 150");
    } else {
      an_.env.fatal(location_, "a block must be `uniform`, `in` or `out`");
    }
    allow_only(an_, specifiers_, "a block", {*specifiers_.storage});
    if (is_per_vertex() && !instance_) an_.error(location_, "an input block of a geometry shader must be an array");
  }

  bool is_per_vertex() const { return mode_ == Mode::shader_in && an_.env.stage == Stage::geometry; }

  Qualifiers read_member_qualifiers(const ast::Declaration& member) {
    const Specifiers own = read_specifiers(an_, member);
    const Keywords storage{*specifiers_.storage};
    Qualifiers qualifiers = own.qualifiers;
    if (mode_ != Mode::uniform) {
      allow_only(an_, own, "a member of this block", storage | varying_keywords() | Keywords{Keyword::invariant});
      return qualifiers;
    }
    allow_only(an_, own, "a member of a uniform block", storage | precision_keywords, order_layouts);
    qualifiers.packing = inherited_.packing;
    if (!own.layouts.has_any(order_layouts)) qualifiers.row_major = inherited_.row_major;
    return qualifiers;
  }

  void for_each_member(FunctionRef<void(const ast::Declarator&, const Type*, Qualifiers)> visit) {
    for (const ast::Declaration& member : declaration_.members) {
      Qualifiers qualifiers = read_member_qualifiers(member);
      // Only GLSL 1.10 lets definitions nest.
      if (defines_structure(*member.type) && an_.env.language.version != 110) {
        an_.error(member.location, "a structure cannot be defined in a block");
      }
      const Type* type = resolve_type(an_, *member.type);
      qualifiers.precision = settle_precision(an_, member.location, type, qualifiers.precision);
      if (type->has_opaque) type = an_.error(member.location, "a block cannot hold a `{}`", type->name)->type;
      if (mode_ != Mode::uniform) check_interface_type(an_, member.location, mode_, type, qualifiers);
      for (const ast::Declarator& declarator : member.declarators) {
        const Type* own = declared_type(an_, type, declarator);
        if (own->is_unsized() && an_.env.language.es)
          an_.error(declarator.location, "member `{}` needs a size", declarator.name);
        visit(declarator, own, qualifiers);
      }
    }
  }

  void attach(Variable& instance, const Type* block) {
    instance.block = block;
    instance.member_max_index = an_.shader.arena.raw_array<int32_t>(block->fields.size());
    std::ranges::fill(instance.member_max_index, -1);
  }

  void declare_instance(const Type* block) {
    Variable* instance = new_variable(an_, {.name = instance_->name,
                                            .type = declared_type(an_, block, *instance_),
                                            .mode = mode_,
                                            .qualifiers = inherited_,
                                            .location = instance_->location});
    attach(*instance, block);
    an_.emit.add(instance);
    if (is_per_vertex()) {
      size_geometry_input(an_, instance->location, *instance);
    } else if (instance->type->is_unsized()) {
      an_.error(instance->location, "array `{}` needs a size", instance->name);
    }
  }

  void declare_members(const Type* block) {
    for (const ast::Declaration& member : declaration_.members) {
      for (const ast::Declarator& declarator : member.declarators) declare_member(block, declarator);
    }
  }

  void declare_member(const Type* block, const ast::Declarator& declarator) {
    Variable member{
        .name = declarator.name, .type = error_type(), .mode = mode_, .location = declarator.location, .block = block};
    if (!block->is_error()) {
      // A name that came twice has been reported, and has no field.
      if (declared_ == block->fields.size() || block->fields[declared_].name != declarator.name) return;
      member.type = block->fields[declared_].type;
      member.qualifiers = block->fields[declared_].qualifiers;
      member.block_member = static_cast<int32_t>(declared_++);
    }
    an_.emit.add(new_variable(an_, member));
  }

  /// GLSL 4.10, 7.1: some of the members, with other qualifiers and sizes.
  const Type* read_per_vertex_members() {
    const Type* whole = an_.builtins.per_vertex_block();
    std::vector<Field> fields;
    for_each_member([&](const ast::Declarator& declarator, const Type* type, Qualifiers qualifiers) {
      const int position = whole->field_index(declarator.name);
      if (position < 0 || std::ranges::count(fields, declarator.name, &Field::name) != 0) {
        return an_.env.error(declarator.location, "`{}` is not a further member of gl_PerVertex", declarator.name);
      }
      const Field& known = whole->fields[position];
      Variable member{.name = known.name, .type = known.type, .builtin = known.builtin};
      if (known.type->is_unsized() && type->is_array() && type->element == known.type->element) {
        resize(an_, declarator.location, member, type);
      } else if (type != known.type && !type->is_error()) {
        an_.error(declarator.location, "`{}` is a `{}`", known.name, known.type->name);
      }
      fields.push_back({known.name, member.type, qualifiers, known.builtin});
    });
    return block_type(name_, fields);
  }

  void redeclare_per_vertex() {
    const Type* block = read_per_vertex_members();
    if (mode_ == Mode::shader_out) return redeclare_outputs(block);
    Variable* inputs = an_.builtins.find("gl_in");
    if (!inputs || !instance_ || instance_->name != "gl_in") {
      return an_.env.error(location_, "as an input, gl_PerVertex is the block of a geometry shader's `gl_in`");
    }
    if (inputs->read || inputs->redeclared)
      return an_.env.error(location_, "`gl_in` can be redeclared only once, before it is used");
    inputs->redeclared = true;
    inputs->type = declared_type(an_, block, *instance_);
    attach(*inputs, block);
    size_geometry_input(an_, instance_->location, *inputs);
  }

  void redeclare_outputs(const Type* block) {
    if (instance_) an_.error(instance_->location, "as an output, gl_PerVertex has no instance name");
    const Type* whole = an_.builtins.per_vertex_block();
    const bool touched = std::ranges::any_of(an_.shader.globals, [&](const Variable* variable) {
      return variable->mode == Mode::shader_out && (variable->read || variable->redeclared) &&
             whole->field_index(variable->name) >= 0;
    });
    if (touched)
      return an_.env.error(location_, "gl_PerVertex can be redeclared only once, before its members are used");
    an_.per_vertex_outputs = block;
    for (size_t i = 0; i < block->fields.size(); ++i) {
      const Field& field = block->fields[i];
      Variable* output = an_.builtins.find(field.name);
      if (!output || output->mode != Mode::shader_out) continue;
      output->type = field.type;
      output->qualifiers = field.qualifiers;
      output->redeclared = true;
      output->block = block;
      output->block_member = static_cast<int32_t>(i);
    }
  }

  Analyzer& an_;
  const ast::Declaration& declaration_;
  const Location location_;
  const std::string_view name_;
  const ast::Declarator* const instance_;
  const Specifiers specifiers_;
  Mode mode_ = Mode::uniform;
  Qualifiers inherited_;
  size_t declared_ = 0;  ///< Members that have become variables.
};

}  // namespace

void declare_block(Analyzer& an, const ast::Declaration& declaration) { BlockReader(an, declaration).read(); }

}  // namespace lp::glsl
