//! Reads the members of a record, and names the one that is wrong.

use alloc::vec::Vec;

use super::Value;

/// Or the name of the member that is missing or wrong.
pub(crate) type Read<T> = Result<T, &'static str>;

/// A member that may be absent, but must be readable if it is there.
#[inline(always)]
pub(crate) fn optional<'d, T>(
    object: Value<'d>,
    key: &'static str,
    read: impl FnOnce(Value<'d>) -> Option<T>,
) -> Read<Option<T>> {
    object.get(key).map(|value| read(value).ok_or(key)).transpose()
}

#[inline(always)]
pub(crate) fn required<'d, T>(
    object: Value<'d>,
    key: &'static str,
    read: impl FnOnce(Value<'d>) -> Option<T>,
) -> Read<T> {
    object.get(key).and_then(read).ok_or(key)
}

/// With no room to spare, since it is kept for good.
pub(crate) fn list<'d, T>(
    object: Value<'d>,
    key: &'static str,
    mut read: impl FnMut(Value<'d>) -> Read<T>,
) -> Read<Vec<T>> {
    let items = required(object, key, |list| list.is_array().then(|| list.items()))?;
    let mut list = Vec::with_capacity(items.clone().count());
    for item in items {
        list.push(read(item)?);
    }
    Ok(list)
}
