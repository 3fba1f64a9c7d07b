#![no_main]

#[path = "../../tests/oracle/repr_value.rs"]
mod oracle;

use arbitrary::{Result, Unstructured};
use hayloft::Budget;
use libfuzzer_sys::fuzz_target;
use serde_json::Value;

/// The fields of a sample, some that the repr watches for, and some that look like data.
const KEYS: [&str; 14] =
    ["list", "map", "str", "repr", "len", "tail", "type", "error", "a", "b", "", "1", "20", "x/y"];

fn value(input: &mut Unstructured<'_>, depth: u8) -> Result<Value> {
    Ok(match input.int_in_range(0..=if depth < 40 { 9 } else { 6 })? {
        0 => Value::Null,
        1 => input.arbitrary::<bool>()?.into(),
        2 => input.arbitrary::<i8>()?.into(),
        3 => input.arbitrary::<u64>()?.into(),
        4 => input.arbitrary::<f64>()?.into(),
        5 => (*input.choose(&KEYS)?).into(),
        6 => input.arbitrary::<char>()?.to_string().repeat(input.arbitrary::<u8>()?.into()).into(),
        7 => (0..input.int_in_range(0..=30)?)
            .map(|_| value(input, depth + 1))
            .collect::<Result<_>>()?,
        _ => {
            let len = input.int_in_range(0..=KEYS.len())?;
            let entry = |_| Ok((*input.choose(&KEYS)?, value(input, depth + 1)?));
            (0..len).map(entry).collect::<Result<_>>()?
        }
    })
}

fuzz_target!(|input: (u16, &[u8])| {
    if let Ok(value) = value(&mut Unstructured::new(input.1), 0) {
        oracle::check(&value, &Budget::chars(usize::from(input.0 % 1_200)));
    }
});
