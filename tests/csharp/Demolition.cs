// The game of tests/runtime/demolition/demolition.c, call for call.
using System;
using System.IO;
using System.Runtime.InteropServices;
using Rubble;

sealed class Demolition : ILevel {
  public const uint Steps = 320;
  const float Step = 1f / 64;
  const ulong FirstId = 0x123456789, Ground = 7, Ball = 8;
  const int Lower = 0, Upper = 1, Apart = 2, Pieces = 3;

  struct LooseBody {
    public RigidMotion Motion;
    public float Mass;  // 0 unless it is moving
  }

  readonly TextWriter output;  // null to print nothing, as printing makes garbage
  readonly Bundle bundle;
  readonly World host, guest;
  readonly Instance[] pieces;  // the host's
  readonly LooseBody[][] bodies = new LooseBody[Pieces][];
  readonly uint chunkCount;
  readonly byte[] message = new byte[1 << 20];
  readonly Contact[] contacts = new Contact[1];
  readonly Outcome[] outcomes = new Outcome[1];
  readonly Join[] joins = new Join[4];
  readonly Overlapped[] overlapped = new Overlapped[4];
  readonly PoseMatrix[] poses;
  readonly uint[] indices;
  readonly RowSpan[] lists;
  readonly ChildShape[] children;

  /// A bit for each EventKind that has come.
  public int KindsSeen { get; private set; }

  public Demolition(Bundle opened, TextWriter printTo) {
    bundle = opened;
    output = printTo;
    chunkCount = (uint)bundle.Chunks.Length;
    pieces = BuildLevel(host = new World(SettingsOf(0), this));
    BuildLevel(guest = new World(SettingsOf(1), this));
    for (int piece = 0; piece < Pieces; ++piece) bodies[piece] = new LooseBody[chunkCount];
    poses = new PoseMatrix[bundle.PoseCount];
    indices = new uint[3 * bundle.Triangles.Length];
    lists = new RowSpan[bundle.Materials.Length];
    children = new ChildShape[bundle.Colliders.Length];
  }

  static WorldSettings SettingsOf(uint peer) {
    WorldSettings settings = WorldSettings.Default;
    settings.MostChips = 300;
    settings.Peer = peer;
    settings.PeerCount = 2;
    return settings;
  }

  Instance[] BuildLevel(World world) {
    var placed = new Instance[Pieces];
    for (int piece = 0; piece < Pieces; ++piece) {
      Settings settings = Settings.Default;
      settings.Id = FirstId + (ulong)piece;
      if (piece == Upper) {
        settings.Pose.Position.Y = bundle.Model.BoundsMax.Y - bundle.Model.BoundsMin.Y;
        settings.Scale = new Float3(-1, 1, 1.25f);
        settings.Toughness = 0.5f;
      }
      if (piece == Apart) {
        settings.Pose.Position.X = 32;
        settings.Joins = false;
      }
      placed[piece] = new Instance(world, bundle, settings) { User = piece };
    }
    return placed;
  }

  public bool Touches(Instance instance, ReadOnlySpan<Float3> points) {
    for (uint i = 0; i < points.Length; ++i)
      if (points.At(i).Y <= bundle.Model.BoundsMin.Y) return true;
    return false;
  }

  public bool Shields(Float3 from, Float3 to) {
    float roof = bundle.Model.BoundsMax.Y + 1;
    return from.Y < roof && to.Y > roof;
  }

  public bool Stops(Float3 from, Float3 to, out RayHit hit) {
    float ground = bundle.Model.BoundsMin.Y;
    hit = new RayHit { Point = new Float3(to.X, ground, to.Z), Normal = new Float3(0, 1, 0), Other = Ground };
    return from.Y >= ground && to.Y < ground;
  }

  static class Scratch<T> {
    public static readonly T[] One = new T[1];
  }

  static uint HashAll<T>(ReadOnlySpan<T> rows) where T : struct {
    uint sum = 2166136261;
    foreach (byte next in MemoryMarshal.AsBytes(rows)) sum = (sum ^ next) * 16777619;
    return sum;
  }

  static ReadOnlySpan<byte> BytesOf<T>(T value) where T : struct {
    Scratch<T>.One[0] = value;
    return MemoryMarshal.AsBytes<T>(Scratch<T>.One.AsSpan());
  }

  static uint Hash<T>(T value) where T : struct => HashAll(BytesOf(value));

  void Say(string what, uint value) => output?.WriteLine($"{what} {value}");
  void Say(string what, Result result) => Say(what, (uint)result);

