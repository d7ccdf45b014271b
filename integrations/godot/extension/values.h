// SPDX-License-Identifier: MIT
// The few of Godot's value types that cross into scripts, over its C interface. Needs a single-precision Godot.
#pragma once

#include <gdextension_interface.h>
#include <rubble/bundle.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace godot {

inline GDExtensionInterfaceGetProcAddress find_function = nullptr;

/// A function of Godot's interface, looked up once.
#define GODOT_FUNCTION(Type, name)                                                                        \
  ([] {                                                                                                   \
    static const auto address = reinterpret_cast<GDExtensionInterface##Type>(godot::find_function(name)); \
    return address;                                                                                       \
  }())

using Vector2 = rubble_float2;
using Vector3 = rubble_float3;
using Color = rubble_float4;

struct Transform3D {
  float basis_rows[3][3];
  Vector3 origin;
};

struct Aabb {
  static constexpr GDExtensionVariantType kType = GDEXTENSION_VARIANT_TYPE_AABB;
  Vector3 position, size;
};

/// Names a thing in one of Godot's servers. 0 is nothing.
struct Rid {
  static constexpr GDExtensionVariantType kType = GDEXTENSION_VARIANT_TYPE_RID;
  uint64_t id = 0;
};

template <class T>
inline constexpr GDExtensionVariantType kTypeOf = T::kType;
template <>
inline constexpr GDExtensionVariantType kTypeOf<void> = GDEXTENSION_VARIANT_TYPE_NIL;
template <>
inline constexpr GDExtensionVariantType kTypeOf<bool> = GDEXTENSION_VARIANT_TYPE_BOOL;
template <>
inline constexpr GDExtensionVariantType kTypeOf<int64_t> = GDEXTENSION_VARIANT_TYPE_INT;
template <>
inline constexpr GDExtensionVariantType kTypeOf<double> = GDEXTENSION_VARIANT_TYPE_FLOAT;
template <>
inline constexpr GDExtensionVariantType kTypeOf<Vector3> = GDEXTENSION_VARIANT_TYPE_VECTOR3;
template <>
inline constexpr GDExtensionVariantType kTypeOf<Transform3D> = GDEXTENSION_VARIANT_TYPE_TRANSFORM3D;

/// A value that only Godot can make, copy and destroy. All of these may be moved as bytes.
template <GDExtensionVariantType Type>
class Opaque {
 public:
  static constexpr GDExtensionVariantType kType = Type;

  Opaque() { constructor<0>()(words_, nullptr); }
  Opaque(const Opaque& other) {
    const void* argument = other.words_;
    constructor<1>()(words_, &argument);
  }
  Opaque& operator=(Opaque other) {
    std::swap(words_, other.words_);
    return *this;
  }
  ~Opaque() {
    static const auto destroy = GODOT_FUNCTION(VariantGetPtrDestructor, "variant_get_ptr_destructor")(Type);
    destroy(words_);
  }

 private:
  template <int Index>
  static GDExtensionPtrConstructor constructor() {
    static const auto found = GODOT_FUNCTION(VariantGetPtrConstructor, "variant_get_ptr_constructor")(Type, Index);
    return found;
  }

  void* words_[2] = {};
};

// An empty string or name owns nothing, so it can be made again in place.
struct String : Opaque<GDEXTENSION_VARIANT_TYPE_STRING> {
  explicit String(const char* text = "") {
    GODOT_FUNCTION(StringNewWithUtf8Chars, "string_new_with_utf8_chars")(this, text);
  }
};

struct StringName : Opaque<GDEXTENSION_VARIANT_TYPE_STRING_NAME> {
  explicit StringName(const char* text = "") {
    GODOT_FUNCTION(StringNameNewWithUtf8Chars, "string_name_new_with_utf8_chars")(this, text);
  }
};

/// `variant` holds nothing yet.
template <class T>
void to_variant(GDExtensionVariantPtr variant, const T& value) {
  static const auto convert =
      GODOT_FUNCTION(GetVariantFromTypeConstructor, "get_variant_from_type_constructor")(kTypeOf<T>);
  convert(variant, const_cast<T*>(&value));
}

template <class T>
T from_variant(GDExtensionConstVariantPtr variant) {
  static const auto convert =
      GODOT_FUNCTION(GetVariantToTypeConstructor, "get_variant_to_type_constructor")(kTypeOf<T>);
  T value{};
  convert(&value, const_cast<GDExtensionVariantPtr>(variant));
  return value;
}

class Variant {
 public:
  Variant() = default;
  explicit Variant(const auto& value) { to_variant(words_, value); }
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;
  ~Variant() { GODOT_FUNCTION(VariantDestroy, "variant_destroy")(words_); }

 private:
  uint64_t words_[3] = {};  ///< Zeros are null.
};

struct Callable : Opaque<GDEXTENSION_VARIANT_TYPE_CALLABLE> {
  /// Gives zero if the call fails, which Godot reports.
  template <class Result, class... Arguments>
  Result call(const Arguments&... arguments) const {
    Variant self(*this), result;
    const Variant values[] = {Variant(arguments)...};
    const void* pointers[sizeof...(Arguments)];
    for (size_t i = 0; i < sizeof...(Arguments); ++i) pointers[i] = &values[i];
    const StringName name("call");
    GDExtensionCallError error;
    GODOT_FUNCTION(VariantCall, "variant_call")(&self, &name, pointers, sizeof...(Arguments), &result, &error);
    const bool fits = GODOT_FUNCTION(VariantGetType, "variant_get_type")(&result) == kTypeOf<Result>;
    return fits ? from_variant<Result>(&result) : Result{};
  }
};

