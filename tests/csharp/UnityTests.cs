// Plays the package's components against the stand-ins. `wall` is test_assets/wall.glb, 4 x 3 x 0.3 m, in 60 chunks.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Rubble;
using UnityEngine;
using static Program;
using Object = UnityEngine.Object;

static class UnityTests {
  static readonly Vector3 Up = new Vector3(0, 1, 0), Forward = new Vector3(0, 0, 1);

  static Destructible Place(string path, Vector3 at = default(Vector3)) {
    var placed = new GameObject("Placed").AddComponent<Destructible>();
    placed.file = Object.All<TextAsset>().FirstOrDefault() ?? new TextAsset { bytes = File.ReadAllBytes(path) };
    placed.transform.localPosition = at;
    return placed;
  }

  static BoxCollider AddBox(Vector3 centre, Vector3 size) {
    var box = new GameObject("Box").AddComponent<BoxCollider>();
    box.transform.localPosition = centre;
    box.size = size;
    return box;
  }

  static BoxCollider AddFloor() => AddBox(Up * -5, new Vector3(400, 10, 400));

  static void Run(float seconds) {
    for (int step = 0; step < Math.Max(1, seconds / Time.fixedDeltaTime); ++step) Physics.Step();
    Require(DestructibleWorld.Current.World.Check() == null, DestructibleWorld.Current.World.Check());
  }

  static MeshCollider[] CollidersOf(Destructible placed) =>
      Object.All<MeshCollider>().Where(shape => Destructible.Of(shape) == placed).ToArray();
  static Rigidbody[] BodiesOf(Destructible placed) =>
      CollidersOf(placed).Select(shape => shape.attachedRigidbody).Where(body => body != null).Distinct().ToArray();
  static Bounds BoundsOf(Destructible placed) =>
      Bounds.Round(CollidersOf(placed).SelectMany(shape => shape.bounds.Corners()));

  static void RequireNear(Vector3 value, Vector3 wanted, float tolerance, string what) =>
      Require((value - wanted).magnitude <= tolerance, $"{what} is {value}, and not {wanted}");

  static float VolumeOf(Mesh mesh) {
    int[] corners = mesh.triangles;
    float volume = 0;
    for (int i = 0; i < corners.Length; i += 3) {
      Vector3 a = mesh.vertices[corners[i]], b = mesh.vertices[corners[i + 1]], c = mesh.vertices[corners[i + 2]];
      volume += Vector3.Dot(a, Vector3.Cross(b, c)) / 6;
    }
    return volume;
  }

  static void RequireThatEveryMeshFacesOut() =>
      Require(Object.All<Mesh>().All(mesh => VolumeOf(mesh) > 0), "a mesh is inside out");

  public static void UnityMeshesFaceOutAndHaveTangents(string wall) {
    Destructible placed = Place(wall);
    placed.Instance.Damage(30, float.PositiveInfinity);
    Run(0);
    RequireThatEveryMeshFacesOut();
    int agree = 0, all = 0;
    foreach (Mesh mesh in Object.All<MeshFilter>().Select(filter => filter.sharedMesh)) {
      int[] corners = mesh.triangles;
      for (int i = 0; i < corners.Length; i += 3, ++all) {
        // Unity's tangent runs along U, and its cross product with the normal, times W, along V.
        int a = corners[i], b = corners[i + 1], c = corners[i + 2];
        Vector2[] uv = mesh.Uvs[0];
        Vector3 ab = mesh.vertices[b] - mesh.vertices[a], ac = mesh.vertices[c] - mesh.vertices[a];
        float u1 = uv[b].x - uv[a].x, v1 = uv[b].y - uv[a].y, u2 = uv[c].x - uv[a].x, v2 = uv[c].y - uv[a].y;
        float sign = Math.Sign(u1 * v2 - u2 * v1);
        var tangent = new Vector3(mesh.tangents[a].x, mesh.tangents[a].y, mesh.tangents[a].z);
        Vector3 bitangent = Vector3.Cross(mesh.normals[a], tangent) * mesh.tangents[a].w;
        if (Vector3.Dot(tangent, (ab * v2 - ac * v1) * sign) > 0 &&
            Vector3.Dot(bitangent, (ac * u1 - ab * u2) * sign) > 0)
          ++agree;
      }
    }
    Require(all > 500 && agree > 0.98 * all, $"the tangents of {agree} of {all} triangles follow their UVs");
  }

