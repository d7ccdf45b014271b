using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;
using Rubble;
using static Program;

// `house` is tests/fixtures/v2/house.rubble: 16 blocks, of which chunk 12 is glass.
static class OwnershipTests {
  static Bundle Open(string path) => new Bundle(File.ReadAllBytes(path));

  /// On a thread of its own, since Mono takes whatever is left on a stack for a reference.
  static void Elsewhere(Action action) {
    var thread = new Thread(() => action());
    thread.Start();
    thread.Join();
  }

  static void RequireThatGlassBreaks(Instance instance) {
    Require(instance.Damage(12, float.PositiveInfinity) == Result.Ok && instance.Advance(1) == Result.Ok, "refused");
    bool isHeard = false;
    while (instance.NextEvent(out InstanceEvent e)) isHeard |= instance.Bundle.Clip(e) == "glass/break";
    Require(isHeard && instance.GetChunk(12, out ChunkState state) == Result.Ok && state.Broken, "it did not break");
  }

  public static void AnInstanceOutlivesItsBundleAndStructure(string house) {
    Instance instance = null;
    Elsewhere(() => {
      byte[] file = File.ReadAllBytes(house);
      var bundle = new Bundle(file);
      Array.Clear(file, 0, file.Length);
      using (var structure = new Structure(bundle)) {
        bundle.Dispose();
        bundle.Dispose();
        instance = new Instance(structure, Settings.Default, Options.Default);
      }
    });
    Collect();
    RequireThatGlassBreaks(instance);
    Require(instance.GetBond(0, out BondState bond) == Result.Ok && bond.Holds, "the structure is lost");
  }

  public static void ASpanOutlivesItsBundle(string house) {
    Bundle bundle = Open(house);
    ReadOnlySpan<ChunkRow> chunks = bundle.Chunks;
    bundle.Dispose();
    Require(bundle.Text(bundle.Model.Name) == "house" && bundle.Text(Bundle.None) == "", "the texts are lost");
    Require(bundle.Parts[2].Chunks.Of(bundle.Chunks).Length == 2, "the tables are lost");
    bundle = null;
    Collect();
    Require(chunks.Length == 16 && chunks[13].Health == 1000 && chunks[13].Body.Centre.X == 2.5f, "the span is stale");
  }

  public static void MemoryIsFreedWithOrWithoutDispose(string house) {
    const int Rounds = 100;
    foreach (bool disposes in new[] { true, false }) {
      WeakReference[] arrays = null;
      Elsewhere(() => arrays = Enumerable.Range(0, Rounds).SelectMany(round => UseAndDrop(house, disposes)).ToArray());
      Collect();
      // A leak keeps an array of every round. A stale word on one of Mono's own stacks may keep those of a few.
      int kept = arrays.Count(array => array.IsAlive);
      Require(kept < Rounds / 2, $"{kept} arrays are still pinned. Disposed of: {disposes}");
    }
  }

  static WeakReference[] UseAndDrop(string house, bool disposes) {
    Bundle bundle = Open(house);
    var structure = new Structure(bundle);
    var instance = new Instance(structure, Settings.Default, Options.Default);
    Instance.LimitDebris(new[] { instance }, 1);
    Thrown<ArgumentNullException>(() => Instance.LimitDebris(new[] { instance, null }, 1));
    Thrown<RubbleException>(() => new Instance(structure, default(Settings), Options.Default));
    Block[] blocks = { bundle.Handle, structure.Handle, instance.Handle };
    if (disposes) foreach (var owner in new IDisposable[] { bundle, structure, instance }) owner.Dispose();
    return blocks.Select(block => new WeakReference(block.Bytes)).ToArray();
  }

  public static void UseAfterDisposeThrows(string house) {
    Bundle bundle = Open(house);
    var structure = new Structure(bundle);
    Instance kept = new Instance(structure, Settings.Default, Options.Default);
    Instance gone = new Instance(bundle, Settings.Default);
    foreach (var owner in new IDisposable[] { gone, structure, bundle }) owner.Dispose();
    Thrown<ObjectDisposedException>(() => gone.Advance(1));
    Thrown<ObjectDisposedException>(() => Instance.Detonate(new[] { kept, gone }, default(Blast)));
    Thrown<ObjectDisposedException>(() => bundle.FindPart(0));
    Thrown<ObjectDisposedException>(() => new Structure(bundle));
    Thrown<ObjectDisposedException>(() => new Instance(bundle, Settings.Default));
    Thrown<ObjectDisposedException>(() => new Instance(structure, Settings.Default, Options.Default));
    RequireThatGlassBreaks(kept);
  }

  public static void BadInputNamesItsCause(string house) {
    byte[] file = File.ReadAllBytes(house);
    Require(Thrown<RubbleException>(() => new Bundle(new byte[64])).Message.EndsWith("not a Rubble bundle"), "zeros");
    Require(Thrown<RubbleException>(() => new Bundle(file.AsSpan(0, 999))).Result == Result.Truncated, "cut short");
    Thrown<RubbleException>(() => new Bundle(new byte[0]));
    file[2000] ^= 1;
    Require(Thrown<RubbleException>(() => new Bundle(file)).Result == Result.Checksum, "a flipped bit");

    Bundle bundle = Open(house);
    Options options = Options.Default;
    string cause = Thrown<RubbleException>(() => new Instance(bundle, Settings.Default, options)).Message;
    Require(cause.Contains("Structure"), cause);
    options.Features = Features.Holes;
    var instance = new Instance(bundle, Settings.Default, options);
    Require(instance.Advance(float.NaN) == Result.Argument, "NaN");
    Require(instance.GetChunk(16, out ChunkState _) == Result.OutOfRange, "a chunk too many");
    Require(instance.WritePoses(new PoseMatrix[18]) == Result.TooSmall, "a pose too few");
    Require(instance.Receive(new byte[0]) != Result.Ok && instance.Load(file) != Result.Ok, "not a message");
    Require(Instance.LimitDebris(new Instance[0], 0) == Result.Ok, "no instances");
    Require(Instance.LimitDebris(Enumerable.Range(0, 200).Select(i => new Instance(bundle, Settings.Default)).ToArray(),
                                 0) == Result.Ok, "many instances");
    RequireThatGlassBreaks(instance);
  }

  public static void LongerRowsOfALaterRubbleAreRead() {
    using (var block = new Block(24, null)) {
      uint[] rows = { 1, 2, 99, 3, 4, 99 };
      Buffer.BlockCopy(rows, 0, block.Bytes, (int)block.IndexOf(block.Start), 24);
      var table = new NativeTable { Rows = block.Start, Count = 2, Stride = 12 };
      uint[] read = MemoryMarshal.Cast<TagRow, uint>(new TableReader(block).Rows<TagRow>(table)).ToArray();
      Require(read.SequenceEqual(new uint[] { 1, 2, 3, 4 }), string.Join(" ", read));
    }
  }
}
