#include "differential/operations.h"

#include <cctype>

namespace lp::test {
namespace {

constexpr bool loose = false;
constexpr std::string_view any = "1234", vector = "234", numbers = "fdiulw", integers = "iulw", reals = "fd";

// Nothing here lets the sign or payload of a NaN show, or makes a denormal from bits: neither is promised.
constexpr Operation table[] = {
    {numbers, any, "$T + $T"},
    {numbers, any, "$T - $T"},
    {numbers, any, "$T * $T"},
    {numbers, any, "$T * $T1"},
    {numbers, any, "-$T"},
    {numbers, any, "min($T, $T)"},
    {numbers, any, "max($T, $T1)"},
    {numbers, any, "clamp($T, $T, $T)"},
    {"diulw", any, "$T / $T"},
    {"diulw", any, "$T * $T + $T"},
    {"fdil", any, "abs($T)"},
    {"fdil", any, "sign($T)"},
    {all_bases, any, "$b1 ? $T : $T"},
    {all_bases, any, "mix($T, $T, $b)"},
    {"fdb", any, "#T($f)"},
    {"fdb", any, "#T($d)"},
    {"iu", any, "#T(clamp($f, -2e9, 2e9))"},
    {"u", any, "#T(clamp($d, 0, 4e9))"},
    {"lw", any, "#T(clamp($d, -9e18, 9e18))"},
    {"w", any, "#T(clamp($f, 0, 1.8e19))"},
    {all_bases, any, "#T($i)"},
    {all_bases, any, "#T($u)"},
    {all_bases, any, "#T($l)"},
    {all_bases, any, "#T($w)"},
    {all_bases, any, "#T($b)"},
    {all_bases, "1", "$T4[$u1 & 3u]"},
    {all_bases, "3", "#T($T2, $T1).zxy"},

    {integers, any, "$T % $T"},
    {integers, any, "$T & $T"},
    {integers, any, "$T | $T"},
    {integers, any, "$T ^ $T"},
    {integers, any, "~$T"},
    {integers, any, "$T << $u"},
    {integers, any, "$T >> $i"},
    {integers, any, "$T >> $u1"},
    {"iu", any, "bitfieldExtract($T, $i1 & 15, $i1 & 17)"},
    {"iu", any, "bitfieldInsert($T, $T, $i1 & 15, $i1 & 17)"},
    {"iu", any, "bitfieldReverse($T)"},
    {"i", any, "bitCount($u)"},
    {"i", any, "findLSB($i)"},
    {"i", any, "findMSB($i)"},
    {"i", any, "findMSB($u)"},
    {"u", "1", "packUnorm4x8($f4)"},
    {"u", "1", "packSnorm2x16($f2)"},
    {"u", "1", "packHalf2x16(max($f2, -1e9))"},
    {"u", "2", "unpackUint2x32($w1)"},
    {"l", "1", "packInt2x32($i2)"},
    {"i", any, "floatBitsToInt(max(abs($f), 1e-9))"},
    {"w", any, "doubleBitsToUint64(max(abs($d), 1e-9))"},

    {"b", "1", "$b && $b"},
    {"b", "1", "$b || $b"},
    {"b", "1", "$b ^^ $b"},
    {"b", "1", "!$b"},
    {"b", "1", "any($bn)"},
    {"b", "1", "all($bn)"},
    {"b", "1", "$f < $f"},
    {"b", "1", "$d >= $d"},
    {"b", "1", "$i <= $i"},
    {"b", "1", "$u > $u"},
    {"b", "1", "$l < $l"},
    {"b", "1", "$w >= $w"},
    {"b", "1", "$fn != $fn"},
    {"b", "1", "$wn == $wn"},
    {"b", vector, "lessThanEqual($f, $f)"},
    {"b", vector, "greaterThan($d, $d)"},
    {"b", vector, "lessThan($u, $u)"},
    {"b", vector, "greaterThanEqual($l, $l)"},
    {"b", vector, "equal($b, $b)"},
    {"b", vector, "notEqual($d, $d)"},
    {"b", any, "isnan($d)"},
    {"b", any, "isinf($f)"},

    {reals, any, "floor($T)"},
    {reals, any, "ceil($T)"},
    {reals, any, "trunc($T)"},
    {reals, any, "roundEven($T)"},
    {reals, any, "fract($T)"},
    {reals, any, "sqrt($T)"},
    {reals, any, "step($T, $T)"},
    {reals, any, "fma($T, $T, $T)"},
    {reals, any, "ldexp(max($T, -1e9), $i % 40)"},
    {"f", any, "uintBitsToFloat($u & 0xc3ffffffu | 0x02000000u)"},
    {"f", "2", "unpackHalf2x16($u1)"},
    {"d", any, "inversesqrt($T)"},
    {"d", any, "mod($T, $T)"},
    {"d", any, "mix($T, $T, $T)"},
    {"d", any, "smoothstep($T, $T, $T)"},
    {"d", any, "normalize($T)"},
    {"d", any, "reflect($T, $T)"},
    {"d", "1", "dot($Tn, $Tn)"},
    {"d", "1", "determinant($Mn)"},
    {"d", "3", "cross($T, $T)"},
    {"d", vector, "$M * $T"},
    {"d", vector, "$T * $M"},

    {integers, any, "#T($f)", loose},
    {integers, any, "#T($d)", loose},
    {"f", any, "$T * $T + $T", loose},
    {"f", any, "$T - $T * $T", loose},
    {"f", any, "$T / $T", loose},
    {"f", any, "inversesqrt(abs($T))", loose},
    {"f", any, "mix($T, $T, $T)", loose},
    {"f", any, "smoothstep($T - 9.0, $T, $T)", loose},
    {"f", any, "exp($T)", loose},
    {"f", any, "log2(abs($T))", loose},
    {"f", any, "pow(abs($T), $T)", loose},
    {"f", any, "sin($T)", loose},
    {"f", any, "cos($T)", loose},
    {"f", any, "tanh($T)", loose},
    {"f", any, "asin($T)", loose},
    {"f", any, "atan($T, $T)", loose},
    {"f", any, "normalize($T)", loose},
    {"f", "1", "dot($Tn, $Tn)", loose},
    {"f", "1", "distance($Tn, $Tn)", loose},
    {"f", "3", "cross($T, $T)", loose},
    {"f", "4", "unpackSnorm4x8($u1)", loose},
    {"f", vector, "$M * $T", loose},
    {"f", vector, "$T * $M", loose},
};

std::string real_literal(char base, Random& random, bool mild) {
  const std::string suffix = base == 'd' ? "lf" : "";
  if (mild || !random.one_in(3)) {
    const std::string sign = random.one_of({"", "-"});
    return sign + std::to_string(random.between(0.1F, 4)) + suffix;
  }
  return random.one_of({"0.0",           "1.0",  "-1.0",  "0.5",     "-0.5",  "2.0",       "2.5",
                        "3.0",           "-3.5", "255.0", "65520.0", "1e-6",  "8388609.0", "2147483648.0",
                        "-2147483649.0", "3e9",  "5e9",   "1e19",    "-1e19", "3e19",      "1e30"}) +
         suffix;
}

uint64_t integer_bits(Random& random) {
  const uint64_t high = random.word();
  const uint64_t noise = high << 32 | random.word();
  const uint64_t power = uint64_t{1} << random.one_of({0, 1, 4, 5, 8, 24, 31, 31, 32, 53, 63, 63});
  return random.one_of<uint64_t>({0, noise % 8, noise % 70, -(noise % 9), power, power - 1, power + 1, noise, noise});
}

std::string scalar_literal(char base, Random& random, bool mild) {
  switch (base) {
    case 'f':
    case 'd': return real_literal(base, random, mild);
    case 'b': return random.one_of({"true", "false"});
    case 'i':
    case 'u': return std::to_string(static_cast<uint32_t>(integer_bits(random))) + "u";
    default: return std::to_string(integer_bits(random)) + "ul";
  }
}

}  // namespace

const std::string shader_header = R"(#version 460
#extension GL_ARB_gpu_shader_int64 : require
uint bits(float x) { return isnan(x) ? 0x7fc00000u : floatBitsToUint(x); }
uvec2 bits(double x) { return isnan(x) ? uvec2(0, 0x7ff80000u) : unpackDouble2x32(x); }
)";