  public static void UnityMeshesHaveTheirColours(string house) {
    Destructible placed = Place(house);
    Bundle bundle = placed.Instance.Bundle;
    placed.materials = Enumerable.Range(0, bundle.Materials.Length).Select(row => new Material()).ToArray();
    placed.Instance.Damage(0, float.PositiveInfinity);
    Run(0);
    RequireThatEveryMeshFacesOut();
    Require(Object.All<MeshRenderer>().All(shown => shown.sharedMaterials.All(placed.materials.Contains)), "materials");
    Color[] shownColours = Object.All<Mesh>().SelectMany(mesh => mesh.colors ?? new Color[0]).ToArray();
    Float4[] baked = bundle.Colours(0).ToArray();
    Require(shownColours.Length > 0 && shownColours.All(c => baked.Contains(new Float4(c.r, c.g, c.b, c.a))),
            "colours");
  }

  public static void UnityChunksLeaveTheirHoleAndLandOnTheFloor(string wall) {
    BoxCollider floor = AddFloor();
    Destructible placed = Place(wall);
    var clips = new List<string>();
    placed.Sounded += (clip, place, loudness) => clips.Add(clip);
    placed.Shoot(new Vector3(1, 1.5f, -0.15f), Forward * 8, 1e6f);
    Run(0);
    Rigidbody body = BodiesOf(placed).Single();
    RequireNear(body.position, new Vector3(1, 1.5f, 0), 0.5f, "the chunk");
    Collider chunk = body.gameObject.GetComponentsInChildren<Collider>()[0];
    Collider neighbour = placed.gameObject.GetComponentsInChildren<Collider>()
                             .OrderBy(shape => (shape.bounds.center - body.position).magnitude).First();
    Require(!Physics.Offer(chunk, neighbour, out ModifiableContactPair _), "its hole holds it");
    Run(2);
    Require(body.isKinematic && Math.Abs(chunk.bounds.min.y) < 0.02f,
            $"it is at {body.position}, and not frozen on the floor");
    Require(clips.Contains("concrete_break") && clips.Contains("concrete_impact"), string.Join(" ", clips));
    DestructibleWorld.Current.Wake(floor);
    Object.Destroy(floor.gameObject);
    Run(1);
    Require(body.position.y < -2, "it floats where the floor was");
  }

  static float ShownVolume() => Object.All<MeshFilter>().Sum(shown => Math.Abs(VolumeOf(shown.sharedMesh)));

  public static void UnityBulletsKnockOutChips(string wall) {
    AddFloor();
    Destructible placed = Place(wall);
    placed.transform.localScale = new Vector3(-1, 1, 1);
    float knockedOut = 0;
    placed.Chipped += (chunk, place, volume) => {
      RequireNear(place, new Vector3(1, 1.5f, 0), 0.3f, "the chips");
      knockedOut += volume;
    };
    placed.Shoot(new Vector3(1, 1.5f, -0.15f), Forward * 8, 3500);
    Run(0);
    Mesh loose = Object.All<MeshFilter>().Single(shown => shown.name.EndsWith("chips")).sharedMesh;
    Require(knockedOut > 0 && BodiesOf(placed).Length == 0, "it knocked out no chip, or a chunk");
    Require(Math.Abs(VolumeOf(loose) / knockedOut - 1) < 0.02, $"{VolumeOf(loose)} of {knockedOut} cubic metres fly");
    Require(Math.Abs(ShownVolume() - 3.6f) < knockedOut / 4, $"{ShownVolume()} cubic metres are shown");
    var children = new ChildShape[placed.Instance.Bundle.Colliders.Length];
    for (int shot = 0; shot < 3; ++shot) {
      placed.Instance.WriteStandingShape(Bundle.None, children, out int count);
      Require(count > 60 && CollidersOf(placed).Length == count, "it does not collide as its chips");
      placed.Shoot(new Vector3(1 + 0.05f * shot, 1.55f, -0.15f), Forward * 8, 3500);
      Run(0);
    }
    Run(2);
    Require(loose.bounds.min.y > -0.1f && loose.bounds.min.y < 0.02f, $"the lowest chip is at {loose.bounds.min}");
    placed.Instance.Reset();
    Run(0);
    Require(loose == null && Object.All<MeshFilter>().Length == 1, "chips outlast a reset");
  }

