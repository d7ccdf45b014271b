#include "import/3mf/package.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// Each writer picks its own prefixes, and no two names that Rubble reads differ in nothing else.
struct PrefixRemover : pugi::xml_tree_walker {
  template <class Named>
  static void remove(Named named) {
    const char* colon = std::strchr(named.name(), ':');
    if (colon != nullptr && !std::string_view(named.name()).starts_with("xmlns")) {
      named.set_name(std::string(colon + 1).c_str());
    }
  }

  bool for_each(pugi::xml_node& node) override {
    remove(node);
    for (const pugi::xml_attribute& attribute : node.attributes()) remove(attribute);
    return true;
  }
};

void list_unread_extensions(const pugi::xml_node& model, std::set<std::string>& unread) {
  // Slices and lattices are judged at the objects that have them.
  constexpr std::array kHarmless{"/production/", "/material/", "/slice/", "/beamlattice/", "/trianglesets/"};
  std::string_view prefixes = model.attribute("requiredextensions").value();
  for (std::string_view prefix; !(prefix = take_word(prefixes)).empty();) {
    const std::string_view name = model.attribute(("xmlns:" + std::string(prefix)).c_str()).value();
    if (std::ranges::none_of(kHarmless, [&](const char* part) { return name.find(part) != std::string_view::npos; })) {
      unread.emplace(name.empty() ? prefix : name);
    }
  }
}

}  // namespace

pugi::xml_node Package::xml(const std::string& path) {
  const auto [known, is_new] = files_.try_emplace(path);
  auto& [text, document] = known->second;
  if (is_new) {
    text = decode_text(archive_.read(path).value_or(""));
    if (!document.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8))
      document.reset();
    PrefixRemover remover;
    document.traverse(remover);
  }
  return document.document_element();
}

const PackageModel& Package::main_model() {
  for (const pugi::xml_node& relationship : xml("_rels/.rels").children("Relationship")) {
    if (std::string_view(relationship.attribute("Type").value()).ends_with("/3dmodel")) {
      return model(relationship.attribute("Target").value());
    }
  }
  return model("3D/3dmodel.model");
}

const PackageModel& Package::model(const std::string& path) {
  const auto [known, is_new] = models_.try_emplace(path);
  PackageModel& model = known->second;
  if (!is_new) return model;
  model.root = xml(path);
  if (std::string_view(model.root.name()) != "model") {
    refuse("the file is damaged, or is not 3MF: its model " + in_quotes(path) + " is missing or is not XML");
  }
  list_unread_extensions(model.root, unread_extensions_);
  for (const pugi::xml_node& resource : model.root.child("resources").children()) {
    model.resources.try_emplace(trimmed(resource.attribute("id").value()), resource);
  }
  return model;
}

uint32_t package_index(const pugi::xml_attribute& attribute) {
  const int64_t index = parse_integer(trimmed(attribute.value())).value_or(-1);
  if (index < 0 || index >= kNone) {
    refuse("the file is damaged: " + in_quotes(attribute.value()) + " stands where an index should be");
  }
  return static_cast<uint32_t>(index);
}

double package_number(std::string_view word) {
  const std::optional<double> number = parse_number(trimmed(word));
  if (!number) refuse("the file is damaged: " + in_quotes(word) + " stands where a number should be");
  return *number;
}

double metres_in(std::string_view unit) {
  for (const auto& [start, metres] :
       {std::pair{"micro", 1e-6}, {"centi", 0.01}, {"inch", 0.0254}, {"f", 0.3048}, {"met", 1}}) {
    if (unit.starts_with(start)) return metres;
  }
  return 0.001;
}

}  // namespace rubble::import
