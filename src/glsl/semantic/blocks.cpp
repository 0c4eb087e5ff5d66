#include "glsl/semantic/blocks.h"

#include <algorithm>
#include <vector>

#include "glsl/semantic/interface.h"
#include "glsl/semantic/names.h"
#include "glsl/semantic/per_vertex.h"
#include "glsl/semantic/placement.h"
#include "glsl/semantic/precision.h"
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
        specifiers_(read_specifiers(an, declaration)),
        storage_(specifiers_.storage.value_or(Keyword::layout)),
        shared_(specifiers_.qualifiers) {}

  void read() {
    read_storage();
    const bool is_builtin = !is_in_buffer() && (name_ == "gl_PerVertex" || name_ == "gl_PerFragment");
    if (!is_builtin) claim_block_name();
    FieldList fields(an_, is_builtin);
    an_.in_storage_block = mode_ == Mode::buffer;
    for (const ast::Declaration& member : declaration_.members) read_member(member, fields);
    const Type* block = placed(fields.finish(location_, BaseType::block, name_));
    if (is_builtin) return redeclare_builtin_block(an_, {location_, mode_, block, sources_, instance_});
    instance_ ? declare_instance(block) : declare_members(block);
    an_.in_storage_block = false;
  }

 private:
  bool is_in_buffer() const { return mode_ == Mode::uniform || mode_ == Mode::buffer; }

  void claim_block_name() {
    if (instance_ && instance_->name == name_) {
      an_.env.warn_unless_strict(instance_->location, "an instance should not have the name of its block");
    } else if (Symbol* symbol = claim_name(an_, location_, name_, Meaning::block)) {
      if (symbol->blocks.has(mode_)) an_.error(location_, "there is already a block called `{}`", name_);
      symbol->blocks.set(mode_);
    }
  }

  void read_storage() {
    if (!an_.scopes.is_global()) an_.env.fatal(location_, "a block must be at global scope");
    switch (storage_) {
      case Keyword::uniform: return read_buffer_storage(Mode::uniform, an_.uniform_defaults);
      case Keyword::buffer: return read_buffer_storage(Mode::buffer, an_.buffer_defaults);
      case Keyword::in: return read_varying_storage(Mode::shader_in);
      case Keyword::out: return read_varying_storage(Mode::shader_out);
      default: an_.env.fatal(location_, "a block must be `uniform`, `buffer`, `in` or `out`");
    }
  }

  void read_buffer_storage(Mode mode, const Qualifiers& defaults) {
    mode_ = mode;
    Layouts layouts = packing_layouts | order_layouts | Layouts{Layout::binding, Layout::align};
    if (mode == Mode::buffer) {
      allow_only(an_, specifiers_, "a storage block", memory_keywords | Keywords{storage_}, layouts);
    } else {
      if (an_.env.require(location_, "a uniform block", "uniform_blocks") && instance_)
        an_.env.require(instance_->location, "an instance name", "150 es300");
      layouts.set(Layout::std430, false);
      allow_only(an_, specifiers_, "a uniform block", {storage_}, layouts);
    }
    if (!specifiers_.layouts.has_any(packing_layouts)) shared_.packing = defaults.packing;
    if (!specifiers_.layouts.has_any(order_layouts)) shared_.row_major = defaults.row_major;
  }

  void read_varying_storage(Mode mode) {
    mode_ = mode;
    if (mode == Mode::shader_in) {
      an_.env.require(location_, "an input block", "tcs tes gs fs: io_blocks");
    } else {
      an_.env.require(location_, "an output block", "vs tcs tes gs: io_blocks");
      route_output(an_, location_, specifiers_, an_.output_defaults, shared_);
    }
    Keywords keywords{storage_, Keyword::precise};
    keywords.set(Keyword::patch, can_be_patch(an_, mode));
    Layouts layouts = varying_layouts(an_, mode);
    layouts.set(Layout::component, false);
    allow_only(an_, specifiers_, "a block", keywords, layouts);
    if (specifiers_.has(Layout::location)) an_.env.require(location_, "the location of a block", "varying_locations");
    if (has_vertices(an_.env.stage, mode, shared_) && !instance_)
      an_.error(location_, "this block must be an array, with an element for each vertex");
  }

  Qualifiers buffer_member_qualifiers(Location location, const Specifiers& own) {
    const Keywords keywords = common_keywords | Keywords{storage_};
    const bool is_storage = mode_ == Mode::buffer;
    allow_only(an_, own, is_storage ? "a member of a storage block" : "a member of a uniform block",
               is_storage ? keywords | memory_keywords : keywords,
               order_layouts | Layouts{Layout::offset, Layout::align});
    if (own.has(Layout::offset)) an_.env.require(location, "the offset of a member", "enhanced_layouts");
    Qualifiers qualifiers = own.qualifiers;
    qualifiers.packing = shared_.packing;
    qualifiers.memory |= shared_.memory;
    if (!own.layouts.has_any(order_layouts)) qualifiers.row_major = shared_.row_major;
    return qualifiers;
  }

  Qualifiers varying_member_qualifiers(Location location, const Specifiers& own) {
    Keywords keywords = varying_keywords(an_, mode_) | Keywords{storage_};
    keywords.set(Keyword::invariant, mode_ == Mode::shader_out || !an_.env.language.es);
    keywords.set(Keyword::patch, shared_.patch);
    allow_only(an_, own, "a member of this block", keywords, varying_layouts(an_, mode_));
    if (own.has(Layout::location)) an_.env.require(location, "the location of a member", "enhanced_layouts es310");
    const size_t sizes = instance_ ? instance_->sizes.size : 0;
    if (own.has(Layout::location) && sizes > (has_vertices(an_.env.stage, mode_, shared_) ? 1 : 0))
      an_.error(location, "a member of an array of blocks cannot have a location");
    Qualifiers qualifiers = own.qualifiers;
    qualifiers.patch = shared_.patch;
    qualifiers.precise |= shared_.precise;
    if (mode_ == Mode::shader_out) route_output(an_, location, own, shared_, qualifiers);
    if (qualifiers.stream != shared_.stream || qualifiers.xfb_buffer != shared_.xfb_buffer)
      an_.error(location, "a member must have the stream and the feedback buffer of its block");
    return qualifiers;
  }

  void read_member(const ast::Declaration& member, FieldList& fields) {
    const Specifiers own = read_specifiers(an_, member);
    Qualifiers qualifiers = is_in_buffer() ? buffer_member_qualifiers(member.location, own)
                                           : varying_member_qualifiers(member.location, own);
    // Only GLSL 1.10 lets definitions nest.
    if (defines_structure(*member.type) && an_.env.language.version != 110)
      an_.error(member.location, "a structure cannot be defined in a block");
    const Type* type = resolve_type(an_, *member.type);
    qualifiers.precision = settle_precision(an_, member.location, type, qualifiers.precision);
    if (type->has_opaque) type = an_.error(member.location, "a block cannot hold a `{}`", type->name)->type;
    if (!is_in_buffer()) check_interface_type(an_, member.location, mode_, type, qualifiers);
    for (const ast::Declarator& declarator : member.declarators) {
      const Type* declared = sized_within(an_, declarator.location, declared_type(an_, type, declarator));
      const bool is_last = !member.next && !declarator.next;
      const bool may_lack_size =
          !an_.env.language.es || (mode_ == Mode::buffer && is_last) || is_builtin_name(declarator.name);
      if (declared->is_unsized() && !may_lack_size)
        an_.error(declarator.location, "member `{}` needs a size", declarator.name);
      if (fields.add(declarator, declared, qualifiers))
        sources_.push_back({declarator.location, (own.has(Layout::align) ? own : specifiers_).number(Layout::align)});
    }
  }

  const Type* placed(const Type* block) {
    if (block->is_error()) return block;
    std::vector<Field> fields(block->fields.begin(), block->fields.end());
    if (is_in_buffer()) {
      place_buffer_members(an_, fields, sources_);
    } else {
      place_varying_members(an_, shared_, fields, sources_);
    }
    return std::ranges::equal(fields, block->fields) ? block : block_type(name_, fields);
  }

  void check_binding(uint32_t count) {
    const Limits& limits = an_.env.support.limits;
    check_range(an_, location_, "binding", shared_.binding, count,
                mode_ == Mode::buffer ? limits.max_shader_storage_buffer_bindings : limits.max_uniform_buffer_bindings);
  }

  void declare_instance(const Type* block) {
    const Location location = instance_->location;
    Variable* instance = new_variable(an_, {.name = instance_->name,
                                            .type = sized_within(an_, location, declared_type(an_, block, *instance_)),
                                            .mode = mode_,
                                            .qualifiers = shared_,
                                            .location = location});
    instance->qualifiers.xfb_offset = -1;
    attach_block(*instance, block, an_.shader.arena);
    an_.emit.add(instance);
    if (has_vertices(an_.env.stage, mode_, shared_)) {
      size_by_vertices(an_, location, *instance);
    } else if (instance->type->is_unsized()) {
      an_.error(location, "array `{}` needs a size", instance->name);
    }
    check_binding(instance->type->flat_length());
    const Type* each = vertex_type(an_, *instance);
    if (an_.env.language.es && each->is_array() && each->element->is_array())
      an_.error(location, "a block cannot be an array of arrays");
  }

  void declare_members(const Type* block) {
    check_binding(1);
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
      member.qualifiers.binding = shared_.binding;
      member.block_member = static_cast<int32_t>(declared_++);
    }
    an_.emit.add(new_variable(an_, member));
  }

  Analyzer& an_;
  const ast::Declaration& declaration_;
  const Location location_;
  const std::string_view name_;
  const ast::Declarator* const instance_;
  const Specifiers specifiers_;
  const Keyword storage_;
  Qualifiers shared_;  ///< Those of the block as a whole.
  Mode mode_ = Mode::uniform;
  std::vector<MemberSource> sources_;  ///< One for each field.
  size_t declared_ = 0;                ///< Members that have become variables.
};

}  // namespace

void declare_block(Analyzer& an, const ast::Declaration& declaration) { BlockReader(an, declaration).read(); }

}  // namespace lp::glsl
