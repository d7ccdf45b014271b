// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.MemoryMarshal;

namespace Rubble {
  /// <summary>
  /// A level: its instances, what joins them, and their budgets. It and they are for one thread at a time. Each method
  /// is the C call of that name, and makes no garbage. After Dispose, each throws ObjectDisposedException.
  /// </summary>
  public sealed class World : IDisposable {
    /// <summary>Bytes, for WriteDamage.</summary>
    public const int LeastCapacity = 128;

    internal readonly Dictionary<InstanceRef, Instance> Instances = new Dictionary<InstanceRef, Instance>();
    internal readonly LevelQuestions Questions;
    readonly Handle handle;

    /// <summary>With `arenaBytes`, it takes that much memory at once and never more.</summary>
    public World(WorldSettings settings, ILevel level = null, int arenaBytes = 0) {
      Native.CheckVersion();
      Questions = new LevelQuestions(this, level);
      using (Handle user = Questions.Register())
      using (Block arena = arenaBytes == 0 ? null : new Block(arenaBytes)) {
        settings.level = Questions.Callbacks;
        if (arena != null) settings.allocator = Native.rubble_arena(arena.Start, Native.Size(arenaBytes));
        Native.rubble_create_world(out IntPtr created, ref settings).Check("Cannot create a world with these settings");
        handle = new Handle(created, Native.rubble_destroy_world, user, arena) { Owner = Questions };
      }
    }

    /// <summary>Disposes of its instances too.</summary>
    public void Dispose() {
      if (handle.IsDisposed) return;
      foreach (Instance instance in new List<Instance>(Instances.Values)) instance.Dispose();
      Handle.Dispose();
    }

    internal Handle Handle => Questions.Usable(handle, nameof(World));

    /// <summary>The instance that an event or an answer names, or null if this world has none such.</summary>
    public Instance this[InstanceRef named] => Instances.TryGetValue(named, out Instance found) ? found : null;

    // The runtime would follow the pointer of an instance that has gone.
    bool IsGone(InstanceRef named) => !named.IsNone && !Instances.ContainsKey(named);

    /// <summary>Peer and PeerCount can change only while it has no instance.</summary>
    public Result SetSettings(WorldSettings settings) {
      settings.level = Questions.Callbacks;
      return Native.rubble_set_world_settings(Handle, ref settings);
    }

    /// <summary>Call once after each step of the engine. It throws what the level has thrown since the last.</summary>
    public Result Advance(float seconds) {
      Result result = Native.rubble_advance(Handle, seconds);
      Questions.Rethrow();
      return result;
    }

    /// <summary>False when there is none left. Only sounds are lost, however long they wait.</summary>
    public bool NextEvent(out InstanceEvent told) => Native.rubble_next_event(Handle, out told) != 0;

    public Status Status => StatusOf(IntPtr.Zero);

    internal Status StatusOf(IntPtr instance) {
      Native.rubble_get_status(Handle, instance, out Status status);
      return status;
    }

    /// <summary>Null, or the first invariant that does not hold. It is slow, and for tests.</summary>
    public string Check() => Marshal.PtrToStringAnsi(Native.rubble_check_world(Handle));

    public Result Explode(Blast blast) =>
        IsGone(blast.Instance) ? Result.Argument : Native.rubble_explode(Handle, ref blast);

    /// <summary>Takes a step's contacts. `outcomes` is empty, or has a row for each.</summary>
    public Result Collide(ReadOnlySpan<Contact> contacts, Span<Outcome> outcomes = default(Span<Outcome>)) {
      if (!outcomes.IsEmpty && outcomes.Length < contacts.Length) return Result.TooSmall;
      for (int i = 0; i < contacts.Length; ++i)
        if (IsGone(GetReference(contacts.Slice(i)).Instance) || IsGone(GetReference(contacts.Slice(i)).OtherInstance))
          return Result.Argument;
      if (outcomes.IsEmpty) outcomes = default(Span<Outcome>);  // Its reference is null.
      return Native.rubble_collide(Handle, ref GetReference(contacts), (uint)contacts.Length,
                                   ref GetReference(outcomes));
    }

    /// <summary>Tells that a thing of the game's has gone or begun to move. Debris that rests on it wakes.</summary>
    public Result Wake(ulong other) => Native.rubble_wake(Handle, other);

    /// <summary>What this player has done, for every other peer. Call until `size` is 0.</summary>
    public Result WriteDamage(Span<byte> bytes, out int size) =>
        Native.rubble_write_damage(Handle, ref GetReference(bytes), Native.Size(bytes.Length), out UIntPtr written)
            .WithCount(written, out size);

    /// <summary>Tells who sent a message, and which instance it is for.</summary>
    public static Result ReadHeader(ReadOnlySpan<byte> message, out MessageHeader header) =>
        Native.rubble_read_header(ref GetReference(message), Native.Size(message.Length), out header);

    /// <summary>Merges any message. `delay` is how many seconds the sender's bodies lag on this peer.</summary>
    public Result Receive(ReadOnlySpan<byte> message, float delay = 0) =>
        Native.rubble_receive(Handle, ref GetReference(message), Native.Size(message.Length), delay);

    /// <summary>Lets a host judge a message before it receives or refuses it.</summary>
    public Result Preview(ReadOnlySpan<byte> message, out Claim claim) =>
        Native.rubble_preview(Handle, ref GetReference(message), Native.Size(message.Length), out claim);

    /// <summary>In place of Receive: the next WriteDamage calls put every peer back to the state here.</summary>
    public Result Refuse(ReadOnlySpan<byte> message) =>
        Native.rubble_refuse(Handle, ref GetReference(message), Native.Size(message.Length));
  }
}
