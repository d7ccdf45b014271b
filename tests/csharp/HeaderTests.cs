// Reads the C headers, so that what is added there and forgotten in the binding fails too.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Rubble;
using static Program;

static class HeaderTests {
  // Any other rubble_some_thing is SomeThing or SomeThingRow.
  static readonly Dictionary<string, Type> Renamed = new Dictionary<string, Type> {
    ["rubble_span"] = typeof(RowSpan), ["rubble_body"] = typeof(MassProperties), ["rubble_pose"] = typeof(RigidPose),
    ["rubble_motion"] = typeof(RigidMotion), ["rubble_event"] = typeof(InstanceEvent),
    ["rubble_matrix"] = typeof(PoseMatrix), ["rubble_table"] = typeof(NativeTable),
    ["rubble_allocator"] = typeof(NativeAllocator), ["rubble_level"] = typeof(NativeLevel),
    ["rubble_box"] = typeof(OrientedBox), ["rubble_instance*"] = typeof(InstanceRef), ["void"] = typeof(void),
    ["rubble_bundle"] = typeof(NativeBundle), ["rubble_event_type"] = typeof(EventKind),
    ["rubble_message_type"] = typeof(MessageKind), ["rubble_string"] = typeof(uint), ["uint8_t"] = typeof(byte),
    ["uint32_t"] = typeof(uint), ["uint64_t"] = typeof(ulong), ["size_t"] = typeof(UIntPtr), ["int"] = typeof(int),
    ["float"] = typeof(float), ["double"] = typeof(double)
  };

  // What the names of an enum's members begin with in C.
  static readonly Dictionary<Type, string> Prefixes = new Dictionary<Type, string> {
    [typeof(Result)] = "ERROR_", [typeof(Section)] = "SECTION_", [typeof(EventKind)] = "EVENT_",
    [typeof(BodyTraits)] = "BODY_", [typeof(MessageKind)] = "MESSAGE_", [typeof(ColliderType)] = "COLLIDER_",
    [typeof(MaterialTraits)] = "MATERIAL_", [typeof(SurfaceTraits)] = "SURFACE_", [typeof(Traits)] = "",
    [typeof(Tier)] = "TIER_"
  };

  static string Plain(string name) => name.Replace("_", "").ToLowerInvariant();

  static Type Twin(string cType) {
    if (Renamed.TryGetValue(cType, out Type twin)) return twin;
    if (cType.Contains("*")) return typeof(IntPtr);
    string name = Plain(cType.Substring("rubble_".Length));
    twin = typeof(Bundle).Assembly.GetTypes().SingleOrDefault(
        type => type.IsValueType && type.Namespace == "Rubble" && Regex.IsMatch(Plain(type.Name), $"^{name}(row)?$"));
    return twin ?? throw new Exception(cType + " has no twin in C#");
  }

  static IEnumerable<GroupCollection> Find(string include, string pattern) {
    string text = string.Concat(Directory.GetFiles(include + "/rubble").Select(File.ReadAllText));
    text = Regex.Replace(text, @"/\*.*?\*/|\bconst\b", "", RegexOptions.Singleline);
    text = Regex.Replace(text, @"\w+\*? \(\*(\w+)\)\([^)]*\)", "void* $1");  // A pointer to a function.
    var found = Regex.Matches(text, pattern, RegexOptions.Multiline).Cast<Match>().Select(m => m.Groups).ToList();
    Require(found.Count > 0, "the headers have no " + pattern);
    return found;
  }

  static FieldInfo[] Fields(Type type) =>
      type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
          .OrderBy(field => Offset(field)).ToArray();

  static int Offset(FieldInfo field) => (int)Marshal.OffsetOf(field.DeclaringType, field.Name);
  static Type Stored(Type type) => type.IsEnum ? Enum.GetUnderlyingType(type) : type;

  /// An array's twin is a struct of its elements, and that of a number may be an enum.
  static bool IsMadeOf(Type type, Type element) =>
      type == element || Stored(type) == element || type == element.MakeArrayType() ||
      (!Stored(type).IsPrimitive && Fields(type).All(field => IsMadeOf(field.FieldType, element)));

  /// Has the C compiler judge claims about the headers.
  static void Prove(string compiler, string include, IEnumerable<string> claims, string file) {
    File.WriteAllLines(file, Directory.GetFiles(include + "/rubble").Select(header => $"#include \"{header}\"")
                                 .Concat(claims.Select(claim => $"_Static_assert({claim}, \"{claim}\");")));
    OutputOf(compiler, "-std=c11", "-fsyntax-only", file);
  }

