// SPDX-License-Identifier: MIT
using System;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>A call that gives an error has changed nothing.</summary>
  public enum Result {
    Ok, Argument, Alignment, NotABundle, Truncated, NewerVersion, Checksum, Corrupt, OutOfRange, TooSmall, OtherLayout,
    OtherInstance, OutOfMemory, IdTaken, OnlyIntact
  }

  /// <summary>From constructors. The calls of a step return their Result, since an exception is garbage.</summary>
  public sealed class RubbleException : Exception {
    public Result Result { get; }

    internal RubbleException(Result result, string message) : base(message) { Result = result; }
  }

  public static class Results {
    public static string Text(this Result result) => Marshal.PtrToStringAnsi(Native.rubble_result_text(result));

    /// <summary>Throws unless it is Ok, with a message that begins with `doing`.</summary>
    public static void Check(this Result result, string doing) {
      if (result != Result.Ok) throw new RubbleException(result, doing + ": " + result.Text());
    }

    internal static Result WithCount(this Result result, UIntPtr written, out int count) {
      count = (int)written;
      return result;
    }
  }
}
