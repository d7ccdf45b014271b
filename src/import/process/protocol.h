#pragma once

#include <cstdint>

// The worker reports on a Wire, and its parent speaks in messages of bytes.
//
// Once it has sent a scene with images, the worker stays to decode them. The parent sends an image's file and then the
// places that it wants, or none for all, and the report is `texels` or `error`.
namespace rubble::import {

enum class Report : uint8_t {
  file,        ///< A FileRead.
  find_entry,  ///< A folder and a name. The answer is FolderIndex::entry_like(), or empty.
  make_room,   ///< A number of bytes. The answer is empty, and comes once they may be used.
  recall,      ///< A key of the ImageMemo. The answer is what was made of it, or empty to have it `made`.
  made,        ///< Bytes, and nothing comes between them and their `recall`.
  scene,       ///< Diagnostics and the Scene.
  texels,      ///< Four bytes for each, or none for a damaged image.
  error,       ///< Diagnostics, the Fault and the cause. Nothing follows.
};

}  // namespace rubble::import
