#pragma once

// The packages have no GMP. CGAL 5.5 then turns a long fraction into infinity over infinity, and never returns.

#ifdef CGAL_DISABLE_GMP
#include <CGAL/Constrained_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

/// The very point that CGAL gives with GMP, which rounds towards zero. CGAL's weight has the opposite sign to that of
/// the true crossing, so its caller then snaps to `c` or `d`. The bytes of bundles depend on that.
template <>
inline CGAL::Epick::Point_2 CGAL::exact_intersection_point_for_cdt_2<CGAL::Epick>(
    const Epick::Point_2& a, const Epick::Point_2& b, const Epick::Point_2& c, const Epick::Point_2& d, const Epick&) {
  using Exact =
      boost::multiprecision::number<boost::multiprecision::cpp_rational_backend, boost::multiprecision::et_off>;
  const auto area_from_cd = [&](const Epick::Point_2& p) {
    return (Exact(d.x()) - Exact(p.x())) * (Exact(d.y()) - Exact(c.y())) -
           (Exact(d.y()) - Exact(p.y())) * (Exact(d.x()) - Exact(c.x()));
  };
  const Exact weight = area_from_cd(b) / (area_from_cd(a) - area_from_cd(b));
  const auto between = [&](double at_a, double at_b) {
    const Exact exact = weight * Exact(at_a) + (Exact(1) - weight) * Exact(at_b);
    const auto nearest = exact.convert_to<double>();
    return boost::multiprecision::abs(Exact(nearest)) > boost::multiprecision::abs(exact) ? std::nextafter(nearest, 0.0)
                                                                                          : nearest;
  };
  return {between(a.x(), b.x()), between(a.y(), b.y())};
}
#endif
