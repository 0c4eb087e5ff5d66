#include "mesa/legacy/assembly/assembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "mesa/context/limits.h"
#include "mesa/legacy/assembly/bindings.h"
#include "mesa/legacy/assembly/instructions.h"
#include "mesa/legacy/fixed/shaders.h"
#include "mesa/vertex/attributes.h"

namespace lp::gl::assembly {

using tgsi::Dst;
using tgsi::Op;
using tgsi::Semantic;
using tgsi::Src;
using tgsi::Stage;
using tgsi::TextureTarget;

namespace {

struct Symbol {
  enum class Kind : uint8_t { temporary, address, attribute, parameter, array, result };

  Kind kind;
  Src value;                 ///< Of an array, the first element.
  unsigned length = 0;       ///< Of an array.
  bool has_repeats = false;  ///< Such an array cannot be addressed relatively.
  tgsi::Varying varying;     ///< Of an attribute or result.
};

struct Options {
  bool position_invariant = false;
  bool draw_buffers = false;
  bool shadow = false;
  FogMode fog = FogMode::none;
  std::string_view precision_hint;
};

/// The generic attribute that a slot may not be used together with (table X.2.1 of ARB_vertex_program).
unsigned alias_of(unsigned slot) {
  if (slot >= slot_texcoord0) return 8 + slot - slot_texcoord0;
  return slot >= slot_normal ? 2 + slot - slot_normal : slot;
}

bool has_repeated_state(const std::vector<Parameter>& parameters) {
  return std::ranges::any_of(parameters, [&](const Parameter& parameter) {
    return std::holds_alternative<StateVariable>(parameter) && std::ranges::count(parameters, parameter) > 1;
  });
}

class Assembler {
 public:
  Assembler(std::string_view text, size_t start, Stage stage)
      : lexer_(text, start),
        stage_(stage),
        limits_(stage == Stage::vertex ? vertex_limits : fragment_limits),
        b_(stage) {}

  Assembled run() {
    while (lexer_.accept("OPTION")) {
      option(lexer_.word());
      lexer_.expect(";");
    }
    used_.texture_indirections = is_vertex() ? 0 : 1;
    while (lexer_.peek() != "END") {
      statement();
      lexer_.expect(";");
    }
    write_results();
    return {b_.finish(), std::move(constants_), std::move(state_), used_};
  }

 private:
  using Kind = Symbol::Kind;

  bool is_vertex() const { return stage_ == Stage::vertex; }

  void count(int Resources::*resource, const char* what) {
    if (++(used_.*resource) > limits_.*resource) lexer_.fail(fmt::format("more than {} {}", limits_.*resource, what));
  }

  // Options

  template <typename T>
  void choose(T& option, T value) {
    if (option != T{} && option != value) lexer_.fail("the option contradicts an earlier one");
    option = value;
  }

  void option(std::string_view name) {
    if (is_vertex()) {
      if (name != "ARB_position_invariant") lexer_.fail("unknown option");
      options_.position_invariant = true;
    } else if (name == "ARB_fog_linear") {
      choose(options_.fog, FogMode::linear);
    } else if (name == "ARB_fog_exp") {
      choose(options_.fog, FogMode::exp);
    } else if (name == "ARB_fog_exp2") {
      choose(options_.fog, FogMode::exp2);
    } else if (name == "ARB_precision_hint_fastest" || name == "ARB_precision_hint_nicest") {
      choose(options_.precision_hint, name);
    } else if (name == "ARB_draw_buffers" || name == "ATI_draw_buffers") {
      options_.draw_buffers = true;
    } else if (name == "ARB_fragment_program_shadow") {
      options_.shadow = true;
    } else if (name == "ARB_fragment_coord_origin_upper_left") {
      b_.properties().origin_upper_left = true;
    } else if (name == "ARB_fragment_coord_pixel_center_integer") {
      b_.properties().pixel_center_integer = true;
    } else {
      lexer_.fail("unknown option");
    }
  }

  // Registers