  void SayHash(string what, Result result, uint hash) =>
      output?.WriteLine($"{what} {(int)result} {(result == Result.Ok ? hash : 2166136261)}");

  Float3 PositionOf(int piece, uint chunk) {
    pieces[piece].GetChunk(chunk, out ChunkState state).Check("Finding a chunk");
    return state.Pose.Position;
  }

  static void Follow(LooseBody[] ofPiece, InstanceEvent e) {
    if (e.Type == EventKind.Clear) Array.Clear(ofPiece, 0, ofPiece.Length);
    if (e.Body >= ofPiece.Length) return;
    ref LooseBody body = ref ofPiece[e.Body];
    if (e.Type == EventKind.Remove || e.Type == EventKind.Freeze) body.Mass = 0;
    if (e.Mass.Mass > 0 && e.Type != EventKind.Chip) body = new LooseBody { Motion = e.Motion, Mass = e.Mass.Mass };
    if (!(body.Mass > 0)) return;
    // The casts round, where C# would be free to keep a double.
    body.Motion.Velocity.X += (float)(e.Impulse.X / body.Mass);
    body.Motion.Velocity.Y += (float)(e.Impulse.Y / body.Mass);
    body.Motion.Velocity.Z += (float)(e.Impulse.Z / body.Mass);
  }

  void TakeEvents(World world) {
    while (world.NextEvent(out InstanceEvent e)) {
      int piece = (int)world[e.Instance].User, redraw = e.ChangesIndices ? 1 : 0;
      string clip = bundle.Clip(e);
      uint floats = Hash(e.Motion) + Hash(e.Mass) + Hash(e.Impulse) + Hash(e.AngularImpulse) +
                    Hash(new Float3(e.Loudness, e.Lost, e.Seconds)) +
                    Hash(new Float2 { X = e.Size, Y = e.Rests ? e.Chip : 0 });
      output?.WriteLine(
          $"event {(int)e.Type} piece {piece} part {(int)e.Part} chunk {(int)e.Chunk} body {(int)e.Body} " +
          $"flags {(int)e.BodyFlags} material {(int)e.Material} sound {(int)e.Sound} '{clip}' " +
          $"redraw {redraw} floats {floats}");
      KindsSeen |= 1 << (int)e.Type;
      if (world == host) Follow(bodies[piece], e);
    }
  }

  Contact ContactWith(ulong other, int piece, uint chunk, Float3 point) =>
      new Contact { Instance = pieces[piece], Chunk = chunk, OtherChunk = Bundle.None, Point = point, Other = other };

  void MoveBodies(int piece) {
    float ground = bundle.Model.BoundsMin.Y;
    for (uint id = 0; id < chunkCount; ++id) {
      if (!(bodies[piece][id].Mass > 0)) continue;
      ref RigidMotion motion = ref bodies[piece][id].Motion;
      motion.Velocity.Y -= 10 * Step;
      motion.Pose.Position.X += motion.Velocity.X * Step;
      motion.Pose.Position.Y += motion.Velocity.Y * Step;
      motion.Pose.Position.Z += motion.Velocity.Z * Step;
      if (motion.Pose.Position.Y <= ground) {
        motion.Pose.Position.Y = ground;
        contacts[0] = ContactWith(Ground, piece, id, motion.Pose.Position);
        contacts[0].Normal.Y = 1;
        contacts[0].Speed = -motion.Velocity.Y;
        motion.Velocity = motion.Spin = default(Float3);
        host.Collide(contacts);
      }
      pieces[piece].Move(id, motion);
    }
  }

  void ThrowBall(int piece, uint chunk, float mass, float speed) {
    Contact contact = ContactWith(Ball, piece, chunk, PositionOf(piece, chunk));
    contact.Normal.Z = -1;
    contact.Speed = speed;
    contact.OtherMass = mass;
    contact.OtherBox.Pose = new RigidPose(contact.Point, new Float4(0, 0, 0, 1));
    contact.OtherBox.HalfExtents = new Float3(0.25f, 0.25f, 0.25f);
    contacts[0] = contact;
    SayHash("collide", host.Collide(contacts, outcomes), Hash(outcomes[0]));
  }