  public static void UnityScaleStretchesAndMirrors(string wall) {
    Physics.gravity = Vector3.zero;
    Destructible placed = Place(wall, new Vector3(10, 0, 0));
    placed.transform.localScale = new Vector3(-2, 1.5f, 1);
    placed.transform.localRotation = Quaternion.AngleAxis(90, Up);
    placed.Instance.Damage(0, 1e9f);
    Run(0);
    RequireNear(BoundsOf(placed).size, new Vector3(0.3f, 4.5f, 8), 0.05f, "its size");
    Vector3[] before = Object.All<MeshFilter>()
                           .Select(shown => shown.transform.TransformPoint(shown.sharedMesh.vertices[0]))
                           .ToArray();
    for (uint chunk = 1; chunk < 60; ++chunk) placed.Instance.Damage(chunk, 1e9f);
    Run(0);
    Require(BodiesOf(placed).Length == 60 && Object.All<MeshFilter>().Length == 60, "not every chunk is a body");
    foreach (MeshFilter shown in Object.All<MeshFilter>()) {
      Vector3 corner = shown.transform.TransformPoint(shown.sharedMesh.vertices[0]);
      Require(before.Any(stood => (stood - corner).magnitude < 0.05f), $"a chunk jumped to {corner}");
    }
    float mass = BodiesOf(placed).Sum(body => body.mass);
    Require(Math.Abs(mass / (3 * 3.6f * 2400) - 1) < 0.01, $"it weighs {mass} kg");
  }

  public static void UnityPiecesHoldEachOtherUp(string wall) {
    AddFloor();
    Destructible upper = Place(wall, Up * 3), lower = Place(wall);
    Run(1);
    Require(upper.Instance.Status.Standing == 60 && upper.Instance.ListJoins(new Join[0]) > 0, "it is not joined");
    Require(Object.All<Mesh>().Length == 1, "the two do not share their mesh");
    Object.Destroy(lower.gameObject);
    Run(2);
    Require(upper.Instance.Status.Standing == 0 && BoundsOf(upper).center.y < 2, "it hangs in the air");
    Object.Destroy(DestructibleWorld.Current.gameObject);  // A game that quits may end them in this order.
    Object.Destroy(upper.gameObject);
    Object.EndFrame();
    Require(Object.All<Mesh>().Length == 0 && Object.All<Rigidbody>().Length == 0, "something is left");
  }

  public static void UnityLevelHoldsAndShields(string wall) {
    AddBox(new Vector3(2.5f, 1.5f, 0), new Vector3(1, 3, 1));
    BoxCollider shield = AddBox(new Vector3(0, 1.5f, -0.6f), new Vector3(8, 8, 0.1f));
    Destructible placed = Place(wall);
    Run(0);
    int anchors = 0;
    for (uint chunk = 0; chunk < 60; ++chunk) {
      placed.Instance.GetChunk(chunk, out ChunkState state);
      Require(!state.IsAnchor || Axes.ToUnity(state.Pose.Position).x > 1, $"chunk {chunk} is an anchor");
      if (state.IsAnchor) ++anchors;
    }
    Require(anchors > 2, "the pillar does not hold it");
    DestructibleWorld.Current.Explode(new Vector3(0, 1.5f, -1), 100000, 3);
    Require(placed.Instance.Status.Standing == 60, "the blast passed through the level");
    shield.isTrigger = true;
    placed.Explode(new Vector3(0, 1.5f, -1), 100000, 3);
    Require(placed.Instance.Status.Standing < 60, "a trigger shields it");
  }

