//! What must hold for the repr of any value. The property tests and the fuzzer share it.

use hayloft::{Budget, Repr};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// A value whose maps come in the opposite order.
struct Reversed<'a>(&'a Value);

impl Serialize for Reversed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Array(items) => serializer.collect_seq(items.iter().map(Reversed)),
            Value::Object(map) => {
                serializer.collect_map(map.iter().rev().map(|(key, value)| (key, Reversed(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}

pub fn check(value: &Value, budget: &Budget) {
    let repr = Repr::new(budget.clone());
    let shown = repr.value(value);
    assert!(budget.fits(&shown.text), "{shown}");
    assert_eq!(repr.value(&Reversed(value)), shown);
    assert!(budget.fits(&repr.clone().sampling(2).value(value).text));
    assert!(budget.fits(&repr.clone().max_items(20).value(value).text));
    assert!(repr.sample(value).map_or(true, |sample| budget.fits(&sample.text)));

    let whole = Repr::new(Budget::bytes(usize::MAX)).value(value);
    assert_eq!(shown.is_complete(), budget.fits(&whole.text));
    if shown.is_complete() {
        let reread = |json: &str| serde_json::from_str::<Value>(json).unwrap();
        assert_eq!(reread(&shown.text), reread(&value.to_string()));
    } else {
        assert!(
            shown.text.is_empty()
                || shown.text.starts_with("[shape only")
                || shown.text.starts_with('…'),
            "{shown}"
        );
    }
}
