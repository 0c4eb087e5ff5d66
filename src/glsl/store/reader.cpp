// The reverse of writer.cpp. It checks only what it takes to build a well-formed tree; the validator does the rest.

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "glsl/bounds.h"
#include "glsl/link/link.h"
#include "glsl/link/validate.h"
#include "glsl/store/schema.h"
#include "glsl/store/serialize.h"
#include "util/bytes.h"

namespace lp::glsl {
namespace {

/// A `switch` or a loop's condition takes more than one block.
constexpr unsigned max_block_depth = 4 * max_nesting;

/// Counts a level of recursion while it lives.
class Nested {
 public:
  Nested(unsigned& depth, unsigned limit) : depth_(depth) { require(++depth <= limit, "it nests too deeply"); }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth_; }

 private:
  unsigned& depth_;
};

/// Takes the nodes of a type's layout from `budget`.
void spend_on_layout(const Type* type, uint32_t& budget) {
  require(budget-- > 0, "there are too many blocks");
  if (type->is_array()) spend_on_layout(type->element, budget);
  for (const Field& field : type->fields) spend_on_layout(field.type, budget);
}

bool can_be_part(const Type* type) { return !type->is_void() && type->depth <= max_type_depth; }

class Reader {
 public:
  Reader(std::string_view bytes, Program& program) : in_(bytes), program_(program), arena_(&program.arena) {}

  void run() {
    get(program_);
    for (auto& stage : program_.stages) {
      if (!next<bool>()) continue;
      stage = std::make_unique<LinkedStage>();
      get(*stage);
      get_shader(stage->shader);
    }
    require(in_.rest().empty(), "there is more after its end");
  }

 private:
  template <typename T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  template <typename T>
  void get(T& value) {
    if constexpr (Record<T>) {
      get_record(value);
    } else if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(in_.number_below(enumerator_count<T>()));
    } else if constexpr (std::is_signed_v<T>) {
      value = static_cast<T>(in_.signed_number());
    } else {
      value = static_cast<T>(in_.number_below(uint64_t{std::numeric_limits<T>::max()} + 1));
    }
  }

  template <typename T>
  void get_record(T& value) {
    uint64_t present = in_.number_below(uint64_t{1} << std::tuple_size_v<decltype(schema<T>)>);
    std::apply([&](auto... member) { ((present & 1 ? get(value.*member) : void(), present >>= 1), ...); }, schema<T>);
    if constexpr (requires { value.type; }) require(value.type && !value.type->is_void(), "a type is missing");
  }

  void get(std::string& text) { text = in_.text(); }
  void get(std::string_view& text) { text = arena_->copy(in_.text()); }

  template <typename T>
  void get(std::vector<T>& list) {
    list.resize(in_.count());
    for (T& element : list) get(element);
  }

  template <typename T>
  void get(std::span<T>& list) {
    list = arena_->array<T>(in_.count());
    for (T& element : list) get(element);
  }

  template <typename Enum>
  void get(EnumSet<Enum>& set) {
    for (const unsigned member : SetBits(in_.number())) {
      require(member < enumerator_count<Enum>(), "a set has no such member");
      set.set(static_cast<Enum>(member));
    }
  }

  void get(ExtensionSet& extensions) {
    for (const Extension member : next<std::vector<Extension>>()) extensions.set(member);
  }

  template <size_t Count>
  void get(std::array<int32_t, Count>& list) {
    require(in_.number() == Count, "a list has the wrong length");
    for (int32_t& element : list) get(element);
  }

  void get(UniformSlot& slot) {
    for (uint32_t& bits : std::span(slot).first(in_.number_below(slot.size() + 1))) get(bits);
  }

  void get(const Type*& type) {
    const size_t number = in_.number_below(types_.size() + 1);
    if (number > 0) {
      type = types_[number - 1];
      return;
    }
    const Nested nested(type_depth_, max_type_depth + 4);
    type = define_type(next<BaseType>());
    require(type->components <= link_limits.storage_block_bytes / 4, "a type is too large");
    types_.push_back(type);
  }

  const Type* define_type(BaseType base) {
    switch (base) {
      case BaseType::float32:
      case BaseType::float64:
      case BaseType::int32:
      case BaseType::uint32:
      case BaseType::int64:
      case BaseType::uint64:
      case BaseType::boolean: {
        const auto rows = next<unsigned>();
        const auto columns = next<unsigned>();
        require(rows - 1 < 4 && (columns == 1 || (columns - 1 < 4 && rows > 1 && base <= BaseType::float64)),
                "there is no such vector or matrix");
        return basic_type(base, rows, columns);
      }
      case BaseType::counter: return counter_type();
      case BaseType::image:
      case BaseType::sampler: {
        const auto shape = next<SamplerShape>();
        require(shape.result < BaseType::boolean, "there is no such sampler");
        return base == BaseType::image ? image_type(shape) : sampler_type(shape);
      }
      case BaseType::structure:
      case BaseType::block: return define_record(base);
      case BaseType::array: {
        const auto* element = next<const Type*>();
        const auto length = next<uint32_t>();
        require(can_be_part(element) && !element->is_unsized(), "there is no such array");
        return array_type(element, length, next<uint32_t>());
      }
      case BaseType::none: return void_type();
      case BaseType::error: break;
    }
    throw Malformed{"there is no such type"};
  }

