//! Between a `Value` and JSON.

use serde_json::Value as Json;

use crate::Value;
use crate::types::number::{Number, Numeric, widen};

impl Value {
    /// The value as JSON, if it is nil, a bool, text, a number that JSON has, or JSON already.
    pub fn to_json(&self) -> Option<Json> {
        match self.as_number() {
            Some(Number::Natural(natural)) => u64::try_from(natural).ok().map(Json::from),
            Some(negative @ Number::Negative(_)) => i64::from_number(negative).map(Json::from),
            Some(Number::Float(float)) => {
                let float = self.downcast_ref().copied().map_or(float, widen);
                serde_json::Number::from_f64(float).map(Json::from)
            }
            None if self.is_nil() => Some(Json::Null),
            None => (self.as_bool().map(Json::from))
                .or_else(|| self.as_str().map(Json::from))
                .or_else(|| self.downcast_ref().cloned()),
        }
    }
}

/// A scalar becomes nil, a bool, a number or a `String`. An array or object stays JSON.
impl From<Json> for Value {
    fn from(json: Json) -> Self {
        let number = (json.as_i64().map(Self::from))
            .or_else(|| json.as_u64().map(Self::from))
            .or_else(|| json.as_f64().map(Self::from));
        number.unwrap_or_else(|| match json {
            Json::Null => Self::nil(),
            Json::Bool(flag) => flag.into(),
            Json::String(text) => text.into(),
            nested => Self::new(nested),
        })
    }
}