  Src new_slot(const Parameter& parameter) {
    const auto slot = uint32_t(constants_.size());
    const auto* literal = std::get_if<pipe::Vec4>(&parameter);
    constants_.push_back(literal ? std::bit_cast<pipe::Bits4>(*literal) : pipe::Bits4{});
    if (!literal) state_.push_back({std::get<StateVariable>(parameter), slot});
    return b_.constant(slot);
  }

  Src single_parameter(const Parameter& parameter) {
    if (std::ranges::find(singles_, parameter) == singles_.end()) {
      count(&Resources::parameters, "parameters");
      singles_.push_back(parameter);
    }
    if (const auto* literal = std::get_if<pipe::Vec4>(&parameter)) {
      return b_.immediate(std::bit_cast<tgsi::Immediate>(*literal));
    }
    const auto load = std::ranges::find(state_, std::get<StateVariable>(parameter), &StateLoad::variable);
    return load == state_.end() ? new_slot(parameter) : b_.constant(load->slot);
  }

  Symbol attribute() {
    const tgsi::Varying varying = parse_attribute(lexer_, stage_);
    if (std::ranges::find(attributes_, varying) == attributes_.end()) {
      const auto aliases = [&](const tgsi::Varying& other) { return alias_of(other.index) == alias_of(varying.index); };
      if (is_vertex() && std::ranges::any_of(attributes_, aliases)) {
        lexer_.fail("a conventional attribute and its generic alias are both bound");
      }
      count(&Resources::attributes, "attributes");
      attributes_.push_back(varying);
    }
    if (varying.semantic == Semantic::position)
      return {Kind::attribute, b_.system_value(tgsi::SystemValue::frag_coord)};
    const Src input = b_.input(varying.semantic, varying.index, varying.interpolation);
    const bool is_fog = is_vertex() ? varying.index == slot_fog_coord : varying.semantic == Semantic::fog;
    return {Kind::attribute, is_fog ? b_.merge(b_.imm(0, 0, 0, 1), input, tgsi::mask_x) : input};
  }

  Symbol result() { return {.kind = Kind::result, .varying = parse_result(lexer_, stage_, options_.draw_buffers)}; }

  /// Results are kept in temporaries until the end.
  Dst result_register(const tgsi::Varying& varying) {
    if (varying.semantic == Semantic::position && options_.position_invariant) {
      lexer_.fail("a position-invariant program cannot write the position");
    }
    const auto found = std::ranges::find(results_, varying, &Result::varying);
    if (found != results_.end()) return found->temporary;
    const Dst temporary = results_.emplace_back(Result{varying, b_.temp()}).temporary;
    b_.mov(temporary, b_.imm(0, 0, 0, 1));
    return temporary;
  }

  void write_results() {
    for (const auto& [varying, temporary] : results_) {
      Src value = temporary.src();
      Dst output = b_.output(varying.semantic, varying.index);
      if (varying.semantic == Semantic::depth) value = value.z();
      if (varying.semantic == Semantic::depth || varying.semantic == Semantic::fog ||
          varying.semantic == Semantic::point_size) {
        output.mask = tgsi::mask_x;
      }
      if (varying.semantic == Semantic::color && options_.fog != FogMode::none) {
        const Src color = single_parameter(StateVariable{StateName::fog_color});
        value = emit_fog(b_, options_.fog, value, color, single_parameter(StateVariable{StateName::fog_parameters}));
      }
      b_.mov(output, value);
    }
    if (options_.position_invariant) {
      std::array<Src, 4> columns;
      for (uint8_t i = 0; i < 4; ++i) columns[i] = new_slot(StateVariable{StateName::modelview_projection, 0, i});
      const Src position = b_.transform(columns, b_.attribute(slot_generic0));
      b_.mov(b_.output(Semantic::position), position);
    }
    if (is_vertex()) {
      const Src flag = b_.attribute(slot_edge_flag);
      b_.mov(b_.output(Semantic::edge_flag).masked(tgsi::mask_x), flag);
    }
    b_.properties().color0_writes_all = !is_vertex() && !options_.draw_buffers;
  }

