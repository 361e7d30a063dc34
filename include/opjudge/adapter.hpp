// Turns a submission's class template into the one function that its shared object exports.
#pragma once

#include <opjudge/call.hpp>

// Declares a variant: its name, the class's template arguments in parentheses, and the call, written over `call`.
//   OPJUDGE_VARIANT(f32, (float), scale(call.in<float>(0), call.out<float>(1), call.parameter(0)))
#define OPJUDGE_VARIANT(variant, arguments, ...)                                                         \
  namespace opjudge::variants {                                                                          \
  struct variant {                                                                                       \
    static constexpr const char* name = #variant;                                                        \
    template <template <class...> class Algorithm>                                                       \
    using Object = Algorithm<OPJUDGE_UNWRAP arguments>;                                                  \
    template <class T>                                                                                   \
    static auto invoke(T& object, const Call& call) -> decltype(static_cast<void>(object.__VA_ARGS__)) { \
      object.__VA_ARGS__;                                                                                \
    }                                                                                                    \
  };                                                                                                     \
  }
#define OPJUDGE_UNWRAP(...) __VA_ARGS__

// Follows the submission's text, whose macros could rename any word here, so it says as little as it can.
#define OPJUDGE_EXPORT(algorithm, ...)                                                                         \
  template <class... OpjudgeTypes>                                                                             \
  using OpjudgeAlgorithm = ::algorithm<OpjudgeTypes...>;                                                       \
  static_assert(opjudge::implements_any<OpjudgeAlgorithm, __VA_ARGS__>, "opjudge: no variant is implemented"); \
  extern "C" __attribute__((__visibility__("default"))) bool opjudge_bind(const char* opjudge_name,            \
                                                                          opjudge::Binding* opjudge_out) {     \
    return opjudge::bind_named<OpjudgeAlgorithm, __VA_ARGS__>(opjudge_name, *opjudge_out);                     \
  }

namespace opjudge {

// False where the specialization is constrained away or undefined, or the method cannot take the call.
template <template <class...> class Algorithm, class Variant>
concept implements = requires { sizeof(typename Variant::template Object<Algorithm>); } &&
                     requires(typename Variant::template Object<Algorithm>& object, const Call& call) {
                       Variant::invoke(object, call);
                     };

template <template <class...> class Algorithm, class... Variants>
inline constexpr bool implements_any = (implements<Algorithm, Variants> || ...);

template <class Object, class Variant>
struct Bound {
  static void* create() { return new Object(); }
  static void invoke(void* object, const Call& call) { Variant::invoke(*static_cast<Object*>(object), call); }
  static const char* status() {
    if constexpr (requires { static_cast<const char*>(Object::getImplementationStatus()); }) {
      return Object::getImplementationStatus();
    } else {
      return "CUSTOM_IMPL";
    }
  }
};

template <template <class...> class Algorithm, class Variant>
bool bind_one([[maybe_unused]] const char* name, [[maybe_unused]] Binding& binding) {
  if constexpr (implements<Algorithm, Variant>) {
    using Functions = Bound<typename Variant::template Object<Algorithm>, Variant>;
    binding = {&Functions::create, &Functions::invoke, &Functions::status};
    return __builtin_strcmp(name, Variant::name) == 0;
  } else {
    return false;
  }
}

template <template <class...> class Algorithm, class... Variants>
bool bind_named(const char* name, Binding& binding) {
  return (bind_one<Algorithm, Variants>(name, binding) || ...);
}

}  // namespace opjudge
