// SPDX-License-Identifier: MIT
// The C calls. Every struct is blittable, so a `ref` is pinned and passed as it is, and nothing is copied.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 649  // The native library sets these structs' fields.

namespace Rubble {
  struct NativeTable {
    public IntPtr Rows;
    public uint Count, Stride;
  }

  struct NativeSets {
    public NativeTable Set0, Set1, Set2, Set3, Set4, Set5, Set6, Set7;

    public NativeTable[] ToArray() => new[] { Set0, Set1, Set2, Set3, Set4, Set5, Set6, Set7 };
  }

  struct NativeBundle {
    public uint FormatVersion;
    public IntPtr Model;
    public NativeTable Strings, Parts, Tags, Chunks, Meshes, Ranges, Colliders, HullPoints, HullFaces, Materials;
    public NativeTable Textures, Images, ImageBytes, Surfaces, Sounds, Bonds, ChunkBonds, Overlaps, Triangles;
    public NativeTable Positions, Normals, Tangents;
    public NativeSets Uvs, Colours;
  }

  enum Section { ChunkClusters, TriangleNeighbours, StandingColliders }

  static class SizeOf<T> where T : struct {
    public static readonly uint Bytes = (uint)Marshal.SizeOf<T>();
  }

  static class Native {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Library = "__Internal";  // These link the runtime into the game.
#else
    const string Library = "rubble_runtime";
#endif
    const CallingConvention Cdecl = CallingConvention.Cdecl;
    public const uint ApiVersion = 2;

    public static UIntPtr Size(int length) => (UIntPtr)(uint)length;

    public static void CheckVersion() {
      uint version;
      try {
        version = rubble_api_version();
      } catch (EntryPointNotFoundException) {
        version = 1;
      }
      if (version < ApiVersion)
        throw new NotSupportedException($"{Library} has API version {version}, and this binding needs {ApiVersion}");
    }

    // rubble/bundle.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern uint rubble_api_version();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_open(Block bundle, IntPtr bytes, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern NativeTable rubble_get_section(Block bundle, Section section);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr rubble_result_text(Result result);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern uint rubble_find_part(Block bundle, uint id);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_part_hit(Block bundle, uint part, uint triangle, ref Hit hit);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_chunk_hit(Block bundle, uint chunk, uint triangle, ref Hit hit);

    // rubble/runtime.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Settings rubble_default_settings();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr rubble_instance_size(Block bundle, ref Settings settings);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_create(
        out IntPtr instance, Block bundle, ref Settings settings, IntPtr memory, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_reset(Block instance);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_advance(Block instance, float seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_next_event(Block instance, ref InstanceEvent told);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_shoot(Block instance, ref Bullet bullet);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_explode(Block instance, ref Blast blast);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_collide(Block instance, ref Impact impact, ref Outcome outcome);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_damage(Block instance, uint chunk, float energy);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_move(Block instance, uint body, ref RigidMotion motion);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_touch(Block instance, uint body, ref Contact contacts, uint count);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_wake(Block instance, ulong other);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_discard(Block instance, uint body);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_ignores_contact(Block instance, uint chunk, uint otherChunk);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_get_chunk(Block instance, uint chunk, ref ChunkState state);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_find_chunk(Block instance, uint part, Float3 point, ref Spot spot);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_closest_point(Block instance, uint chunk, Float3 point, ref Spot spot);

    // rubble/collapse.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr rubble_structure_size(Block bundle);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_create_structure(
        out IntPtr structure, Block bundle, IntPtr memory, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_default_options(ref Options options);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern UIntPtr rubble_instance_size_with(Block bundle, ref Settings settings, ref Options options);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_create_with(
        out IntPtr instance, Block bundle, ref Settings settings, ref Options options, IntPtr memory, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_set_options(Block instance, ref Options options);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_place(Block instance, ref RigidPose pose);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_get_status(Block instance, ref Status status);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_strike(Block instance, ref Impact impact, ref Outcome outcome);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_detonate(ref IntPtr instances, uint count, ref Blast blast);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_set_load(Block instance, uint chunk, Float3 point, Float3 force);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_get_bond(Block instance, uint bond, ref BondState state);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_limit_debris(ref IntPtr instances, uint count, uint mostBodies);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_skips_contact(Block instance, uint chunk, uint otherChunk);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_point_hit(Block instance, uint chunk, Float3 point, ref Hit hit);

    // rubble/drawing.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_pose_indices(Block bundle, ref uint poseIndices, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_poses(Block instance, ref PoseMatrix poses, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_indices(
        Block instance, ref uint indices, UIntPtr capacity, ref RowSpan lists, UIntPtr listCapacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_changes_indices(ref InstanceEvent told);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_standing_shape(
        Block instance, ref ChildShape children, UIntPtr capacity, ref UIntPtr count);

    // rubble/network.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_damage(Block instance, ref byte bytes, UIntPtr capacity, ref UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_correction(
        Block instance, ref byte bytes, UIntPtr capacity, ref UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_snapshot(
        Block instance, ref byte bytes, UIntPtr capacity, ref UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_packet(
        Block instance, MessageKind type, ref uint cursor, ref byte bytes, UIntPtr capacity, ref UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_read_header(ref byte bytes, UIntPtr size, ref MessageHeader header);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_receive(Block instance, ref byte bytes, UIntPtr size, float delay);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_preview(Block instance, ref byte bytes, UIntPtr size, ref Claim claim);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_refuse(Block instance, ref byte bytes, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_load(Block instance, ref byte bytes, UIntPtr size);
  }
}
