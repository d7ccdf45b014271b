#include "settings/sites_file.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "diagnostics/diagnostics.h"
#include "geometry/choices.h"
#include "platform/text.h"

namespace rubble {
namespace {

using Fields = std::vector<std::string>;

Error sites_error(const std::string& file, size_t line, const std::string& cause) {
  return {Fault::usage, file + ":" + std::to_string(line) + ": " + cause};
}

std::vector<Vec3> counted_sites(std::vector<Vec3> sites, const std::string& file) {
  if (sites.empty()) throw Error(Fault::usage, file + ": holds no site. Write x y z on each line");
  if (sites.size() > kMostChunks) {
    throw Error(Fault::usage, file + ": holds " + std::to_string(sites.size()) + " sites, and the limit is " +
                                  std::to_string(kMostChunks));
  }
  return sites;
}

constexpr std::string_view kFieldPadding = " \t\"'";

/// The error that a spreadsheet shows in place of a value, if `text` starts with one: #DIV/0!, #NAME? and #N/A in any
/// of Excel's languages, and LibreOffice's Err:502. Otherwise empty.
std::string_view error_cell(std::string_view text) {
  const std::string_view cell = trimmed(text.substr(0, text.find_first_of(",;|\t \"")), "'");
  if (cell.starts_with("Err:")) return cell;
  if (cell.size() < 3 || cell[0] != '#' || std::ranges::any_of(cell, [](char c) { return c >= 'a' && c <= 'z'; }))
    return {};
  const bool is_not_available = cell.starts_with("#N/") || cell == "#NV" || cell == "#\u041d/\u0414";
  return is_not_available || cell.ends_with('!') || cell.ends_with('?') ? cell : "";
}

/// A row without its comment, and with the signs of word processors and spreadsheets made plain.
std::string plain_row(std::string row) {
  for (const auto& [fancy, plain] : {std::pair{"\xe2\x88\x92", "-"}, {"\xe2\x80\x93", "-"}, {"\xc2\xa0", " "}}) {
    for (size_t at = 0; (at = row.find(fancy, at)) != std::string::npos;) {
      row.replace(at, std::string_view(fancy).size(), plain);
    }
  }
  size_t comment = row.find('#');
  while (comment != std::string::npos && !error_cell(row.substr(comment)).empty()) comment = row.find('#', comment + 1);
  row.erase(std::min({comment, row.find("//"), row.size()}));
  row = trimmed(row, " ");
  if (row.starts_with('(') || row.starts_with('[')) row = trimmed(row, " ()[],");
  return row;
}

Fields split_at(const std::string& row, char separator) {
  Fields fields(1);
  bool quoted = false;
  for (const char letter : row) {
    quoted = quoted != (letter == '"');
    if (letter != separator || quoted) {
      fields.back() += letter;
    } else if (separator != ' ' || !fields.back().empty()) {
      fields.emplace_back();
    }
  }
  for (std::string& field : fields) field = trimmed(field, kFieldPadding);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

/// The `e` of an exponent makes no word.
bool has_words(const std::string& text) {
  return std::ranges::any_of(
      text, [](unsigned char letter) { return letter >= 'A' && letter != '|' && (letter | 0x20) != 'e'; });
}

/// Commas come late in the order because `1,5; 2,5; 3` has decimal commas, and so has `1,5 2,5 3`.
Fields split_row(const std::string& row) {
  for (const char separator : {';', '|', '\t'}) {
    if (Fields fields = split_at(row, separator); fields.size() >= 3) return fields;
  }
  Fields by_comma = split_at(row, ',');
  std::string spaced = row;
  std::ranges::replace(spaced, '\t', ' ');
  Fields by_space = split_at(spaced, ' ');
  const bool inner_commas =
      std::ranges::none_of(by_space, [](const auto& field) { return field.starts_with(',') || field.ends_with(','); });
  const bool spaces_win = by_comma.size() < 3 || (by_space.size() == 3 && inner_commas && !has_words(row));
  return spaces_win ? by_space : by_comma;
}

std::optional<double> coordinate_of(std::string field) {
  if (field.find('.') == std::string::npos) std::ranges::replace(field, ',', '.');
  const std::optional<Json> value = parse_number(field);
  if (!value || std::abs(value->get<double>()) > kFarthestMetres) return std::nullopt;
  return value->get<double>();
}

/// 0, 1 or 2 for a heading or key such as `x`, `Y (m)` or `pos_z`.
std::optional<int> axis_named(const std::string& heading) {
  std::string name(trimmed(heading.substr(0, heading.find_first_of("([")), kFieldPadding));
  if (name.ends_with("_m")) name.resize(name.size() - 2);
  if (name.empty() || (name.size() > 1 && std::string_view("_. ").find(name[name.size() - 2]) == std::string::npos)) {
    return std::nullopt;
  }
  const int axis = (name.back() | 0x20) - 'x';
  return axis >= 0 && axis < 3 ? std::optional(axis) : std::nullopt;
}

/// Which columns hold x, y and z, and how many there are.
struct SiteColumns {
  std::array<size_t, 3> of_axis = {0, 1, 2};
  size_t count = 3;
};

std::optional<SiteColumns> columns_named(const Fields& headings) {
  SiteColumns columns{.count = headings.size()};
  unsigned found = 0;
  for (size_t i = headings.size(); i-- > 0;) {
    const std::optional<int> axis = axis_named(headings[i]);
    if (!axis) continue;
    columns.of_axis[*axis] = i;
    found |= 1u << *axis;
  }
  return found == 7 ? std::optional(columns) : std::nullopt;
}

/// Whether it ends inside a quoted cell, as where a spreadsheet's cell holds a line break.
bool ends_in_quotes(const std::string& row) {
  const size_t last = row.rfind('"');
  return std::ranges::count(row, '"') % 2 == 1 &&
         (last == 0 || std::string_view(",;\t").find(row[last - 1]) != std::string::npos);
}

std::vector<Vec3> sites_from_table(const std::string& text, const std::string& file) {
  std::vector<Fields> rows;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const size_t close = ends_in_quotes(plain_row(text.substr(start, end - start))) ? text.find('"', end) : end;
    if (close != std::string::npos) end = std::min(text.find('\n', close), text.size());
    const std::string lines = text.substr(start, end - start), row = plain_row(lines);
    rows.push_back(trimmed(row, " \t,;|\"").empty() ? Fields() : split_row(row));
    rows.resize(rows.size() + std::ranges::count(lines, '\n'));  // A row's index stays its line.
  }
  const auto is_vertex = [](const Fields& fields) { return fields.size() >= 4 && fields[0] == "v"; };
  const bool is_obj = std::ranges::any_of(rows, is_vertex);

  std::vector<Vec3> sites;
  SiteColumns columns;
  bool has_header = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    Fields& fields = rows[i];
    if (fields.empty() || (is_obj && !is_vertex(fields))) continue;
    if (is_obj) fields = {fields[1], fields[2], fields[3]};
    for (const std::string& field : fields) {
      if (error_cell(field).empty()) continue;
      throw sites_error(file, i + 1, "a cell holds the error " + field.substr(0, 40) + "; mend it in the spreadsheet");
    }
    if (const std::optional<SiteColumns> named = columns_named(fields)) {
      columns = *named;
      has_header = true;
      continue;
    }
    const auto numbers =
        std::ranges::count_if(fields, [](const auto& field) { return coordinate_of(field).has_value(); });
    const bool is_title = sites.empty() && numbers < (has_header ? 1 : 2) && !coordinate_of(fields[0]) &&
                          std::ranges::any_of(fields, has_words);
    if (is_title) continue;
    if (fields.size() > columns.count || fields.size() <= std::ranges::max(columns.of_axis)) {
      throw sites_error(file, i + 1,
                        "expected " + std::to_string(columns.count) +
                            " values in the row. Write x y z, or head the columns x, y and z");
    }
    Vec3& site = sites.emplace_back();
    for (int axis = 0; axis < 3; ++axis) {
      const std::string& field = fields[columns.of_axis[axis]];
      const std::optional<double> coordinate = coordinate_of(field);
      if (!coordinate) throw sites_error(file, i + 1, "\"" + field.substr(0, 40) + "\" is not a number of metres");
      site[axis] = *coordinate;
    }
  }
  return counted_sites(std::move(sites), file);
}

Vec3 site_from_json(const Json& point, const JsonFile& file) {
  Vec3 site{};
  unsigned found = 0;
  const bool is_triple = point.is_array() && point.size() == 3;
  for (const auto& [key, item] : point.items()) {
    const std::optional<int> axis = is_triple ? std::stoi(key) : axis_named(key);
    if (!axis || !item.is_number() || std::abs(item.get<double>()) > kFarthestMetres) continue;
    if ((found & 1u << *axis) == 0) site[*axis] = item;
    found |= 1u << *axis;
  }
  if (found != 7) throw Error(Fault::usage, file.place_of(point) + ": a site is three numbers of metres: [x, y, z]");
  return site;
}

}  // namespace

