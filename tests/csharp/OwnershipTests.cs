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

  sealed class Ground : ILevel {
    public Action OnQuestion;

    public bool Touches(Instance instance, ReadOnlySpan<Float3> points) {
      OnQuestion?.Invoke();
      return points.ToArray().Any(point => point.Y <= 0);
    }

    public bool Shields(Float3 from, Float3 to) => false;

    public bool Stops(Float3 from, Float3 to, out RayHit hit) {
      hit = default(RayHit);
      return false;
    }
  }

  /// On a thread of its own, since Mono takes whatever is left on a stack for a reference.
  static void Elsewhere(Action action) {
    var thread = new Thread(() => action());
    thread.Start();
    thread.Join();
  }

  static void RequireThatGlassBreaks(Instance instance) {
    Require(instance.Damage(12, float.PositiveInfinity) == Result.Ok && instance.World.Advance(0.01f) == Result.Ok,
            "refused");
    bool isHeard = false;
    while (instance.World.NextEvent(out InstanceEvent e)) isHeard |= instance.Bundle.Clip(e) == "glass/break";
    Require(isHeard && instance.GetChunk(12, out ChunkState state) == Result.Ok && state.Broken, "it did not break");
  }

  public static void AnInstanceOutlivesItsBundle(string house) {
    Instance instance = null;
    Elsewhere(() => {
      byte[] file = File.ReadAllBytes(house);
      var bundle = new Bundle(file);
      Array.Clear(file, 0, file.Length);
      instance = new Instance(new World(WorldSettings.Default, new Ground()), bundle, Settings.Default);
      bundle.Dispose();
      bundle.Dispose();
    });
    Collect();
    RequireThatGlassBreaks(instance);
    Require(instance.GetBond(0, out BondState bond) == Result.Ok && bond.Holds, "the bundle is lost");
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
      Collect();
      // A leak keeps an array of every round. A stale word on one of Mono's own stacks may keep those of a few.
      int kept = arrays.Count(array => array.IsAlive);
      Require(kept < Rounds / 2, $"{kept} arrays are still pinned. Disposed of: {disposes}");
    }
  }

  static WeakReference[] UseAndDrop(string house, bool disposes) {
    Bundle bundle = Open(house);
    var world = new World(WorldSettings.Default, new Ground(), 1 << 16);
    var instance = new Instance(world, bundle, Settings.Default);
    Thrown<RubbleException>(() => new Instance(world, bundle, default(Settings)));
    var used = new[] { new WeakReference(bundle.Handle.Bytes), new WeakReference(world, true) };
    if (disposes) foreach (var owner in new IDisposable[] { bundle, world, instance }) owner.Dispose();
    return used;
  }

  public static void UseAfterDisposeThrows(string house) {
    Bundle bundle = Open(house);
    var world = new World(WorldSettings.Default);
    Instance kept = new Instance(world, bundle, Settings.Default), gone = new Instance(world, bundle, Settings.Default);
    var stale = new Contact { Instance = kept, OtherInstance = gone };
    foreach (var owner in new IDisposable[] { gone, gone, bundle }) owner.Dispose();
    Thrown<ObjectDisposedException>(() => gone.Reset());
    Thrown<ObjectDisposedException>(() => kept.IgnoresContact(0, gone, 0));
    Thrown<ObjectDisposedException>(() => stale.Instance = gone);
    Thrown<ObjectDisposedException>(() => bundle.FindPart(0));
    Thrown<ObjectDisposedException>(() => new Instance(world, bundle, Settings.Default));
    Require(world[stale.OtherInstance] == null && world[stale.Instance] == kept, "the world names the wrong instances");
    Require(world.Collide(new[] { stale }) == Result.Argument, "a contact with what has gone");
    Require(world.Explode(new Blast { Instance = stale.OtherInstance }) == Result.Argument, "a blast on what has gone");
    RequireThatGlassBreaks(kept);
    world.Dispose();
    world.Dispose();
    Thrown<ObjectDisposedException>(() => world.Advance(1));
    Thrown<ObjectDisposedException>(() => kept.Reset());
    kept.Dispose();
  }

  public static void AnArenaRunsOutAndChangesNothing(string house) {
    Bundle bundle = Open(house);
    var world = new World(WorldSettings.Default, null, 1 << 17);
    uint placed = 0;
    RubbleException full = Thrown<RubbleException>(() => {
      for (; placed < 10000; ++placed) new Instance(world, bundle, Settings.Default);
    });
    Require(full.Result == Result.OutOfMemory && placed > 10, $"{full.Message}, after {placed}");
    Require(world.Status.Instances == placed && world.Check() == null, "the world is harmed");
  }

  public static void WhatALevelThrowsComesOutOfAdvance(string house) {
    var ground = new Ground();
    var world = new World(WorldSettings.Default, ground);
    var instance = new Instance(world, Open(house), Settings.Default);
    ground.OnQuestion = instance.Dispose;
    Require(Thrown<InvalidOperationException>(() => world.Advance(0.01f)).Message.Contains("ILevel"), "another cause");
    ground.OnQuestion = null;
    RequireThatGlassBreaks(instance);
  }

  public static void BadInputNamesItsCause(string house) {
    byte[] file = File.ReadAllBytes(house);
    Require(Thrown<RubbleException>(() => new Bundle(new byte[64])).Message.EndsWith("not a Rubble bundle"), "zeros");
    Require(Thrown<RubbleException>(() => new Bundle(file.AsSpan(0, 999))).Result == Result.Truncated, "cut short");
    Thrown<RubbleException>(() => new Bundle(new byte[0]));
    file[2000] ^= 1;
    Require(Thrown<RubbleException>(() => new Bundle(file)).Result == Result.Checksum, "a flipped bit");

    Bundle bundle = Open(house);
    Require(Thrown<RubbleException>(() => new World(default(WorldSettings))).Result == Result.Argument, "no peers");
    var world = new World(WorldSettings.Default);
    Settings settings = Settings.Default;
    settings.Id = 5;
    var instance = new Instance(world, bundle, settings);
    Require(Thrown<RubbleException>(() => new Instance(world, bundle, settings)).Result == Result.IdTaken,
            "one id twice");
    Require(world.Advance(float.NaN) == Result.Argument, "NaN");
    Require(instance.GetChunk(16, out ChunkState _) == Result.OutOfRange, "a chunk too many");
    Require(instance.WritePoses(new PoseMatrix[18]) == Result.TooSmall, "a pose too few");
    Require(world.Receive(new byte[0]) != Result.Ok && instance.Load(file) != Result.Ok, "not a message");
    Require(world.Collide(new Contact[0]) == Result.Ok, "no contacts");
    Require(world.Collide(new Contact[2], new Outcome[1]) == Result.TooSmall, "an outcome too few");
    var elsewhere = new Instance(new World(WorldSettings.Default), bundle, settings);
    Require(world.Collide(new[] { new Contact { Instance = elsewhere } }) == Result.Argument,
            "another world's instance");
    RequireThatGlassBreaks(instance);
  }

  /// `packed` is a packed bundle with chips.
  public static void AnIntactTierOpensTheRestWhenItIsHit(string packed) {
    byte[] file = File.ReadAllBytes(packed);
    byte[] expected = null;
    foreach (string way in new[] { "whole", "by the world", "by a thread", "after Dispose" }) {
      var bundle = new Bundle(file, way == "whole" ? Tier.Whole : Tier.Intact);
      var world = new World(WorldSettings.Default);
      Settings apart = Settings.Default;
      apart.Pose.Position.X = 100;
      Instance hit = new Instance(world, bundle, Settings.Default), copy = new Instance(world, bundle, apart);
      world.Advance(0.01f).Check("Placing");
      Require(hit.Bundle.Chips.IsEmpty == (way != "whole"), way + ": it has the wrong tier");
      if (way == "by a thread") Elsewhere(() => bundle.OpenWhole());
      if (way == "after Dispose") bundle.Dispose();
      Collect();
      world.Explode(new Blast { Centre = new Float3(0, 1.5f, 0.3f), Force = 60000, Radius = 2 }).Check(way);
      bundle.Dispose();
      Collect();
      bool isHeard = false;
      while (world.NextEvent(out InstanceEvent e)) isHeard |= bundle.Clip(e) != "";
      Require(isHeard && copy.Bundle == hit.Bundle && copy.Bundle.Tier == Tier.Whole && hit.Status.Chips > 0, way);
      var saved = new byte[1 << 16];
      hit.WriteSnapshot(saved, out int _).Check("Saving");
      Require(saved.SequenceEqual(expected ?? (expected = saved)), way + ": it broke in another way");
    }
  }

  public static void LongerRowsOfALaterRubbleAreRead() {
    using (var block = new Block(24)) {
      uint[] rows = { 1, 2, 99, 3, 4, 99 };
      Buffer.BlockCopy(rows, 0, block.Bytes, (int)block.IndexOf(block.Start), 24);
      var table = new NativeTable { Rows = block.Start, Count = 2, Stride = 12 };
      uint[] read = MemoryMarshal.Cast<TagRow, uint>(new TableReader(block).Rows<TagRow>(table)).ToArray();
      Require(read.SequenceEqual(new uint[] { 1, 2, 3, 4 }), string.Join(" ", read));
    }
  }
}
