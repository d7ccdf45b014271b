// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Rubble.Axes;

namespace Rubble {
  /// <summary>
  /// One placed bundle. What stands is made of its children. Each loose body is a Rigidbody at the top of the scene, so
  /// that it is neither sheared nor carried by this transform. Disabling it takes it out of the level.
  /// </summary>
  public class Destructible : MonoBehaviour {
    public TextAsset file;
    [Tooltip("One for each material of the bundle, in the order that `rubble inspect` lists them")]
    public Material[] materials = new Material[0];
    [Tooltip("Held by the destructibles and static colliders that it touches. Off, by its baked anchors")]
    public bool joins = true;
    public float toughness = 1, sturdiness = 1, lifetimeScale = 1;
    [Tooltip("For network play: the same on every peer. -1 takes the next that is free")]
    public long id = -1;

    /// <summary>The clip, its place and its loudness.</summary>
    public event Action<string, Vector3, float> Sounded;

    /// <summary>A chunk has lost chips or shattered: the chunk, the middle of the chips and their volume.</summary>
    public event Action<uint, Vector3, float> Chipped;

    /// <summary>The Rigidbody that has smashed through in this step, and that its shards must not stop.</summary>
    internal int Striker;
    DestructibleWorld level;
    SharedModel model;
    Instance instance;
    Vector3 scale, position;
    Quaternion rotation;
    bool isCarried;
    LooseChips looseChips;
    readonly HashSet<uint> lostChips = new HashSet<uint>();
    ChildShape[] children = new ChildShape[0];
    readonly Dictionary<uint, GameObject> parts = new Dictionary<uint, GameObject>();
    readonly Dictionary<uint, GameObject> chunks = new Dictionary<uint, GameObject>();  // those that stand
    readonly Dictionary<uint, MeshFilter> shown = new Dictionary<uint, MeshFilter>();   // by chunk, standing or not
    readonly Dictionary<uint, Mesh> chipped = new Dictionary<uint, Mesh>();             // by chunk
    readonly Dictionary<uint, Rigidbody> bodies = new Dictionary<uint, Rigidbody>();

    /// <summary>The one that a collider belongs to, standing or loose, or null.</summary>
    public static Destructible Of(Collider collider) => DestructibleWorld.Current.Contacts.PieceOf(collider)?.Owner;

    /// <summary>Made in the first physics step or at first use, so a script can set its fields first.</summary>
    public Instance Instance => instance ?? Create();

    public void Shoot(Vector3 point, Vector3 impulse, float joules) => Instance.Shoot(new Bullet {
      Chunk = Bundle.None, Point = ToRubble(point), Impulse = ToRubble(impulse), Energy = joules
    });

    /// <summary>A blast that only this one feels. DestructibleWorld.Explode reaches all.</summary>
    public void Explode(Vector3 centre, float newtons, float radius) => Instance.World.Explode(new Blast {
      Centre = ToRubble(centre), Force = newtons, Radius = radius, Instance = Instance
    });

    void OnEnable() => (level = DestructibleWorld.Current).Unplaced.Add(this);

    void OnDisable() {
      level.Unplaced.Remove(this);
      level.Movable.Remove(this);
      if (model == null) return;
      Clear();
      instance?.Dispose();
      level.Release(model);
      instance = null;
      model = null;
    }

    internal Instance Create() {
      if (level == null || !level.Unplaced.Remove(this))
        throw new InvalidOperationException(name + " is not in the level");
      if (file == null) throw new InvalidOperationException(name + " has no File");
      model = level.Share(file);
      Settings settings = Settings.Default;
      settings.Id = unchecked((ulong)id);
      settings.Pose = ToRubble(position = transform.position, rotation = transform.rotation);
      settings.Scale = SizeToRubble(scale = transform.lossyScale);
      settings.Joins = joins;
      settings.Toughness = toughness;
      settings.Sturdiness = sturdiness;
      settings.LifetimeScale = lifetimeScale;
      instance = new Instance(level.World, model.Bundle, settings) { User = this };
      if (!gameObject.isStatic) level.Movable.Add(this);
      return instance;
    }

    /// <summary>Tells the runtime if the transform has moved, and once more when it has stopped.</summary>
    internal void FollowTransform(float seconds) {
      bool hasMoved = !transform.position.Equals(position) || !transform.rotation.Equals(rotation);
      if (!hasMoved && !isCarried) return;
      Quaternion turn = transform.rotation * Quaternion.Inverse(rotation);
      Vector3 spin = hasMoved ? new Vector3(turn.x, turn.y, turn.z) * ((turn.w < 0 ? -2 : 2) / seconds) : Vector3.zero;
      Vector3 velocity = (transform.position - position) / seconds;
      instance.Place(new RigidMotion {
        Pose = ToRubble(position = transform.position, rotation = transform.rotation),
        Velocity = ToRubble(velocity), Spin = SpinToRubble(spin)
      });
      isCarried = hasMoved;
    }