  void Attack(uint step) {
    uint chunk = step * 37 % chunkCount;
    int piece = (int)(step / 8 % Pieces);
    Instance target = pieces[piece];
    Float3 point = PositionOf(piece, chunk);
    var bullet = new Bullet { Chunk = chunk, Point = point, Impulse = new Float3(0, 0, -8), Energy = 3500 };
    var blast = new Blast { Centre = point, Force = 90000, Radius = 3, Instance = step == 100 ? target : null };
    if (step % 8 == 1) Say("shoot", target.Shoot(bullet));
    if (step % 32 == 2) ThrowBall(piece, chunk, 1000, 16);
    if (step % 32 == 3) Say("damage", target.Damage(chunk, 500));
    if (step % 32 == 20) ThrowBall(piece, chunk, 64, 6);
    if (step == 20) Say("load", target.SetLoad(chunk, point, new Float3(0, -600000, 0)));
    if (step % 64 == 60 || step == 100) Say("explode", host.Explode(blast));
    for (uint i = 0; step == 140 && i < chunkCount; ++i)
      if ((bundle.Chunks.At(i).Flags & Traits.Anchored) != 0) pieces[Lower].Damage(i, 1e9f);
    if (step == 210) Say("discard", target.Discard(chunk));
  }

  void ChangeLevel(uint step) {
    var carried = new RigidMotion {
      Pose = new RigidPose(new Float3(64, 0, 0), new Float4(0, 0.6f, 0, 0.8f)), Velocity = new Float3(4, 0, 0),
      Spin = new Float3(0, 0.5f, 0)
    };
    WorldSettings budget = SettingsOf(0);
    budget.MostDebris = budget.MostChips = 120;
    Settings brief = Settings.Default;
    brief.LifetimeScale = 0.25f;
    brief.Joins = false;
    if (step == 180) Say("world settings", host.SetSettings(budget));
    if (step == 200) Say("wake", host.Wake(Ground));
    if (step == 220) Say("place", pieces[Apart].Place(carried));
    if (step == 230) Say("settings", pieces[Apart].SetSettings(brief));
  }

  void LookAtJoins(Instance instance, uint chunk) {
    int count = instance.ListJoins(joins);
    Say("joins", (uint)count);
    for (int i = 0; i < Math.Min(count, joins.Length); ++i) {
      Join join = joins[i];
      output?.WriteLine($"join {host[join.OtherInstance].User} {(int)join.Chunk} {(int)join.OtherChunk} " +
                        $"{(join.Holds ? 1 : 0)} {Hash(join.Centre) + Hash(join.Area)}");
    }
    count = instance.ListOverlaps(chunk, overlapped);
    for (int i = 0; i < Math.Min(count, overlapped.Length); ++i)
      output?.WriteLine($"overlap {host[overlapped[i].Instance].User} {(int)overlapped[i].Body}");
    Say("ignores", instance.IgnoresContact(chunk, pieces[Lower], 1) ? 1u : 0u);
  }

  void Look(uint step) {
    const int StatusBytes = 28;  // Those before Status.Bytes, which depends on the size of a pointer.
    Instance instance = pieces[step % Pieces];
    uint chunk = step % chunkCount, part = step % (uint)bundle.Parts.Length;
    var point = new Float3(1, 2, 3);
    SayHash("status", Result.Ok, HashAll(BytesOf(instance.Status).Slice(0, StatusBytes)));
    SayHash("world", Result.Ok, HashAll(BytesOf(host.Status).Slice(0, StatusBytes)));
    SayHash("bond", instance.GetBond(step, out BondState bond), Hash(bond));
    SayHash("chunk", instance.GetChunk(chunk, out ChunkState state), Hash(state));
    SayHash("find", instance.FindChunk(Bundle.None, point, out Spot spot), Hash(spot));
    SayHash("closest", instance.ClosestPoint(chunk, point, out spot), Hash(spot));
    SayHash("point hit", instance.PointHit(chunk, point, out Hit hit), Hash(hit));
    SayHash("chunk hit", bundle.ChunkHit(chunk, 1, out hit), Hash(hit));
    SayHash("part hit", bundle.PartHit(0, step, out hit), Hash(hit));
    Say("part", bundle.FindPart(bundle.Parts.At(part).Id));
    Say("part colliders", bundle.PartColliders(part).Count);
    LookAtJoins(instance, chunk);
  }

  void Draw(Instance instance) {
    SayHash("poses", instance.WritePoses(poses), HashAll<PoseMatrix>(poses));
    Result result = instance.WriteIndices(indices, lists);
    SayHash("lists", result, HashAll<RowSpan>(lists));
    RowSpan last = result == Result.Ok ? lists[lists.Length - 1] : default(RowSpan);
    Say("indices", HashAll<uint>(indices.AsSpan(0, (int)(last.First + last.Count))));
    result = instance.WriteStandingShape(Bundle.None, children, out int count);
    SayHash("shape", result, HashAll<ChildShape>(children.AsSpan(0, Math.Min(count, children.Length))));
    result = instance.WriteStandingShape(0, children, out count);
    SayHash("chunk shape", result, HashAll<ChildShape>(children.AsSpan(0, count)));
  }