  const Type* define_record(BaseType base) {
    const std::string_view name = in_.text();
    const auto fields = next<std::span<Field>>();
    const auto is_sound = [](const Field& field) {
      return can_be_part(field.type) && !field.type->contains(BaseType::block);
    };
    require(!fields.empty() && std::ranges::all_of(fields, is_sound), "there is no such structure or block");
    for (const Field& field : fields.first(fields.size() - (base == BaseType::block))) {
      require(!field.type->is_unsized(), "an array has no size");
    }
    return base == BaseType::block ? block_type(name, fields) : struct_type(name, fields);
  }

  void get(Variable*& variable) {
    variable = arena_->make<Variable>();
    get(*variable);
    require(variable->mode == Mode::buffer || variable->type->components <= max_type_components, "a type is too large");
    if (variable->mode == Mode::shared) variable->layout = layout_of(variable->type, packing_of(*variable));
    const Type* block = variable->block;
    if (!block || (variable->mode != Mode::uniform && variable->mode != Mode::buffer)) return;
    require(block->is_block() && variable->block_member < std::ssize(block->fields), "a uniform is in no block");
    const BufferLayout* layout = layout_of(block, packing_of(*variable));
    const bool is_uniform = variable->mode == Mode::uniform;
    require(layout->size <= (is_uniform ? link_limits.uniform_block_bytes : link_limits.storage_block_bytes) &&
                !(is_uniform && block->fields.back().type->is_unsized()),
            "a block is too large");
    variable->layout =
        variable->block_member < 0 ? layout : &layout->parts[static_cast<size_t>(variable->block_member)];
  }

  const BufferLayout* layout_of(const Type* type, Packing packing) {
    const BufferLayout*& layout = layouts_[{type, packing}];
    if (layout) return layout;
    spend_on_layout(type, layout_budget_);
    return layout = buffer_layout(type, packing, program_.arena);
  }

  Variable* next_reference() { return variables_[in_.number_below(variables_.size())]; }

  void get(Function*& function) {
    function = arena_->make<Function>();
    get(*function);
    require(function->return_type, "a type is missing");
    require(function->return_type->components <= max_type_components, "a type is too large");
  }

  void get_shader(Shader& shader) {
    arena_ = &shader.arena;
    get(shader);
    get(shader.globals);
    get(shader.functions);
    functions_ = shader.functions;
    variables_ = {nullptr};
    variables_.insert(variables_.end(), shader.globals.begin(), shader.globals.end());
    get(shader.global_initializers);
    for (Function* function : shader.functions) {
      get(function->locals);
      variables_.resize(1 + shader.globals.size());
      variables_.insert(variables_.end(), function->parameters.begin(), function->parameters.end());
      variables_.insert(variables_.end(), function->locals.begin(), function->locals.end());
      get(function->body);
    }
  }

  template <typename T>
  T* make() {
    T* node = arena_->make<T>();
    node->kind = T::node_kind;
    return node;
  }

  /// With its type.
  template <typename T>
  T* make_typed() {
    T* node = make<T>();
    get(node->type);
    return node;
  }

  void get(const Constant*& constant) { constant = next_constant(); }

  Constant* next_constant() {
    auto* constant = make_typed<Constant>();
    const size_t count = constant->type->components;
    if (count > max_inline_scalars) {
      if (const size_t table = in_.number_below(tables_.size() + 1); table > 0) {
        constant->values = tables_[table - 1];
        require(constant->values.size() == count, "a constant does not fit its type");
        return constant;
      }
    }
    require(count <= in_.rest().size() && !constant->type->has_opaque, "a constant does not fit its type");
    const std::span<Scalar> values = arena_->array<Scalar>(count);
    for (Scalar& value : values) value.bits = stored_bits(constant->type, in_.number());
    if (count > max_inline_scalars) tables_.emplace_back(values);
    constant->values = values;
    return constant;
  }

  Expr* with_operands(Expr* expr, size_t count) {
    const Nested nested(expression_depth_, max_expression_height);
    expr->operands = arena_->array<Expr*>(count);
    for (Expr*& operand : expr->operands) {
      operand = expr->kind == ExprKind::texture ? next_optional_expr() : next<Expr*>();
      if (operand) expr->height = std::max<uint8_t>(expr->height, operand->height + 1);
    }
    return expr;
  }

