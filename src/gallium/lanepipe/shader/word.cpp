#include "gallium/lanepipe/shader/word.h"

#include <optional>

namespace lp::driver {

using jit::I32;
using jit::U32;
using jit::U64;

Word choose(jit::Bool condition, const Word& if_true, const Word& if_false) {
  if (const std::optional<bool> known = condition.constant()) return *known ? if_true : if_false;
  if (if_true.is_boolean() && if_false.is_boolean()) return select(condition, if_true.mask(), if_false.mask());
  return select(condition, if_true.u(), if_false.u());
}

Word choose_element(I32 index, uint32_t count, FunctionRef<Word(uint32_t)> element) {
  if (const std::optional<int32_t> known = index.constant()) return element(uint32_t(*known));
  Word chosen = element(0);
  for (uint32_t i = 1; i < count; ++i) chosen = choose(index == I32(i), element(i), chosen);
  return chosen;
}

Word read_source(const tgsi::Src& source, unsigned component, ReadRegister read) {
  if (!source) return {};
  Word word = read(source.reg, source.swizzle[component]);
  if (source.absolute) word = abs(word.f());
  if (source.negate) word = -word.f();
  return word;
}

Words fill_with(U64 number) {
  const U32 low = low_word(number);
  const U32 high = high_word(number);
  return {low, high, low, high};
}

}  // namespace lp::driver
