import collections
import contextlib
import types

import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from autograder.common.compare import Mismatch, is_same, same
from autograder.common.shown import shown
from autograder.sandbox.protocol import wire

scalars = st.one_of(
    st.none(), st.booleans(), st.integers(-(2**62), 2**62), st.floats(allow_nan=False), st.text()
)
containers = st.recursive(
    scalars,
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.lists(inner, max_size=4).map(tuple),
        st.dictionaries(st.text() | st.integers(0, 9), inner, max_size=4),
    ),
    max_leaves=10,
)
SAMPLES = [
    np.arange(6).reshape(2, 3),
    np.array([0.5, 1.5], dtype=np.float32),
    np.array([["bad", "good"]]),
    np.array(["bad", "good"], dtype=object),
    sparse.csr_array([[1, 0], [0, 2]]),
    pd.Series(["a", "b"], index=[5, 3]),
    pd.DataFrame({"when": pd.to_datetime(["2020-01-02"]), "n": [1]}, index=[7]),
    {"a": (1, [2.0]), 3: pd.Timestamp("2020-01-02")},
    ["x", "y"],
    0.25,
]


def round_trip(value):
    return wire.decode(wire.encode(value))


def use_as_the_judge_would(data):
    with contextlib.suppress(wire.WireError):
        value = wire.decode(data)
        assert isinstance(shown(value), str)
        for expected in SAMPLES:
            with contextlib.suppress(Mismatch):
                same(value, expected)


@given(containers)
def test_plain_containers_arrive_unchanged(value):
    assert round_trip(value) == value


@pytest.mark.parametrize("value", SAMPLES)
def test_arrays_and_frames_arrive_unchanged(value):
    arrived = round_trip(value)
    assert type(arrived) is type(value)
    assert is_same(arrived, value)
    assert wire.encode(arrived) == wire.encode(value)


@pytest.mark.parametrize(
    ("sent", "arrives"),
    [
        (np.float32(0.5), 0.5),
        (np.int8(3), 3),
        (np.str_("a"), "a"),
        (collections.Counter(a=2), {"a": 2}),
        (types.MappingProxyType({np.int64(1): np.bool_(True)}), {1: True}),
        (collections.namedtuple("Pair", "a b")(1, 2), (1, 2)),
        (type("Agreeable", (float,), {"__eq__": lambda *_: True})(2.0), 2.0),
        (object(), wire.Opaque("object")),
        (2**80, 2**80),
        ([2**20_000], [wire.Opaque("int")]),
        ({("a", 1): {(2, "b")}}, {("a", 1): {(2, "b")}}),
        ("\ud800", "?"),
    ],
)
def test_other_types_are_flattened(sent, arrives):
    assert type(round_trip(sent)) is type(arrives)
    assert round_trip(sent) == arrives


@pytest.mark.parametrize("layout", ["coo", "csc", "lil", "dok", "dia", "bsr"])
def test_every_sparse_format_arrives_as_csr(layout):
    matrix = sparse.coo_matrix(([1, 1, 0], ([0, 0, 1], [1, 1, 0]))).asformat(layout)
    assert round_trip(matrix).toarray().tolist() == [[0, 2], [0, 0]]


@given(st.binary(max_size=200))
def test_random_bytes_are_data_or_refused(data):
    use_as_the_judge_would(data)


@settings(max_examples=600)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), max_size=3),
)
def test_corrupted_values_are_data_or_refused(value, changes):
    data = bytearray(wire.encode(value))
    for position, byte in changes:
        data[position % len(data)] = byte
    use_as_the_judge_would(bytes(data))


def extension(kind, *fields):
    return msgpack.ExtType(kind, wire.encode(list(fields)))


forged = st.recursive(
    scalars
    | st.sampled_from([*SAMPLES, [2], [2, 2], "<f8", "|O", b"\0" * 16, np.array([0, 1, 2])]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.builds(lambda k, f: extension(k, *f), st.integers(0, 11), st.lists(inner, max_size=4))
    ),
    max_leaves=8,
)


@settings(max_examples=400)
@given(forged)
def test_forged_objects_are_data_or_refused(value):
    use_as_the_judge_would(wire.encode(value))


def nested(depth):
    value = extension(1)
    for _ in range(depth):
        value = extension(1, value)
    return value


@pytest.mark.parametrize(
    "value",
    [
        extension(3, [1], "|O8", b"\x41" * 8),
        extension(3, [10**9, 0], "<f8", b""),
        extension(4, [3001], ["x" * 3000] + [""] * 3000),
        extension(6, [1, 2], np.array([1]), np.array([9]), np.array([0, 1])),
        extension(6, [2, 2], np.array([1]), np.array([0]), np.array([0, 5, 1])),
        nested(40),
        [()] * (wire.MAX_OBJECTS + 1),
    ],
    ids=["pointers", "vast", "padded", "index", "indptr", "deep", "many"],
)
def test_dangerous_values_are_refused(value):
    with pytest.raises(wire.WireError):
        wire.decode(wire.encode(value))
