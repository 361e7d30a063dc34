// Rules of what is right that several operators share.
#pragma once

#include <opjudge/task.hpp>
#include <opjudge/tolerance.hpp>

namespace opjudge {

namespace detail {

struct Moments {
  double total = 0;
  double squares = 0;

  OPJUDGE_HD friend Moments operator+(const Moments& a, const Moments& b) {
    return {a.total + b.total, a.squares + b.squares};
  }
};

template <class Term>
struct MomentsOf {
  Term term;
  OPJUDGE_HD Moments operator()(std::size_t i) const {
    const double x = term(i);
    return {x, x * x};
  }
};

struct Always {
  Due due;
  OPJUDGE_HD Due operator()(std::size_t) const { return due; }
};

}  // namespace detail

// Whether *out is start + term(0) + ... + term(n - 1), to within the tolerance `relative` of the larger of that and
// the terms' 2-norm, or within `absolute`. On `integers` and `dense_integers` it must be exact.
template <class Term>
Finding check_sum(const Trial& trial, const float* out, double start, std::size_t n, Term term) {
  const auto [total, squares] =
      sum<detail::Moments>(n, detail::MomentsOf<Term>{term}) + detail::Moments{start, start * start};
  const double scale = std::max(std::abs(total), std::sqrt(squares));
  const double allowed = std::max(trial.tolerance.at("relative") * scale, trial.tolerance.at("absolute"));
  const std::string& dataset = trial.subject.dataset;
  const bool is_current = trial.checks_version >= 2;
  const bool exact = dataset == "integers" || (is_current && dataset == "dense_integers");
  const Due due{.value = total, .tolerance = exact ? 0 : allowed, .signed_zero = exact && is_current};
  return compare_within("out", out, 1, detail::Always{due});
}

// Within the tolerance `ulp` of a float's last place, or within `absolute`.
struct WithinUlps {
  double ulps;
  double absolute;

  explicit WithinUlps(const Trial& trial)
      : ulps(trial.tolerance.at("ulp")), absolute(trial.tolerance.at("absolute")) {}
  OPJUDGE_HD Due operator()(double exact) const { return {exact, fmax(ulps * float_ulp(exact), absolute)}; }
};

}  // namespace opjudge
