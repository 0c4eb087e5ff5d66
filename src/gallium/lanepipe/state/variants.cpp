#include "gallium/lanepipe/state/variants.h"

#include <stdexcept>
#include <utility>

#include "gallium/lanepipe/state/unit_keys.h"
#include "gallium/lanepipe/statistics.h"
#include "util/hash.h"
#include "util/threads.h"

namespace lp::driver {
namespace {

size_t bytes_held(const Variant& variant) {
  constexpr size_t bookkeeping = 1024;
  return bookkeeping + (variant.routine ? variant.routine->code_size() : 0) +
         (variant.shader ? variant.shader->source().instructions.size() * sizeof(tgsi::Instruction) : 0);
}

Variant make_or_refuse(FunctionRef<Variant()> make) {
  const Stopwatch stopwatch(Counter::compile_time);
  count(Counter::variants);
  try {
    return make();
  } catch (const std::length_error&) {
    return {.refusal = std::current_exception()};
  }
}

}  // namespace

Variant variant_of(const std::shared_ptr<const Shader>& shader, FunctionRef<std::unique_ptr<jit::Routine>()> compile) {
  Variant variant{.shader = shader};
  with_stack_for(shader->info().regions, [&] { variant.routine = compile(); });
  return variant;
}

VariantKey& VariantKey::add(const UnitKeys& units) {
  return add(std::span(units.samplers)).add(std::span(units.images));
}

size_t VariantCache::Hash::operator()(std::string_view key) const { return hash_bytes(key.data(), key.size()); }

bool VariantCache::select(std::shared_ptr<const Variant>& current, const VariantKey& key, FunctionRef<Variant()> make) {
  if (current && current->key == key.bytes()) return false;
  if (const auto found = by_key_.find(key.bytes()); found != by_key_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
  } else {
    auto variant = std::make_shared<Variant>(make_or_refuse(make));
    variant->key = key.bytes();
    insert(std::move(variant));
  }
  if (entries_.front()->refusal) std::rethrow_exception(entries_.front()->refusal);
  current = entries_.front();
  return true;
}

void VariantCache::insert(std::shared_ptr<const Variant> variant) {
  Entries added{std::move(variant)};
  by_key_.emplace(added.front()->key, added.begin());
  bytes_ += bytes_held(*added.front());
  entries_.splice(entries_.begin(), added);
  while (bytes_ > budget_ && entries_.size() > 1) {
    bytes_ -= bytes_held(*entries_.back());
    by_key_.erase(entries_.back()->key);
    entries_.pop_back();
  }
}

}  // namespace lp::driver
