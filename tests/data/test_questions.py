"""Where a guess could lose data, leak the label or choose the wrong one, the reader asks."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from twinsphere.data import Encoding, read_features

VALUES = {
    "survived": [0, 1],
    "sex": ["male", "female"],
    "port": ["S", "C", "Q"],
    "species": ["Adelie", "Gentoo", "Chinstrap"],
    "island": ["Biscoe", "Dream"],
    "class": ["First", "Second", "Third"],
    "outcome": ["well", "ill"],
    "y": [0, 1],
}


def table(names, n=60, header=True, **given):
    """Random columns: the categories in VALUES, what is `given`, and otherwise measurements."""
    rng, columns = np.random.default_rng(0), []
    for name in names.split(","):
        drawn = rng.choice(VALUES[name], n) if name in VALUES else rng.normal(size=n).round(2) + 0.0625
        columns.append(list(given.get(name, range(n) if name == "id" else drawn)))
    return "\n".join([names] * header + [",".join(map(str, row)) for row in zip(*columns)])


SORTED = ["a"] * 30 + ["b"] * 30
RISING = np.cumsum(np.random.default_rng(0).integers(5, 900, 60)) + 1_000_000
SHUFFLED = np.random.default_rng(0).permutation(60)


@pytest.mark.parametrize(
    "names, label",
    [
        ("survived,age,sex,port", "survived"),
        ("species,island,mass,sex", "species"),
        ("id,survived,age,port", "survived"),
        ("species,mass,length", "species"),
        ("class,mass,island", "class"),
        ("age,outcome,sex", "outcome"),
        ("species,x,y", "species"),
        ("survived,age,class,fare,port", "survived"),
        ("age,class,survived,fare", "survived"),
        ("age,class,fare,survived", "survived"),
    ],
)
def test_a_label_with_rivals_must_be_named(read, names, label):
    with pytest.raises(ValueError, match=rf"label= \(--label\).*'{label}' at position"):
        read(table(names))
    assert read(table(names), label).label_name == label


@pytest.mark.parametrize("gap", ["", "?", "NA"])
def test_a_last_column_with_gaps_must_be_named(read, gap):
    text = table("mass,species,sex", sex=["male", "female", gap] * 20)
    with pytest.raises(ValueError, match=r"'sex' .* has missing values.*label=.*'species'"):
        read(text)
    assert len(read(text, "species").y) == 60


@pytest.mark.parametrize(
    "names, options, label",
    [
        ("sex,age,class", {}, "class"),
        ("sex,age,outcome", {}, "outcome"),
        ("sex,age,y", {}, "y"),
        ("id,age,sex,port", {}, "port"),
        ("age,class,fare", {}, "class"),
        ("age,sex,class,id", {}, "class"),
        ("class,sex,fare", {}, "class"),
        ("survived,age,port", {"keep": "survived"}, "port"),
        ("age,survived,port", {"drop": "port"}, "survived"),
        ("age,survived,port", {"groups": "port"}, "survived"),
    ],
)
def test_a_label_without_rivals_needs_no_name(read, names, options, label):
    assert read(table(names), **options).label_name == label


@pytest.mark.parametrize("copy", [["no"] * 30 + ["yes"] * 30, [7] * 30 + [3] * 30, [0.5] * 30 + [1.5] * 30])
def test_a_copy_of_the_label(read, copy):
    text = table("age,alive,class", alive=copy, **{"class": SORTED})
    with pytest.raises(ValueError, match=r"'alive' is a copy of the label.*drop=.*keep="):
        read(text)
    assert read(text, drop="alive").feature_names == ["age"]
    assert read(text, keep="alive").X.shape == (60, 2)


@pytest.mark.parametrize(
    "name, values",
    [
        ("age", range(20, 80)),
        ("age", SHUFFLED + 20),
        ("year", range(2020, 1960, -1)),
        ("day", range(1, 61)),
        ("customer_no", RISING),
        ("Sample code number", RISING),
        ("AccountNumber", RISING[SHUFFLED]),
        ("Beleg", RISING),
        ("ref", [*RISING[:30], *RISING[29:59]]),
        ("patient_id", np.arange(60) // 4),
        ("patient_id", [*range(59), 0]),
        ("PatientID", np.arange(60) // 30),
        ("subject", SHUFFLED // 5),
    ],
)
@pytest.mark.parametrize("names", ["{},x,class", "x,{},class"])
def test_numbers_that_may_identify_rows(read, name, values, names):
    text = table(names.format(name), **{name: values, "class": SORTED})
    with pytest.raises(
        ValueError, match=rf"'{name}' .*drop= \(--drop\).*keep= \(--keep\).*groups= \(--groups\)"
    ):
        read(text)
    assert read(text, drop=name).feature_names == ["x"]
    kept = read(text, keep=[name])
    assert_array_equal(kept.X[:, kept.feature_names.index(name)], list(values))
    grouped = read(text, groups=name)
    assert grouped.feature_names == ["x"] and grouped.groups.tolist() == list(values)


@pytest.mark.parametrize("values", [RISING[SHUFFLED % 55], RISING[SHUFFLED], 4000 + SHUFFLED // 6 * 37])
def test_sample_numbers_with_no_header(read, values):
    text = table("code,x,class", header=False, code=values)
    with pytest.raises(ValueError, match=r"'column 1' may hold identifiers.*drop="):
        read(text)
    assert read(text, drop=0).feature_names == read(text, drop="column 1").feature_names == ["column 2"]


@pytest.mark.parametrize(
    "name, n, n_values", [("patient_id", 60, 15), ("speaker", 60, 4), ("town", 60, 40), ("town", 400, 101)]
)
def test_words_that_may_identify_rows(read, name, n, n_values):
    words = [f"P{i % n_values}" for i in range(n)]
    text = table(f"x,{name},class", n, **{name: words})
    with pytest.raises(ValueError, match=rf"'{name}' .*{n_values} values.*drop=.*keep=.*groups="):
        read(text)
    assert read(text, keep=name).X.shape == (n, 1 + n_values)
    assert read(text, groups=name).groups.tolist() == words


@pytest.mark.parametrize("form", ["{}.5 kg", "{}mm", "<{}", "USD {}.50"])
def test_numbers_with_units_are_not_lost(read, form):
    with pytest.raises(ValueError, match=r"'mass' holds numbers with units.*drop="):
        read(table("x,mass,class", mass=map(form.format, range(60))))


def test_one_message_asks_about_all_columns_and_one_option_answers(read):
    text = table("age,x,patient_id,class", age=range(20, 80), patient_id=SHUFFLED // 3)
    with pytest.raises(ValueError, match=r"'age' .*'patient_id' .*name each"):
        read(text)
    for drop in ["age", "patient_id"], "Age, patient id", (0, -2):
        assert read(text, drop=drop).feature_names == ["x"]


@pytest.mark.parametrize("n", [10, 30, 891])
@pytest.mark.parametrize("form, every", [("A/5 {}", 4), ("PC{}", 3), ("{}-B", 10)])
def test_codes_among_numbers_are_refused_at_any_size(read, n, form, every):
    tickets = [form.format(2117 + i) if i % every == 1 else 113_000 + i * i % 997 for i in range(n)]
    text = table("x,ticket,class", n, ticket=tickets)
    with pytest.raises(ValueError, match=r"line 3, column 'ticket': .* is not a number.*drop="):
        read(text)
    assert read(text, drop="ticket").feature_names == ["x"]


@pytest.mark.parametrize(
    "classes", [["NA", "EU", "AS", "SA"], ["NA", "Europe"], ["null", "alternative"], ["N/A", "yes", "no"]]
)
def test_a_class_that_is_spelled_like_a_gap(read, classes):
    labels, word = classes * (60 // len(classes)), classes[0]
    text = table("x,class", **{"class": labels})
    with pytest.raises(ValueError, match=f"line 2, .*'{word}' may be a class.*keep='class'.*drop='{word}'"):
        read(text)
    assert read(text, keep="class").y.tolist() == labels
    if len(classes) > 2:
        assert read(text, drop=word).y.tolist() == [label for label in labels if label != word]


@pytest.mark.parametrize(
    "values, keep",
    [
        (["NA", "EU"], None),
        (["NA", "EMEA", "APAC"], None),
        (["NA", "Europe"], None),
        (["NA", "Europe", "Asia"], "region"),
    ],
)
def test_a_category_that_is_spelled_like_a_gap(read, write, values, keep):
    text = table("x,region,class", region=values * 30)
    data = read(text, keep=keep)
    assert data.encoding.columns[1].categories == tuple(sorted(values))
    assert not np.isnan(data.X).any()
    assert_array_equal(read_features(write(text), data.encoding), data.X)


def test_na_is_a_gap_among_class_numbers_or_when_dropped(read):
    assert read(table("x,class", **{"class": [0, 1, "NA"] * 20})).y.tolist() == [0, 1] * 20
    assert np.isnan(read(table("x,state,class", state=["CA", "NY", "NA"] * 20), drop="NA").X).sum() == 20


@pytest.mark.parametrize(
    "pair", [("1.1", "1.10"), ("007", "7"), ("1E2", "100"), ("01", "1"), ("2.5", "2.50"), ("1e3", "1E3")]
)
def test_codes_that_are_equal_as_numbers_stay_apart(read, pair):
    data = read(table("x,class", **{"class": pair * 30}))
    assert data.y.tolist() == data.encoding.spell(data.y) == list(pair) * 30


@pytest.mark.parametrize("word", ["average", "Mean", "total"])
@pytest.mark.parametrize(
    "text, label",
    [
        ("grade,x,class\npoor,1,a\ngood,3,b\n{},2,b", None),
        ("grade,x,class\npoor,1.5,0\ngood,3,1\n{},7,1", None),
        ("grade,x,class\npoor,1.5,a\ngood,3,b\n{},,b", None),
        ("grade,x\npoor,1.5\ngood,3\n{},7", "grade"),
        ("x,grade\n1.5,poor\n3,good\n7,{}", "grade"),
    ],
)
def test_a_last_row_that_is_spelled_like_a_summary_is_kept(read, text, label, word):
    assert len(read(text.format(word), label).y) == 3


@pytest.mark.parametrize(
    "foot", ["Total,9,2", "Sum,9,", "Average,3,0.667", "Mean,3,0.67\nSD,2.29,0.58", "Median,2.5,1"]
)
def test_a_row_that_sums_up_the_others_is_skipped(read, foot):
    data = read(f"kind,x,class\nu,1,0\nv,2.5,1\nu,5.5,1\n{foot}")
    assert data.y.tolist() == [0, 1, 1] and "marks a summary row" in data.notes[-1]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("header", ["a,b,c,class\n", "Title,,,\n,,,\na,b,c,class\n", ""])
@pytest.mark.parametrize("blank", [",,,", '"","","",""', " , , , "])
def test_every_row_to_predict_gives_a_row(read, write, separator, header, blank):
    encoding = read(table("a,b,c,class")).encoding
    text = f"{header}{blank}\n1,2,3,\n{blank}\n\n4,5,6,\n{blank}\n\n".replace(",", separator)
    X = read_features(write(text), encoding)
    assert_array_equal(X[:, 0], [np.nan, 1, np.nan, 4, np.nan])


def test_an_empty_row_below_a_title_is_not_one_to_predict(read, write):
    encoding = read(table("a,b,c,class")).encoding
    assert read_features(write("Survey,,\n,,\n1,2,3\n4,5,6\n"), encoding).tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("blank", ["", '""', "-"])
def test_every_row_of_a_single_column_gives_a_row(read, write, blank):
    X = read_features(write(f"x\n{blank}\n1.5\n{blank}\n2\n\n", "new"), read(table("x,class")).encoding)
    assert_array_equal(X[:, 0], [np.nan, 1.5, np.nan, 2])


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " "])
@pytest.mark.parametrize(
    "cell, label", [("'red'", "red"), ("'a, b; c'", "a, b; c"), ("'it''s'", "it's"), ("'80s", "'80s")]
)
def test_single_quotes_are_taken_off(read, separator, cell, label):
    rows = [["'x'", "'class'"], ["1.5", cell], ["'2.5'", "'b'"], ["3", "b"], ["4", "6'"]]
    data = read("\n".join(map(separator.join, rows)))
    assert (data.feature_names, data.X[:, 0].tolist()) == (["x"], [1.5, 2.5, 3, 4])
    assert data.y.tolist() == [label, "b", "b", "6'"]


def test_a_stored_encoding_with_single_quotes_reads_such_files(write):
    columns = [{"name": "'hue'", "position": 0, "categories": ["'?'", "'blue'", "'red'"]}]
    stored = {
        "label_position": 1,
        "n_columns": 2,
        "has_header": True,
        "decimal_comma": False,
        "spellings": {},
    }
    encoding = Encoding.from_dict(stored | {"columns": columns})
    X = read_features(write("'hue','class'\n'red','a'\n'?','b'\n"), encoding)
    assert X.tolist() == [[0, 0, 1], [1, 0, 0]]


def in_every_format(targets):
    rows = [(f"{i * 7 % 11}.5", target) for i, target in enumerate(targets)]
    arff = "@relation r\n@attribute x real\n@attribute label real\n{}@data\n"
    body = "".join(f"{x},{target}\n" for x, target in rows)
    return {
        "t.csv": "x,label\n" + body,
        "t.arff": arff.format("") + body,
        "t.dat": arff.format("@inputs x\n@outputs label\n") + body,
        "t.libsvm": "".join(f"{target} 1:{x}\n" for x, target in rows),
    }


@pytest.mark.parametrize(
    "targets",
    [
        [f"{0.37 * i:.2f}" for i in range(40)],
        [f"{0.37 * i:.2f}" for i in range(8)],
        [str(1000 + 37 * i) for i in range(40)],
        [f"{i % 30 / 10}" for i in range(200)],
    ],
)
def test_a_continuous_target_in_every_format(read, targets):
    for name, text in in_every_format(targets).items():
        with pytest.raises(
            ValueError, match=r"'label' .* holds measurements, not classes.*target=\"number\""
        ):
            read(text, name=name)
        data = read(text, name=name, target="number")
        assert data.y.dtype == np.float64 and data.y.tolist() == list(map(float, targets))
        assert data.X.shape == (len(targets), 1)


def test_naming_a_continuous_column_does_not_make_classes(read):
    with pytest.raises(ValueError, match="holds measurements, not classes"):
        read(table("price,sex"), "price")


def test_a_numeric_target_is_read_like_any_numbers(read):
    data = read("x;target\n1;1.200,5\n2;NA\n3;7\n4;\n", target="number")
    assert (data.X.tolist(), data.y.tolist()) == ([[1], [3]], [1200.5, 7])
    assert read(table("sex,area,price"), target="number").label_name == "price"


@pytest.mark.parametrize(
    "text, options, message",
    [
        (table("x,class"), {"target": "number"}, "'class' .* does not hold numbers"),
        ("x,target\n1,2.5\n2,high\n3,1\n", {"target": "number"}, "line 3, .*'high' is not a number"),
        ("x,target\n1,2.5\n2,inf\n3,1\n", {"target": "number"}, "line 3, .*'inf' is infinite"),
        (table("price,area,age"), {"target": "number"}, "several columns could be the label"),
        (table("x,class"), {"target": "float"}, "target must be"),
        (table("x,class"), {"drop": "z"}, "no single column is named 'z'"),
        (table("x,class"), {"drop": "x"}, "no column can serve"),
        (table("x,z,class"), {"drop": "x", "keep": "x"}, "'x' is named by two"),
        (table("x,class"), {"label": "class", "groups": "class"}, "'class' is named by two"),
        (table("x,z,sex"), {"keep": "sex"}, "'sex' is both the label and kept"),
        (table("x,z,class"), {"groups": [1, 2]}, "name or position"),
        ("x,p,class\n1,u,a\n2,,b\n", {"groups": "p"}, "line 3, column 'p': '' names no group"),
    ],
)
def test_faulty_options(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_groups_follow_the_rows_that_have_a_label(read):
    data = read("p,x,class\nann,1,a\n,2,\nbob,3,\nAnn,4,b\ncy,5,a\nann,6,b\n", groups="p")
    assert (data.X[:, 0].tolist(), data.groups.tolist()) == ([1, 4, 5, 6], ["ann", "ann", "cy", "ann"])
    assert read(table("x,class")).groups is None


def test_a_copy_of_a_numeric_target(read):
    prices = (SHUFFLED + 0.25).tolist()
    text = table("age,price,target", price=prices, target=prices)
    with pytest.raises(ValueError, match="'price' is a copy of the label"):
        read(text, target="number")
    assert read(text, target="number", keep="price").X.shape == (60, 2)
    assert read(table("age,price,target", price=prices[::-1], target=prices), target="number").X.shape[1] == 2
