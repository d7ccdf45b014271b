#include "import/assimp/file_system.h"

#include <assimp/MemoryIOWrapper.h>

namespace rubble::import {

const std::optional<std::string>& AssimpFileSystem::content(const char* name) const {
  const auto [known, is_new] = contents_.try_emplace(name);
  // For any MD3 file, Assimp tries a script three folders up, which only sets how its materials blend.
  const bool is_far_guess = known->first.ends_with(".shader") && known->first.find("../") != std::string::npos;
  if (is_new && !is_far_guess) {
    if (std::optional<FoundFile> found = files_.find(name, files_.folder())) known->second = std::move(found->bytes);
  }
  return known->second;
}

Assimp::IOStream* AssimpFileSystem::Open(const char* name, const char* /*mode*/) {
  const std::optional<std::string>& bytes = content(name);
  return bytes ? new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes->data()), bytes->size()) : nullptr;
}

void AssimpFileSystem::Close(Assimp::IOStream* stream) { delete stream; }

}  // namespace rubble::import
