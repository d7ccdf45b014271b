using System;
using System.IO;
using Rubble;
using static Program;

static class PlayTests {
  public static void PlaysADemolitionAsCDoes(string demolitionInC, string baked, string oldest, string house) {
    int kindsSeen = 0;
    foreach (string path in new[] { baked, oldest, house }) {
      var output = new StringWriter { NewLine = "\n" };
      var game = new Demolition(new Bundle(File.ReadAllBytes(path)), output);
      game.SayTables();
      for (uint step = 0; step < Demolition.Steps; ++step) {
        game.PlayStep(step);
        if (step % 100 == 0) Collect();
      }
      game.Finish();
      kindsSeen |= game.KindsSeen;

      string[] ours = output.ToString().Split('\n'), theirs = OutputOf(demolitionInC, path).Split('\n');
      for (int line = 0; line < Math.Min(ours.Length, theirs.Length); ++line)
        Require(ours[line] == theirs[line], $"{path}, line {line + 1}:\nC#: {ours[line]}\nC:  {theirs[line]}");
      Require(ours.Length == theirs.Length, $"{path}: {ours.Length} lines in C#, and {theirs.Length} in C");
      Console.WriteLine($"{path}: {ours.Length} lines agree");
    }
    foreach (EventKind kind in Enum.GetValues(typeof(EventKind)))
      Require((kindsSeen >> (int)kind & 1) != 0, $"no demolition had a {kind} event");
  }

  public static void AStepMakesNoGarbage(string baked) {
    var bundle = new Bundle(File.ReadAllBytes(baked));
    GarbageOf(new Demolition(bundle, null));  // The first call of a method compiles it.
    long bytes = GarbageOf(new Demolition(bundle, null));
    Require(bytes == 0, $"the steps allocated {bytes} bytes");
    Require(GarbageOf(new Demolition(bundle, TextWriter.Null)) > 0, "garbage goes unmeasured here");
  }

  static long GarbageOf(Demolition game) {
    long before = GC.GetAllocatedBytesForCurrentThread();
    for (uint step = 0; step < Demolition.Steps; ++step) game.PlayStep(step);
    game.Finish();
    return GC.GetAllocatedBytesForCurrentThread() - before;
  }
}
