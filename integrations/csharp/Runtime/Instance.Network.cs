// SPDX-License-Identifier: MIT
using System;
using static System.Runtime.InteropServices.MemoryMarshal;

namespace Rubble {
  public sealed partial class Instance {
    /// <summary>Bytes, for WriteDamage.</summary>
    public const int LeastCapacity = 128;

    /// <summary>What this player has done, for every other peer. Call until `size` is 0.</summary>
    public Result WriteDamage(Span<byte> bytes, out int size) {
      UIntPtr written = UIntPtr.Zero;
      Result result =
          Native.rubble_write_damage(block, ref GetReference(bytes), Native.Size(bytes.Length), ref written);
      size = (int)written;
      return result;
    }

    /// <summary>The health of every chunk. With TooSmall, `size` is the length needed.</summary>
    public Result WriteCorrection(Span<byte> bytes, out int size) {
      UIntPtr written = UIntPtr.Zero;
      Result result =
          Native.rubble_write_correction(block, ref GetReference(bytes), Native.Size(bytes.Length), ref written);
      size = (int)written;
      return result;
    }

    /// <summary>The same, and where each loose body is: for a late joiner or a saved game.</summary>
    public Result WriteSnapshot(Span<byte> bytes, out int size) {
      UIntPtr written = UIntPtr.Zero;
      Result result =
          Native.rubble_write_snapshot(block, ref GetReference(bytes), Native.Size(bytes.Length), ref written);
      size = (int)written;
      return result;
    }

    /// <summary>A correction or a snapshot in packets. Start with `cursor` at 0, and call until `size` is 0.</summary>
    public Result WritePacket(MessageKind type, ref uint cursor, Span<byte> bytes, out int size) {
      UIntPtr written = UIntPtr.Zero;
      Result result = Native.rubble_write_packet(block, type, ref cursor, ref GetReference(bytes),
                                                 Native.Size(bytes.Length), ref written);
      size = (int)written;
      return result;
    }

    /// <summary>Tells which instance to give a message to, and who sent it.</summary>
    public static Result ReadHeader(ReadOnlySpan<byte> message, out MessageHeader header) {
      header = default(MessageHeader);
      return Native.rubble_read_header(ref GetReference(message), Native.Size(message.Length), ref header);
    }

    /// <summary>Merges any message. `delay` is how many seconds the sender's bodies lag on this peer.</summary>
    public Result Receive(ReadOnlySpan<byte> message, float delay = 0) =>
        Native.rubble_receive(block, ref GetReference(message), Native.Size(message.Length), delay);

    /// <summary>Lets a host judge a message before it receives or refuses it.</summary>
    public Result Preview(ReadOnlySpan<byte> message, out Claim claim) {
      claim = new Claim { size = SizeOf<Claim>.Bytes };
      return Native.rubble_preview(block, ref GetReference(message), Native.Size(message.Length), ref claim);
    }

    /// <summary>In place of Receive: the next WriteDamage calls put every peer back to this state.</summary>
    public Result Refuse(ReadOnlySpan<byte> message) =>
        Native.rubble_refuse(block, ref GetReference(message), Native.Size(message.Length));

    /// <summary>Replaces the state with that of a saved snapshot, for other peers too.</summary>
    public Result Load(ReadOnlySpan<byte> snapshot) =>
        Native.rubble_load(block, ref GetReference(snapshot), Native.Size(snapshot.Length));
  }
}
