#pragma once

#include <map>
#include <pugixml.hpp>
#include <set>
#include <string>
#include <string_view>

#include "import/reading/archive.h"

namespace rubble::import {

/// One `.model` file of a package. Its elements and attributes have lost their namespace prefixes.
struct PackageModel {
  pugi::xml_node root;
  std::map<std::string_view, pugi::xml_node> resources;  ///< By id.
};

/// A 3MF file: an archive of XML files, which are parsed when they are first asked for.
class Package {
 public:
  explicit Package(SourceFiles& files) : archive_(files) {}

  Archive& archive() { return archive_; }

  /// The file's top element, which is empty if there is no such file or it is not XML.
  pugi::xml_node xml(const std::string& path);

  /// Both refuse a model that is missing.
  const PackageModel& main_model();
  const PackageModel& model(const std::string& path);

  /// The extensions that the models so far require, and that may shape them in ways that Rubble does not read.
  const std::set<std::string>& unread_extensions() const { return unread_extensions_; }

 private:
  struct File {
    std::string text;
    pugi::xml_document document;
  };

  Archive archive_;
  std::map<std::string, File> files_;
  std::map<std::string, PackageModel> models_;
  std::set<std::string> unread_extensions_;
};

/// The whole attribute as a count or index. Refuses anything else.
uint32_t package_index(const pugi::xml_attribute& attribute);

/// Refuses what is no number.
double package_number(std::string_view word);

/// In the unit that a 3MF or AMF file names. Millimetres where it names none.
double metres_in(std::string_view unit);

}  // namespace rubble::import
