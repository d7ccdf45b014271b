// SPDX-License-Identifier: MIT
// The C calls. Every struct that they take is blittable, so a `ref` or an `out` is pinned and passed as it is, and
// nothing is copied.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 649  // The native library sets these structs' fields.

namespace Rubble {
  struct NativeTable {
    public IntPtr Rows;
    public uint Count, Stride;
  }

  struct NativeBundle {
    public uint FormatVersion;
    public Tier Tier;
    public IntPtr Model;
    public NativeTable Strings, Parts, Tags, Chunks, Meshes, Ranges, Colliders, HullPoints, HullFaces, Materials;
    public NativeTable Textures, Images, ImageBytes, Surfaces, Sounds, Bonds, ChunkBonds, Overlaps, Triangles;
    public NativeTable Positions, Normals, Tangents;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = Bundle.MaxSets)] public NativeTable[] Uvs, Colours;
    public NativeTable TriangleNeighbours, StandingColliders, Chips, ChunkChips, ChipLinks, TriangleChips;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = Native.Sections)] public NativeTable[] Sections;
    public IntPtr Memory;
    public UIntPtr MemorySize, WholeSize;
    public NativeAllocator Allocator;
  }

  struct NativeAllocator {
    public IntPtr Allocate, Release, User;
  }

  struct NativeLevel {
    public IntPtr Touches, Shields, Stops, OpenWhole, User;
  }

  enum Section { ChunkClusters, TriangleNeighbours, StandingColliders, PartColliders }

  static class Native {
#if (UNITY_IOS || UNITY_TVOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Library = "__Internal";  // These link the runtime into the game.
#else
    const string Library = "rubble_runtime";
#endif
    const CallingConvention Cdecl = CallingConvention.Cdecl;
    public const uint ApiVersion = 3;
    public const int Sections = 4;

    public static UIntPtr Size(int length) => (UIntPtr)(uint)length;

    public static void CheckVersion() {
      uint version = rubble_api_version();
      if (version != ApiVersion)
        throw new NotSupportedException($"{Library} has API version {version}, and this binding needs {ApiVersion}");
    }

    // rubble/bundle.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern uint rubble_api_version();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_open(Handle bundle, IntPtr bytes, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_open_tier(
        Handle bundle, IntPtr bytes, UIntPtr size, Tier tier, ref NativeAllocator allocator);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void rubble_close(Handle bundle);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern NativeTable rubble_get_section(Handle bundle, Section section);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr rubble_result_text(Result result);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern uint rubble_find_part(Handle bundle, uint id);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_part_hit(Handle bundle, uint part, uint triangle, out Hit hit);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_chunk_hit(Handle bundle, uint chunk, uint triangle, out Hit hit);

    // rubble/runtime.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern NativeAllocator rubble_arena(IntPtr memory, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern WorldSettings rubble_default_world_settings();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_create_world(out IntPtr world, ref WorldSettings settings);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void rubble_destroy_world(IntPtr world);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_set_world_settings(Handle world, ref WorldSettings settings);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_advance(Handle world, float seconds);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern IntPtr rubble_check_world(Handle world);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Settings rubble_default_settings();
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_create(Handle world, Handle bundle, ref Settings settings, out IntPtr instance);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern void rubble_destroy(IntPtr instance);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_set_settings(Handle instance, ref Settings settings);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_place(Handle instance, ref RigidMotion motion);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_reset(Handle instance);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_get_status(Handle world, IntPtr instance, out Status status);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_next_event(Handle world, out InstanceEvent told);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_shoot(Handle instance, ref Bullet bullet);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_explode(Handle world, ref Blast blast);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_damage(Handle instance, uint chunk, float energy);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_collide(Handle world, ref Contact contacts, uint count, ref Outcome outcomes);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_ignores_contact(Handle instance, uint chunk, Handle other, uint otherChunk);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern uint rubble_list_overlaps(Handle instance, uint body, ref Overlapped pairs, uint capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_move(Handle instance, uint body, ref RigidMotion motion);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_wake(Handle world, ulong other);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_discard(Handle instance, uint body);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_set_load(Handle instance, uint chunk, Float3 point, Float3 force);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_get_bond(Handle instance, uint bond, out BondState state);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern uint rubble_list_joins(Handle instance, ref Join joins, uint capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_get_chunk(Handle instance, uint chunk, out ChunkState state);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_find_chunk(Handle instance, uint part, Float3 point, out Spot spot);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_closest_point(Handle instance, uint chunk, Float3 point, out Spot spot);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_point_hit(Handle instance, uint chunk, Float3 point, out Hit hit);

    // rubble/drawing.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_pose_indices(Handle bundle, ref uint poseIndices, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_poses(Handle instance, ref PoseMatrix poses, UIntPtr capacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_indices(
        Handle instance, ref uint indices, UIntPtr capacity, ref RowSpan lists, UIntPtr listCapacity);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern int rubble_changes_indices(ref InstanceEvent told);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_standing_shape(
        Handle instance, uint chunk, ref ChildShape children, UIntPtr capacity, out UIntPtr count);

    // rubble/network.h
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_damage(Handle world, ref byte bytes, UIntPtr capacity, out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_snapshot(
        Handle instance, ref byte bytes, UIntPtr capacity, out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_write_packet(
        Handle instance, MessageKind type, ref uint cursor, ref byte bytes, UIntPtr capacity, out UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_read_header(ref byte bytes, UIntPtr size, out MessageHeader header);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_receive(Handle world, ref byte bytes, UIntPtr size, float delay);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_preview(Handle world, ref byte bytes, UIntPtr size, out Claim claim);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_refuse(Handle world, ref byte bytes, UIntPtr size);
    [DllImport(Library, CallingConvention = Cdecl)]
    public static extern Result rubble_load(Handle instance, ref byte bytes, UIntPtr size);
  }
}
