//! Values on their way into a statement.

use std::borrow::Cow;

use serde::Serialize;

use super::Json;
use crate::Time;

/// A null keeps its type, which PostgreSQL needs to know.
pub(crate) enum Value<'a> {
    Integer(Option<i64>),
    Text(Option<Cow<'a, str>>),
    Bytes(Option<Cow<'a, [u8]>>),
}

/// One row for [`super::rows`].
macro_rules! values {
    ($($value:expr),+ $(,)?) => { [$($crate::db::Value::from($value)),+] };
}
pub(crate) use values;

macro_rules! convert {
    ($($from:ty => $variant:ident, |$value:ident| $inner:expr;)+) => {$(
        impl<'a> From<Option<$from>> for Value<'a> {
            fn from(value: Option<$from>) -> Self {
                Self::$variant(value.map(|$value| $inner))
            }
        }

        impl<'a> From<$from> for Value<'a> {
            fn from(value: $from) -> Self {
                Some(value).into()
            }
        }
    )+};
}

convert! {
    i64 => Integer, |number| number;
    u32 => Integer, |number| number.into();
    usize => Integer, |number| number as i64;
    bool => Integer, |flag| flag.into();
    Time => Integer, |time| time.timestamp_millis();
    &'a str => Text, |text| storable(text.into());
    &'a String => Text, |text| storable(text.into());
    String => Text, |text| storable(text.into());
    &'a [u8] => Bytes, |bytes| bytes.into();
    [u8; 32] => Bytes, |bytes| bytes.to_vec().into();
}

impl<T: Serialize> From<Json<T>> for Value<'_> {
    fn from(value: Json<T>) -> Self {
        Self::Text(Some(value.text().into()))
    }
}

impl<T: Serialize> Json<T> {
    pub fn text(&self) -> String {
        serde_json::to_string(&self.0).expect("stored types have string keys")
    }
}

/// PostgreSQL refuses a NUL in text, which would turn looking up a strange id into a failure.
fn storable(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('\0') { text.replace('\0', "\u{fffd}").into() } else { text }
}
