// The game of tests/runtime/demolition/demolition.c, call for call.
using System;
using System.IO;
using System.Runtime.InteropServices;
using Rubble;

sealed class Demolition {
  public const uint Steps = 320;
  const float Step = 1f / 64;
  const ulong Ground = 7;

  struct LooseBody {
    public RigidMotion Motion;
    public float Mass;  // 0 unless it is moving
  }

  readonly TextWriter output;  // null to print nothing, as printing makes garbage
  readonly Bundle bundle;
  readonly Instance host, guest, plain;
  readonly Instance[] both;
  readonly LooseBody[] bodies;
  readonly byte[] message = new byte[1 << 20];
  readonly Contact[] contacts = new Contact[1];
  readonly PoseMatrix[] poses;
  readonly uint[] indices;
  readonly RowSpan[] lists;
  readonly ChildShape[] children;
  Options options = Options.Default;

  /// A bit for each EventKind that has come.
  public int KindsSeen { get; private set; }

  public Demolition(Bundle opened, TextWriter printTo) {
    bundle = opened;
    output = printTo;
    Settings settings = Settings.Default;
    settings.Id = 0x123456789;
    settings.PeerCount = 2;
    using (var structure = new Structure(bundle)) {
      host = new Instance(structure, settings, options);
      settings.Peer = 1;
      guest = new Instance(structure, settings, options);
    }
    plain = new Instance(bundle, settings);
    both = new[] { host, plain };
    bodies = new LooseBody[bundle.Chunks.Length];
    poses = new PoseMatrix[bundle.Chunks.Length + bundle.Parts.Length];
    indices = new uint[3 * bundle.Triangles.Length];
    lists = new RowSpan[bundle.Materials.Length];
    children = new ChildShape[bundle.Colliders.Length];
  }

  static class Scratch<T> {
    public static readonly T[] One = new T[1];
  }

  static uint HashAll<T>(ReadOnlySpan<T> rows) where T : struct {
    uint sum = 2166136261;
    foreach (byte next in MemoryMarshal.AsBytes(rows)) sum = (sum ^ next) * 16777619;
    return sum;
  }

  static uint Hash<T>(T value) where T : struct {
    Scratch<T>.One[0] = value;
    return HashAll<T>(Scratch<T>.One);
  }

  void Say(string what, uint value) => output?.WriteLine($"{what} {value}");
  void Say(string what, Result result) => Say(what, (uint)result);

  void SayHash(string what, Result result, uint hash) =>
      output?.WriteLine($"{what} {(int)result} {(result == Result.Ok ? hash : 2166136261)}");

  void Follow(InstanceEvent e) {
    if (e.Type == EventKind.Clear) Array.Clear(bodies, 0, bodies.Length);
    if (e.Body >= bodies.Length) return;
    ref LooseBody body = ref bodies[e.Body];
    if (e.Type == EventKind.Remove || e.Type == EventKind.Freeze) body.Mass = 0;
    if (e.Mass.Mass > 0) body = new LooseBody { Motion = e.Motion, Mass = e.Mass.Mass };
    if (!(body.Mass > 0)) return;
    // The casts round, where C# would be free to keep a double.
    body.Motion.Velocity.X += (float)(e.Impulse.X / body.Mass);
    body.Motion.Velocity.Y += (float)(e.Impulse.Y / body.Mass);
    body.Motion.Velocity.Z += (float)(e.Impulse.Z / body.Mass);
  }

  void TakeEvents(Instance instance) {
    while (instance.NextEvent(out InstanceEvent e)) {
      string clip = bundle.Clip(e);
      int redraw = e.ChangesIndices ? 1 : 0;
      uint floats = Hash(e.Motion) + Hash(e.Mass) + Hash(e.Impulse) + Hash(e.AngularImpulse) + Hash(e.Volume);
      output?.WriteLine($"event {(int)e.Type} part {(int)e.Part} chunk {(int)e.Chunk} body {(int)e.Body} " +
                        $"sound {(int)e.Sound} '{clip}' redraw {redraw} floats {floats}");
      KindsSeen |= 1 << (int)e.Type;
      if (instance == host) Follow(e);
    }
  }

