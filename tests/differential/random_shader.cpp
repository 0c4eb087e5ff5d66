#include "differential/random_shader.h"

#include <algorithm>
#include <utility>

#include "differential/operations.h"

namespace lp::test {
namespace {

using std::to_string;

constexpr const char* declarations = R"(
layout(std430, binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(std430, binding = 2) buffer Results { uint results[]; };
uint digest = 0u;
void note(uint x) { digest = (digest ^ x ^ digest >> 15) * 0x9e3779b1u; }
void note(uvec2 x) { note(x.x); note(x.y); }
uint input_at(uint index) { return inputs[index % uint(inputs.length())]; }
)";

/// Of numbers or of the shader's one structure, in an array or not.
struct Type {
  Numeric numeric;
  bool is_struct = false;
  int length = 0;

  Type element() const { return {numeric, is_struct}; }
  bool is_vector() const { return !is_struct && !length && !numeric.is_matrix; }
  std::string name() const {
    return (is_struct ? "S" : numeric.name()) + (length ? "[" + to_string(length) + "]" : "");
  }
};

/// A variable or a part of one. In its path, `[N]` stands for any index below N.
struct Place {
  std::string path;
  Type type;
  bool is_writable = true;
};

struct Function {
  std::string name;
  Type result;
  std::vector<Place> parameters;  ///< The writable ones are `inout`.
};

/// Where a statement stands.
struct Nest {
  int depth = 0;
  bool is_uniform = false;
  bool may_break = false;
  bool may_continue = false;
  const Function* function = nullptr;
};

/// No expression here calls the generator twice, since C++ leaves the order of such calls open.
class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string shader() {
    text_ = declarations;
    declare_struct();
    declare_records();
    std::vector<Place> globals;
    for (const char base : all_bases) globals.push_back({fresh("g"), {{base, 4}}});
    for (int i = 0; i < 5; ++i) globals.push_back({fresh("g"), any_type()});
    for (const Place& global : globals) line(global.type.name() + " " + global.path + ";");
    line("void start() {");
    for (const Place& global : globals) line(global.path + " = " + input(global.type, !random_.one_in(4)) + ";");
    line("}");
    for (const Place& global : globals) add(global);
    for (int i = 0; i < 3; ++i) declare_function();

    line("void run() {\nstart();");
    calls_left_ = 4;
    int slot = 0;
    const auto report = [&] { line(result_at("id", to_string(slot++) + "u") + " = digest; digest = 0u;"); };
    for (int i = 0; i < 10; ++i) {
      statement({.depth = 3, .is_uniform = true});
      report();
    }
    globals.insert(globals.end(), stored_.begin(), stored_.end());
    for (const Place& global : globals) {
      note(global.path, global.type);
      report();
    }
    return text_ + "}\n";
  }

 private:
  void line(const std::string& text) { text_ += text + "\n"; }
  std::string fresh(const char* prefix) { return prefix + to_string(names_++); }
  static std::string result_at(const std::string& row, const std::string& column) {
    return "results[" + row + " * " + to_string(result_words) + "u + " + column + "]";
  }

  // Types and variables

  Numeric any_vector() { return {random_.among(all_bases), random_.one_of({1, 1, 2, 3, 4})}; }

  /// The longest arrays do not fit in registers.
  Type any_type(bool allows_struct = true) {
    Type type{any_vector(), allows_struct && random_.one_in(5)};
    type.numeric.is_matrix = type.numeric.is_real() && type.numeric.size > 1 && random_.one_in(2);
    if (random_.one_in(3)) type.length = allows_struct && type.is_vector() ? random_.one_of({2, 5, 18}) : 2;
    return type;
  }

  void declare_struct() {
    line("struct S {");
    for (int i = 0; i < 3; ++i) {
      members_.push_back({fresh("m"), any_type(false)});
      line(members_.back().type.name() + " " + members_.back().path + ";");
    }
    line("};");
  }

  void declare_records() {
    line("struct Record { uint word;");
    for (int i = 0; i < 4; ++i) {
      const Place member{fresh("r"), any_type()};
      line(member.type.name() + " " + member.path + ";");
      stored_.push_back({"records[id]." + member.path, member.type});
      add(stored_.back());
    }
    stored_.push_back({"records[id].word", {{'u'}}});
    const std::string layout = random_.one_of({"std430", "std140", "std430, row_major"});
    line("};\nlayout(" + layout + ", binding = 1) buffer Records { Record records[]; };");
  }

