#include "import/assimp/print_file.h"

#include <unzip.h>

#include <array>
#include <memory>
#include <pugixml.hpp>

#include "import/reading/limits.h"
#include "import/reading/reading.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// As much as can be read of the archive's first file whose name has this ending. What is wrong is for Assimp to say.
std::string unzipped(const std::filesystem::path& archive, std::string_view ending) {
  const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen64(archive.string().c_str()), unzClose);
  std::string text;
  for (int status = unzGoToFirstFile(zip.get()); status == UNZ_OK; status = unzGoToNextFile(zip.get())) {
    std::array<char, 1 << 15> block{};
    unzGetCurrentFileInfo64(zip.get(), nullptr, block.data(), block.size() - 1, nullptr, 0, nullptr, 0);
    if (!lower_case(block.data()).ends_with(ending) || unzOpenCurrentFile(zip.get()) != UNZ_OK) continue;
    for (int count = 0; (count = unzReadCurrentFile(zip.get(), block.data(), block.size())) > 0;) {
      check_limit(text.append(block.data(), count).size(), kMostFileBytes, "bytes once unpacked");
    }
    break;
  }
  return text;
}

}  // namespace

std::optional<PrintFile> read_print_file(std::string_view bytes, const std::string& extension, SourceFiles& files) {
  if (extension != ".3mf" && extension != ".amf") return std::nullopt;
  const bool amf = extension == ".amf";
  std::string text =
      decode_text(bytes.starts_with("PK") ? unzipped(files.model(), amf ? ".amf" : ".model") : std::string(bytes));
  files.expect_work(text.size() / 4);
  pugi::xml_document xml;
  xml.load_buffer_inplace(text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  const pugi::xml_node root = xml.document_element();

  PrintFile file;
  const std::string_view unit = root.attribute("unit").value();
  for (const auto& [start, metres] :
       {std::pair{"micro", 1e-6}, {"centi", 0.01}, {"inch", 0.0254}, {"f", 0.3048}, {"met", 1}}) {
    if (unit.starts_with(start)) file.metres = metres;
  }
  const auto is_name = [](const pugi::xml_node& node) { return lower_case(node.attribute("type").value()) == "name"; };
  for (const pugi::xml_node& object : (amf ? root : root.child("resources")).children("object")) {
    file.names[std::string(amf ? "" : "Object_") + object.attribute("id").value()] =
        amf ? object.find_child(is_name).text().get() : object.attribute("name").value();
  }
  return file;
}

}  // namespace rubble::import