  void MoveBodies() {
    float ground = bundle.Model.BoundsMin.Y;
    for (uint id = 0; id < bodies.Length; ++id) {
      if (!(bodies[id].Mass > 0)) continue;
      ref RigidMotion motion = ref bodies[id].Motion;
      motion.Velocity.Y -= 10 * Step;
      motion.Pose.Position.X += motion.Velocity.X * Step;
      motion.Pose.Position.Y += motion.Velocity.Y * Step;
      motion.Pose.Position.Z += motion.Velocity.Z * Step;
      if (motion.Pose.Position.Y <= ground) {
        motion.Pose.Position.Y = ground;
        motion.Velocity = motion.Spin = default(Float3);
        contacts[0] = new Contact {
          Point = motion.Pose.Position, Normal = new Float3(0, 1, 0), Chunk = Bundle.None, Other = Ground
        };
        host.Touch(id, contacts);
      }
      host.Move(id, motion);
    }
  }

  void Attack(uint step) {
    uint chunk = step * 37 % (uint)bodies.Length;
    Float3 point = bundle.Chunks[(int)chunk].Body.Centre;
    var bullet = new Bullet { Chunk = chunk, Point = point, Impulse = new Float3(0, 0, -8), Energy = 3500 };
    var impact = new Impact {
      Chunk = chunk, Cause = Cause.Struck, Point = point, Impulse = new Float3(0, 0, -3000), Radius = 0.25f,
      Velocity = new Float3(0, 1, -9), Spin = new Float3(2, 0, 0)
    };
    var blast = new Blast { Centre = point, Force = 90000, Radius = 3 };
    var moved = new RigidPose(new Float3(0.5f, 0, 0), new Float4(0, 0.6f, 0, 0.8f));
    Outcome outcome;
    if (step % 8 == 1) Say("shoot", host.Shoot(bullet));
    if (step % 32 == 2) SayHash("strike", host.Strike(impact, out outcome), Hash(outcome));
    if (step % 32 == 3) Say("damage", host.Damage(chunk, 500));
    if (step == 4) SayHash("collide", plain.Collide(impact, out outcome), Hash(outcome));
    impact.Impulse.Z = -bundle.Surfaces[0].CrackImpulse;
    if (step % 32 == 0) SayHash("crack", host.Collide(impact, out outcome), Hash(outcome));
    if (step == 20) Say("load", host.SetLoad(chunk, point, new Float3(0, -600000, 0)));
    if (step % 64 == 60) Say("detonate", Instance.Detonate(both, blast));
    if (step == 100) Say("explode", host.Explode(blast));
    for (int i = 0; step == 140 && i < bodies.Length; ++i)
      if ((bundle.Chunks[i].Flags & Traits.Anchored) != 0) host.Damage((uint)i, 1e9f);
    if (step == 200) Say("wake", host.Wake(Ground));
    if (step == 210) Say("discard", host.Discard(chunk));
    if (step == 220) Say("place", host.Place(moved));
    if (step == 230) options.LifetimeScale = 0.25f;
    if (step == 230) Say("options", host.SetOptions(options));
  }

  void Look(uint step) {
    uint chunk = step % (uint)bodies.Length;
    var point = new Float3(1, 2, 3);
    SayHash("status", Result.Ok, Hash(host.Status));
    SayHash("bond", host.GetBond(step, out BondState bond), Hash(bond));
    SayHash("chunk", host.GetChunk(chunk, out ChunkState state), Hash(state));
    SayHash("find", host.FindChunk(Bundle.None, point, out Spot spot), Hash(spot));
    SayHash("closest", host.ClosestPoint(chunk, point, out spot), Hash(spot));
    SayHash("point hit", host.PointHit(chunk, point, out Hit hit), Hash(hit));
    SayHash("chunk hit", bundle.ChunkHit(chunk, 1, out hit), Hash(hit));
    SayHash("part hit", bundle.PartHit(0, step, out hit), Hash(hit));
    Say("part", bundle.FindPart(bundle.Parts[(int)step % bundle.Parts.Length].Id));
    Say("skips", host.SkipsContact(chunk, 1) ? 1u : 0u);
    Say("ignores", plain.IgnoresContact(chunk, 1) ? 1u : 0u);
  }

