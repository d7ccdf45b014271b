// SPDX-License-Identifier: MIT
#include "classes.h"

#ifdef _WIN32
#define RUBBLE_GODOT_EXPORT __declspec(dllexport)
#else
#define RUBBLE_GODOT_EXPORT __attribute__((visibility("default")))
#endif

/// Named in rubble.gdextension.
extern "C" RUBBLE_GODOT_EXPORT GDExtensionBool rubble_godot_init(GDExtensionInterfaceGetProcAddress find_function,
                                                                 GDExtensionClassLibraryPtr library,
                                                                 GDExtensionInitialization* initialization) {
  godot::find_function = find_function;
  godot::library = library;
  initialization->minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE;
  initialization->initialize = [](void*, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    rubble_godot::register_tables();
    rubble_godot::register_faces();
    rubble_godot::register_world();
    rubble_godot::register_instance();
    rubble_godot::register_survey();
  };
  initialization->deinitialize = [](void*, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    for (const char* name : {"RubbleSurvey", "RubbleInstance", "RubbleWorld", "RubbleFaces", "RubbleTables"}) {
      const godot::StringName class_name(name);
      GODOT_FUNCTION(ClassdbUnregisterExtensionClass, "classdb_unregister_extension_class")
      (godot::library, &class_name);
    }
  };
  return true;
}
