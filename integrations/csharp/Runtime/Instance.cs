// SPDX-License-Identifier: MIT
using System;
using System.Runtime.InteropServices;

namespace Rubble {
  /// <summary>
  /// One copy of a bundle in a level, for one thread at a time. Each method is the C call of that name, and makes no
  /// garbage. After Dispose, each throws ObjectDisposedException.
  /// </summary>
  public sealed partial class Instance : IDisposable {
    /// <summary>A body is a rigid set of chunks, named by the lowest. This one is all that stands in place.</summary>
    public const uint Standing = 0xfffffffe;
    const string Creating = "Cannot create an instance with these settings and options";

    readonly Block block;
    readonly IntPtr structureAddress;

    /// <summary>With holes, loads, landings and a debris budget, as far as `options` has them.</summary>
    public Instance(Structure structure, Settings settings, Options options)
        : this(structure?.Bundle ?? throw new ArgumentNullException(nameof(structure)), structure.Handle, settings,
               options) {}

    /// <summary>For options with neither Features.Loads nor Features.Landings.</summary>
    public Instance(Bundle bundle, Settings settings, Options options) : this(bundle, null, settings, options) {}

    /// <summary>Without options: it gives no event from EventKind.Escape on.</summary>
    public Instance(Bundle bundle, Settings settings) {
      Bundle = bundle ?? throw new ArgumentNullException(nameof(bundle));
      UIntPtr size = Native.rubble_instance_size(bundle.Handle, ref settings);
      block = new Block(size.ToUInt64(), bundle.Handle);
      Result result = Native.rubble_create(out IntPtr created, bundle.Handle, ref settings, block.Start, size);
      block.Adopt(result, created, Creating);
    }

    Instance(Bundle bundle, Block structure, Settings settings, Options options) {
      Bundle = bundle ?? throw new ArgumentNullException(nameof(bundle));
      if (structure == null && (options.Features & (Features.Loads | Features.Landings)) != 0)
        throw new RubbleException(Result.Argument, "Loads and landings need an instance made from a Structure");
      // The runtime reads the structure while it measures, so that is held from the start. It holds the bundle.
      Block source = structure ?? bundle.Handle;
      using (new Block(0, source)) {
        structureAddress = structure?.DangerousGetHandle() ?? IntPtr.Zero;
        options = options.With(structureAddress);
        UIntPtr size = Native.rubble_instance_size_with(bundle.Memory, ref settings, ref options);
        block = new Block(size.ToUInt64(), source);
        Result result =
            Native.rubble_create_with(out IntPtr created, bundle.Memory, ref settings, ref options, block.Start, size);
        block.Adopt(result, created, Creating);
      }
    }

    public Bundle Bundle { get; }

    public void Dispose() => block.Dispose();

    /// <summary>Respawns the object, for other peers too.</summary>
    public Result Reset() => Native.rubble_reset(block);

    /// <summary>Changes any option but Scale.</summary>
    public Result SetOptions(Options options) {
      options = options.With(structureAddress);
      return Native.rubble_set_options(block, ref options);
    }

    /// <summary>Moves the origin of model space. The game moves what stands.</summary>
    public Result Place(RigidPose pose) => Native.rubble_place(block, ref pose);

    /// <summary>Call once after each step of the engine.</summary>
    public Result Advance(float seconds) => Native.rubble_advance(block, seconds);

    /// <summary>False when there is none left. None is lost however long they wait.</summary>
    public bool NextEvent(out InstanceEvent told) {
      told = default(InstanceEvent);
      return Native.rubble_next_event(block, ref told) != 0;
    }

    // Damage

    public Result Shoot(Bullet bullet) => Native.rubble_shoot(block, ref bullet);

    public Result Explode(Blast blast) => Native.rubble_explode(block, ref blast);

    /// <summary>As Explode on each, but standing chunks that outlast the blast shield what is behind them.</summary>
    public static Result Detonate(ReadOnlySpan<Instance> instances, Blast blast) {
      using (var held = HeldInstances.Hold(instances))
        return Native.rubble_detonate(ref held.List[0], held.Count, ref blast);
    }

    public Result Collide(Impact impact, out Outcome outcome) {
      outcome = default(Outcome);
      return Native.rubble_collide(block, ref impact, ref outcome);
    }

    /// <summary>As Collide, but the damage reaches as far as the impact is hard.</summary>
    public Result Strike(Impact impact, out Outcome outcome) {
      outcome = default(Outcome);
      return Native.rubble_strike(block, ref impact, ref outcome);
    }

    /// <summary>Takes joules of health, with no push.</summary>
    public Result Damage(uint chunk, float energy) => Native.rubble_damage(block, chunk, energy);

    /// <summary>Sets a lasting force, in newtons, on a standing chunk. Zero takes it off.</summary>
    public Result SetLoad(uint chunk, Float3 point, Float3 force) => Native.rubble_set_load(block, chunk, point, force);

    // Bodies. One that has split since its event gives Result.OutOfRange, which does no harm.

    /// <summary>Tells where the engine has moved a body. Call it each step.</summary>
    public Result Move(uint body, RigidMotion motion) => Native.rubble_move(block, body, ref motion);

    /// <summary>Tells all that a body touches in this step. Debris that these contacts hold up freezes.</summary>
    public Result Touch(uint body, ReadOnlySpan<Contact> contacts) =>
        Native.rubble_touch(block, body, ref MemoryMarshal.GetReference(contacts), (uint)contacts.Length);

    /// <summary>Tells that something of the game's has gone or begun to move. Debris that rests on it wakes.</summary>
    public Result Wake(ulong other) => Native.rubble_wake(block, other);

    public Result Discard(uint body) => Native.rubble_discard(block, body);

    /// <summary>Discards the smallest and oldest debris. Take the instances' events before and after.</summary>
    public static Result LimitDebris(ReadOnlySpan<Instance> instances, uint mostBodies) {
      using (var held = HeldInstances.Hold(instances))
        return Native.rubble_limit_debris(ref held.List[0], held.Count, mostBodies);
    }

    /// <summary>Whether to drop a contact. Any number of threads may ask between other calls.</summary>
    public bool SkipsContact(uint chunk, uint other) => Native.rubble_skips_contact(block, chunk, other) != 0;

    /// <summary>In place of SkipsContact for an instance without options. Ask each step.</summary>
    public bool IgnoresContact(uint chunk, uint other) => Native.rubble_ignores_contact(block, chunk, other) != 0;

    internal Block Handle => block;
  }
}
