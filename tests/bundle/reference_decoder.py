#!/usr/bin/env python3
"""Decodes a packed bundle as docs/bundle-format.md tells, and prints a CRC-32 of each table. It trusts its input."""
import struct
import sys
import zlib
from collections import defaultdict
from types import SimpleNamespace

NONE = 0xffffffff
ZERO = (0, 0, 0)
FIRST_TANGENT = ([256, 0, 0], 0)


def f32(x):
    return struct.unpack("f", struct.pack("f", x))[0]


def bits_of(x):
    return struct.unpack("I", struct.pack("f", x))[0]


def float_of(bits):
    return struct.unpack("f", struct.pack("I", bits & NONE))[0]


def exponent(x):
    return (bits_of(x) >> 23 & 255) - 127


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def rounded(a, b):
    return (abs(a) + abs(b) // 2) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def minus(a, b):
    return tuple(x - y for x, y in zip(a, b))


def plus(a, b):
    return tuple(x + y for x, y in zip(a, b))


def area(a, b, c):
    p, q = minus(b, a), minus(c, a)
    return tuple(p[i - 2] * q[i - 1] - p[i - 1] * q[i - 2] for i in range(3))


def axes(v):
    major = max(range(3), key=lambda i: abs(v[i]))
    return major, (major + 1) % 3, (major + 2) % 3


def short(v):
    while max(map(abs, v)) >= 1 << 30:
        v = tuple(quotient(x, 2) for x in v)
    return v


def size_class(n):
    return min(8, (abs(n).bit_length() + 2) // 3)


def root(x):
    r = float_of((bits_of(x) >> 1) + 0x1fc00000)
    for _ in range(3):
        r = f32(r + f32(x / r)) * 0.5
    return r


def side(volume):
    s = float_of(bits_of(volume) // 3 + 0x2a555555)
    for _ in range(4):
        s = (s + s + volume / (s * s)) / 3
    return s * s


def unit(v):
    length = root(f32(sum(x * x for x in v)))
    return [f32(f32(x) / length) for x in v]


def dot(a, b):
    return f32(f32(f32(a[0] * b[0]) + f32(a[1] * b[1])) + f32(a[2] * b[2]))


def difference(a, b, c, d):
    return f32(f32(a * b) - f32(c * d))


def cross(a, b):
    return [difference(a[i - 2], b[i - 1], a[i - 1], b[i - 2]) for i in range(3)]


def normalised(v):
    return [f32(x / root(dot(v, v))) for x in v]


def across(n):
    return normalised([n[1], -n[0], 0.0] if abs(n[1]) >= f32(0.95) else [n[2], 0.0, -n[0]])


def along(n, v, least):
    rest = [f32(x - f32(y * dot(v, n))) for x, y in zip(v, n)]
    return normalised(rest) if dot(rest, rest) > f32(least) else across(n)


class Stream:
    def __init__(self, data):
        self.words = (word for word, in struct.iter_unpack("I", data))
        self.range, self.code = 2**64 - 1, next(self.words) << 32 | next(self.words)
        self.chances, self.reads = defaultdict(lambda: 32768), defaultdict(int)

    def refill(self):
        if self.range < 2**32:
            self.range, self.code = self.range << 32, self.code << 32 | next(self.words)

    def bit(self, *name):
        chance = self.chances[name]
        bound = (self.range >> 16) * chance
        bit = int(self.code >= bound)
        self.code, self.range = (self.code - bound, self.range - bound) if bit else (self.code, bound)
        self.reads[name] += 1
        shift = min(self.reads[name].bit_length(), 5)
        self.chances[name] += -(chance >> shift) if bit else (65536 - chance) >> shift
        self.refill()
        return bit

    def below(self, count):
        self.range //= count
        value, self.code = divmod(self.code, self.range)
        self.refill()
        return value

    def raw(self, bits):
        return self.below(1 << bits)

    def rank(self, name, most=NONE):
        rank = 0
        while rank < most and self.bit(name, min(rank, 9)):
            rank += 1
        return rank

    def number(self, *name):
        if not self.bit(name, 0):
            return 0
        node = 1
        while node < 32:
            node = 2 * node + self.bit(name, node)
        return (1 << node - 32) + self.raw(node - 32)

    def signed(self, *name):
        folded = self.number(*name)
        return folded >> 1 ^ -(folded & 1)

    def label(self, name, before):
        return self.number(name) - 1 & NONE if self.bit(name, "changes") else before

    def exact(self, name, before):
        sign = self.bit(name, "negative")
        return float_of(sign << 31 | exponent(before) + 127 + self.signed(name) << 23 | self.raw(23))

    def near(self, name, guess, drop):
        return float_of((bits_of(guess) >> drop) + self.signed(name) << drop)

    def direction(self, name, guess, bits):
        g, m = short(guess), axes(guess)[0]
        d = [x and rounded(x << bits, abs(g[m])) for x in g]
        d[m] = (-1 if g[m] < 0 else 1) << bits
        m = axes(d)[0]
        if self.bit(name, "turns"):
            m, is_negative = divmod(self.below(6), 2)
            d[m] = (-1 if is_negative else 1) << bits
        first = self.signed(name, "first")
        d[m - 2] += first
        d[m - 1] += self.signed(name, "second", first != 0)
        return d

    def rotation(self, bits):
        largest, is_negative = divmod(self.raw(3), 2)
        one = 1 << bits
        return unit([self.below(2 * one + 1) - one if i != largest else -one if is_negative else one for i in range(4)])

    def point(self, name, anchor, normal, size):
        m, u, w = axes(normal)
        a = self.signed(name, "first", size)
        b = self.signed(name, "second", size_class(a))
        c = self.signed(name, "third", any(normal), size_class(abs(a) + abs(b)))
        n = short(normal)
        offset = {u: a, w: b, m: c - (rounded(n[u] * a + n[w] * b, n[m]) if any(n) else 0)}
        return tuple(anchor[i] + offset[i] for i in range(3))


class Piece:
    def __init__(self):
        self.used, self.edges, self.latest_out = [], [], {}
        self.open_into, self.vertices = defaultdict(list), defaultdict(list)  # The latest first.

    def use(self, point):
        if point not in self.used:
            self.used.append(point)
        return point

    def add_edge(self, start, end, note=None):
        """Gives the edge that it closes, if any."""
        for edge in self.open_into[start][:16] if start != end else []:
            if edge.start == end:
                edge.is_open = False
                self.open_into[start] = [other for other in self.open_into[start] if other is not edge]
                return edge
        if start != end:
            self.latest_out[start] = edge = SimpleNamespace(start=start, end=end, note=note, is_open=True)
            self.edges.append(edge)
            self.open_into[end].insert(0, edge)

    def follow(self, point, passed):
        return self.open_into[point][passed].start

    def back(self, point):
        return self.latest_out[point].end

    def search(self, point, is_wanted):
        return next((vertex for vertex in self.vertices[point][:16] if is_wanted(vertex.key)), None)


def wrap(points):
    def height(face, p):
        a, b, c = (points[i] for i in face)
        return sum(n * x for n, x in zip(area(a, b, c), minus(points[p], a)))

    later = iter(range(1, len(points)))
    b = next(i for i in later if points[i] != points[0])
    c = next(i for i in later if any(area(points[0], points[b], points[i])))
    d = next(i for i in later if height((0, b, c), i))
    if height((0, b, c), d) > 0:
        b, c = c, b
    faces = [(0, b, c), (b, 0, d), (c, b, d), (0, c, d)]
    for p in range(len(points)):
        seeing = [i for i, face in enumerate(faces) if height(face, p) > 0]
        edges = [(faces[i][k - 1], faces[i][k]) for i in seeing for k in range(3)]
        for i in reversed(seeing):
            faces[i] = faces[-1]
            faces.pop()
        faces += [(x, y, p) for x, y in edges if (y, x) not in edges]
    kept = sorted({i for face in faces for i in face})
    return [points[i] for i in kept], [[kept.index(i) for i in face] for face in faces]


class Decoder:
    def __init__(self, file):
        self.sections = {}
        for kind, at, count, stride in struct.iter_unpack("4sIII", file[32:32 + 16 * file[20]]):
            self.sections[kind.decode()] = [file[at + i * stride:at + (i + 1) * stride] for i in range(count)]
        header = struct.unpack("4i34I", self.sections["PACK"][0])
        self.step_exponent, self.step, self.base = header[0], 2.0**header[0], header[1:4]
        self.bond_count, self.overlap_count, self.part_colliders, self.has_clusters = header[5:9]
        self.chip_count = header[18]
        self.parts = [SimpleNamespace(chunks=struct.unpack_from("I", row, 40)[0],
                                      centre=struct.unpack_from("3f", row, 68)) for row in self.sections["PART"]]
        self.points, self.vertices, self.triangles, self.meshes = [], [], [], []
        self.chunks, self.bonds, self.colliders, self.chips = [], [], [], []
        self.last_tangent = FIRST_TANGENT
        for kind, read in [("PCHK", self.read_chunks), ("PBND", self.read_bonds), ("PINT", self.read_intact),
                           ("PSTN", self.read_standing), ("PDEB", self.read_debris), ("PREG", self.read_regions)]:
            self.s = Stream(self.bytes_of(kind))
            read()

    def bytes_of(self, kind):
        return b"".join(self.sections.get(kind, []))

    def place(self, q, centre):
        return [f32((x + base) * self.step - c) for x, base, c in zip(q, self.base, centre)]

    def add_point(self, at):
        self.points.append(at)
        return len(self.points) - 1

    def read_chunks(self):
        s = self.s
        limits = [[float_of(s.raw(32)) for _ in range(2)] for _ in range(6)]
        guesses = [most for _, most in limits]
        before = SimpleNamespace(labels=[0] * 5, volume=1, mass=1, centre=ZERO)
        for part in [i for i, part in enumerate(self.parts) for _ in range(part.chunks)]:
            c = SimpleNamespace(part=part, bonds=[], hull_points=[], chips=[], inertia=[], hints=[])
            c.labels = [s.label(i, before.labels[i]) for i in range(4 + self.has_clusters)]
            c.volume = s.exact("volume", before.volume)
            c.centre = [s.exact(("centre", i), before.centre[i]) for i in range(3)]
            c.middle = tuple(int(x / self.step - base) for x, base in zip(c.centre, self.base))
            guess = f32(c.volume / before.volume) * before.mass
            c.mass = before.mass if s.bit("same mass") else s.near("mass", guess, 0)
            for i in range(3):
                c.inertia.append(s.near(("inertia", i), c.inertia[-1] if i else side(c.volume) * c.mass * 0.25, 13))
            c.inertia += s.rotation(10)
            toughness, = struct.unpack_from("f", self.sections["SURF"][c.labels[2]], 36)
            c.health = s.near("health", toughness * side(c.volume), 0)
            for i in range(6):
                kind = s.rank(("hint kind", i), 2)
                if kind == 0:
                    guesses[i] = s.near(("hint", i), guesses[i], 15)
                c.hints.append(limits[i][kind - 1] if kind else guesses[i])
            self.chunks.append(before := c)

    def read_pairs(self, count):
        first = second = 0
        for _ in range(count):
            step = self.s.signed("first")
            first += step
            second = (first if step else second) + self.s.signed("second", step == 0)
            yield first, second

    def read_bonds(self):
        s, size = self.s, 1
        for pair in self.read_pairs(self.bond_count):
            size = s.near("area", size, 14)
            spacing = 1 << min(20, max(0, (exponent(size) + 128) // 2 - 70 - self.step_exponent))
            a, b = (self.chunks[end].middle for end in pair)
            centre = [quotient(a[i] + b[i], 2) + s.signed("centre", i) * spacing for i in range(3)]
            normal = s.direction("normal", minus(b, a), 8)
            self.bonds.append(SimpleNamespace(pair=pair, area=size, spacing=spacing, centre=centre, normal=normal))
            for end in pair:
                self.chunks[end].bonds.append(self.bonds[-1])
        self.overlaps = list(self.read_pairs(self.overlap_count))

    def read_layout(self, centre, like):
        s = self.s
        before = like.layout if like else ZERO
        mesh = self.mesh = SimpleNamespace(centre=centre, first_vertex=len(self.vertices), ranges=[])
        mesh.layout = mesh.has_tangents, mesh.uvs, mesh.colours = [s.label(("layout", i), before[i]) for i in range(3)]
        material = 0
        for _ in range(s.number("ranges")):
            material += s.signed("material")
            count = s.number("triangles")
            mesh.ranges.append(SimpleNamespace(material=material, count=count, next=len(self.triangles)))
            self.triangles += [None] * count
        self.meshes.append(mesh)

    def add_vertex(self, point, key):
        vertex = SimpleNamespace(row=len(self.vertices), key=key, tangent=[0] * 4, facing=ZERO,
                                 channels=defaultdict(float), position=self.place(self.points[point], self.mesh.centre))
        self.vertices.append(vertex)
        self.piece.vertices[point].insert(0, vertex)
        return vertex

    def add_triangle(self, row, vertices, cover):
        self.triangles[row] = [vertex.row - self.mesh.first_vertex for vertex in vertices] + list(cover)

    def channels(self):
        """Each as whether it is a colour, its set and its component."""
        return ([(0, n, i) for n in range(self.mesh.uvs) for i in range(2)] +
                [(1, n, i) for n in range(self.mesh.colours) for i in range(4)])

    def read_channels(self, vertex, twin, start, other=None, opposite=None):
        three = opposite is not None
        as_twin = self.channels() and twin and self.s.bit("as twin", three)
        for c in self.channels():
            guess = sum(sign * of.channels[c] for sign, of in [(1, start), (1, other), (-1, opposite)] if of)
            vertex.channels[c] = (twin.channels[c] if as_twin else
                                  f32(guess + self.s.signed("channel", c[0], three, c[2]) / 16384))

    def read_tangent(self, vertex):
        if not self.mesh.has_tangents:
            return
        direction, is_mirrored = self.last_tangent
        if not self.s.bit("same tangent"):
            direction, is_mirrored = self.s.direction("tangent", direction, 8), self.s.bit("mirrored", is_mirrored)
        self.last_tangent = direction, is_mirrored
        vertex.tangent = unit(direction) + [-1 if is_mirrored else 1]

    def read_intact_point(self, gate, g, last):
        s, piece = self.s, self.piece
        how = s.rank(("third", g, bool(gate and piece.open_into[gate.points[1]])), 3)
        if how == 0 and not gate:
            return self.add_point(s.point(("offset", 1), last, ZERO, 0))
        if how == 0:
            a, b, c = (self.points[point] for point in gate.points)
            k = s.rank("anchor", 2)
            size = size_class(sum(map(abs, minus(a, b))))
            anchor = [minus(plus(a, b), c), a, b][k]
            return self.add_point(s.point(("offset", k > 0), anchor, ZERO if k else area(a, b, c), size))
        if how == 3:
            return len(self.points) - 1 - s.number("known")
        return piece.follow(gate.points[1], s.rank("follow", 16)) if how == 1 else piece.back(gate.points[0])

    def read_intact_triangle(self, state):
        s, piece, gate = self.s, self.piece, None
        rank = s.rank(("gate", state.g), 96)
        state.g = min(rank, 2)
        if rank:
            behind, k = [edge for edge in piece.edges[-96:] if edge.is_open][-rank].note
            order = [k - 2, k, k - 1]
            gate = SimpleNamespace(points=[behind.points[i] for i in order],
                                   vertices=[behind.vertices[i] for i in order])
        own = SimpleNamespace(row=len(self.sources), points=gate.points[:2] if gate else [], vertices=[],
                              across=[None] * 3)
        while len(own.points) < 3:
            own.points.append(self.read_intact_point(gate, state.g, state.last))
            state.last = self.points[own.points[-1]]
        shared = 0
        for k, point in enumerate(own.points):
            if gate and k < 2:
                state.s = s.bit("as gate", k, state.s)
                if state.s:
                    shared += 1
                    own.vertices.append(gate.vertices[k])
                    continue
            there = piece.vertices[point][:]
            n = there and s.rank(("vertex", 1 + (k == 2) if gate else 0, shared > 0), 16)
            start = (own.vertices or self.vertices[self.mesh.first_vertex:][-1:] or [None])[-1]
            own.vertices.append(there[n - 1] if n else self.add_vertex(point, "spelt"))
            if not n:
                others = gate.vertices[::2] if shared == 2 else []
                self.read_channels(own.vertices[-1], there and there[0], start, *others)
                self.read_tangent(own.vertices[-1])
        n = short(area(*(self.points[point] for point in own.points)))
        scale = any(n) and f32(16384 / root(f32(sum(x * x for x in n))))
        for k in range(3):
            own.vertices[k].facing = plus(own.vertices[k].facing, [int(f32(f32(x) * scale)) for x in n])
            if closed := piece.add_edge(own.points[k], own.points[k - 2], (own, k)):
                other, j = closed.note
                own.across[k], other.across[j] = other, own
        self.add_triangle(own.row, own.vertices, (NONE, NONE))
        self.sources.append(own)

    def read_intact(self):
        self.sources = []
        state = SimpleNamespace(g=0, s=0, last=ZERO)
        for part in self.parts:
            self.read_layout(part.centre, self.meshes and self.meshes[-1])
            self.piece = Piece()
            while len(self.sources) < len(self.triangles):
                self.read_intact_triangle(state)
            for vertex in self.vertices[self.mesh.first_vertex:]:
                vertex.normal = unit(self.s.direction("normal", vertex.facing, 9))

    def read_collider(self, s, read_derived, has_faces=True):
        kind = s.rank("kind", 2)
        spacing = kind and 2.0**(self.step_exponent + s.signed("exponent"))
        box, points, faces = [0] * 9 + [1], [], []
        if kind == 0:
            points, faces = read_derived()
        elif kind == 1:
            points = [tuple(s.signed("coordinate") for _ in range(3)) for _ in range(s.number("points"))]
            points, faces = wrap(points) if has_faces else (points, [])
            points = [[x * spacing for x in point] for point in points]
        else:
            sizes = [x * spacing for _ in range(3) for x in (s.signed("coordinate"), s.number("half extent"))]
            box = sizes[::2] + sizes[1::2] + s.rotation(s.number("rotation bits"))
        self.colliders.append(SimpleNamespace(box=box, points=points, faces=faces))
        return self.colliders[-1]

    def read_shared_hull(self, chunk):
        s, taken = self.s, []
        lower = [(self.chunks[bond.pair[0]], bond) for bond in chunk.bonds[:256]]
        offers = [(point, bond) for other, bond in lower if other is not chunk for point in other.hull_points]
        for point, bond in (offers + [(point, None) for point in chunk.hull_points])[:256]:
            k = 2
            if bond:
                o = minus(self.points[point], bond.centre)
                k = abs(sum(x * n for x, n in zip(o, bond.normal))) <= 384 * bond.spacing + sum(map(abs, o))
            if point not in taken and s.bit("taken", k):
                taken.append(point)
        for _ in range(s.number("points")):
            taken.append(s.below(len(self.points)) if s.bit("known") else
                         self.add_point(s.point("offset", chunk.middle, ZERO, 0)))
        chunk.hull_points += taken
        points, faces = wrap([self.points[point] for point in taken])
        return [self.place(point, chunk.centre) for point in points], faces

    def read_standing(self):
        s = self.s
        for _ in range(self.part_colliders):
            self.read_collider(s, None)
        for chunk in self.chunks:
            chunk.standing = [self.read_collider(s, lambda: self.read_shared_hull(chunk))
                              for _ in range(1 + s.rank("count"))]
            columns = zip(chunk.middle, *(self.points[point] for point in chunk.hull_points + chunk.hull_points[:1]))
            ends = [end(column) + s.signed("bounds") for column in columns for end in (min, max)]
            chunk.bounds = self.place(ends[::2], chunk.centre) + self.place(ends[1::2], chunk.centre)

    def read_scaled_hull(self, hull):
        scale = (65536 - self.s.number("shrink")) / 65536
        shift = [self.s.signed("shift") * self.step / 4 for _ in range(3)]
        return [[x * scale + t for x, t in zip(point, shift)] for point in hull.points], hull.faces

    def read_debris(self):
        for chunk in self.chunks:
            for i in range(1 + self.s.rank("count")):
                self.read_collider(self.s, lambda: self.read_scaled_hull(chunk.standing[i]))

    def read_move(self, face, before, last):
        s, piece, source = self.s, self.piece, face.source
        into = piece.open_into[before]
        rim = 0 if not into else 1 if into[0].start == last else 2
        move = s.rank(("move", face.round, rim, face.history), 8)
        face.history = 1 if move < 3 else 2
        corners = source and [self.points[point] for point in source.points]
        if move == 0:
            return None
        if move == 1:
            return piece.follow(before, s.rank("follow", 16))
        if move == 2:
            for _ in range(1 + s.rank("back", 16)):
                last = piece.back(last)
            return last
        if move == 3:
            k = s.rank("edge", 2)
            a, e = corners[k], minus(corners[k - 2], corners[k])
            major = axes(e)[0]
            t = s.below(abs(e[major]) + 1)
            point = self.add_point(tuple(a[i] + (e[i] and rounded(e[i] * t, abs(e[major]))) +
                                         (i != major and s.signed("beside edge", e[i] == 0)) for i in range(3)))
        elif move == 6:
            anchor = self.chunk.middle if before is None else self.points[before]
            point = self.add_point(s.point(("offset", face.round), anchor, area(*corners) if source else face.area, 0))
        else:
            choices = {4: [point for point in self.chunk.hull_points[:256] if point not in piece.used],
                       5: source and source.points, 7: piece.used, 8: range(len(self.points))}[move]
            point = choices[s.below(len(choices))]
        return piece.use(point)

    def read_outline(self, face, gate):
        face.area, face.history = ZERO, 0
        last = gate.end if gate else self.read_move(face, None, None)
        face.corners = [gate.start if gate else self.read_move(face, last, last)]
        while (point := self.read_move(face, face.corners[-1], last)) is not None:
            face.area = plus(face.area, area(*(self.points[i] for i in (last, face.corners[-1], point))))
            face.corners.append(point)
        face.corners.append(last)
        stack, face.ears = [0, 1], []
        for i in range(2, len(face.corners)):
            first = len(face.ears)
            while len(stack) > 1 and (i + 1 == len(face.corners) or
                                      self.s.bit("ear", face.round, 2 if len(face.ears) > first else len(stack) > 2)):
                face.ears.append((stack[-2], stack.pop(), i))
            stack.append(i)

    def read_labels(self, face, offer=None):
        s, last, (own_chunk, own_chip) = self.s, self.last, self.own
        if not s.bit("same range", 2 if offer else face.round):
            last.range = s.number("range")
        face.range = self.mesh.ranges[last.range]
        if not offer and not s.bit("same cover", face.round):
            chunk = [lambda: sum(self.chunk.bonds[-1 - s.number("bond")].pair) - own_chunk, lambda: NONE,
                     lambda: own_chunk, lambda: s.below(len(self.chunks))][s.rank("chunk", 3)]()
            how = s.rank(("chip", 0 if chunk == NONE else 1 if chunk == own_chunk else 2), 3) if self.chip_count else 1
            chip = [lambda: self.chunks[chunk].chips[s.below(len(self.chunks[chunk].chips))], lambda: NONE,
                    lambda: own_chip, lambda: s.below(self.chip_count)][how]()
            last.covers[face.round] = chunk, chip
        face.cover = offer.owner if offer else last.covers[face.round]
        if face.cover[1] not in self.covers + [NONE, own_chip] and len(self.covers) < 64:
            self.covers.append(face.cover[1])

    def add_face(self, face, vertices, is_mirror=False):
        for a, b, c in face.ears:
            corners = (b, a, c) if is_mirror else (a, b, c)
            self.add_triangle(face.range.next, [vertices[i] for i in corners], face.cover)
            face.range.next += 1

    def spot(self, source, point):
        """The edges that a point lies on, its key and its weights."""
        rows = [vertex.row for vertex in source.vertices]
        if point in source.points:
            k = source.points.index(point)
            return {k, (k + 2) % 3}, ("edge", rows[k], rows[k]), [int(i == k) for i in range(3)]
        corners = [self.points[i] for i in source.points]
        n = area(*corners)
        m, u, w = axes(n)
        e, o = [minus(corners[k - 2], corners[k]) for k in range(3)], [minus(self.points[point], c) for c in corners]
        areas = [(e[k][u] * o[k][w] - e[k][w] * o[k][u]) * (-1 if n[m] < 0 else 1) for k in range(3)]
        edges = {k for k in range(3) if areas[k] <= abs(e[k][u]) + abs(e[k][w])}
        if not edges:
            return edges, ("inside", source.row), [f32(f32(areas[k - 2]) / f32(sum(areas))) for k in range(3)]
        k, weights = min(edges), [0, 0, 0]
        major = axes(e[k])[0]
        weights[k - 2] = max(0, min(1, f32(o[k][major] / e[k][major]) if any(e[k]) else o[k][major]))
        weights[k] = f32(1 - weights[k - 2])
        return edges, ("edge", *sorted([rows[k], rows[k - 2]])), weights

    def shade_skin(self, vertex, source, weights):
        def blend(a, b, c):
            if 1 in weights[1:]:
                a = b = c = b if weights[1] == 1 else c
            return f32(a + f32(f32(f32(b - a) * weights[1]) + f32(f32(c - a) * weights[2])))

        for channel in self.channels():
            vertex.channels[channel] = blend(*(v.channels[channel] for v in source.vertices))
        n = list(map(blend, *(v.normal for v in source.vertices)))
        if not f32(0.999999) <= dot(n, n) <= f32(1.000001):
            n = normalised(n) if dot(n, n) > f32(1e-12) else source.vertices[0].normal
        vertex.normal = n
        if self.mesh.has_tangents and self.meshes[self.chunk.part].has_tangents:
            tangent = list(map(blend, *(v.tangent for v in source.vertices)))
            vertex.tangent = along(n, tangent, 1e-6) + [-1 if tangent[3] < 0 else 1]
        elif self.mesh.has_tangents and self.mesh.uvs:
            s, t = ([f32(v.channels[0, 0, i] - source.vertices[0].channels[0, 0, i]) for i in range(2)]
                    for v in source.vertices[1:])
            sides = list(zip(*(minus(self.points[i], self.points[source.points[0]]) for i in source.points[1:])))
            sign = -1 if difference(s[0], t[1], s[1], t[0]) < 0 else 1
            right, up = ([difference(f32(p), t[i], f32(q), s[i]) * sign for p, q in sides] for i in (1, 0))
            tangent = along(n, right, f32(1e-6) * dot(right, right))
            vertex.tangent = tangent + [-1 if dot(cross(n, tangent), up) < 0 else 1]
        elif self.mesh.has_tangents:
            vertex.tangent = across(n) + [1]

    def read_skin_face(self, gate):
        s, last, piece = self.s, self.last, self.piece
        last.source = gate.note.row if gate and gate.note and s.bit("across") else last.source + s.signed("source")
        source = self.sources[last.source]
        face = SimpleNamespace(round=0, source=source)
        ends = (gate.start in source.points) + (gate.end in source.points) if gate else 0
        last.whole = s.bit("whole", ends, last.whole)
        if last.whole:
            face.corners, face.ears = [piece.use(point) for point in source.points], [(0, 1, 2)]
        else:
            self.read_outline(face, gate)
        self.read_labels(face)
        spots, vertices = [self.spot(source, point) for point in face.corners], []
        for point, (_, key, weights) in zip(face.corners, spots):
            if not (vertex := piece.search(point, lambda other: other == key)):
                self.shade_skin(vertex := self.add_vertex(point, key), source, weights)
            vertices.append(vertex)
        self.add_face(face, vertices)
        for i, point in enumerate(face.corners):
            edges = spots[i - 1][0] & spots[i][0]
            piece.add_edge(face.corners[i - 1], point, source.across[min(edges)] if edges else None)

    def read_inner_vertex(self, face, point, normal, style):
        s, last, piece = self.s, self.last, self.piece
        if n := piece.vertices[point] and s.rank(("vertex", last.flat, bool(style)), 16):
            return piece.vertices[point][n - 1]
        if style:
            vertex = self.add_vertex(point, "styled")
            right = along(normal, style[3:6], 0.01)
            offset = [f32(x - origin) for x, origin in zip(self.points[point], style)]
            uv = dot(offset, right), dot(offset, cross(right, normal))
            for is_colour, n, i in self.channels():
                vertex.channels[is_colour, n, i] = 1 if is_colour else f32(uv[i] * style[6 + (n > 0)])
            if self.mesh.has_tangents:
                vertex.tangent = (right if style[8] else across(normal)) + [1]
        else:
            copy = piece.search(point, lambda key: key[0] == "borrowed" or key[0] == "edge" and key[1] == key[2])
            last.borrows = s.bit("borrows", last.flat, bool(copy), last.borrows)
            if last.borrows:
                last.lender = (copy.key[1] if copy else last.lender) + s.signed("lender", bool(copy))
                vertex, lender = self.add_vertex(point, ("borrowed", last.lender)), self.vertices[last.lender]
                vertex.channels.update({channel: lender.channels[channel] for channel in self.channels()})
                vertex.normal = [-x for x in lender.normal]
            else:
                twin = piece.search(point, lambda key: key == "spelt")
                vertex = self.add_vertex(point, "spelt")
                vertex.normal = normal or unit(s.direction("normal", face.area, 9))
                self.read_channels(vertex, twin, self.last_spelt)
                self.last_spelt = vertex
            self.read_tangent(vertex)
        vertex.normal = normal or vertex.normal
        return vertex

    def read_inner_face(self, gate, offer=None):
        s, last = self.s, self.last
        face = SimpleNamespace(round=1, source=None, owner=self.own, direction=ZERO, area=ZERO)
        if offer:
            face.corners, face.ears = [self.piece.use(point) for point in offer.corners], offer.ears
            at = [self.points[point] for point in face.corners]
            for i in range(2, len(at)):
                face.area = plus(face.area, area(at[0], at[i], at[i - 1]))
        else:
            self.read_outline(face, gate)
        self.read_labels(face, offer)
        last.flat, normal, style = s.bit("flat", last.flat), None, None
        if last.flat:
            slot = (face.cover[0] + 7 * face.cover[1]) % 64
            cover, face.direction = last.normals[slot]
            if not s.bit("same normal", 2 if offer else cover == face.cover):
                face.direction = s.direction("flat normal", face.area, 14)
            elif offer:
                face.direction = minus(ZERO, offer.direction)
            last.normals[slot], normal = (face.cover, face.direction), unit(face.direction)
            if not s.bit("same style", bool(offer)):
                n = s.number("style")
                if n == 1:
                    self.styles.append([float_of(s.raw(32)) for _ in range(9)])
                last.styles[face.range.material % 8] = n and self.styles[1 - max(n, 2)]
            style = last.styles[face.range.material % 8]
        self.add_face(face, [self.read_inner_vertex(face, point, normal, style) for point in face.corners], bool(offer))
        for edge in zip(face.corners[-1:] + face.corners, face.corners):
            self.piece.add_edge(*(edge[::-1] if offer else edge))
        chunk, chip = face.cover
        if not offer and (self.own[0] < chunk < NONE or chunk == self.own[0] and self.own[1] < chip < NONE):
            self.offers[face.cover if chip == NONE else chip].insert(0, face)

    def read_round(self, number, read_face):
        edges = self.piece.edges
        older, newer = edges[::-1], len(edges)
        while True:
            if newer < len(edges):
                gate, newer = edges[newer], newer + 1
            else:
                gate = older.pop() if older else None
            if not gate and not self.s.bit("seed", number):
                return
            if not gate or gate.is_open and self.s.bit("beyond", number, bool(gate.note)):
                read_face(gate)

    def read_chip(self, s, chip):
        volume = s.near("volume", self.chunk.volume / len(self.chunk.chips), 8)
        points = [self.points[point] for point in self.piece.used]
        middle = self.place([quotient(min(column) + max(column), 2) for column in zip(*points)], self.chunk.centre)
        centre = [x + s.signed("centre") * 2.0**((exponent(volume) + 129) // 3 - 52) for x in middle]

        def read_subset():
            has_all = s.bit("all")
            return [self.place(point, self.chunk.centre) for point in points if has_all or s.bit("taken")], []

        self.read_collider(s, read_subset, has_faces=False)
        covers, links = sorted(self.covers), [chip]
        for _ in range(len(covers) + s.signed("link count")):
            if covers and s.bit("covers"):
                del covers[:s.rank("passed", len(covers) - 1)]
                links.append(covers.pop(0))
            else:
                links.append(links[-1] + s.signed("link"))
        self.chips.append(SimpleNamespace(volume=volume, centre=centre, links=links[1:]))

    def read_regions(self):
        s, first = self.s, 0
        for chunk in self.chunks:
            chunk.chips = range(first, first := first + s.number("chips"))
        first, intact_points, faces, chips = 0, self.points, self.bytes_of("PFAC"), self.bytes_of("PCHP")
        while first < len(self.chunks):
            count, *_, face_bytes, chip_bytes = [s.number(("count", i)) for i in range(8)]
            self.points, self.s = intact_points[:], Stream(faces[:face_bytes])
            self.read_region(range(first, first := first + count), chip_bytes and Stream(chips[:chip_bytes]))
            faces, chips = faces[face_bytes:], chips[chip_bytes:]

    def read_region(self, numbers, chips):
        # An offer to a later region is never looked at.
        self.offers, self.styles, self.last_tangent = defaultdict(list), [], FIRST_TANGENT
        self.last = SimpleNamespace(source=0, whole=0, flat=0, range=0, borrows=0, lender=0, styles=[None] * 8,
                                    covers=[(NONE, NONE)] * 2, normals=[((0, 0), ZERO)] * 64)
        for number in numbers:
            self.chunk = self.chunks[number]
            self.read_layout(self.chunk.centre, self.meshes[self.chunk.part])
            for chip in self.chunk.chips or [NONE]:
                self.piece, self.own, self.covers, self.last_spelt = Piece(), (number, chip), [], None
                for offer in self.offers[self.own if chip == NONE else chip]:
                    if self.s.bit("mirrors"):
                        self.read_inner_face(None, offer)
                self.read_round(0, self.read_skin_face)
                self.read_round(1, self.read_inner_face)
                if chip != NONE:
                    self.read_chip(chips, chip)

    def columns(self):
        """The decoded values, by name: a type and rows of it."""
        vertices, chunks, colliders = self.vertices, self.chunks, self.colliders
        yield "chunks", "f", [[c.health, c.volume, c.mass, *c.centre, *c.inertia, *c.hints] for c in chunks]
        yield "bounds", "f", [chunk.bounds for chunk in chunks]
        yield "bonds", "f", [[b.area, *self.place(b.centre, ZERO), *unit(b.normal)] for b in self.bonds]
        yield "boxes", "f", [collider.box for collider in colliders]
        yield "hull points", "f", [point for collider in colliders for point in collider.points]
        yield "hull faces", "B", [face for collider in colliders for face in collider.faces]
        yield "triangles", "I", [triangle[:3] for triangle in self.triangles]
        yield "neighbours", "I", [triangle[3:4] for triangle in self.triangles]
        yield "covering chips", "I", [triangle[4:] for triangle in self.triangles if self.chips]
        yield "positions", "f", [vertex.position for vertex in vertices]
        yield "normals", "f", [vertex.normal for vertex in vertices]
        yield "tangents", "f", [v.tangent for v in vertices] if any(m.has_tangents for m in self.meshes) else []
        yield "uvs", "f", [[vertex.channels[0, 0, i] for i in range(2)] for vertex in vertices]
        has_colours = any(mesh.colours for mesh in self.meshes)
        yield "colours", "f", [[vertex.channels[1, 0, i] for i in range(4)] for vertex in vertices if has_colours]
        yield "chips", "f", [[chip.volume, *chip.centre] for chip in self.chips]
        yield "links", "I", [chip.links for chip in self.chips]


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as bundle:
        decoder = Decoder(bundle.read())
    for name, kind, rows in decoder.columns():
        print(name, zlib.crc32(b"".join(struct.pack(f"{len(row)}{kind}", *row) for row in rows)))