  void add(const Place& place) {
    places_.push_back(place);
    const auto& [path, type, is_writable] = place;
    if (type.length) {
      add({path + "[" + to_string(type.length) + "]", type.element(), is_writable});
    } else if (type.is_struct) {
      for (const Place& member : members_) add({path + "." + member.path, member.type, is_writable});
    } else if (type.numeric.is_matrix) {
      add({path + "[" + to_string(type.numeric.size) + "]", {{type.numeric.base, type.numeric.size}}, is_writable});
    }
  }

  /// A constructor, with each scalar or vector in it from `part`.
  std::string construct(const Type& type, const std::function<std::string(Numeric)>& part) {
    if (type.is_vector()) return part(type.numeric);
    std::vector<Type> parts(type.length, type.element());
    if (!type.length && type.is_struct) {
      for (const Place& member : members_) parts.push_back(member.type);
    } else if (!type.length) {
      parts.assign(type.numeric.size, {{type.numeric.base, type.numeric.size}});
    }
    std::string list;
    for (const Type& each : parts) list += (list.empty() ? "" : ", ") + construct(each, part);
    return type.name() + "(" + list + ")";
  }

  std::string input(const Type& type, bool per_lane) {
    return construct(type, [&](Numeric part) {
      const std::string word = "input_at(" + to_string(random_.below(input_words)) + (per_lane ? "u + id)" : "u)");
      const std::string words = Numeric{'u', part.size}.name() + "(" + word + " * uvec4(1, 77, 40503, 9999991))";
      const std::string number = part.name() + "(" + words + ")";
      if (part.is_real()) return "(" + number + " / 3e8 - 7.0)";
      if (part.base == 'b') return part.name() + "(" + words + " & 64u)";
      return "(" + number + " * " + literal({part.base}, random_) + " + " + number + ")";
    });
  }

  /// Adds each scalar to the digest.
  void note(const std::string& value, const Type& type) {
    if (type.length || (!type.is_struct && type.numeric.size > 1)) {
      const Type column{{type.numeric.base, type.numeric.is_matrix ? type.numeric.size : 1}};
      const std::string i = fresh("i");
      line("for (int " + i + " = 0; " + i + " < " + value + ".length(); ++" + i + ") {");
      note(value + "[" + i + "]", type.length ? type.element() : column);
      line("}");
    } else if (type.is_struct) {
      for (const Place& member : members_) note(value + "." + member.path, member.type);
    } else {
      line((type.numeric.is_real() ? "note(bits(" + value + "));" : "note(unpackUint2x32(uint64_t(" + value + ")));"));
    }
  }

  // Expressions

  std::string index(int limit, int depth) {
    if (depth < 0 || random_.one_in(3)) return to_string(random_.below(limit));
    return value({'u'}, depth - 1) + " % " + to_string(limit) + "u";
  }

  std::string spell(const Place& place, int depth) {
    std::string text;
    for (size_t at = 0; at < place.path.size(); ++at) {
      text += place.path[at];
      if (place.path[at] != '[' || place.path[at + 1] == 'i') continue;
      text += index(std::stoi(place.path.substr(at + 1)), depth);
      at = place.path.find(']', at) - 1;
    }
    return text;
  }

  /// A place of that type, or some components of one. It is empty if there is none.
  std::string find(const Type& type, bool writes, int depth) {
    std::vector<const Place*> found;
    for (const Place& place : places_) {
      const bool holds = type.is_vector() && place.type.is_vector() && place.type.numeric.base == type.numeric.base &&
                         place.type.numeric.size >= type.numeric.size;
      if ((place.is_writable || !writes) && (holds || place.type.name() == type.name())) found.push_back(&place);
    }
    if (found.empty()) return "";
    const Place place = *random_.among(found);
    std::string text = spell(place, depth);
    const int size = place.type.numeric.size;
    if (!type.is_vector() || size == 1) return text;
    if (type.numeric.size == 1 && random_.one_in(4)) return text + "[" + index(size, depth) + "]";
    std::string letters("xyzw", size);
    for (int i = size - 1; i > 0; --i) std::swap(letters[i], letters[random_.below(i + 1)]);
    return text + "." + letters.substr(0, type.numeric.size);
  }

  std::string fill(std::string_view pattern, Numeric type, int depth) {
    return expand(pattern, type, random_, [&](Numeric operand) { return value(operand, depth); });
  }

