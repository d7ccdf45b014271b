// SPDX-License-Identifier: MIT
using System;
using System.Collections.Generic;
using UnityEngine;
using static Rubble.Axes;

namespace Rubble {
  struct LooseBody {
    public Instance Instance;
    public uint Name;
  }

  /// <summary>
  /// Steps the one World that all destructibles share, and answers its questions about the level. The first
  /// destructible makes one if the scene has none, and it outlasts the scene.
  /// </summary>
  [DefaultExecutionOrder(-1000)]  // So that one in the scene wakes before the destructibles look for it.
  public class DestructibleWorld : MonoBehaviour, ILevel {
    struct Fading {
      public Transform Body;
      public float Seconds, Left;
    }

    [Tooltip("Colliders on these layers that have no Rigidbody hold destructibles up, shield them and stop chips")]
    public LayerMask levelLayers = -1;
    public int mostDebris = 1000, mostChips = 2000;
    [Tooltip("For network play")]
    public int peer, peerCount = 1, owner;

    internal readonly List<Destructible> Unplaced = new List<Destructible>();
    internal readonly HashSet<Destructible> Movable = new HashSet<Destructible>();
    internal readonly Dictionary<Rigidbody, LooseBody> Moving = new Dictionary<Rigidbody, LooseBody>();
    internal readonly HashSet<LooseChips> MovedChips = new HashSet<LooseChips>();
    internal Contacts Contacts;
    readonly Dictionary<TextAsset, SharedModel> models = new Dictionary<TextAsset, SharedModel>();
    readonly List<Fading> fading = new List<Fading>();
    Collider[] overlaps = new Collider[64];
    RaycastHit[] hits = new RaycastHit[64];
    World world;
    static DestructibleWorld current;

    public static DestructibleWorld Current =>
        current != null ? current : new GameObject("Rubble").AddComponent<DestructibleWorld>();

    /// <summary>Made at first use, from the fields and Physics.gravity as they are then.</summary>
    public World World => world ?? (world = new World(Settings(), this));

    public void Explode(Vector3 centre, float newtons, float radius) {
      PlaceAll();
      World.Explode(new Blast { Centre = ToRubble(centre), Force = newtons, Radius = radius });
    }

    /// <summary>Call before a collider of the game's goes or begins to move. Debris that rests on it wakes.</summary>
    public void Wake(Collider support) => World.Wake(NumberOf(support));

    internal static ulong NumberOf(Collider shape) {
      Component thing = shape.attachedRigidbody != null ? (Component)shape.attachedRigidbody : shape;
      return unchecked((uint)thing.GetInstanceID());
    }

    WorldSettings Settings() {
      WorldSettings settings = WorldSettings.Default;
      settings.Gravity = ToRubble(Physics.gravity);
      settings.MostDebris = (uint)mostDebris;
      settings.MostChips = (uint)mostChips;
      settings.Peer = (uint)peer;
      settings.PeerCount = (uint)peerCount;
      settings.Owner = (uint)owner;
      return settings;
    }

    void Awake() {
      if (current != null) {  // An earlier scene's lives on.
        Destroy(this);
        return;
      }
      current = this;
      Contacts = new Contacts();
      DontDestroyOnLoad(gameObject);
    }

    void OnDestroy() {
      Contacts?.Dispose();
      world?.Dispose();
    }

    void FixedUpdate() {
      if (current != this) return;
      float seconds = Time.fixedDeltaTime;
      PlaceAll();
      foreach (Destructible destructible in Movable) destructible.FollowTransform(seconds);
      Contacts.Report(World);
      foreach (KeyValuePair<Rigidbody, LooseBody> moving in Moving) {
        Rigidbody body = moving.Key;
        moving.Value.Instance.Move(moving.Value.Name, new RigidMotion {
          Pose = ToRubble(body.position, body.rotation), Velocity = ToRubble(body.Velocity()),
          Spin = SpinToRubble(body.angularVelocity)
        });
      }
      World.Advance(seconds).Check("Cannot advance the world");
      while (World.NextEvent(out InstanceEvent e)) (World[e.Instance].User as Destructible)?.Apply(e);
      foreach (LooseChips chips in MovedChips) chips.Show();
      MovedChips.Clear();
      ShrinkFading(seconds);
    }

    void PlaceAll() {
      if (Unplaced.Count > 0) Physics.SyncTransforms();  // The level's colliders may have been moved in this frame.
      while (Unplaced.Count > 0) {
        Destructible next = Unplaced[0];
        try {
          next.Create();
        } catch (Exception failure) when (failure is RubbleException || failure is InvalidOperationException) {
          Debug.LogException(failure, next);  // The rest of the level plays on.
        }
      }
    }

    internal SharedModel Share(TextAsset file) {
      if (!models.TryGetValue(file, out SharedModel model)) model = models[file] = new SharedModel(file);
      ++model.Users;
      return model;
    }

    internal void Release(SharedModel model) {
      if (--model.Users > 0) return;
      models.Remove(model.File);
      model.Dispose();
    }

    internal void Shrink(Transform body, float seconds) =>
        fading.Add(new Fading { Body = body, Seconds = seconds, Left = seconds });

    void ShrinkFading(float seconds) {
      fading.RemoveAll(fade => fade.Body == null);
      for (int i = 0; i < fading.Count; ++i) {
        Fading fade = fading[i];
        fade.Left -= seconds;
        fade.Body.localScale = Vector3.one * Mathf.Max(fade.Left / fade.Seconds, 0.05f);
        fading[i] = fade;
      }
    }

    // A CharacterController has no Rigidbody either.
    bool IsLevel(Collider shape) =>
        shape.attachedRigidbody == null && !(shape is CharacterController) && Contacts.PieceOf(shape) == null;

    // Unity has no query for a hull that is not a collider, so this takes its box along the destructible's axes.
    bool ILevel.Touches(Instance instance, ReadOnlySpan<Float3> points) {
      Quaternion axes = instance.User is Destructible asked ? asked.transform.rotation : Quaternion.identity;
      var box = new BoxFitter(axes);
      for (uint i = 0; i < points.Length; ++i) box.Add(ToUnity(points.At(i)));
      for (;; overlaps = new Collider[2 * overlaps.Length]) {
        int count = Physics.OverlapBoxNonAlloc(box.Centre, box.HalfExtents, overlaps, axes, levelLayers,
                                               QueryTriggerInteraction.Ignore);
        for (int i = 0; i < count; ++i)
          if (IsLevel(overlaps[i])) return true;
        if (count < overlaps.Length) return false;
      }
    }

    bool ILevel.Shields(Float3 from, Float3 to) => ((ILevel)this).Stops(from, to, out RayHit _);

    bool ILevel.Stops(Float3 from, Float3 to, out RayHit hit) {
      Vector3 line = ToUnity(to) - ToUnity(from);
      int count, first = -1;
      while ((count = Physics.RaycastNonAlloc(ToUnity(from), line.normalized, hits, line.magnitude, levelLayers,
                                              QueryTriggerInteraction.Ignore)) == hits.Length)
        hits = new RaycastHit[2 * hits.Length];
      for (int i = 0; i < count; ++i)
        if (IsLevel(hits[i].collider) && (first < 0 || hits[i].distance < hits[first].distance)) first = i;
      hit = first < 0 ? default(RayHit) : new RayHit {
        Point = ToRubble(hits[first].point), Normal = ToRubble(hits[first].normal),
        Other = NumberOf(hits[first].collider)
      };
      return first >= 0;
    }
  }
}
