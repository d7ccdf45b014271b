#include "import/assimp/amf_file.h"

#include <pugixml.hpp>

#include "import/3mf/package.h"
#include "import/reading/archive.h"
#include "import/reading/text.h"

namespace rubble::import {

AmfFile read_amf_file(std::string_view bytes, SourceFiles& files) {
  std::string text(bytes);
  if (bytes.starts_with("PK")) {
    Archive archive(files);
    text = decode_text(archive.read(archive.name_ending(".amf")).value_or(""));
  }
  pugi::xml_document xml;
  xml.load_buffer_inplace(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  const pugi::xml_node root = xml.document_element();

  AmfFile file{metres_in(root.attribute("unit").value())};
  const auto is_name = [](const pugi::xml_node& node) { return lower_case(node.attribute("type").value()) == "name"; };
  for (const pugi::xml_node& object : root.children("object")) {
    file.names[object.attribute("id").value()] = object.find_child(is_name).text().get();
  }
  return file;
}

}  // namespace rubble::import
