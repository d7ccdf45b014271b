#include "settings/nearest.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "platform/text.h"

namespace rubble {
namespace {

constexpr size_t kLongestListShown = 16;
/// Past this a word is another word and no slip, and a guess would mislead.
constexpr double kMostUnlikeness = 0.45;
constexpr size_t kLongestWordCompared = 200;

std::string folded_word(std::string_view word) {
  std::string folded = lower_case(word.substr(0, kLongestWordCompared));
  std::erase_if(folded, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  return folded;
}

/// Insertions, deletions, changes and swaps of neighbours.
size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<size_t> older(b.size() + 1), last(b.size() + 1), next(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    next[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      next[j] = std::min({last[j] + 1, next[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) next[j] = std::min(next[j], older[j - 2] + 1);
    }
    older.swap(last);
    last.swap(next);
  }
  return last[b.size()];
}

/// 0 for the same word, 1 for nothing in common. People shorten words, so one inside the other counts as close.
double unlikeness(const std::string& a, const std::string& b) {
  const double share = static_cast<double>(edit_distance(a, b)) / std::max<size_t>({a.size(), b.size(), 1});
  const bool inside = a.find(b) != std::string::npos || b.find(a) != std::string::npos;
  return inside ? share / 2 : share;
}

}  // namespace

const std::string& nearest_choice(std::string_view given, std::span<const std::string> choices) {
  const std::string word = folded_word(given);
  return *std::ranges::min_element(choices, {},
                                   [&](const std::string& choice) { return unlikeness(word, folded_word(choice)); });
}

bool is_one_slip_from(std::string_view given, std::string_view choice) {
  return edit_distance(folded_word(given), folded_word(choice)) <= 1;
}

std::string suggest_choice(std::string_view given, std::span<const std::string> choices) {
  const std::string& nearest = nearest_choice(given, choices);
  const bool is_close = choices.size() < 2 || unlikeness(folded_word(given), folded_word(nearest)) <= kMostUnlikeness;
  std::string text = is_close ? "did you mean \"" + nearest + "\"?" : "";
  if (is_close && (choices.size() < 2 || choices.size() > kLongestListShown)) return text;
  text += is_close ? " The choices are " : "the choices are ";
  for (size_t i = 0; i < choices.size(); ++i) {
    text += (i == 0 ? "" : i + 1 == choices.size() ? " and " : ", ") + choices[i];
  }
  return text;
}

}  // namespace rubble
