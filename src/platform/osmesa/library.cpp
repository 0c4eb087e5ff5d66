// The OSMesa functions of libOSMesa.so.8. Its GL functions are generated.

#include <GL/osmesa.h>

#include "platform/osmesa/lookup.h"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): <GL/osmesa.h> names the parameters.
template <typename Function>
struct ResultOf;
template <typename Result, typename... Args>
struct ResultOf<Result(Args...)> {
  using Type = Result;
};

#define LP_OSMESA_FUNCTION(name, function, parameters, arguments)                                  \
  ResultOf<decltype(name)>::Type name parameters {                                                 \
    static const auto target = reinterpret_cast<decltype(&name)>(lanepipe_osmesa_function(#name)); \
    return target arguments;                                                                       \
  }
#include "platform/osmesa/functions.def"
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
