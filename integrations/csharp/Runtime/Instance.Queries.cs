// SPDX-License-Identifier: MIT
using System;
using System.Runtime.InteropServices;

namespace Rubble {
  public sealed partial class Instance {
    public Status Status {
      get {
        var status = new Status { size = SizeOf<Status>.Bytes };
        Native.rubble_get_status(block, ref status);
        return status;
      }
    }

    public Result GetChunk(uint chunk, out ChunkState state) {
      state = default(ChunkState);
      return Native.rubble_get_chunk(block, chunk, ref state);
    }

    /// <summary>Needs a structure. The figures are final once the instance is no longer settling.</summary>
    public Result GetBond(uint bond, out BondState state) {
      state = new BondState { size = SizeOf<BondState>.Bytes };
      return Native.rubble_get_bond(block, bond, ref state);
    }

    /// <summary>The nearest spot on the visible meshes of the chunks of `part`, or of any for Bundle.None.</summary>
    public Result FindChunk(uint part, Float3 point, out Spot spot) {
      spot = default(Spot);
      return Native.rubble_find_chunk(block, part, point, ref spot);
    }

    /// <summary>The nearest spot on the surface of a chunk's colliders, margin included.</summary>
    public Result ClosestPoint(uint chunk, Float3 point, out Spot spot) {
      spot = default(Spot);
      return Native.rubble_closest_point(block, chunk, point, ref spot);
    }

    /// <summary>What a chunk is made of at the point of its mesh nearest to `point`.</summary>
    public Result PointHit(uint chunk, Float3 point, out Hit hit) {
      hit = default(Hit);
      return Native.rubble_point_hit(block, chunk, point, ref hit);
    }

    // Drawing. These read the present state, so take the events first.

    /// <summary>Needs a row for each chunk, and then one for each part.</summary>
    public Result WritePoses(Span<PoseMatrix> poses) =>
        Native.rubble_write_poses(block, ref MemoryMarshal.GetReference(poses), Native.Size(poses.Length));

    /// <summary>What can be seen. Needs three indices for each triangle, and a list for each material.</summary>
    public Result WriteIndices(Span<uint> indices, Span<RowSpan> lists) =>
        Native.rubble_write_indices(block, ref MemoryMarshal.GetReference(indices), Native.Size(indices.Length),
                                    ref MemoryMarshal.GetReference(lists), Native.Size(lists.Length));

    /// <summary>The colliders of what stands of broken parts. With TooSmall, `count` is the length needed.</summary>
    public Result WriteStandingShape(Span<ChildShape> children, out int count) {
      UIntPtr written = UIntPtr.Zero;
      Result result = Native.rubble_write_standing_shape(block, ref MemoryMarshal.GetReference(children),
                                                         Native.Size(children.Length), ref written);
      count = (int)written;
      return result;
    }
  }
}