std::vector<Vec3> sites_from_json(const Json& value, const JsonFile& file) {
  for (const char* key : {"sites", "points"}) {
    if (value.contains(key)) return sites_from_json(value[key], file);
  }
  if (!value.is_array()) {
    throw Error(Fault::usage, file.place_of(value) + ": expected a list of [x, y, z], alone or under \"sites\"");
  }
  std::vector<Vec3> sites;
  for (const Json& point : value) sites.push_back(site_from_json(point, file));
  return counted_sites(std::move(sites), file.name());
}

std::vector<Vec3> parse_sites(const std::string& text, const std::string& file) {
  // The first line that is no comment tells JSON from a table, whose rows may be in brackets too.
  size_t start = text.find_first_not_of(" \t\n");
  while (start != std::string::npos && (text[start] == '#' || text.compare(start, 2, "//") == 0)) {
    start = text.find_first_not_of(" \t\n", text.find('\n', start));
  }
  if (start == std::string::npos) return counted_sites({}, file);
  const size_t next = std::min(text.find_first_not_of(" \t\n", start + 1), text.size());
  const bool opens_list = text[start] == '[' && std::string_view("+-.0123456789").find(text[next]) == std::string::npos;
  const bool is_json = opens_list || text[start] == '{' || text.compare(start, 2, "/*") == 0;
  if (!is_json) return sites_from_table(text, file);
  const JsonFile json(text, file);
  return sites_from_json(json.root(), json);
}

}  // namespace rubble