    internal void Apply(InstanceEvent e) {
      Bundle bundle = model.Bundle;
      switch (e.Type) {
        case EventKind.Clear:
          Clear();
          break;
        case EventKind.Stand:
          PartRow part = bundle.Parts.At(e.Part);
          GameObject intact = parts[e.Part] =
              Show(part.Mesh, Bundle.None, transform, ToUnity(part.Body.Centre), Vector3.one);
          AddCollider(intact, model.MeshOf(part.Mesh, Bundle.None), false, new Piece { Owner = this, Part = e.Part });
          break;
        case EventKind.Crack:
          if (parts.TryGetValue(e.Part, out GameObject cracked) && cracked != null)
            cracked.GetComponent<MeshRenderer>().sharedMaterials = MaterialsOf(bundle.Parts.At(e.Part).Mesh, true);
          break;
        case EventKind.Swap:
          Remove(parts, e.Part);
          RowSpan own = bundle.Parts.At(e.Part).Chunks;
          for (uint chunk = own.First; chunk < own.First + own.Count; ++chunk) AddIfStanding(chunk);
          break;
        case EventKind.Spawn: case EventKind.Break: case EventKind.Fall:
          AddBody(e);
          break;
        case EventKind.Remove:
          RemoveBody(e.Body);
          break;
        case EventKind.Freeze: case EventKind.Wake: case EventKind.Move:
          if (e.Type != EventKind.Move) bodies[e.Body].isKinematic = e.Type == EventKind.Freeze;
          SetMotion(e);
          break;
        case EventKind.Push:
          Push(e);
          break;
        case EventKind.Fade:
          level.Shrink(bodies[e.Body].transform, e.Seconds);
          break;
        case EventKind.Chip:
          if (shown.TryGetValue(e.Chunk, out MeshFilter filter) && filter != null) ShowChipped(e.Chunk, filter);
          break;
        case EventKind.Shatter:
          Remove(chunks, e.Chunk);
          break;
        case EventKind.Reshape:
          Reshape(e.Chunk);
          break;
        case EventKind.ChipMove:
          lostChips.Add(e.Chip);
          (looseChips ?? (looseChips = new LooseChips(this, scale))).Follow(e);
          level.MovedChips.Add(looseChips);
          return;
      }
      if ((e.Type == EventKind.Chip || e.Type == EventKind.Shatter) && e.Mass.Volume > 0)
        Chipped?.Invoke(e.Chunk, ToUnity(e.Motion.Pose.Position), e.Mass.Volume);
      string clip = bundle.Clip(e);
      if (clip != "") Sounded?.Invoke(clip, ToUnity(e.Motion.Pose.Position), e.Loudness);
    }

    void AddIfStanding(uint chunk) {
      if (instance.GetChunk(chunk, out ChunkState state) != Result.Ok || state.Body != Instance.Standing) return;
      ChunkRow row = model.Bundle.Chunks.At(chunk);
      chunks[chunk] = Show(row.Mesh, chunk, transform, ToUnity(row.Body.Centre), Vector3.one);
      Reshape(chunk);
    }

    /// <summary>Keeps the colliders that a standing chunk still has, since Unity is slow to make one.</summary>
    void Reshape(uint chunk) {
      if (instance.WriteStandingShape(chunk, children, out int count) == Result.TooSmall)
        instance.WriteStandingShape(chunk, children = new ChildShape[2 * count], out count);
      var wanted = new List<Mesh>();
      for (int i = 0; i < count; ++i) wanted.Add(model.HullOf(children[i].Collider, chunk));
      foreach (MeshCollider shape in chunks[chunk].GetComponentsInChildren<MeshCollider>(true)) {
        if (!shape.enabled || wanted.Remove(shape.sharedMesh)) continue;
        Disable(shape);
        Destroy(shape);
      }
      foreach (Mesh hull in wanted) AddCollider(chunks[chunk], hull, true, new Piece { Owner = this, Chunk = chunk });
    }

    void ShowChipped(uint chunk, MeshFilter filter) {
      if (!chipped.TryGetValue(chunk, out Mesh mesh)) mesh = chipped[chunk] = new Mesh();
      filter.sharedMesh = model.WriteChipped(mesh, chunk, lostChips);
    }