  void get(Expr*& expr) {
    expr = next_optional_expr();
    require(expr, "an operand is missing");
  }

  Expr* next_optional_expr() {
    const uint64_t tag = in_.number_below(enumerator_count<ExprKind>() + 1);
    if (tag == 0) return nullptr;
    Expr* expr = next_expr(static_cast<ExprKind>(tag - 1));
    require(expr->type && !expr->type->is_void(), "an expression has no type");
    return expr;
  }

  Expr* next_expr(ExprKind kind) {
    switch (kind) {
      case ExprKind::constant: return next_constant();
      case ExprKind::variable: {
        auto* reference = make<VariableRef>();
        reference->variable = next_reference();
        if (reference->variable) reference->type = reference->variable->type;
        return reference;
      }
      case ExprKind::index: {
        Expr* index = with_operands(make<Index>(), 2);
        index->type = index->operands[0]->type->element;
        return index;
      }
      case ExprKind::member: {
        auto* member = make<Member>();
        get(member->field);
        const std::span<const Field> fields = with_operands(member, 1)->operands[0]->type->fields;
        if (member->field < fields.size()) member->type = fields[member->field].type;
        return member;
      }
      case ExprKind::swizzle: {
        auto* swizzle = make_typed<Swizzle>();
        const auto packed = next<uint8_t>();
        for (unsigned i = 0; i < 4; ++i) swizzle->components[i] = packed >> 2 * i & 3;
        return with_operands(swizzle, 1);
      }
      case ExprKind::construct: {
        auto* construct = make_typed<Construct>();
        return with_operands(construct, in_.count());
      }
      case ExprKind::operation: {
        auto* operation = make_typed<Operation>();
        get(operation->op);
        get(operation->precise);
        return with_operands(operation, info(operation->op).operands);
      }
      case ExprKind::texture: {
        auto* texture = make_typed<Texture>();
        get(texture->op);
        return with_operands(texture, Texture::operand_count);
      }
    }
    throw Malformed{"there is no such expression"};
  }

  void get(Block& block) {
    const Nested nested(block_depth_, max_block_depth);
    while (const uint64_t tag = in_.number_below(enumerator_count<StatementKind>() + 1)) {
      line_ += static_cast<uint32_t>(next<int32_t>());
      const Location location{line_, next<uint16_t>(), next<uint16_t>()};
      block.append(next_statement(static_cast<StatementKind>(tag - 1)));
      block.last->location = location;
    }
  }

  Statement* next_statement(StatementKind kind) {
    switch (kind) {
      case StatementKind::assign: return with_members<Assign>(&Assign::target, &Assign::value, &Assign::write_mask);
      case StatementKind::call: {
        auto* call = make<Call>();
        call->callee = functions_[in_.number_below(functions_.size())];
        get(call->arguments);
        call->result = next_reference();
        return call;
      }
      case StatementKind::branch: return with_members<If>(&If::condition, &If::then_block, &If::else_block);
      case StatementKind::loop: return with_members<Loop>(&Loop::body, &Loop::step);
      case StatementKind::jump: {
        auto* jump = with_members<Jump>(&Jump::jump);
        jump->value = next_optional_expr();
        return jump;
      }
      case StatementKind::intrinsic: {
        auto* intrinsic = with_members<Intrinsic>(&Intrinsic::op);
        intrinsic->operands = arena_->array<Expr*>(Intrinsic::operand_count);
        for (Expr*& operand : intrinsic->operands) operand = next_optional_expr();
        intrinsic->result = next_reference();
        return intrinsic;
      }
    }
    throw Malformed{"there is no such statement"};
  }

  template <typename T>
  T* with_members(auto... members) {
    T* node = make<T>();
    (get(node->*members), ...);
    return node;
  }

  ByteReader in_;
  Program& program_;
  Arena* arena_;
  std::vector<const Type*> types_;
  std::vector<Variable*> variables_;  ///< Those in scope, after a null.
  std::span<Function* const> functions_;
  std::vector<std::span<const Scalar>> tables_;
  std::map<std::pair<const Type*, Packing>, const BufferLayout*> layouts_;
  uint32_t layout_budget_ = max_type_components;
  uint32_t line_ = 0;
  unsigned type_depth_ = 0;
  unsigned expression_depth_ = 0;
  unsigned block_depth_ = 0;
};

}  // namespace

std::unique_ptr<Program> deserialize(std::string_view bytes, std::string& error) {
  auto program = std::make_unique<Program>();
  try {
    Reader(bytes, *program).run();
    error = validate(*program);
  } catch (const Malformed& fault) {
    error = fault.reason;
  }
  return error.empty() ? std::move(program) : nullptr;
}

}  // namespace lp::glsl
