import random

import numpy as np

from cas_ruta.java import strings


def test_lengths_count_units():
    assert strings.length("a😀é") == 4


def test_case_is_ignored_character_by_character():
    assert strings.equals_ignore_case("ΟΔΟΣ İ", "οδος i")
    assert strings.equals_ignore_case("Ab", "aB")
    assert not strings.equals_ignore_case("ß", "SS")
    assert not strings.equals_ignore_case("é", "E")


def test_white_space():
    assert strings.trim("\0 a\u2003\n") == "a\u2003"
    assert strings.is_blank("")
    assert strings.is_blank(" \u2003\x1c\n")
    assert not strings.is_blank("\xa0")


def test_offsets_map_both_ways():
    generator = random.Random(5)
    for _ in range(200):
        text = "".join(generator.choices("aé😀", k=generator.randrange(8)))
        index, points = strings.UnitIndex(text), list(range(len(text) + 1))
        units = [len(strings.to_units(text[:point])) for point in points]
        assert index.is_identity == ("😀" not in text)
        assert list(map(index.to_unit, points)) == units == index.to_unit_array(np.array(points)).tolist()
        assert list(map(index.to_point, units)) == points


def test_half_a_pair_maps_to_its_character():
    assert strings.UnitIndex("a😀").to_point(2) == 1