std::string Numeric::name() const {
  constexpr const char* scalars[] = {"float", "double", "int", "uint", "int64_t", "uint64_t", "bool"};
  constexpr const char* prefixes[] = {"", "d", "i", "u", "i64", "u64", "b"};
  const size_t index = all_bases.find(base);
  if (size == 1) return scalars[index];
  return prefixes[index] + ((is_matrix ? "mat" : "vec") + std::to_string(size));
}

std::span<const Operation> operations() { return table; }

std::string expand(std::string_view pattern, Numeric result, Random& random,
                   const std::function<std::string(Numeric)>& operand) {
  const int free_size = 2 + random.below(3);
  std::string text;
  for (size_t at = 0; at < pattern.size();) {
    const char mark = pattern[at++];
    if (mark != '$' && mark != '#') {
      text += mark;
      continue;
    }
    const char base = pattern[at++];
    Numeric type{std::isupper(base) ? result.base : base, result.size, base == 'M'};
    if (at < pattern.size() && std::isalnum(pattern[at])) {
      type.size = pattern[at] == 'n' ? free_size : pattern[at] - '0';
      ++at;
    }
    text += mark == '#' ? type.name() : operand(type);
  }
  return text;
}

std::string literal(Numeric type, Random& random, bool mild) {
  std::string text = type.name() + "(";
  for (int i = 0; i < type.size * (type.is_matrix ? type.size : 1); ++i)
    text += (i ? ", " : "") + scalar_literal(type.base, random, mild);
  return text + ")";
}

}  // namespace lp::test