  std::string value(Numeric type, int depth) {
    if (type.is_matrix) {
      if (depth <= 0 || random_.one_in(2)) return any_value({type}, depth);
      return fill(random_.one_of({"($M * $M)", "transpose($M)", "outerProduct($T, $T)", "($M + $M * $T1)"}), type, 0);
    }
    if (depth <= 0 || random_.one_in(6)) return random_.one_in(5) ? literal(type, random_) : find({type}, false, depth);
    if (random_.one_in(25)) {
      const std::string target = find({type}, true, depth - 1);
      return "(" + target + " = " + value(type, depth - 1) + ")";
    }
    for (;;) {
      const Operation operation = random_.among(operations());
      if (operation.bases.find(type.base) == std::string::npos) continue;
      if (operation.sizes.find(static_cast<char>('0' + type.size)) == std::string::npos) continue;
      return "(" + fill(operation.pattern, type, depth - 1) + ")";
    }
  }

  /// Reals are mostly bounded, or all would soon be NaN.
  std::string any_value(const Type& type, int depth) {
    if (type.is_vector()) {
      const std::string text = value(type.numeric, depth);
      return type.numeric.is_real() && !random_.one_in(3) ? "clamp(" + text + ", -99.0, 99.0)" : text;
    }
    const std::string whole = random_.one_in(3) ? "" : find(type, false, depth - 1);
    return whole.empty() ? construct(type, [&](Numeric part) { return value(part, -1); }) : whole;
  }

  std::string condition() {
    return fill(random_.one_of({"$b", "$b", "$f < $f", "($u & 4u) == 0u", "$l > $l", "id % 5u < $u % 7u"}), {'b'}, 1);
  }

  // Statements

  void block(Nest nest) {
    const size_t outer = places_.size();
    --nest.depth;
    line("{");
    for (int count = 1 + random_.below(3); count > 0; --count) statement(nest);
    line("}");
    places_.resize(outer);
  }

  void statement(const Nest& nest) {
    switch (random_.below(nest.depth > 0 ? 17 : 11)) {
      case 0:
      case 1:
      case 2: return assignment();
      case 3: return copy();
      case 4: return local();
      case 5: return call();
      case 6: return nest.is_uniform ? line("note(exchange(" + to_string(random_.word()) + "u));") : jump(nest);
      case 7: return jump(nest);
      case 8: return atomic();
      case 9: return two_results();
      case 10: return line("note(" + value({'u'}, 2) + ");");
      case 11:
      case 12:
      case 13: return branch(nest);
      case 14: return choice(nest);
      default: return loop(nest);
    }
  }

  void assignment() {
    const Type type{any_vector()};
    const std::string target = find(type, true, 1);
    const std::string sign = type.numeric.base == 'b' ? " = " : random_.one_of({" = ", " = ", " += ", " -= ", " *= "});
    line(target + sign + any_value(type, 3) + ";");
  }

  void copy() {
    const Type type = random_.among(places_).type;
    const std::string target = find(type, true, 1);
    if (!target.empty()) line(target + " = " + any_value(type, 2) + ";");
  }

  void local() {
    const Place place{fresh("v"), any_type(), !random_.one_in(4)};
    const auto constant = [&](Numeric part) { return literal(part, random_); };
    const std::string first = place.is_writable ? any_value(place.type, 2) : construct(place.type, constant);
    line((place.is_writable ? "" : "const ") + place.type.name() + " " + place.path + " = " + first + ";");
    add(place);
  }

  void two_results() {
    const auto [base, pattern] =
        random_.one_of<std::pair<char, const char*>>({{'u', "#T a; #T b = uaddCarry($T, $T, a);"},
                                                      {'u', "#T a; #T b = usubBorrow($T, $T, a);"},
                                                      {'u', "#T a, b; umulExtended($T, $T, a, b);"},
                                                      {'i', "#T a, b; imulExtended($T, $T, a, b);"},
                                                      {'f', "#T a; #T b = modf($T, a);"},
                                                      {'f', "#i a; #T b = frexp(max($T, -1e9), a);"},
                                                      {'d', "#i a; #T b = frexp(max($T, -1e9), a);"}});
    const Numeric type{base, 1 + random_.below(3)};
    line("{ " + fill(pattern, type, 1));
    line(find({type}, true, 0) + " = " + type.name() + "(a) + b; }");
  }