  // Declarations

  const Mnemonic* mnemonic_of(std::string_view word) const {
    if (!is_vertex() && word.ends_with("_SAT") && word != "KIL_SAT") word.remove_suffix(4);
    return find_mnemonic(word, stage_);
  }

  bool is_reserved(std::string_view word) const {
    constexpr std::string_view everywhere[] = {"ALIAS", "ATTRIB", "END",     "OPTION", "OUTPUT",
                                               "PARAM", "TEMP",   "program", "result", "state"};
    if (std::ranges::count(everywhere, word) != 0 || mnemonic_of(word)) return true;
    return is_vertex() ? word == "ADDRESS" || word == "vertex" : word == "fragment" || word == "texture";
  }

  std::string_view new_name() {
    const std::string_view name = lexer_.word();
    if (is_reserved(name)) lexer_.fail(fmt::format("'{}' is reserved", name));
    if (symbols_.contains(name)) lexer_.fail(fmt::format("'{}' is already declared", name));
    return name;
  }

  Symbol known_name() {
    const std::string_view name = lexer_.word();
    const auto found = symbols_.find(name);
    if (found == symbols_.end()) lexer_.fail(fmt::format("'{}' is not declared", name));
    return found->second;
  }

  void declare_registers(Kind kind, int Resources::*resource, const char* what) {
    do {
      symbols_.emplace(new_name(), Symbol{kind, b_.temp().src()});
      count(resource, what);
    } while (lexer_.accept(","));
  }

  Symbol parameter_array() {
    const bool sized = lexer_.peek() != "]";
    const unsigned size = sized ? lexer_.index(unsigned(limits_.parameters) + 1) : 0;
    for (const std::string_view token : {"]", "=", "{"}) lexer_.expect(token);
    std::vector<Parameter> elements;
    const Src first = b_.constant(unsigned(constants_.size()));
    do {
      for (const Parameter& element : parse_parameters(lexer_, stage_, true)) {
        count(&Resources::parameters, "parameters");
        new_slot(elements.emplace_back(element));
      }
    } while (lexer_.accept(","));
    lexer_.expect("}");
    if (sized && size != elements.size()) lexer_.fail(fmt::format("the array needs {} elements", size));
    return {Kind::array, first, unsigned(elements.size()), has_repeated_state(elements)};
  }

  Symbol definition(std::string_view keyword) {
    if (keyword == "PARAM" && lexer_.accept("[")) return parameter_array();
    lexer_.expect("=");
    if (keyword == "PARAM") return {Kind::parameter, single_parameter(parse_parameters(lexer_, stage_, false)[0])};
    if (keyword == "ATTRIB") return attribute();
    return keyword == "OUTPUT" ? result() : known_name();
  }

  void statement() {
    if (!lexer_.at_word()) lexer_.expected("a statement or END");
    const std::string_view keyword = lexer_.next();
    if (keyword == "TEMP") return declare_registers(Kind::temporary, &Resources::temporaries, "temporaries");
    if (keyword == "ADDRESS")
      return declare_registers(Kind::address, &Resources::address_registers, "address registers");
    if (keyword == "PARAM" || keyword == "ATTRIB" || keyword == "OUTPUT" || keyword == "ALIAS") {
      const std::string_view name = new_name();
      symbols_.emplace(name, definition(keyword));
      return;
    }
    const Mnemonic* mnemonic = mnemonic_of(keyword);
    if (!mnemonic) lexer_.fail(fmt::format("'{}' is no instruction of this kind of program", keyword));
    instruction(*mnemonic, keyword != mnemonic->name);
  }

  // Operands

  /// The components that some letters name. They all come from one set.
  std::vector<unsigned> components(std::string_view letters) const {
    const std::string_view set = !is_vertex() && letters.find_first_of("rgba") == 0 ? "rgba" : "xyzw";
    if (letters.size() > 4 || letters.find_first_not_of(set) != letters.npos) lexer_.fail("these are not components");
    std::vector<unsigned> result;
    for (const char letter : letters) result.push_back(unsigned(set.find(letter)));
    return result;
  }