    void AddBody(InstanceEvent e) {
      Bundle bundle = model.Bundle;
      Rigidbody body = bodies[e.Body] = new GameObject(name + " body").AddComponent<Rigidbody>();
      SceneManager.MoveGameObjectToScene(body.gameObject, gameObject.scene);
      Vector3 centre = ToUnity(e.Mass.Centre);
      ChunkState state;
      for (uint chunk = e.Body; instance.GetChunk(chunk, out state) == Result.Ok; chunk = state.Next) {
        Remove(chunks, chunk);
        ChunkRow row = bundle.Chunks.At(chunk);
        PartRow part = bundle.Parts.At(row.Part);
        if (e.Type != EventKind.Spawn) {
          GameObject node =
              Show(row.Mesh, chunk, body.transform, Vector3.Scale(ToUnity(row.Body.Centre) - centre, scale), scale);
          int striker = e.Type == EventKind.Break ? Striker : 0;
          AddHulls(node, row.Colliders, chunk,
                   new Piece { Owner = this, Chunk = chunk, Body = body, Striker = striker });
        } else if (chunk == part.Chunks.First) {
          Vector3 offset = Vector3.Scale(ToUnity(part.Body.Centre) - centre, scale);
          parts[row.Part] = Show(part.Mesh, Bundle.None, body.transform, offset, scale);
          AddHulls(parts[row.Part], bundle.PartColliders(row.Part), chunk,
                   new Piece { Owner = this, Part = row.Part, Body = body });
          if ((part.Flags & Traits.Continuous) != 0) body.collisionDetectionMode = CollisionDetectionMode.Continuous;
        }
      }
      body.mass = e.Mass.Mass;
      body.centerOfMass = Vector3.zero;
      body.inertiaTensor = SizeToUnity(e.Mass.Inertia);
      body.inertiaTensorRotation = ToUnity(e.Mass.InertiaRotation);
      SetMotion(e);
      Push(e);
    }

    void SetMotion(InstanceEvent e) {
      Rigidbody body = bodies[e.Body];
      body.transform.SetPositionAndRotation(ToUnity(e.Motion.Pose.Position), ToUnity(e.Motion.Pose.Rotation));
      body.position = body.transform.position;
      body.rotation = body.transform.rotation;
      if (body.isKinematic) {
        level.Moving.Remove(body);
        return;
      }
      level.Moving[body] = new LooseBody { Instance = instance, Name = e.Body };
      body.SetVelocity(ToUnity(e.Motion.Velocity));
      body.angularVelocity = SpinToUnity(e.Motion.Spin);
    }

    void Push(InstanceEvent e) {
      bodies[e.Body].AddForce(ToUnity(e.Impulse), ForceMode.Impulse);
      bodies[e.Body].AddTorque(SpinToUnity(e.AngularImpulse), ForceMode.Impulse);
    }

    /// <summary>`chunk` is Bundle.None for an intact mesh.</summary>
    GameObject Show(uint mesh, uint chunk, Transform parent, Vector3 offset, Vector3 size) {
      var node = new GameObject("Mesh") { layer = gameObject.layer };
      node.transform.SetParent(parent, false);
      node.transform.localPosition = offset;
      node.transform.localScale = size;
      var filter = node.AddComponent<MeshFilter>();
      filter.sharedMesh = chipped.TryGetValue(chunk, out Mesh own) ? own : model.MeshOf(mesh, chunk);
      if (chunk != Bundle.None) shown[chunk] = filter;
      node.AddComponent<MeshRenderer>().sharedMaterials = MaterialsOf(mesh, false);
      return node;
    }

    /// <summary>One that the list lacks is null, which Unity draws in magenta.</summary>
    Material[] MaterialsOf(uint mesh, bool isCracked) =>
        Array.ConvertAll(model.Bundle.Meshes.At(mesh).Ranges.Of(model.Bundle.Ranges).ToArray(), range => {
          uint row = isCracked ? model.Bundle.Materials.At(range.Material).Cracked : range.Material;
          return row < materials.Length ? materials[row] : null;
        });

    void AddHulls(GameObject node, RowSpan rows, uint chunk, Piece piece) {
      for (uint row = rows.First; row < rows.First + rows.Count; ++row)
        AddCollider(node, model.HullOf(row, chunk), true, piece);
    }

    void AddCollider(GameObject node, Mesh mesh, bool isConvex, Piece piece) {
      var shape = node.AddComponent<MeshCollider>();
      shape.convex = isConvex;
      shape.sharedMesh = mesh;
      level.Contacts.Watch(shape, piece);
    }

    void Remove(Dictionary<uint, GameObject> nodes, uint key) {
      if (nodes.TryGetValue(key, out GameObject node) && node != null) Discard(node);
      nodes.Remove(key);
    }

    void RemoveBody(uint key) {
      level.Moving.Remove(bodies[key]);
      if (bodies[key] != null) Discard(bodies[key].gameObject);  // A scene that unloads may destroy it first.
      bodies.Remove(key);
    }

    void Discard(GameObject node) {
      foreach (Collider shape in node.GetComponentsInChildren<Collider>(true)) Disable(shape);
      Destroy(node);
    }

    // Destroy waits for the end of the frame.
    void Disable(Collider shape) {
      level.Contacts.Forget(shape);
      shape.enabled = false;
    }

    void Clear() {
      foreach (uint key in new List<uint>(bodies.Keys)) RemoveBody(key);
      foreach (uint key in new List<uint>(parts.Keys)) Remove(parts, key);
      foreach (uint key in new List<uint>(chunks.Keys)) Remove(chunks, key);
      foreach (Mesh mesh in chipped.Values) Destroy(mesh);
      chipped.Clear();
      shown.Clear();
      lostChips.Clear();
      looseChips?.Dispose();
      looseChips = null;
    }
  }
}
