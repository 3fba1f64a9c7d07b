//! How the value of a cell is shown.

use hayloft::kernel::Status::{Done, Raised};

use crate::host::Host;
use crate::python::start;

#[track_caller]
fn shapes(python: &Host, cases: &[(&str, &[&str])]) {
    for (cell, parts) in cases {
        let reply = python.ends(*cell, Done, parts);
        assert!(reply.text.chars().count() <= 1_000, "{reply}");
    }
}

#[test]
fn a_value_that_fits_is_shown_whole_and_exact() {
    let python = start();
    let setup = "from collections import *; from dataclasses import *\n\
        @dataclass\nclass User:\n name: str\n key: str = field(repr=False)\n\
        class Table:\n def __repr__(self): return 'a b\\n1 2'";
    python.gives(setup, "");
    for (cell, text) in [
        (
            "[None, True, 'é', 2**70, -2**63]",
            r#"[null,true,"é",1180591620717411303424,-9223372036854775808]"#,
        ),
        ("[0.1 + 0.2, 1.0, float('nan'), 5e-324]", "[0.30000000000000004,1.0,nan,5e-324]"),
        ("{'b': 1, 2: (), (3, 4): b'\\0'}", r#"{"b":1,2:tuple[],`(3, 4)`:`b'\x00'`}"#),
        ("{'b', 'c', 'a'}", r#"set["a","b","c"]"#),
        ("Counter('aab')", r#"Counter{"a":2,"b":1}"#),
        ("namedtuple('Point', 'x y')(1, 2)", r#"Point{"x":1,"y":2}"#),
        ("User('ann', 'secret')", r#"User{"name":"ann"}"#),
        ("os.terminal_size((80, 24))", "os.terminal_size(columns=80, lines=24)"),
        ("User", "<class '__main__.User'>"),
        ("Table()", "a b\n1 2"),
        ("range(10**30)", "range(0, 1000000000000000000000000000000)"),
        ("10**9999", "<int of 33216 bits>"),
        ("a = [1]; a.append(a); [a, a]", "[[1,`<this list again>`],[1,`<this list again>`]]"),
    ] {
        python.gives(cell, text);
    }
    python.gives("'y' * 3_990", &format!("{:?}", "y".repeat(3_990)));
    python.gives("[7] * 1_990", &format!("{:?}", [7; 1_990]).replace(' ', ""));
}

#[test]
fn floats_come_back_to_the_last_digit() {
    let python = start();
    let shown =
        python.run("import random; random.seed(1); f = [random.random() for _ in range(150)]; f");
    python.gives(format!("f == {}", shown.unwrap()), "true");
}

#[test]
fn a_large_value_is_shown_by_its_shape() {
    shapes(
        &start(),
        &[
            ("list(range(10**6))", &["list(1,000,000; ", "0..999999", "in `_`"]),
            ("{n: str(n) for n in range(10**6)}", &["1,000,000 keys", "999999: \"999999\""]),
            ("set(range(10**5))", &["set(100,000; "]),
            ("'start' + '中' * 10**7 + 'end'", &["str(10,000,008) \"start", "end\""]),
            ("b'PK' + bytes(10**7)", &["10000002", "b'PK\\x00"]),
            ("{'a': 'x' * 10**6, 'version': '1', 'z': [0] * 10**6}", &["a: ", "\"1\"", "z: list"]),
            ("[{'id': n, 'tags': ['a']} for n in range(10**5)]", &["id: int 0..99999", "tags"]),
            ("[[[0] * 200] * 200] * 200", &["list(200; ", "of list(200; "]),
            ("d = []\nfor _ in range(10**5): d = [d]\nd", &["list(1) of list(1)"]),
            ("d = {}\nfor _ in range(99): d = {'a': d, 'b': d}\nd", &["shape only"]),
            ("print('x' * 10_000_000)", &["bytes omitted"]),
        ],
    );
}

#[test]
fn a_value_that_misbehaves_is_still_shown() {
    shapes(
        &start(),
        &[
            ("class A:\n def __repr__(self): 1 / 0\n[A(), 1]", &["repr raised ZeroDivisionError"]),
            ("class B:\n def __repr__(self): return 'b' * 10**7\nB()", &["10,000,000"]),
            ("class C(list):\n def __len__(self): 1 / 0\nC([1])", &["[1]"]),
            ("class D(list):\n def __iter__(self): return iter(int, 1)\nD([5])", &["D[0]"]),
            ("class E:\n def __getattribute__(self, _): 1 / 0\nE()", &["E object at"]),
            ("from unittest.mock import MagicMock; MagicMock(spec=dict)", &["MagicMock"]),
            ("g = (n for n in range(3)); g", &["<generator"]),
            ("list(g)", &["[0,1,2]"]),
        ],
    );
}

#[test]
#[ignore = "needs NumPy and pandas"]
fn arrays_and_data_frames_are_shown_by_their_shape() {
    let python = start();
    let setup = "import numpy as np, pandas as pd\n\
        frame = pd.DataFrame({'id': range(10**5), 'paid': [True, False] * 50_000})";
    python.gives(setup, "");
    python.gives("np.float32(0.1), np.int8(3), np.bool_(1)", "tuple[0.1,3,true]");
    python.gives("np.matrix([[1, 2], [3, 4]])", "matrix[int64][[1,2],[3,4]]");
    python.gives("frame.groupby('paid').id.min()", "Series[int64]{`false`:1,`true`:0}");
    python.gives(
        "frame[['id']].tail(2)",
        r#"DataFrame{`index`:RangeIndex[int64][99998,99999],"id":Series[int64][99998,99999]}"#,
    );
    shapes(
        &python,
        &[
            ("np.zeros((300, 200, 100))", &["ndarray[float64](300; ", "list(200; ", "list(100; "]),
            ("np.zeros((2,) * 20)", &["ndarray[float64](2"]),
            ("np.ma.array([1, 2], mask=[0, 1])", &["--"]),
            (
                "frame",
                &["DataFrame{", "id: Series[int64](100,000; ", "0..99999", "paid: Series[bool]"],
            ),
            ("pd.DataFrame(np.ones((9, 5_000)))", &["5,000 keys"]),
            ("pd.DataFrame([[1, 2]], columns=['a', 'a'])", &["[1]", "[2]"]),
            ("pd.DataFrame()", &["DataFrame{"]),
        ],
    );
}

#[test]
fn a_collection_with_its_own_repr_keeps_its_secrets() {
    let python = start();
    python.gives("from collections import *; from typing import NamedTuple", "");
    for base in ["dict", "list", "set", "UserDict", "NamedTuple"] {
        let cell = format!("class Vault({base}):\n def __repr__(self): return '<hidden>'\nVault()");
        python.gives(cell, "<hidden>");
    }
    python.gives("ChainMap({1: 2}), UserDict(a=1).keys()", r#"tuple[ChainMap{1:2},KeysView["a"]]"#);
}

#[test]
fn a_spelling_or_a_traceback_that_is_cut_says_where_the_rest_is() {
    let python = start();
    let long = "class Long:\n def __repr__(self): return 'v' * 3_000\nprint(*range(9_000), sep='\\n'); Long()";
    python.ends(long, Done, &["the value is in `_`"]);
    python.ends("raise OSError('e' * 9_000)", Raised, &["`sys.last_value`"]);
    python.gives("len(str(sys.last_value))", "9000");
}