  /// On a word of the invocation's own; or on one that all share, with one operation whose order does not matter.
  void atomic() {
    constexpr const char* names[] = {"Add", "Max", "Xor", "Or", "Min", "And", "Exchange"};
    const int which = random_.below(std::size(names));
    const std::string function = std::string("atomic") + names[which];
    if (which < 4 && random_.one_in(2)) {
      const std::string word = result_at(to_string(invocations) + "u", to_string(4 * which) + "u + " + index(4, 0));
      line(function + "(" + word + ", " + value({'u'}, 1) + ");");
    } else if (random_.one_in(5)) {
      line(fill("note(atomicCompSwap(records[id].word, $u & 1u, $u & 1u));", {'u'}, 1));
    } else {
      line("note(" + function + "(records[id].word, " + value({'u'}, 1) + "));");
    }
  }

  void jump(const Nest& nest) {
    std::vector<std::string> jumps;
    if (nest.may_break) jumps.emplace_back("break;");
    if (nest.may_continue) jumps.emplace_back("continue;");
    if (nest.function) jumps.push_back("return " + any_value(nest.function->result, 1) + ";");
    if (jumps.empty()) return assignment();
    if (!random_.one_in(6)) line("if (" + condition() + ")");
    line(random_.among(jumps));
  }

  void branch(Nest nest) {
    nest.is_uniform = nest.is_uniform && random_.one_in(4);
    line("if (" + (nest.is_uniform ? "input_at(" + to_string(names_++) + "u) % 4u != 0u" : condition()) + ")");
    block(nest);
    if (random_.one_in(2)) return;
    line("else");
    block(nest);
  }

  void choice(Nest nest) {
    nest.is_uniform = false;
    nest.may_break = true;
    line("switch (" + value({'u'}, 1) + " % 5u) {");
    const int default_label = random_.below(4);
    for (int label = 0; label < 3; ++label) {
      line(label == default_label ? "default:" : "case " + to_string(label) + "u:");
      block(nest);
      if (!random_.one_in(3)) line("break;");
    }
    line("}");
  }

  void loop(Nest nest) {
    nest.is_uniform = nest.is_uniform && random_.one_in(2);
    nest.may_break = nest.may_continue = !nest.is_uniform;
    const std::string k = fresh("k");
    const std::string limit = random_.one_in(3) ? "3u"
                              : nest.is_uniform ? "input_at(" + to_string(names_++) + "u) % 4u"
                                                : value({'u'}, 1) + " % 5u";
    const int kind = random_.below(4);
    line("{ uint " + k + " = 0u;");
    line(kind == 0   ? "do"
         : kind == 1 ? "while (" + k + "++ < " + limit + ")"
                     : "for (; " + k + " < " + limit + "; ++" + k + ")");
    add({k, {{'u'}}, false});
    block(nest);
    places_.pop_back();
    line(kind == 0 ? "while (++" + k + " < " + limit + "); }" : "note(" + k + "); }");
  }

  // Functions

  void declare_function() {
    Function function{fresh("f"), any_type()};
    const size_t outer = places_.size();
    std::string list;
    for (int i = 0; i < 3; ++i) {
      const bool returns = random_.one_in(2);
      const Place parameter{fresh("p"), returns ? Type{any_vector()} : any_type(), returns};
      list += (i ? ", " : "") + ((returns ? "inout " : "") + parameter.type.name()) + " " + parameter.path;
      function.parameters.push_back(parameter);
      add({parameter.path, parameter.type});
    }
    line(function.result.name() + " " + function.name + "(" + list + ") {");
    calls_left_ = 1;
    for (int i = 0; i < 3; ++i) statement({.depth = 2, .function = &function});
    line("return " + any_value(function.result, 2) + ";\n}");
    places_.resize(outer);
    functions_.push_back(function);
  }

  void call() {
    if (functions_.empty() || calls_left_-- <= 0) return assignment();
    const Function function = random_.among(functions_);
    std::string list;
    for (const Place& parameter : function.parameters) {
      list += list.empty() ? "" : ", ";
      list += parameter.is_writable ? find(parameter.type, true, 1) : any_value(parameter.type, 1);
    }
    const Place result{fresh("v"), function.result};
    line(result.type.name() + " " + result.path + " = " + function.name + "(" + list + ");");
    note(result.path, result.type);
    add(result);
  }

  Random random_;
  std::string text_;
  int names_ = 0;
  int calls_left_ = 0;  ///< Calls are inlined, so they multiply a shader's size.
  std::vector<Place> members_;
  std::vector<Place> stored_;
  std::vector<Place> places_;
  std::vector<Function> functions_;
};

}  // namespace

std::string random_shader(unsigned seed) { return Generator(seed).shader(); }

}  // namespace lp::test
