// SPDX-License-Identifier: MIT
using System;
using static System.Runtime.InteropServices.MemoryMarshal;

namespace Rubble {
  /// <summary>How a struct names an instance. An Instance converts to it, and World's indexer back.</summary>
  public struct InstanceRef : IEquatable<InstanceRef> {
    readonly IntPtr pointer;

    internal InstanceRef(IntPtr instance) { pointer = instance; }

    public static implicit operator InstanceRef(Instance instance) =>
        new InstanceRef(instance?.Pointer ?? IntPtr.Zero);

    public bool IsNone => pointer == IntPtr.Zero;
    public bool Equals(InstanceRef other) => pointer == other.pointer;
    public override int GetHashCode() => pointer.GetHashCode();
  }

  /// <summary>
  /// One copy of a bundle in a world. Each method is the C call of that name, and makes no garbage. After Dispose, of
  /// it or of its world, each throws ObjectDisposedException.
  /// </summary>
  public sealed class Instance : IDisposable {
    /// <summary>A body is a rigid set of chunks, named by the lowest. This one is all that stands in place.</summary>
    public const uint Standing = 0xfffffffe;

    readonly Handle handle;

    public Instance(World world, Bundle bundle, Settings settings) {
      World = world ?? throw new ArgumentNullException(nameof(world));
      Bundle = bundle ?? throw new ArgumentNullException(nameof(bundle));
      Native.rubble_create(world.Handle, bundle.Handle, ref settings, out IntPtr created)
          .Check("Cannot create an instance with these settings");
      handle = new Handle(created, Native.rubble_destroy, world.Handle, bundle.Handle) { Owner = world };
      world.Instances.Add(this, this);
    }

    public World World { get; }
    /// <summary>If it was made from an intact tier, this becomes the whole once it or a copy is harmed.</summary>
    public Bundle Bundle { get; private set; }
    /// <summary>The game's own.</summary>
    public object User { get; set; }

    /// <summary>It gives no more events. What it alone held falls in the next Advance.</summary>
    public void Dispose() {
      if (handle.IsDisposed) return;
      Handle usable = Handle;
      World.Instances.Remove(this);
      usable.Dispose();
    }

    Handle Handle => World.Questions.Usable(handle, nameof(Instance));
    internal IntPtr Pointer =>
        handle.IsDisposed ? throw new ObjectDisposedException(nameof(Instance)) : handle.DangerousGetHandle();

    internal void Adopt(Bundle whole) {
      Bundle intact = Bundle;
      foreach (Instance copy in World.Instances.Values) {
        if (copy.Bundle != intact) continue;
        copy.handle.Need(whole.Handle);
        copy.Bundle = whole;
      }
    }

    /// <summary>Changes Toughness, Sturdiness, LifetimeScale and Joins.</summary>
    public Result SetSettings(Settings settings) => Native.rubble_set_settings(Handle, ref settings);

    /// <summary>Moves the origin of model space. What breaks off then starts with this velocity and spin.</summary>
    public Result Place(RigidMotion motion) => Native.rubble_place(Handle, ref motion);

    /// <summary>Makes it whole again, for other peers too.</summary>
    public Result Reset() => Native.rubble_reset(Handle);

    public Status Status => World.StatusOf(Pointer);

    public Result Shoot(Bullet bullet) => Native.rubble_shoot(Handle, ref bullet);

    /// <summary>Takes joules of health, with no push.</summary>
    public Result Damage(uint chunk, float energy) => Native.rubble_damage(Handle, chunk, energy);

    /// <summary>Sets a lasting force, in newtons, on a standing chunk. Zero takes it off.</summary>
    public Result SetLoad(uint chunk, Float3 point, Float3 force) =>
        Native.rubble_set_load(Handle, chunk, point, force);

    /// <summary>Tells where the engine has moved a body, each step. One that has split gives OutOfRange.</summary>
    public Result Move(uint body, RigidMotion motion) => Native.rubble_move(Handle, body, ref motion);