  Src address_component() {
    const Symbol symbol = known_name();
    if (symbol.kind != Kind::address) lexer_.fail("this is not an address register");
    if (!lexer_.accept_member("x")) lexer_.expected("'.x'");
    return symbol.value.x();
  }

  Src array_element(const Symbol& array) {
    Src element = array.value;
    lexer_.expect("[");
    if (lexer_.at_word()) {
      Src offset = address_component();
      if (array.has_repeats) lexer_.fail("an array that binds something twice cannot be addressed relatively");
      if (lexer_.peek() != "]") {
        if (lexer_.at_number()) lexer_.expected("a sign");
        const bool negative = lexer_.accept_sign();
        const unsigned distance = lexer_.index(unsigned(limits_.parameters));
        offset = b_.op(Op::iadd, offset, b_.imm_int(negative ? 0 - distance : distance));
      }
      element.reg = b_.indirect(element.reg, b_.array(element.reg, array.length), offset);
    } else {
      element.reg.index += lexer_.index(array.length);
    }
    lexer_.expect("]");
    return element;
  }

  Src source_register() {
    const std::string_view first = lexer_.peek();
    if (first == (is_vertex() ? "vertex" : "fragment")) return attribute().value;
    if (first == "state" || first == "program" || first == "{" || lexer_.at_number()) {
      return single_parameter(parse_parameters(lexer_, stage_, false)[0]);
    }
    const Symbol symbol = known_name();
    if (symbol.kind == Kind::address || symbol.kind == Kind::result) lexer_.fail("this register cannot be read");
    return symbol.kind == Kind::array ? array_element(symbol) : symbol.value;
  }

  Src source(bool scalar) {
    const bool negative = lexer_.accept_sign();
    Src value = source_register();
    if (lexer_.accept(".")) {
      const std::vector<unsigned> c = components(lexer_.word());
      if (c.size() != 1 && (scalar || c.size() != 4)) lexer_.fail("the swizzle has the wrong number of components");
      value = c.size() == 1 ? value.splat(c[0]) : value.swizzled(c[0], c[1], c[2], c[3]);
    } else if (scalar) {
      lexer_.expected("one component");
    }
    return negative ? -value : value;
  }

  Src extended_swizzle() {
    const Src value = source_register();
    const Dst swizzled = b_.temp();
    std::string letters;
    for (unsigned i = 0; i < 4; ++i) {
      lexer_.expect(",");
      const bool negative = lexer_.accept_sign();
      Src component;
      if (lexer_.at_word() && lexer_.peek().size() == 1) {
        letters += lexer_.next();
        component = value.splat(components(letters).back());
      } else {
        component = b_.imm(float(lexer_.index(2)));
      }
      b_.mov(swizzled.masked(1 << i), negative ? -component : component);
    }
    return swizzled.src();
  }

  Dst destination() {
    const Symbol symbol = lexer_.peek() == "result" ? result() : known_name();
    if (symbol.kind != Kind::temporary && symbol.kind != Kind::result) lexer_.fail("this register cannot be written");
    Dst dst = symbol.kind == Kind::result ? result_register(symbol.varying) : Dst{symbol.value.reg};
    if (!lexer_.accept(".")) return dst;
    dst.mask = 0;
    for (const unsigned component : components(lexer_.word())) {
      if (dst.mask >> component != 0) lexer_.fail("the components of a mask must be in order");
      dst.mask |= 1 << component;
    }
    return dst;
  }