  public static void EveryStructHasTheLayoutOfItsHeader(string compiler, string include) {
    var claims = new List<string>();
    foreach (GroupCollection found in Find(include, @"typedef struct (\w+) \{([^}]*)\}")) {
      string name = found[1].Value;
      var fields = new Queue<FieldInfo>(Fields(Twin(name)));
      claims.Add($"sizeof({name}) == {Marshal.SizeOf(Twin(name))}");
      foreach (Match line in Regex.Matches(found[2].Value, @"(\w+\*?) ([^;]+);"))
        foreach (string declared in line.Groups[2].Value.Split(','))
          ClaimField(name, line.Groups[1].Value, declared.Trim(), fields, claims);
      Require(fields.Count == 0, $"{Twin(name)} has more fields than {name}");
    }
    Prove(compiler, include, claims, "layouts.c");
  }

  static void ClaimField(string owner, string cType, string declared, Queue<FieldInfo> fields, List<string> claims) {
    string name = declared.Split('[')[0];
    Require(fields.Count > 0, $"{owner}.{name} has no twin in C#");
    if (Plain(fields.Peek().Name) != Plain(name)) {
      // Each element is a field, as with X, Y and Z.
      Require(declared != name, $"{owner}.{name} is {fields.Peek().Name} in C#");
      for (int i = 0; i < int.Parse(declared.Split('[', ']')[1]); ++i)
        ClaimPlace(owner, cType, $"{name}[{i}]", fields.Dequeue(), claims);
    } else {
      Require(declared != name || Twin(cType).IsPrimitive || fields.Peek().FieldType == Twin(cType),
              $"{owner}.{name} is not a {Twin(cType)}");
      ClaimPlace(owner, cType, name, fields.Dequeue(), claims);
    }
  }

  static void ClaimPlace(string owner, string cType, string member, FieldInfo field, List<string> claims) {
    Require(IsMadeOf(field.FieldType, Twin(cType)), $"{owner}.{member} is not of {cType} in C#");
    claims.Add($"offsetof({owner}, {member}) == {Offset(field)}");
    int size = Marshal.SizeOf(Stored(field.FieldType.GetElementType() ?? field.FieldType));
    if (field.FieldType.IsArray) size *= field.GetCustomAttribute<MarshalAsAttribute>().SizeConst;
    claims.Add($"sizeof((({owner}*)0)->{member}) == {size}");
  }

  public static void EveryConstantHasTheValueOfItsHeader(string compiler, string include) {
    var values = new Dictionary<string, long> {
      ["ok"] = (long)Result.Ok, ["none"] = Bundle.None, ["maxsets"] = Bundle.MaxSets, ["standing"] = Instance.Standing,
      ["leastcapacity"] = World.LeastCapacity, ["apiversion"] = Native.ApiVersion, ["sections"] = Native.Sections
    };
    foreach (var prefix in Prefixes)
      foreach (object member in Enum.GetValues(prefix.Key))
        values[Plain(prefix.Value + member)] = Convert.ToInt64(member);
    var claims = new List<string> { $"RUBBLE_NEXT_ID == {Settings.NextId}u" };
    foreach (GroupCollection found in Find(include, @"(?:^#define|^ +) RUBBLE_(\w+) (?:= )?\d")) {
      string name = found[1].Value;
      if (name.StartsWith("FORMAT_") || name == "MESSAGE_VERSION") continue;  // Only the library reads those.
      Require(values.TryGetValue(Plain(name), out long value), $"RUBBLE_{name} has no twin in C#");
      claims.Add($"RUBBLE_{name} == {value}");
    }
    Prove(compiler, include, claims, "constants.c");
  }

  public static void EveryCallHasTheSignatureOfItsHeader(string include) {
    foreach (GroupCollection found in Find(include, @"^RUBBLE_API +(\S+) (\w+)\(([^)]*)\)")) {
      string name = found[2].Value;
      if (name == "rubble_text") continue;  // Bundle.Text reads the table, so that it works after Dispose.
      MethodInfo call = typeof(Native).GetMethod(name) ?? throw new Exception(name + " has no twin in C#");
      string[] cTypes = found[3].Value.Split(',').Where(parameter => parameter != "void")
                            .Select(parameter => Regex.Replace(parameter, @"\w+$|\s", "")).ToArray();
      Type[] types = call.GetParameters().Select(parameter => parameter.ParameterType).ToArray();
      Require(call.ReturnType == Twin(found[1].Value), name + " returns another type in C#");
      Require(types.Length == cTypes.Length && cTypes.Zip(types, Passes).All(passes => passes),
              name + " has other parameters in C#");
      Marshal.Prelink(call);
    }
  }

  static bool Passes(string cType, Type type) {
    if (Regex.IsMatch(cType, @"^rubble_(world|instance|bundle)\*$"))
      return type == typeof(Handle) || type == typeof(IntPtr);
    if (cType.EndsWith("**")) return type == typeof(IntPtr).MakeByRefType();
    if (cType == "void*") return type == typeof(IntPtr) || type == typeof(byte).MakeByRefType();
    return type == (cType.EndsWith("*") ? Twin(cType.Remove(cType.Length - 1)).MakeByRefType() : Twin(cType));
  }
}
