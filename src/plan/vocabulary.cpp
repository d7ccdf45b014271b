#include "plan/vocabulary.h"

#include <algorithm>
#include <vector>

#include "plan/letters.h"

namespace rubble {
namespace {

constexpr size_t kShortestWord = 3;
constexpr size_t kLongestCompound = 24;

/// What is run together with a surface's word, as in `stonewall`. Any letters would find rock in `rocket`.
constexpr std::string_view kCompanions =
    " wall floor roof door gate fence beam post pole panel plate sheet block slab board box frame trim bar pipe "
    "pillar column stair step table chair bridge house tower work grain mat material mtl tex texture base color colour "
    "diffuse albedo dark light old new red white grey gray black brown green blue rough smooth clear broken painted "
    "stained frosted kitchen bathroom garden office dining coffee side weapon small large ";

/// `Wall_Window` and `Window_Frame` are not glass.
constexpr std::string_view kSurroundings = " wall frame sill ledge shutter arch house building bar trim ";

bool is_listed(std::string_view list, std::string_view word) {
  if (word.size() > kShortestWord && word.ends_with('s')) word.remove_suffix(1);
  return list.find(' ' + std::string(word) + ' ') != std::string_view::npos;
}

bool is_letter(char c) { return is_capital(c) || is_small_letter(c); }

/// Each run of letters in lower case, followed by its camelCase words if it has several.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words;
  for (size_t start = 0; start < name.size(); ++start) {
    if (!is_letter(name[start])) continue;
    const std::string_view run(name.begin() + start, std::find_if_not(name.begin() + start, name.end(), is_letter));
    words.push_back(in_lower_case(run));
    size_t word_start = 0;
    for (size_t at = 1; at < run.size(); ++at) {
      const bool beside_small = is_small_letter(run[at - 1]) || (at + 1 < run.size() && is_small_letter(run[at + 1]));
      if (!is_capital(run[at]) || !beside_small) continue;
      words.push_back(in_lower_case(run.substr(word_start, at - word_start)));
      word_start = at;
    }
    if (word_start > 0) words.push_back(in_lower_case(run.substr(word_start)));
    start += run.size();
  }
  return words;
}

}  // namespace

void Vocabulary::add_words(std::string_view words, uint32_t surface, WordRank rank, bool are_casings) {
  for (std::string& word : words_of(words))
    words_.insert_or_assign(std::move(word), WordMeaning{surface, rank, are_casings});
}

void Vocabulary::add_configured(std::string_view word, uint32_t surface) {
  if (std::ranges::all_of(word, is_letter)) {
    add_words(in_lower_case(word), surface, WordRank::configured);
  } else {
    phrases_[in_lower_case(word)] = surface;
  }
}

const WordMeaning* Vocabulary::singular_or_plural(std::string_view word) const {
  const auto without_last = [&](size_t letters) { return words_.find(std::string(word, 0, word.size() - letters)); };
  auto found = without_last(0);
  if (found == words_.end() && word.ends_with('s')) found = without_last(1);
  if (found == words_.end() && (word.ends_with("ches") || word.ends_with("shes"))) found = without_last(2);
  return found == words_.end() ? nullptr : &found->second;
}

const WordMeaning* Vocabulary::meaning_of(std::string_view word) const {
  if (const WordMeaning* whole = singular_or_plural(word)) return whole;
  if (word.size() > kLongestCompound) return nullptr;
  for (size_t split = kShortestWord; split + kShortestWord <= word.size(); ++split) {
    const WordMeaning* head = singular_or_plural(word.substr(0, split));
    const WordMeaning* tail = singular_or_plural(word.substr(split));
    if (head && tail) return tail->rank < head->rank ? tail : head;
    if (head && is_listed(kCompanions, word.substr(split))) return head;
    if (tail && is_listed(kCompanions, word.substr(0, split))) return tail;
  }
  return nullptr;
}

std::optional<WordMeaning> Vocabulary::meaning_in(std::string_view name, WordRank weakest) const {
  for (const auto& [phrase, surface] : phrases_) {
    if (in_lower_case(name).find(phrase) != std::string::npos) return WordMeaning{surface};
  }
  const std::vector<std::string> words = words_of(name);
  const bool surrounds = std::ranges::any_of(words, [](const auto& word) { return is_listed(kSurroundings, word); });
  const WordMeaning* best = nullptr;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    // `floor_lamp` is a lamp, and no floor.
    const WordMeaning* pair = i + 1 < words.size() ? singular_or_plural(word + words[i + 1]) : nullptr;
    const WordMeaning* meaning = meaning_of(word);
    if (pair && pair->rank == WordRank::object && (!meaning || meaning->rank == WordRank::object)) meaning = pair;
    if (!meaning || meaning->rank > weakest) continue;
    const bool is_opening = meaning->rank == WordRank::form && word.find("window") != std::string::npos;
    if (is_opening && (surrounds || !singular_or_plural(word))) continue;
    if (!best || meaning->rank < best->rank) best = meaning;
  }
  return best ? std::optional(*best) : std::nullopt;
}

}  // namespace rubble