  public static void UnityTankDrivesThrough(string wall) {
    AddFloor();
    Destructible placed = Place(wall);
    Rigidbody tank = AddBox(new Vector3(0, 1.1f, -3), new Vector3(2, 2, 4)).gameObject.AddComponent<Rigidbody>();
    tank.useGravity = false;
    tank.mass = 50000;
    tank.velocity = Forward * 1;
    Run(1.5f);
    Require(tank.position.z < -2 && placed.Instance.Status.Standing > 55, "parking broke it down");
    tank.position = new Vector3(0, 1.1f, -3);
    tank.velocity = Forward * 10;
    Run(0.3f);
    Require(tank.position.z > -0.6f && tank.velocity.z > 8, $"it is at {tank.position}, at {tank.velocity} m/s");
    Require(BodiesOf(placed).Length > 15, "it made no hole");
  }

  public static void UnityShardsKeepTheirCarriersVelocity(string wall) {
    Destructible placed = Place(wall);
    for (int step = 0; step < 10; ++step) {
      placed.transform.localPosition += new Vector3(20 * Time.fixedDeltaTime, 0, 0);
      if (step == 9) placed.Shoot(placed.transform.position + Up * 2, Forward * 8, 1e6f);
      Run(0);
    }
    Require(Math.Abs(BodiesOf(placed).Single().velocity.x - 20) < 2,
            $"it flies at {BodiesOf(placed).Single().velocity}");
  }

  public static void UnityBodiesMoveAsTheOwnerSays(string wall) {
    DestructibleWorld.Current.peer = 1;
    DestructibleWorld.Current.peerCount = 2;
    Physics.gravity = Vector3.zero;
    Destructible placed = Place(wall);
    WorldSettings settings = WorldSettings.Default;
    settings.PeerCount = 2;
    var theirs = new Instance(new World(settings), placed.Instance.Bundle, Settings.Default);
    uint largest =
        (uint)Enumerable.Range(0, 60).OrderBy(chunk => theirs.Bundle.Chunks.At((uint)chunk).Body.Volume).Last();
    theirs.Damage(largest, float.PositiveInfinity);
    var message = new byte[1 << 16];
    foreach (float x in new[] { 2f, 5f }) {  // The first makes the body, and the second moves it.
      while (theirs.World.NextEvent(out InstanceEvent _)) {}
      theirs.Move(largest, new RigidMotion { Pose = new RigidPose(new Float3(x, 1, 7), new Float4(0, 0, 0, 1)) });
      theirs.WriteSnapshot(message, out int size).Check("Writing");
      placed.Instance.World.Receive(message.AsSpan(0, size)).Check("Receiving");
      Run(0.1f);
      RequireNear(BodiesOf(placed).Single().position, new Vector3(-x, 1, 7), 0.05f, "the owner's chunk");
    }
  }

  public static void UnityDebrisShrinksAndGoes(string wall) {
    AddFloor();
    Destructible placed = Place(wall);
    placed.transform.localScale = Vector3.one * 0.2f;
    placed.lifetimeScale = 0.1f;
    placed.Shoot(Up * 0.3f, Forward, 1e6f);
    Run(0);
    Rigidbody body = BodiesOf(placed).Single();
    float least = 1;
    for (int step = 0; step < 500 && body != null; ++step) {
      least = body.transform.localScale.x;
      Run(0);
    }
    Require(body == null && least < 0.2f, $"it was last seen at {least} of its size");
  }

  public static void UnityBadPlacementIsLoggedAndTheRestPlaysOn(string wall) {
    Place(wall).transform.localScale = Vector3.zero;
    Place(wall).file = null;
    Destructible sound = Place(wall);
    Run(0.1f);
    Require(Debug.Logged.Count == 2 && Debug.Logged[1].Message.Contains("no File"), string.Join("\n", Debug.Logged));
    Require(CollidersOf(sound).Length == 1, "the sound one is missing");
  }

  public static void UnityPropIsOneMeshUntilItBreaks(string crate) {
    AddFloor();
    Destructible placed = Place(crate, Up * 0.02f);
    Run(0.5f);
    Require(BodiesOf(placed).Length == 1 && Object.All<MeshRenderer>().Length == 1, "it is not one body with one mesh");
    RequireNear(BoundsOf(placed).center, Up * 0.3f, 0.02f, "its middle");
    placed.Explode(Up * 0.3f, 1e6f, 3);
    Run(0);
    int chunks = placed.Instance.Bundle.Chunks.Length;
    Require(BodiesOf(placed).Length == chunks && Object.All<MeshRenderer>().Length == chunks, "it is not in chunks");
  }
}
