// Functions whose last bit reaches the bundle: Assimp's for a file's rotations, and CGAL's for where two edges cross.
// They take the place of MinGW's, and round as those of Linux do.
#include <cmath>

namespace rubble {
namespace {

/// The sine of an angle that is so many quarter turns larger. The polynomials are those of Arm's Optimized Routines,
/// which glibc uses.
float quarter_turned_sine(float angle, int quarters) {
  constexpr double kQuarterTurn = 0x1.921fb54442d18p0;
  if (!(std::abs(angle) < 1e9F)) return static_cast<float>(std::sin(angle + quarters * kQuarterTurn));
  const double whole = std::floor(angle * 0x1.45f306dc9c883p-1 + 0.5);
  const double x = angle - whole * kQuarterTurn, x2 = x * x, x3 = x * x2, x4 = x2 * x2;
  quarters += static_cast<int>(whole);
  const double sine = x + x3 * -0x1.555545995a603p-3 + x3 * x2 * (0x1.1107605230bc4p-7 + x2 * -0x1.994eb3774cf24p-13);
  const double cosine = 1 + x2 * -0x1.ffffffd0c621cp-2 + x4 * 0x1.55553e1068f19p-5 +
                        x4 * x2 * (-0x1.6c087e89a359dp-10 + x2 * 0x1.99343027bf8c3p-16);
  const auto value = static_cast<float>(quarters & 1 ? cosine : sine);
  return quarters & 2 ? -value : value;
}

}  // namespace
}  // namespace rubble

// The linker's --wrap sends the calls here.
extern "C" {

float __wrap_sinf(float angle) { return angle == 0 ? angle : rubble::quarter_turned_sine(angle, 0); }
float __wrap_cosf(float angle) { return rubble::quarter_turned_sine(angle, 1); }

void __wrap_sincosf(float angle, float* sine, float* cosine) {
  *sine = angle == 0 ? angle : rubble::quarter_turned_sine(angle, 0);
  *cosine = rubble::quarter_turned_sine(angle, 1);
}

// MinGW's rounds its partial products. In 113 bits the product is exact.
double __wrap_fma(double a, double b, double c) { return static_cast<double>(static_cast<__float128>(a) * b + c); }
}
