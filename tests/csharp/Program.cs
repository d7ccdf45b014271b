// Tests.exe TEST ARGUMENT...: runs one public method of the test classes. It passes unless it throws.
using System;
using System.Diagnostics;
using System.Linq;

static class Program {
  static int Main(string[] arguments) {
    var test = new[] { typeof(HeaderTests), typeof(PlayTests), typeof(OwnershipTests), typeof(UnityTests) }
                   .Select(type => type.GetMethod(arguments[0]))
                   .Single(method => method != null);
    try {
      test.Invoke(null, arguments.Skip(1).ToArray<object>());
      return 0;
    } catch (System.Reflection.TargetInvocationException failure) {
      Console.Error.WriteLine(failure.InnerException);
      return 1;
    }
  }

  public static void Require(bool condition, string failure) {
    if (!condition) throw new Exception(failure);
  }

  public static T Thrown<T>(Action action) where T : Exception {
    try {
      action();
    } catch (T thrown) {
      return thrown;
    }
    throw new Exception("expected " + typeof(T).Name);
  }

  public static string OutputOf(string program, params string[] arguments) {
    var start = new ProcessStartInfo(program) { UseShellExecute = false, RedirectStandardOutput = true };
    start.Arguments = string.Join(" ", arguments.Select(argument => '"' + argument + '"'));
    start.StandardOutputEncoding = System.Text.Encoding.UTF8;
    using (Process process = Process.Start(start)) {
      string output = process.StandardOutput.ReadToEnd();
      process.WaitForExit();
      Require(process.ExitCode == 0, program + " failed");
      return output;
    }
  }

  /// Finalizes what is unreachable, and moves what is not pinned.
  public static void Collect() {
    GC.Collect();
    GC.WaitForPendingFinalizers();
    GC.Collect();
  }
}