    public Result Discard(uint body) => Native.rubble_discard(Handle, body);

    /// <summary>Whether to drop a contact. Any number of threads may ask between other calls.</summary>
    public bool IgnoresContact(uint chunk, Instance other, uint otherChunk) =>
        Native.rubble_ignores_contact(Handle, chunk, other.Handle, otherChunk) != 0;

    /// <summary>Writes as many as fit, and returns how many there are.</summary>
    public int ListOverlaps(uint body, Span<Overlapped> pairs) =>
        (int)Native.rubble_list_overlaps(Handle, body, ref GetReference(pairs), (uint)pairs.Length);

    /// <summary>Writes as many as fit, and returns how many there are.</summary>
    public int ListJoins(Span<Join> joins) =>
        (int)Native.rubble_list_joins(Handle, ref GetReference(joins), (uint)joins.Length);

    public Result GetChunk(uint chunk, out ChunkState state) => Native.rubble_get_chunk(Handle, chunk, out state);

    /// <summary>The figures are final once the instance is no longer settling.</summary>
    public Result GetBond(uint bond, out BondState state) => Native.rubble_get_bond(Handle, bond, out state);

    /// <summary>The nearest spot on the visible meshes of the chunks of `part`, or of any for Bundle.None.</summary>
    public Result FindChunk(uint part, Float3 point, out Spot spot) =>
        Native.rubble_find_chunk(Handle, part, point, out spot);

    /// <summary>The nearest spot on the surface of a chunk's colliders, margin included.</summary>
    public Result ClosestPoint(uint chunk, Float3 point, out Spot spot) =>
        Native.rubble_closest_point(Handle, chunk, point, out spot);

    /// <summary>What a chunk is made of at the point of its mesh nearest to `point`.</summary>
    public Result PointHit(uint chunk, Float3 point, out Hit hit) =>
        Native.rubble_point_hit(Handle, chunk, point, out hit);

    /// <summary>Needs Bundle.PoseCount rows.</summary>
    public Result WritePoses(Span<PoseMatrix> poses) =>
        Native.rubble_write_poses(Handle, ref GetReference(poses), Native.Size(poses.Length));

    /// <summary>What can be seen. Needs three indices for each triangle, and a list for each material.</summary>
    public Result WriteIndices(Span<uint> indices, Span<RowSpan> lists) =>
        Native.rubble_write_indices(Handle, ref GetReference(indices), Native.Size(indices.Length),
                                    ref GetReference(lists), Native.Size(lists.Length));

    /// <summary>
    /// The colliders that a chunk stands with or, for Bundle.None, those of all that stands of broken parts. With
    /// TooSmall, `count` is the length needed.
    /// </summary>
    public Result WriteStandingShape(uint chunk, Span<ChildShape> children, out int count) =>
        Native.rubble_write_standing_shape(Handle, chunk, ref GetReference(children), Native.Size(children.Length),
                                           out UIntPtr written).WithCount(written, out count);

    /// <summary>For a saved game or a late joiner. With TooSmall, `size` is the length needed.</summary>
    public Result WriteSnapshot(Span<byte> bytes, out int size) =>
        Native.rubble_write_snapshot(Handle, ref GetReference(bytes), Native.Size(bytes.Length), out UIntPtr written)
            .WithCount(written, out size);

    /// <summary>A correction or a snapshot in packets. Start with `cursor` at 0, and call until `size` is 0.</summary>
    public Result WritePacket(MessageKind type, ref uint cursor, Span<byte> bytes, out int size) =>
        Native.rubble_write_packet(Handle, type, ref cursor, ref GetReference(bytes), Native.Size(bytes.Length),
                                   out UIntPtr written).WithCount(written, out size);

    /// <summary>Replaces the state with that of a saved snapshot, for other peers too.</summary>
    public Result Load(ReadOnlySpan<byte> snapshot) =>
        Native.rubble_load(Handle, ref GetReference(snapshot), Native.Size(snapshot.Length));
  }
}
