//! Between a `Value` and JSON.

use serde_json::Value as Json;

use super::shortest::Shortest;
use crate::Value;

impl Value {
    /// The value as JSON, if it is known to be `Serialize` and JSON has a form for it. Needs the
    /// feature `serde`.
    pub fn to_json(&self) -> Option<Json> {
        let json = serde_json::to_value(Shortest(self)).ok();
        // serde_json writes a float that is not finite as `null`.
        json.filter(|json| !json.is_null() || self.as_number().is_none())
    }
}

/// A scalar becomes nil, a bool, a number or a `String`. An array or object stays JSON, which
/// converts to any `Deserialize` type that reads it.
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