  void Draw() {
    SayHash("poses", host.WritePoses(poses), HashAll<PoseMatrix>(poses));
    Result result = host.WriteIndices(indices, lists);
    SayHash("lists", result, HashAll<RowSpan>(lists));
    RowSpan last = result == Result.Ok ? lists[lists.Length - 1] : default(RowSpan);
    Say("indices", HashAll<uint>(indices.AsSpan(0, (int)(last.First + last.Count))));
    result = host.WriteStandingShape(children, out int count);
    SayHash("shape", result, HashAll<ChildShape>(children.AsSpan(0, Math.Min(count, children.Length))));
  }

  void Deliver(int size) {
    ReadOnlySpan<byte> bytes = message.AsSpan(0, size);
    Say("message", HashAll(bytes));
    SayHash("header", Instance.ReadHeader(bytes, out MessageHeader header), Hash(header));
    SayHash("preview", guest.Preview(bytes, out Claim claim), Hash(claim));
    Say("receive", guest.Receive(bytes, 0.125f));
  }

  void TellGuest(uint step) {
    int size;
    while (host.WriteDamage(message.AsSpan(0, 1200), out size) == Result.Ok && size > 0) Deliver(size);
    if (step == 90 && host.WriteCorrection(message, out size) == Result.Ok) Deliver(size);
    uint cursor = 0;
    Span<byte> packet = message.AsSpan(0, 400);
    while (step == 180 && host.WritePacket(MessageKind.Snapshot, ref cursor, packet, out size) == Result.Ok && size > 0)
      Deliver(size);
  }

  public void PlayStep(uint step) {
    Say("step", step);
    MoveBodies();
    host.Advance(Step);
    guest.Advance(Step);
    Attack(step);
    TakeEvents(host);
    Instance.LimitDebris(both.AsSpan(0, 1), 120);
    TakeEvents(host);
    TellGuest(step);
    TakeEvents(guest);
    TakeEvents(plain);
    if (step % 4 == 0) Look(step);
    if (step % 64 == 0) Draw();
  }

  public void SaveAndLoad() {
    Say("measure", host.WriteSnapshot(default(Span<byte>), out int size));
    Span<byte> saved = message.AsSpan(0, size);
    SayHash("save", host.WriteSnapshot(saved, out size), HashAll<byte>(saved));
    Say("refuse", guest.Refuse(saved));
    Say("reset", host.Reset());
    TakeEvents(host);
    Say("load", host.Load(saved));
    TakeEvents(host);
  }

  public void SayTables() {
    Bundle b = bundle;
    uint[] hashes = {
      HashAll(b.Parts), HashAll(b.Tags), HashAll(b.Chunks), HashAll(b.Meshes), HashAll(b.Ranges), HashAll(b.Colliders),
      HashAll(b.HullPoints), HashAll(b.HullFaces), HashAll(b.Materials), HashAll(b.Textures), HashAll(b.Images),
      HashAll(b.ImageBytes), HashAll(b.Surfaces), HashAll(b.Sounds), HashAll(b.Bonds), HashAll(b.ChunkBonds),
      HashAll(b.Overlaps), HashAll(b.Triangles), HashAll(b.Positions), HashAll(b.Normals), HashAll(b.Tangents),
      HashAll(b.Uvs(0)), HashAll(b.Uvs(1)), HashAll(b.Colours(0)), HashAll(b.ChunkClusters),
      HashAll(b.TriangleNeighbours), HashAll(b.StandingColliders)
    };
    Say(b.Text(b.Model.Name), Hash(b.Model));
    foreach (uint hash in hashes) Say("table", hash);
    var poseIndices = new uint[b.Positions.Length];
    SayHash("pose indices", b.WritePoseIndices(poseIndices), HashAll<uint>(poseIndices));
  }
}