  tgsi::Sampler texture_target() {
    struct Target {
      std::string_view name;
      TextureTarget target;
      bool shadow = false;
    };
    using enum TextureTarget;
    constexpr Target targets[] = {{"1D", tex_1d},
                                  {"2D", tex_2d},
                                  {"3D", tex_3d},
                                  {"CUBE", cube},
                                  {"RECT", rect},
                                  {"SHADOW1D", tex_1d, true},
                                  {"SHADOW2D", tex_2d, true},
                                  {"SHADOWRECT", rect, true}};
    for (const auto& [name, target, shadow] : targets) {
      if ((!shadow || options_.shadow) && lexer_.accept(name)) return {.target = target, .shadow = shadow};
    }
    lexer_.expected("a texture target");
  }

  // Instructions

  Src look_up(Op op, const Src& coordinates) {
    lexer_.expect(",");
    lexer_.expect("texture");
    const unsigned unit = lexer_.optional_subscript(limits::stage_texture_units);
    lexer_.expect(",");
    const tgsi::Sampler sampler = texture_target();
    if (samplers_.try_emplace(unit, sampler).first->second != sampler) {
      lexer_.fail("the texture unit is already used with another target");
    }
    return b_.texture(op, {.sampler = b_.sampler(unit, sampler),
                           .coordinates = coordinates,
                           .reference = sampler.shadow ? coordinates.z() : Src{},
                           .level = op == Op::tex ? Src{} : coordinates.w()});
  }

  /// A lookup whose coordinates were computed since the last indirection is the next one (section 3.11.6).
  void count_fragment_instruction(bool is_texture, const Dst& dst, const Src& coordinates) {
    count(is_texture ? &Resources::texture_instructions : &Resources::alu_instructions, "instructions");
    if (is_texture && coordinates.reg.file == tgsi::File::temp &&
        written_in_phase_[coordinates.reg.index] == used_.texture_indirections) {
      count(&Resources::texture_indirections, "texture indirections");
    }
    if (dst.reg.file == tgsi::File::temp) written_in_phase_[dst.reg.index] = used_.texture_indirections;
  }

  void instruction(const Mnemonic& mnemonic, bool saturate) {
    count(&Resources::instructions, "instructions");
    const Form form = mnemonic.form;
    Dst dst;
    if (form == Form::address_load) {
      dst = {address_component().reg, tgsi::mask_x};
    } else if (form != Form::kill) {
      dst = destination();
      dst.saturate = saturate;
    }
    Operands sources;
    for (unsigned i = 0; i < mnemonic.sources; ++i) {
      if (form != Form::kill) lexer_.expect(",");
      sources[i] =
          form == Form::swizzle ? extended_swizzle() : source(form == Form::scalars || form == Form::address_load);
    }
    if (!is_vertex()) count_fragment_instruction(form == Form::lookup || form == Form::kill, dst, sources[0]);

    if (form == Form::lookup) {
      b_.mov(dst, look_up(mnemonic.op, sources[0]));
    } else if (mnemonic.expand) {
      b_.mov(dst, mnemonic.expand(b_, sources));
    } else {
      b_.emit(mnemonic.op, dst, sources);
    }
  }

  struct Result {
    tgsi::Varying varying;
    Dst temporary;
  };

  Lexer lexer_;
  const Stage stage_;
  const Resources& limits_;
  tgsi::Builder b_;
  Options options_;
  Resources used_;
  std::unordered_map<std::string_view, Symbol> symbols_;
  std::vector<Parameter> singles_;
  std::vector<tgsi::Varying> attributes_;
  std::vector<Result> results_;
  std::unordered_map<unsigned, tgsi::Sampler> samplers_;
  std::unordered_map<uint32_t, int> written_in_phase_;
  std::vector<pipe::Bits4> constants_;
  std::vector<StateLoad> state_;
};

}  // namespace

std::variant<Assembled, Mistake> assemble(std::string_view text, Stage stage) {
  const std::string_view header = stage == Stage::vertex ? "!!ARBvp1.0" : "!!ARBfp1.0";
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  if (!text.substr(start).starts_with(header)) return Mistake{0, fmt::format("expected '{}'", header)};
  try {
    return Assembler(text, start + header.size(), stage).run();
  } catch (Mistake& mistake) {
    return std::move(mistake);
  }
}

}  // namespace lp::gl::assembly
