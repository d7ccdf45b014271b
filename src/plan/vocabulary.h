#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace rubble {

/// How surely a word tells what a thing is made of, surest first.
enum class WordRank { configured, substance, form, object };

struct WordMeaning {
  uint32_t surface = 0;
  WordRank rank = WordRank::configured;
  bool is_casing = false;  ///< The thing is mostly air, like a car or a fridge.
};

/// Finds the surface that a name speaks of.
class Vocabulary {
 public:
  /// `words` has spaces between its words. A later word replaces an earlier one.
  void add_words(std::string_view words, uint32_t surface, WordRank rank, bool are_casings = false);

  /// A configured word may hold digits, separators or letters of any script, and then matches anywhere in a name.
  void add_configured(std::string_view word, uint32_t surface);

  /// That of the surest word in `name`, and of the first among equals.
  std::optional<WordMeaning> meaning_in(std::string_view name, WordRank weakest) const;

 private:
  const WordMeaning* singular_or_plural(std::string_view word) const;
  const WordMeaning* meaning_of(std::string_view word) const;

  std::unordered_map<std::string, WordMeaning> words_;
  std::map<std::string, uint32_t> phrases_;
};

}  // namespace rubble