  void Deliver(int size) {
    const int ClaimBytes = 52;  // Those after Claim.Instance, and before any padding.
    ReadOnlySpan<byte> bytes = message.AsSpan(0, size);
    Say("message", HashAll(bytes));
    SayHash("header", World.ReadHeader(bytes, out MessageHeader header), Hash(header));
    SayHash("preview", guest.Preview(bytes, out Claim claim), HashAll(BytesOf(claim).Slice(IntPtr.Size, ClaimBytes)));
    Say("receive", guest.Receive(bytes, 0.125f));
  }

  void DeliverPackets(MessageKind type, int capacity) {
    foreach (Instance piece in pieces) {
      uint cursor = 0;
      int size;
      while (piece.WritePacket(type, ref cursor, message.AsSpan(0, capacity), out size) == Result.Ok && size > 0)
        Deliver(size);
    }
  }

  void TellGuest(uint step) {
    int size;
    while (host.WriteDamage(message.AsSpan(0, 1200), out size) == Result.Ok && size > 0) Deliver(size);
    if (step == 90) DeliverPackets(MessageKind.Correction, message.Length);
    if (step == 180) DeliverPackets(MessageKind.Snapshot, 400);
  }

  public void PlayStep(uint step) {
    Say("step", step);
    for (int piece = 0; piece < Pieces; ++piece) MoveBodies(piece);
    host.Advance(Step);
    guest.Advance(Step);
    Attack(step);
    ChangeLevel(step);
    TakeEvents(host);
    TellGuest(step);
    TakeEvents(guest);
    if (step % 4 == 0) Look(step);
    if (step % 64 == 0) Draw(pieces[step % Pieces]);
    if (step % 64 == 63) Program.Require(host.Check() == null && guest.Check() == null, "a world is unsound");
  }

  /// Saves and loads each piece, and takes the lowest away.
  public void Finish() {
    foreach (Instance piece in pieces) {
      Say("measure", piece.WriteSnapshot(default(Span<byte>), out int size));
      Span<byte> saved = message.AsSpan(0, size);
      SayHash("save", piece.WriteSnapshot(saved, out size), HashAll<byte>(saved));
      Say("refuse", guest.Refuse(saved));
      Say("reset", piece.Reset());
      TakeEvents(host);
      Say("load", piece.Load(saved));
      TakeEvents(host);
    }
    pieces[Lower].Dispose();
    Say("advance", host.Advance(Step));
    TakeEvents(host);
  }

  uint HashSection(Section section) =>
      HashAll(bundle.Reader.Rows<RowSpan>(Native.rubble_get_section(bundle.Handle, section)));

  public void SayTables() {
    Bundle b = bundle;
    uint[] hashes = {
      HashAll(b.Parts), HashAll(b.Tags), HashAll(b.Chunks), HashAll(b.Meshes), HashAll(b.Ranges), HashAll(b.Colliders),
      HashAll(b.HullPoints), HashAll(b.HullFaces), HashAll(b.Materials), HashAll(b.Textures), HashAll(b.Images),
      HashAll(b.ImageBytes), HashAll(b.Surfaces), HashAll(b.Sounds), HashAll(b.Bonds), HashAll(b.ChunkBonds),
      HashAll(b.Overlaps), HashAll(b.Triangles), HashAll(b.Positions), HashAll(b.Normals), HashAll(b.Tangents),
      HashAll(b.Uvs(0)), HashAll(b.Uvs(1)), HashAll(b.Colours(0)), HashAll(b.Chips), HashAll(b.ChunkChips),
      HashAll(b.ChipLinks), HashAll(b.TriangleChips), HashAll(b.ChunkClusters),
      HashAll(b.TriangleNeighbours), HashSection(Section.StandingColliders), HashSection(Section.PartColliders)
    };
    Say(b.Text(b.Model.Name), Hash(b.Model));
    foreach (uint hash in hashes) Say("table", hash);
    var poseIndices = new uint[b.Positions.Length];
    SayHash("pose indices", b.WritePoseIndices(poseIndices), HashAll<uint>(poseIndices));
  }
}
