// SPDX-License-Identifier: MIT
// Offers a C++ struct to scripts as a RefCounted class, with lambdas as its methods.
#pragma once

#include <array>

#include "values.h"

namespace godot {

inline GDExtensionClassLibraryPtr library = nullptr;

template <class Self>
class ScriptClass {
 public:
  ScriptClass() {
    const StringName parent("RefCounted");
    GDExtensionClassCreationInfo5 info{};
    info.is_exposed = true;
    info.create_instance_func = create;
    info.free_instance_func = [](void*, void* self) { delete static_cast<Self*>(self); };
    GODOT_FUNCTION(ClassdbRegisterExtensionClass5, "classdb_register_extension_class5")
    (library, &name_, &parent, &info);
  }

  /// `Lambda` captures nothing, and takes a Self& and then the script's arguments.
  template <class Lambda>
  void method(const char* name, Lambda) {
    add_method<Lambda>(name, &Lambda::operator());
  }

  void constant(const char* name, int64_t value) {
    const StringName constant_name(name), no_enum;
    GODOT_FUNCTION(ClassdbRegisterExtensionClassIntegerConstant, "classdb_register_extension_class_integer_constant")
    (library, &name_, &no_enum, &constant_name, value, false);
  }

  /// The struct behind an object's instance id, or null if it is of another class or gone.
  static Self* find(int64_t id) {
    GDExtensionObjectPtr object = GODOT_FUNCTION(ObjectGetInstanceFromId, "object_get_instance_from_id")(id);
    if (!object) return nullptr;
    return static_cast<Self*>(
        GODOT_FUNCTION(ObjectGetInstanceBinding, "object_get_instance_binding")(object, &token_, nullptr));
  }

 private:
  static inline char token_;  ///< Its address tells this class's bindings from all others.

  static GDExtensionObjectPtr create(void*, GDExtensionBool) {
    const StringName parent("RefCounted"), name(Self::kName);
    GDExtensionObjectPtr object = GODOT_FUNCTION(ClassdbConstructObject2, "classdb_construct_object2")(&parent);
    static constexpr GDExtensionInstanceBindingCallbacks kNoCallbacks{};
    Self* self = new Self();
    GODOT_FUNCTION(ObjectSetInstance, "object_set_instance")(object, &name, self);
    GODOT_FUNCTION(ObjectSetInstanceBinding, "object_set_instance_binding")(object, &token_, self, &kNoCallbacks);
    return object;
  }

  template <class Lambda, class Result, class... Arguments>
  void add_method(const char* name, Result (Lambda::*)(Self&, Arguments...) const) {
    using Calls = Method<Lambda, std::index_sequence_for<Arguments...>, std::decay_t<Arguments>...>;
    add_method(name, Calls::with_variants, Calls::with_pointers, kTypeOf<typename Calls::Result>, Calls::kTypes);
  }

  template <class Lambda, class Indices, class... Arguments>
  struct Method;

  template <class Lambda, size_t... Index, class... Arguments>
  struct Method<Lambda, std::index_sequence<Index...>, Arguments...> {
    static auto call(void* self, const Arguments&... arguments) {
      if constexpr (std::is_void_v<std::invoke_result_t<Lambda, Self&, const Arguments&...>>)
        Lambda()(*static_cast<Self*>(self), arguments...);
      else
        return for_script(Lambda()(*static_cast<Self*>(self), arguments...));
    }

    using Result = decltype(call(nullptr, std::declval<Arguments>()...));
    static constexpr std::array<GDExtensionVariantType, sizeof...(Arguments)> kTypes{kTypeOf<Arguments>...};

    static void with_pointers(void*, void* self, [[maybe_unused]] const void* const* arguments, void* result) {
      if constexpr (std::is_void_v<Result>)
        call(self, *static_cast<const Arguments*>(arguments[Index])...);
      else
        *static_cast<Result*>(result) = call(self, *static_cast<const Arguments*>(arguments[Index])...);
    }

    static void with_variants(void*, void* self, [[maybe_unused]] const void* const* arguments, int64_t count,
                              void* result, GDExtensionCallError* error) {
      *error = {count < std::ssize(kTypes)   ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                : count > std::ssize(kTypes) ? GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS
                                             : GDEXTENSION_CALL_OK,
                0, kTypes.size()};
      if (error->error != GDEXTENSION_CALL_OK) return;
      if constexpr (std::is_void_v<Result>)
        call(self, from_variant<Arguments>(arguments[Index])...);
      else
        to_variant(result, call(self, from_variant<Arguments>(arguments[Index])...));
    }
  };

  void add_method(const char* name, GDExtensionClassMethodCall with_variants,
                  GDExtensionClassMethodPtrCall with_pointers, GDExtensionVariantType result_type,
                  std::span<const GDExtensionVariantType> argument_types) {
    constexpr uint32_t kDefaultUsage = 6, kMostArguments = 12;
    StringName method_name(name), no_name;
    String no_hint;
    GDExtensionPropertyInfo result{result_type, &no_name, &no_name, 0, &no_hint, kDefaultUsage};
    std::array<GDExtensionPropertyInfo, kMostArguments> arguments{};
    std::array<GDExtensionClassMethodArgumentMetadata, kMostArguments> metadata{};
    for (size_t i = 0; i < argument_types.size(); ++i) {
      arguments.at(i) = result;
      arguments.at(i).type = argument_types[i];
    }
    const GDExtensionClassMethodInfo info{.name = &method_name,
                                          .call_func = with_variants,
                                          .ptrcall_func = with_pointers,
                                          .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT,
                                          .has_return_value = result_type != GDEXTENSION_VARIANT_TYPE_NIL,
                                          .return_value_info = &result,
                                          .argument_count = static_cast<uint32_t>(argument_types.size()),
                                          .arguments_info = arguments.data(),
                                          .arguments_metadata = metadata.data()};
    GODOT_FUNCTION(ClassdbRegisterExtensionClassMethod, "classdb_register_extension_class_method")
    (library, &name_, &info);
  }

  StringName name_{Self::kName};
};

}  // namespace godot