template <GDExtensionVariantType Type>
struct Container : Opaque<Type> {
  // Godot names a method by a hash of its signature too.
  static constexpr int64_t kSizeHash = 3173160232, kResizeHash = 848867239;

  size_t size() const {
    static const auto measure = method("size", kSizeHash);
    int64_t count = 0;
    measure(const_cast<Container*>(this), nullptr, &count, 0);
    return count;
  }

 protected:
  static GDExtensionPtrBuiltInMethod method(const char* name, int64_t hash) {
    const StringName method_name(name);
    return GODOT_FUNCTION(VariantGetPtrBuiltinMethod, "variant_get_ptr_builtin_method")(Type, &method_name, hash);
  }
};

template <GDExtensionVariantType Type>
struct Sequence : Container<Type> {
  explicit Sequence(int64_t count = 0) {
    static const auto resize = Sequence::method("resize", Sequence::kResizeHash);
    const void* argument = &count;
    int64_t error = 0;
    resize(this, &argument, &error, 1);
  }
};

template <class Element, GDExtensionVariantType Type, const char* kAccessor>
struct Packed : Sequence<Type> {
  using Sequence<Type>::Sequence;
  explicit Packed(std::span<const Element> from) : Sequence<Type>(from.size()) {
    std::ranges::copy(from, elements().begin());
  }

  /// Godot first copies them if another array shares them.
  std::span<Element> elements() {
    static const auto element_at = reinterpret_cast<Element* (*)(void*, int64_t)>(find_function(kAccessor));
    const size_t count = this->size();
    return {count > 0 ? element_at(this, 0) : nullptr, count};
  }
};

inline constexpr char kByteAccessor[] = "packed_byte_array_operator_index",
                      kInt32Accessor[] = "packed_int32_array_operator_index",
                      kInt64Accessor[] = "packed_int64_array_operator_index",
                      kFloat32Accessor[] = "packed_float32_array_operator_index",
                      kVector2Accessor[] = "packed_vector2_array_operator_index",
                      kVector3Accessor[] = "packed_vector3_array_operator_index",
                      kColorAccessor[] = "packed_color_array_operator_index";
using PackedByteArray = Packed<uint8_t, GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, kByteAccessor>;
using PackedInt32Array = Packed<int32_t, GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, kInt32Accessor>;
using PackedInt64Array = Packed<int64_t, GDEXTENSION_VARIANT_TYPE_PACKED_INT64_ARRAY, kInt64Accessor>;
using PackedFloat32Array = Packed<float, GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, kFloat32Accessor>;
using PackedVector2Array = Packed<Vector2, GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY, kVector2Accessor>;
using PackedVector3Array = Packed<Vector3, GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, kVector3Accessor>;
using PackedColorArray = Packed<Color, GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY, kColorAccessor>;

/// Stays valid while any copy of the array is unchanged.
inline std::span<const uint8_t> bytes_of(const PackedByteArray& array) {
  if (array.size() == 0) return {};
  return {GODOT_FUNCTION(PackedByteArrayOperatorIndexConst, "packed_byte_array_operator_index_const")(&array, 0),
          array.size()};
}

/// A value as scripts get it. RUBBLE_NONE becomes -1, and RUBBLE_STANDING -2.
inline int64_t for_script(uint32_t index) { return static_cast<int32_t>(index); }
inline double for_script(float value) { return value; }
inline String for_script(const char* text) { return String(text); }
inline Vector3 for_script(const float (&v)[3]) { return {{v[0], v[1], v[2]}}; }
template <class T>
requires(!std::is_array_v<T>) T for_script(const T& value) { return value; }

struct Array : Sequence<GDEXTENSION_VARIANT_TYPE_ARRAY> {
  using Sequence::Sequence;

  template <class Element>
  static Array of(const std::vector<Element>& elements) {
    Array array(elements.size());
    for (size_t i = 0; i < elements.size(); ++i) array.set(i, elements[i]);
    return array;
  }

  /// Once for each index.
  void set(int64_t index, const auto& value) {
    to_variant(GODOT_FUNCTION(ArrayOperatorIndex, "array_operator_index")(this, index), for_script(value));
  }
};

struct Dictionary : Container<GDEXTENSION_VARIANT_TYPE_DICTIONARY> {
  /// Once for each key.
  Dictionary& with(const char* key, const auto& value) {
    to_variant(slot(key), for_script(value));
    return *this;
  }

  /// The key is there, with a value of this type.
  template <class T>
  T get(const char* key) {
    return from_variant<T>(slot(key));
  }

 private:
  GDExtensionVariantPtr slot(const char* key) {
    const Variant name{String(key)};
    return GODOT_FUNCTION(DictionaryOperatorIndex, "dictionary_operator_index")(this, &name);
  }
};

}  // namespace godot
